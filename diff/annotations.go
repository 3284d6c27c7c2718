package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema"
)

// compareAnnotations reports, for one place, the changes that break no value.
func (s *sideDiff) compareAnnotations(places pair[*shape.Place], at site) {
	described := mapPair(places, func(p *shape.Place) noted { return noteOf(p, "description") })
	s.compareDescription(at.at(mapPair(described, noted.at)), mapPair(described, noted.text))
	s.compareFormats(places, at)
	s.compareContent(places, at)
	if s.reportCollapse(places, at) {
		return
	}
	s.reportSilentLoss(places, at)
	s.reportLoosening(places, at)
	olds := places.old.Admitting(canon.Object)
	for objects := range matched(places, canon.Object) {
		for _, name := range objects.new.Names() {
			values := mapPair(objects, func(v *shape.Variant) *shape.Place { return v.Property(name) })
			if objects.old.Declares(name) && s.isUnchanged(values) {
				continue
			}
			inside := s.propertySite(at, name).at(mapPair(objects, func(v *shape.Variant) source.Span {
				return declaredAt(v, name)
			}))
			if objects.old.Declares(name) {
				s.compareDefault(objects, name, inside)
				if s.isArgs() {
					s.compareDeprecation(inside, mapPair(objects, func(v *shape.Variant) *schema.Deprecation { return deprecationOf(v.Property(name)) }))
				}
			} else if len(olds) == 1 || len(objects.old.Tags()) > 0 || !slices.ContainsFunc(olds, func(v *shape.Variant) bool { return v.Declares(name) }) {
				s.reportAdded(objects.new, name, at, inside)
			}
		}
	}
}

// noted is an annotation with the schema that has it, or the zero value.
type noted struct {
	schema  *canon.Schema
	keyword string
	value   any
}

func noteOf(p *shape.Place, keyword string) noted {
	n := noted{schema: p.Noted(keyword), keyword: keyword}
	if n.schema != nil {
		n.value, _ = n.schema.Note(keyword)
	}
	return n
}

func (n noted) text() string {
	text, _ := n.value.(string)
	return text
}

func (n noted) at() source.Span {
	if n.schema == nil {
		return source.Span{}
	}
	return n.schema.At(n.keyword)
}

func (s *sideDiff) reportAdded(object *shape.Variant, name string, at, inside site) {
	switch {
	case s.broken[inside.path.String()] != nil || (s.isArgs() && object.Requires(name)): // It is already a finding.
	case s.isArgsRoot(at):
		s.reportMember(addedArg, inside, memberOf(at, name), "optional argument %s was added")
	default:
		s.reportMember(addedProperty, inside, memberOf(at, name), "property %s was added")
	}
}

// compareDefault takes "default: null" for no default, which is what generators mean by it.
func (s *sideDiff) compareDefault(objects pair[*shape.Variant], name string, at site) {
	defaults := mapPair(objects, func(v *shape.Variant) noted { return noteOf(v.Property(name), "default") })
	old, now := defaults.old.value, defaults.new.value
	if jsonvalue.Equal(old, now) || (now == nil && branchDefaultsTo(objects.new.Property(name), old)) || (old == nil && branchDefaultsTo(objects.old.Property(name), now)) {
		return
	}
	rule := changedDefault
	if !s.isArgs() || defaults.old.schema == nil || objects.old.Requires(name) || objects.new.Requires(name) {
		rule = changedAnnotation // No call relied on the old default, or those that did fail anyway.
	}
	fate := "changed from " + jsonvalue.Brief(old) + " to " + jsonvalue.Brief(now)
	if defaults.old.schema == nil {
		fate = jsonvalue.Brief(now) + " was added"
	} else if defaults.new.schema == nil {
		fate = jsonvalue.Brief(old) + " was removed"
	}
	values := []string{jsonvalue.String(old), jsonvalue.String(now)}
	c := s.report(rule, at.at(mapPair(defaults, noted.at)), say("default "+fate, values...))
	c.tie(values...)
	if defaults.new.schema == nil {
		c.trend, c.Edit.Several = "lost defaults "+rule.Code, "defaults removed"
		c.family = c.trend + " of " + s.name
	}
}

// branchDefaultsTo finds a default that stands on one branch of a union, and not beside it.
func branchDefaultsTo(p *shape.Place, value any) bool {
	return slices.ContainsFunc(p.Variants(), func(v *shape.Variant) bool {
		if part := v.Noted("default"); part != nil {
			noted, _ := part.Note("default")
			return jsonvalue.Equal(noted, value)
		}
		return false
	})
}

// compareContent tells of a changed contentSchema, which no validator applies.
func (s *sideDiff) compareContent(places pair[*shape.Place], at site) {
	contents := mapPair(places, func(p *shape.Place) *canon.Schema {
		for _, v := range p.Admitting(canon.String) {
			if part := v.Find(func(part *canon.Schema) bool { return part.ContentSchema != nil }); part != nil {
				return part.ContentSchema
			}
		}
		return nil
	})
	if !s.comparer.Equal(contents.old, contents.new) {
		s.report(changedAnnotation, at, presence("contentSchema", contents.old != nil, contents.new != nil))
	}
}

// reportCollapse covers arguments alone, because an output that collapses is a break.
func (s *sideDiff) reportCollapse(places pair[*shape.Place], at site) bool {
	if !s.isArgs() {
		return false
	}
	for arrays := range matched(places, canon.Array) {
		items := mapPair(arrays, func(v *shape.Variant) *shape.Place { return v.Item(v.Prefix()) })
		most, limited := arrays.new.Limit(canon.MaxItems)
		isTuple := limited != nil && jsonvalue.Compare(most, jsonvalue.Int(arrays.new.Prefix())) <= 0
		if len(items.new.Sure) == 0 && !isTuple && slices.ContainsFunc(items.old.Variants(), (*shape.Variant).DeclaresAny) {
			what := say("the items were described objects, and may now be anything", "items")
			s.report(schemaCollapsed, itemSite(at, 0, 0), what)
		}
	}
	for objects := range matched(places, canon.Object) {
		values := mapPair(objects, (*shape.Variant).Others)
		if values.new.IsAnything() && !objects.new.HasPatterns() && slices.ContainsFunc(values.old.Variants(), (*shape.Variant).DeclaresAny) {
			what := say("the values were described objects, and may now be anything", "values")
			s.report(schemaCollapsed, s.othersSite(at), what)
		}
	}
	wasEmptyCall := s.isArgsRoot(at) && !slices.ContainsFunc(places.old.Variants(), (*shape.Variant).DeclaresAny)
	if !places.new.IsAnything() || places.old.IsAnything() || len(places.new.Sure) == 0 || wasEmptyCall {
		return false
	}
	s.report(schemaCollapsed, at, say("the schema now accepts anything")).
		detail("it was " + places.old.Types().String() + "; if it is generated, check the generator")
	return true
}

// reportLoosening tells of a place whose own keywords give the reader more room than before.
func (s *sideDiff) reportLoosening(places pair[*shape.Place], at site) {
	if s.broken[at.path.String()] != nil || at.isSplit {
		return
	}
	writer, reader := roles(s, mapPair(places, func(p *shape.Place) *canon.Schema { return surface(p, s.isArgsRoot(at)) }))
	if s.comparer.Equal(writer, reader) {
		return
	}
	gained := s.solver.Find(reader, canon.Not(writer))
	if gained.Status != subset.Found || s.solver.Find(writer, canon.Not(reader)).Status != subset.Empty {
		return
	}
	changes := keywordChanges(places)
	if changes == nil {
		changes = []phrase{say(bySide(s, "now also accepts other values", "no longer returns some values"))}
	}
	s.report(bySide(s, argWidened, outputNarrowed), at, joined(changes))
}

// surface is a place's schema without what it says of properties and items.
func surface(p *shape.Place, isArgsRoot bool) *canon.Schema {
	union := &canon.Schema{AnyOf: []*canon.Schema{noValue}}
	for _, v := range p.Variants() {
		own := &canon.Schema{Types: v.Types}
		for _, part := range v.Parts {
			keywords := canon.Schema{
				Enum: part.Enum, Pattern: part.Pattern, Format: part.Format,
				UniqueItems: part.UniqueItems, Limits: part.Limits, Contains: part.Contains,
			}
			if keywords.Constrains() {
				own.AllOf = append(own.AllOf, new(keywords))
			}
		}
		if isArgsRoot { // Calls are objects anyway, and required arguments have their own findings.
			own.Types = canon.Object
		} else {
			own.Required = v.Required()
		}
		union.AnyOf = append(union.AnyOf, own)
	}
	return union
}
