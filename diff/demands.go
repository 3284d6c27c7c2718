package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// A demandCheck puts each demand of one reader's variant to one writer's variant.
type demandCheck struct {
	*breakSearch
	at             spot
	writer, reader *shape.Variant
	variants       pair[*shape.Variant]
	// met collects the demands that have been put.
	met []*canon.Schema
}

func (b *breakSearch) explainDemands(at spot, writer, reader *shape.Variant, t canon.Types) {
	c := demandCheck{breakSearch: b, at: at, writer: writer, reader: reader, variants: versions(b.sideDiff, writer, reader)}
	c.checkValues()
	for _, part := range reader.Parts {
		c.checkKeywords(part, t)
	}
	switch t {
	case canon.Object:
		c.checkObject()
	case canon.Array:
		c.checkArray()
	}
	b.test(c.at.assuming(c.met...), canon.Nothing(), c.leftOver(t))
}

// leftOver is the complaint for values that meet every single demand, and so fail a union as a whole.
func (c *demandCheck) leftOver(t canon.Types) complaint {
	rest := c.rejected(c.at)
	union := mapPair(c.variants, func(v *shape.Variant) source.Span { return keywordAt(v, "oneOf", "anyOf") })
	rest.at = rest.at.at(union)
	writerHas, readerHas := roles(c.sideDiff, mapPair(union, func(at source.Span) bool { return at.Line > 0 }))
	if _, listed := c.writer.Values(); listed || !readerHas {
		return rest
	}
	alternatives := fmt.Sprintf("one of %d alternatives", len(c.at.reader.Variants()))
	switch {
	case len(c.at.reader.Admitting(t)) > 1 && c.reader.Find(func(s *canon.Schema) bool { return s.OneOf != nil }) != nil && c.reader.Branches != nil:
		rest.message = bySide(c.sideDiff, "some values now fit", "can now have a value that fitted") + " several alternatives of oneOf, which allows only one"
	case writerHas:
		rest.message += ": its alternatives changed"
	default:
		rest.message = bySide(c.sideDiff, "must now fit ", "no longer has to fit ") + alternatives
	}
	return rest
}

// put tests a demand, which the first of keywords that each version has locates.
func (c *demandCheck) put(demand *canon.Schema, message string, keywords ...string) bool {
	c.met = append(c.met, demand)
	at := c.at.at(mapPair(c.variants, func(v *shape.Variant) source.Span { return keywordAt(v, keywords...) }))
	return c.test(c.at, demand, c.changed(at, message))
}

// putAlone is put for a demand that would make later ones fail too, which then assume it.
func (c *demandCheck) putAlone(demand *canon.Schema, message string, keywords ...string) {
	if c.put(demand, message, keywords...) {
		c.at = c.at.assuming(demand)
	}
}

func (c *demandCheck) checkValues() {
	values, listed := c.reader.Values()
	if !listed {
		return
	}
	message := bySide(c.sideDiff, "now limited to ", "no longer limited to ") + jsonvalue.BriefList(values)
	if _, listed := c.writer.Values(); listed {
		message = c.rejected(c.at).message
	}
	c.putAlone(&canon.Schema{Enum: values}, message, "enum", "const")
}

func (c *demandCheck) checkKeywords(part *canon.Schema, t canon.Types) {
	for _, limit := range part.Limits {
		if limit.Bound.Governs() == t && limit.Bound != canon.MinContains && limit.Bound != canon.MaxContains {
			keywords := []string{string(limit.Bound), string(relatives(limit.Bound)[len(relatives(limit.Bound))-1])}
			if change := limitChange(c.variants, limit.Bound); change != "" {
				c.putAlone(&canon.Schema{Limits: []canon.Limit{limit}}, change, keywords...)
			}
		}
	}
	if part.Pattern != nil && t == canon.String {
		patterns := versions(c.sideDiff, patternOf(c.writer), part.Pattern.Source)
		c.putAlone(&canon.Schema{Pattern: part.Pattern}, textChange("pattern", patterns), "pattern")
	}
	demands := map[string]*canon.Schema{
		"not": {Not: part.Not}, "propertyNames": {PropertyNames: part.PropertyNames}, "uniqueItems": {UniqueItems: part.UniqueItems},
	}
	if part.Contains != nil {
		demands["contains"] = &canon.Schema{Contains: part.Contains, Limits: slices.DeleteFunc(slices.Clone(part.Limits), func(l canon.Limit) bool {
			return l.Bound != canon.MinContains && l.Bound != canon.MaxContains
		})}
	}
	for _, keyword := range slices.Sorted(maps.Keys(demands)) {
		if !demands[keyword].IsAnything() {
			c.put(demands[keyword], spell.Quote(keyword)+" "+c.howChanged(keyword), keyword)
		}
	}
	if part.If != nil && !c.reader.Decides(part) {
		c.checkCondition(part)
	}
	for _, d := range part.Dependents {
		c.checkDependent(d)
	}
}

// howChanged words the fate of a keyword that the reader has.
func (c *demandCheck) howChanged(keyword string) string {
	had := versions(c.sideDiff, keywordAt(c.writer, keyword).Line > 0, true)
	return howChanged(had.old, had.new)
}

func (c *demandCheck) checkCondition(part *canon.Schema) {
	written := cmp.Or(c.writer.Find(func(s *canon.Schema) bool {
		return s.If != nil && canon.Fingerprint(s.If) == canon.Fingerprint(part.If)
	}), canon.Anything())
	c.checkCase(part.If, "when "+conditionPhrase(part.If), written.Then, part.Then)
	c.checkCase(canon.Not(part.If), "unless "+conditionPhrase(part.If), written.Else, part.Else)
}

// checkCase explains what the reader demands under a condition, given what the writer promises there, if anything.
func (c *demandCheck) checkCase(condition *canon.Schema, when string, promised, demanded *canon.Schema) {
	if demanded == nil {
		return
	}
	c.met = append(c.met, &canon.Schema{If: condition, Then: demanded})
	at := c.at.assuming(condition)
	at.when, at.name, at.isItems = when, nil, false
	known := slices.Concat(c.at.writer.Sure, c.writer.Branches)
	if promised != nil {
		known = append(known, promised)
	}
	at.writer, at.reader = c.atlas.Joint(known), c.atlas.Of(demanded)
	c.explain(at)
}

// conditionPhrase words an "if" that tests one property, as most do.
func conditionPhrase(condition *canon.Schema) string {
	switch {
	case len(condition.Properties) == 1 && condition.Properties[0].Schema.Enum != nil:
		return spell.Quote(condition.Properties[0].Name) + " is " + jsonvalue.BriefList(condition.Properties[0].Schema.Enum)
	case len(condition.Properties) == 0 && len(condition.Required) > 0:
		return spell.QuoteAll(condition.Required) + " is given"
	}
	return "its 'if' holds"
}

func (c *demandCheck) checkDependent(d canon.Dependent) {
	keywords := []string{"dependentRequired", "dependentSchemas", "dependencies"}
	for _, name := range d.Required {
		c.put(&canon.Schema{Dependents: []canon.Dependent{{Name: d.Name, Required: []string{name}}}},
			spell.Quote(name)+bySide(c.sideDiff, " is now required with ", " no longer always comes with ")+spell.Quote(d.Name), keywords...)
	}
	var promised *canon.Schema
	for _, part := range c.writer.Parts {
		if i := slices.IndexFunc(part.Dependents, func(own canon.Dependent) bool { return own.Name == d.Name && own.Schema != nil }); i >= 0 {
			promised = part.Dependents[i].Schema
		}
	}
	c.checkCase(canon.Having(d.Name, canon.Anything()), "when "+spell.Quote(d.Name)+" is given", promised, d.Schema)
}

// descend explains the part of the value that holding picks out.
func (c *demandCheck) descend(part spot, holding func(*canon.Schema) *canon.Schema) {
	if canon.Equal(part.writer.Schema(), part.reader.Schema()) {
		return
	}
	c.met = append(c.met, canon.Not(holding(canon.Not(part.reader.Schema()))))
	inner := c.at.inside(part.site, part.writer, part.reader, holding)
	inner.name, inner.isItems = part.name, part.isItems
	c.explain(inner)
}

func (c *demandCheck) checkObject() {
	names := without(slices.Concat(c.writer.Keys(), c.reader.Names(), c.reader.Forbidden()), nil)
	siblings := c.at.writer.Admitting(canon.Object)
	for _, name := range names {
		c.descend(spot{site: c.propertySite(c.at.site, name).within(c.writer, siblings, name), writer: c.writer.Property(name), reader: c.reader.Property(name), name: &name},
			func(value *canon.Schema) *canon.Schema { return canon.Having(name, value) })
	}
	for _, name := range without(c.reader.Required(), c.writer.Required()) {
		c.checkRequired(name)
	}
	// otherKeys covers the named keys and the reader's patterns, and leaves the rest to additionalProperties.
	otherKeys := canon.Schema{}
	for _, name := range names {
		otherKeys.Properties = append(otherKeys.Properties, canon.Property{Name: name, Schema: canon.Anything()})
	}
	for _, p := range patternProperties(c.reader) {
		otherKeys.PatternProperties = append(otherKeys.PatternProperties, canon.PatternProperty{Pattern: p.Pattern, Schema: canon.Anything()})
		c.checkPattern(p)
	}
	allOthers := func(value *canon.Schema) *canon.Schema {
		demand := otherKeys
		demand.AdditionalProperties = value
		return &demand
	}
	keywords := []string{"additionalProperties", "unevaluatedProperties"}
	switch others := c.reader.Others(); {
	case others.Types() == 0:
		c.put(allOthers(canon.Nothing()), bySide(c.sideDiff, "undeclared keys are no longer accepted", "undeclared keys can now be returned"), keywords...)
	case c.writer.HasPatterns():
		c.put(allOthers(others.Schema()), "the schema of the other keys changed", keywords...)
	default:
		c.descend(spot{site: c.othersSite(c.at.site), writer: c.writer.Others(), reader: others},
			func(value *canon.Schema) *canon.Schema { return canon.Not(allOthers(canon.Not(value))) })
	}
}

func (c *demandCheck) checkRequired(name string) {
	demand := &canon.Schema{Required: []string{name}}
	c.met = append(c.met, demand)
	missing := complaint{at: c.requiredSite(c.at.site, c.variants, name, rankAddedRequiredArg)}
	switch quoted := spell.Quote(name); {
	case c.isArgsRoot(c.at.site):
		missing.rule, missing.message = addedRequiredArg, "argument "+quoted+" is newly required"
	case c.isArgs():
		missing.rule, missing.message = addedRequiredProperty, "property "+quoted+" is newly required"
	default:
		missing.rule, missing.message = removedRequiredProperty, "property "+quoted+" is no longer required"
	}
	if siblings := c.at.writer.Admitting(canon.Object); len(siblings) > 1 && !shape.Common(c.at.reader.Admitting(canon.Object)).Requires(name) {
		missing.at = missing.at.in(label(c.writer, siblings))
	}
	c.test(c.at, demand, missing)
}

func (c *demandCheck) checkPattern(p canon.PatternProperty) {
	allMatching := func(value *canon.Schema) *canon.Schema {
		return &canon.Schema{PatternProperties: []canon.PatternProperty{{Pattern: p.Pattern, Schema: value}}}
	}
	written := patternProperty(c.writer, p.Pattern.Source)
	if written == nil {
		c.put(allMatching(p.Schema), "the schema of the keys that match "+quoteRaw(p.Pattern.Source)+bySide(c.sideDiff, " was added", " was removed"), "patternProperties")
		return
	}
	c.descend(spot{site: patternSite(c.at.site, p), writer: c.atlas.Of(written), reader: c.atlas.Of(p.Schema)},
		func(value *canon.Schema) *canon.Schema { return canon.Not(allMatching(canon.Not(value))) })
}

func (c *demandCheck) checkArray() {
	prefix := max(c.writer.Prefix(), c.reader.Prefix())
	for i := range prefix + 1 {
		part := spot{site: itemSite(c.at.site, i, prefix), writer: c.writer.Item(i), reader: c.reader.Item(i), isItems: i == prefix}
		c.descend(part, func(value *canon.Schema) *canon.Schema {
			lacking := &canon.Schema{PrefixItems: slices.Repeat([]*canon.Schema{canon.Anything()}, i)}
			if i == prefix {
				lacking.Items = canon.Not(value)
			} else {
				lacking.PrefixItems = append(lacking.PrefixItems, canon.Not(value))
			}
			return canon.Not(lacking)
		})
	}
}
