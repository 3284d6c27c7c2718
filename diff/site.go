package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// A rank orders findings as ToolProbe 0.1.0 did, though here separate walks make them.
type rank uint8

// The ranks within a tool.
const (
	rankTool rank = iota
	rankRemovedArg
	rankAddedRequiredArg
	rankRemovedRequiredArg
	rankAddedForbiddenArg
	rankRemovedForbiddenArg
	rankArgs
	rankTriggers
	rankOutput
	rankRemovedRecovery
	rankChangedRecovery
	rankMocks
)

// The ranks within a schema, after the findings about the schema itself.
const (
	rankRemovedProperty rank = iota
	rankProperty
	rankRequired
	rankItems
	rankOthers
)

type step struct {
	rank rank
	name string
}

// A site is where a finding belongs: its path, its place in the order, and its position in each file.
type site struct {
	path  facts.Path
	order []step
	pos   pair[source.Span]
	// route leads to the same place within a call or a result.
	route []sample.Hop
	// subject is what a reviewer would call the place: the innermost property or definition.
	subject string
	// qualifiers say which values at the path are meant, where that is not all of them.
	qualifiers []qualifier
	// isSplit is set below an object that became several alternatives.
	isSplit bool
	// mayRepeat is set below an aside or a recursion, whose declarations may have been compared already.
	mayRepeat bool
}

// A qualifier names an alternative of a union that a path goes through, or a condition.
type qualifier struct {
	// words are made on demand, since most sites get no finding.
	words func() phrase
	// depth is the length of the route to the union. variant is nil for a condition.
	depth   int
	variant *shape.Variant
}

// key moves to a key of the format.
func (s site) key(key string, r rank, name string) site {
	s.path, s.order = s.path.Key(key), append(slices.Clip(s.order), step{r, name})
	return s
}

// entering notes that the site is a part of the value at the one before.
func (s site) entering(hop sample.Hop, subjectSuffix string) site {
	s.route = slices.Concat(s.route, []sample.Hop{hop})
	s.subject += subjectSuffix
	return s
}

// on moves the site to where its places are written, and takes the name of the definition that they share, if any.
func (s site) on(places pair[*shape.Place]) site {
	names := mapPair(places, func(p *shape.Place) string { return p.Resolved().Schema().Name })
	if names.old != "" && names.new != "" {
		s.subject = names.new
	}
	return s.at(mapPair(places, spanOf))
}

// at moves the site to whichever of the positions are known.
func (s site) at(pos pair[source.Span]) site {
	s.pos = pair[source.Span]{cmp.Or(pos.old, s.pos.old), cmp.Or(pos.new, s.pos.new)}
	return s
}

// within notes the alternative v of the object that holds a property, if v declares that and does not inherit it.
func (d *toolDiff) within(at site, v *shape.Variant, siblings []*shape.Variant, property string) site {
	if len(siblings) > 1 && v.Declares(property) && !shape.Common(siblings).Declares(property) {
		return d.in(at, v, siblings)
	}
	return at
}

// among notes the alternative whose items or values the path enters, if it has siblings and came alone.
func (d *toolDiff) among(at site, group, siblings []*shape.Variant) site {
	if len(siblings) > 1 && len(group) == 1 {
		return d.in(at, group[0], siblings)
	}
	return at
}

// in notes an alternative of the union at a site.
func (d *toolDiff) in(at site, v *shape.Variant, siblings []*shape.Variant) site {
	words := sync.OnceValue(func() phrase { return d.label(v, siblings).after("in ") })
	at.qualifiers = append(slices.Clip(at.qualifiers), qualifier{words, len(at.route), v})
	return at
}

// only adds a condition.
func (s site) only(condition phrase) site {
	s.qualifiers = append(slices.Clip(s.qualifiers), qualifier{words: func() phrase { return condition }})
	return s
}

// described is how a report names the site apart from its path, or "" when the tool's name will do.
func (s site) described() string {
	switch {
	case s.subject != "":
		return spell.Quote(s.subject)
	case s.path.Field() == "output_schema":
		return "the output"
	}
	return ""
}

// qualification joins the qualifiers.
func (s site) qualification() (all phrase) {
	for _, q := range s.qualifiers {
		all.text = strings.TrimPrefix(all.text+", "+q.words().text, ", ")
		all.parts = append(all.parts, q.words().parts...)
	}
	return all
}

func (s *sideDiff) isArgsRoot(at site) bool { return s.isArgs() && len(at.route) == 0 }

func (s *sideDiff) propertySite(object site, name string) site {
	steps := []facts.Step{{Kind: facts.Key, Text: "properties"}, {Kind: facts.Name, Text: name}}
	if s.isArgsRoot(object) {
		steps = steps[1:]
	}
	object.path, object.subject = object.path.Then(steps...), name
	object.order = slices.Concat(object.order, []step{{rankProperty, name}})
	return object.entering(sample.Hop{Key: name}, "")
}

func (s *sideDiff) requiredSite(object site, variants pair[*shape.Variant], name string, rootRank rank) site {
	at := object.key("required", rankRequired, name)
	if s.isArgsRoot(object) {
		at = s.site().key("required_args", rootRank, name).at(object.pos)
	}
	return at.at(mapPair(variants, func(v *shape.Variant) source.Span {
		if part := v.Find(func(part *canon.Schema) bool { return slices.Contains(part.Required, name) }); part != nil {
			return part.Source.Get("required").Item(name).Span()
		}
		if at := keywordAt(v, "required"); at.Line > 0 {
			return at
		}
		return declaredAt(v, name)
	}))
}

var anyPart = sample.Hop{Any: true}

func patternSite(object site, p canon.PatternProperty) site {
	object.path = object.path.Key("patternProperties")
	return object.key(p.Pattern.Source, rankOthers, p.Pattern.Source).entering(anyPart, ".*")
}

func (s *sideDiff) othersSite(object site) site {
	key := "additionalProperties"
	if s.isArgsRoot(object) {
		key = "*"
	}
	return object.key(key, rankOthers, "").entering(anyPart, ".*")
}

// keywordSite moves to what a keyword such as "contains" describes inside a value.
func keywordSite(value site, keyword string) site {
	return value.key(keyword, rankItems, keyword).entering(anyPart, "[]")
}

func itemSite(array site, index, prefix int) site {
	if index == prefix {
		return array.key("items", rankItems, "items").entering(anyPart, "[]")
	}
	array.path = array.path.Key("prefixItems")
	number := strconv.Itoa(index)
	return array.key(number, rankItems, number).entering(anyPart, "["+number+"]")
}

// keywordAt returns where a variant has one of keywords, or the zero position.
func keywordAt(v *shape.Variant, keywords ...string) source.Span {
	for _, keyword := range keywords {
		if part := v.Find(func(part *canon.Schema) bool { return part.Source.Get(keyword) != nil }); part != nil {
			return part.At(keyword)
		}
	}
	return source.Span{}
}

// keywordsAt is keywordAt for both versions.
func keywordsAt(variants pair[*shape.Variant], keywords ...string) pair[source.Span] {
	return mapPair(variants, func(v *shape.Variant) source.Span { return keywordAt(v, keywords...) })
}

// declaredAt returns where a variant names a property, or the zero position.
func declaredAt(v *shape.Variant, name string) source.Span {
	for _, part := range v.Everywhere() {
		if property := part.Property(name); property != nil {
			return property.Source.Span()
		}
	}
	return source.Span{}
}

// spanOf returns where a place is written, or the zero position.
func spanOf(p *shape.Place) source.Span {
	for _, schemas := range [][]*canon.Schema{p.Sure, p.Conditional} {
		if len(schemas) > 0 {
			return schemas[0].Source.Span()
		}
	}
	return source.Span{}
}
