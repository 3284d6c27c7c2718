package subset

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// A contributor is a schema that marks keys and items as evaluated, when its
// condition holds: that every branch on the way to it succeeded.
//
// More contributors only ever help, so the keywords become formulas that ask
// for conditions and never for their negations.
type contributor struct {
	when   formula
	schema *canon.Schema
}

// A cover is the keys or the item values that are evaluated when a condition holds.
type cover struct{ when, covered formula }

func (e *engine) lowerUnevaluated(s *canon.Schema) formula {
	if s.UnevaluatedProperties == nil && s.UnevaluatedItems == nil {
		return always
	}
	own := *s
	own.UnevaluatedProperties, own.UnevaluatedItems = nil, nil
	contributors := e.appendContributors(nil, &own, always)
	if slices.ContainsFunc(contributors, func(c contributor) bool { return c.schema.Unread != nil }) {
		return e.unread(s, "unevaluatedProperties", canon.Fingerprint(s))
	}
	return e.and(
		e.unevaluatedProperties(s, contributors, e.lower(s.UnevaluatedProperties).not()),
		e.unevaluatedItems(contributors, e.lower(s.UnevaluatedItems).not()),
	)
}

func (e *engine) appendContributors(found []contributor, s *canon.Schema, when formula) []contributor {
	e.spend(1)
	found = append(found, contributor{when, s})
	for edge, child := range s.Children {
		condition := always
		switch edge.Keyword {
		case "$ref", "allOf":
		case "anyOf", "oneOf", "if":
			condition = e.lower(child)
		case "then":
			condition = e.lower(s.If)
		case "else":
			condition = e.lower(s.If).not()
		case "dependentSchemas":
			condition = e.field(edge.Key, always)
		default:
			continue
		}
		found = e.appendContributors(found, child, e.both(when, condition))
	}
	return found
}

// unevaluatedProperties says that every property with a bad value is evaluated.
func (e *engine) unevaluatedProperties(s *canon.Schema, contributors []contributor, bad formula) formula {
	if bad == never {
		return always
	}
	everyKey, named := never, never
	var byName, byPattern []cover
	for _, c := range contributors {
		if c.schema.OtherKeys() != nil {
			everyKey = e.or(everyKey, c.when)
			continue
		}
		if c.schema.PatternProperties != nil {
			byPattern = append(byPattern, cover{c.when, e.patternKeys(c.schema)})
		}
		byName = append(byName, cover{c.when, e.namedKeys(c.schema)})
		named = e.or(named, e.namedKeys(c.schema))
	}
	parts := []formula{e.unlessCovered(byPattern, named.not(), func(keys formula) formula { return e.someField(keys, bad).not() })}
	names, _ := e.listed(named)
	for _, id := range names {
		name := e.values[id].value.(string)
		ways := []formula{e.field(name, bad).not()}
		for _, c := range slices.Concat(byName, byPattern) {
			switch covered, doubt := e.evaluate(c.covered, name); {
			case doubt != nil:
				return e.unread(s, "unevaluatedProperties", canon.Fingerprint(s))
			case covered:
				ways = append(ways, c.when)
			}
		}
		parts = append(parts, e.or(ways...))
	}
	return e.or(everyKey, e.and(parts...))
}

// unevaluatedItems says that every bad item is evaluated.
func (e *engine) unevaluatedItems(contributors []contributor, bad formula) formula {
	if bad == never {
		return always
	}
	everyItem := never
	var byIndex []formula
	var byValue []cover
	for _, c := range contributors {
		if c.schema.Items != nil || c.schema.UnevaluatedItems != nil {
			everyItem = e.or(everyItem, c.when)
			continue
		}
		for i := range c.schema.PrefixItems {
			if i == len(byIndex) {
				byIndex = append(byIndex, never)
			}
			byIndex[i] = e.or(byIndex[i], c.when)
		}
		if c.schema.Contains != nil {
			byValue = append(byValue, cover{c.when, e.lower(c.schema.Contains)})
		}
	}
	return e.or(everyItem, e.unlessCovered(byValue, bad, func(bad formula) formula {
		parts := []formula{e.count(len(byIndex), 1, bad).not()}
		for i, evaluated := range byIndex {
			parts = append(parts, e.or(evaluated, e.element(i, bad).not()))
		}
		return e.and(parts...)
	}))
}

// unlessCovered applies rule to what is left of exposed, for each choice of covers that hold.
func (e *engine) unlessCovered(covers []cover, exposed formula, rule func(exposed formula) formula) formula {
	if len(covers) == 0 {
		return rule(exposed)
	}
	first, rest := covers[0], covers[1:]
	with := e.both(first.when, e.unlessCovered(rest, e.both(exposed, first.covered.not()), rule))
	if first.when == always {
		return with
	}
	return e.or(with, e.unlessCovered(rest, exposed, rule))
}
