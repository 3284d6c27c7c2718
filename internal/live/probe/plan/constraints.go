package plan

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// A Constraint is one keyword at one part of a call.
type Constraint struct {
	Path    facts.Path
	Keyword string
	Span    source.Span
	// IsIsolated is set once a call was built that breaks it and nothing else.
	IsIsolated bool
	// Obstacle says why there is no such call. It is empty while that is not known.
	Obstacle string

	site *site
	// drop takes the keyword out of a copy of each of parts, or of every schema at the site if that is nil.
	parts []*canon.Schema
	drop  func(*canon.Schema)
	// alone accepts the calls that break this constraint and no other.
	alone *canon.Schema
	// untried counts its aims that are yet to be built, and doubt is why the others failed.
	untried int
	doubt   string
}

func (c *Constraint) String() string { return c.Path.String() + " " + c.Keyword }

// A constraintKey tells a constraint from all others, whichever variants share it.
type constraintKey struct {
	tokens, keyword string
	part            *canon.Schema
}

// addConstraint adds an aim for each wish. name is set where the keyword is about one property of the part at s.
func (p *Plan) addConstraint(c *Constraint, part *canon.Schema, name string, wishes ...wish) {
	tokens := c.site.tokens
	c.Path, c.Span = c.site.path, part.At(c.Keyword)
	if name != "" {
		tokens, c.Path = append(slices.Clip(tokens), name), c.Path.Name(name)
	}
	key := constraintKey{jsonvalue.String(jsonvalue.Strings(tokens)), c.Keyword, part}
	if p.known[key] {
		return
	}
	p.known[key], p.Constraints, c.untried = true, append(p.Constraints, c), len(wishes)
	for _, w := range wishes {
		p.add(&aim{site: c.site, tokens: tokens, wish: w, breaks: c})
	}
}

var anyhow = wish{canon.Anything()}

// addInvalid adds the constraints of a site.
func (p *Plan) addInvalid(s *site) {
	all := canon.InPlace(slices.Concat(s.place.Sure, s.place.Conditional)...)
	if i := slices.IndexFunc(all, (*canon.Schema).IsNothing); i >= 0 {
		c := &Constraint{site: s, Keyword: "false", drop: func(part *canon.Schema) {
			if part.IsNothing() {
				*part = canon.Schema{}
			}
		}}
		p.addConstraint(c, all[i], "", wish{ofType(canon.String), canon.Anything()})
	}
	// A call is an object by the protocol, and no server is asked about any other.
	if i := slices.IndexFunc(all, func(part *canon.Schema) bool { return part.Types != 0 }); i >= 0 && s.parent != nil {
		p.addType(s, all, all[i])
	}
	for _, v := range s.place.Variants() {
		for _, part := range v.Everywhere() {
			p.addKeywords(s, v, part)
		}
	}
}

// addType takes the types of all branches as one constraint, since a value must miss them all.
func (p *Plan) addType(s *site, all []*canon.Schema, typed *canon.Schema) {
	allowed := s.place.Types()
	if allowed == canon.AnyType { // It holds only under a condition.
		allowed = typed.Types
	}
	drop := func(part *canon.Schema) { dropType(part, canon.AnyType&^allowed) }
	c := &Constraint{site: s, Keyword: "type", parts: all, drop: drop}
	var wishes []wish
	for _, value := range []any{"example", nil, json.Number("1"), json.Number("1.5"), true, []any{}, map[string]any{}} {
		if types := canon.TypeOf(value); !allowed.Has(types) {
			wishes = append(wishes, wish{exactly(value), ofType(types)})
		}
	}
	if allowed.Has(canon.Number) && !allowed.Has(canon.String) {
		wishes = append(wishes, wish{exactly("1")})
	}
	if allowed.Has(canon.Boolean) && !allowed.Has(canon.String) {
		wishes = append(wishes, wish{exactly("true")})
	}
	if wishes != nil {
		p.addConstraint(c, typed, "", wishes...)
	}
}

// addKeywords drops a keyword from all parts of a variant, so that one that is written twice can still be broken.
func (p *Plan) addKeywords(s *site, v *shape.Variant, part *canon.Schema) {
	addOf := func(name, keyword string, drop func(*canon.Schema), wishes ...wish) {
		p.addConstraint(&Constraint{site: s, Keyword: keyword, parts: v.Everywhere(), drop: drop}, part, name, wishes...)
	}
	add := func(isThere bool, keyword string, drop func(*canon.Schema), wishes ...wish) {
		if isThere {
			addOf("", keyword, drop, wishes...)
		}
	}
	own := func(drop func(*canon.Schema)) func(*canon.Schema) {
		return func(copied *canon.Schema) {
			if copied.Source == part.Source {
				drop(copied)
			}
		}
	}
	for _, name := range part.Required {
		addOf(name, "required", func(c *canon.Schema) { c.Required = without(c.Required, name) }, anyhow)
	}
	for _, dependent := range part.Dependents {
		for _, name := range dependent.Required {
			addOf(name, "dependentRequired", func(c *canon.Schema) { dropDependency(c, name) }, anyhow)
		}
	}
	for _, limit := range part.Limits {
		add(true, string(limit.Bound), func(c *canon.Schema) { dropLimit(c, limit) }, pastLimit(limit)...)
	}
	add(part.Enum != nil, "enum", func(c *canon.Schema) { c.Enum, c.IsConst = nil, false }, pastEnum(part.Enum)...)
	if part.Pattern != nil {
		add(true, "pattern", own(func(c *canon.Schema) { c.Pattern = nil }), p.nearMisses(v)...)
	}
	if part.Format != nil {
		add(true, "format", func(c *canon.Schema) { c.Format = nil }, p.nearMisses(v)...)
	}
	add(part.UniqueItems, "uniqueItems", func(c *canon.Schema) { c.UniqueItems = false }, anyhow)
	add(part.PropertyNames != nil, "propertyNames", own(func(c *canon.Schema) { c.PropertyNames = nil }), anyhow)
	add(part.Contains != nil, "contains", own(dropContains), wish{limited(canon.Array, canon.MinItems, "1"), canon.Anything()})
	add(part.Not != nil && !part.IsNothing(), "not", own(func(c *canon.Schema) { c.Not = nil }), anyhow)
	add(len(part.OneOf) > 1, "oneOf", own(allowOverlap), anyhow)
	for _, note := range part.Unread {
		c := &Constraint{site: s, Keyword: note.Keyword, Obstacle: "it could not be read"}
		p.addConstraint(c, part, "")
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

// dropType adds only the types that no branch has. A branch that took the values of the others would drop their constraints too.
func dropType(s *canon.Schema, strange canon.Types) {
	if s.Types != 0 {
		s.Types |= strange
	}
	allowOverlap(s)
}

func dropLimit(s *canon.Schema, limit canon.Limit) {
	if slices.Contains(s.Limits, limit) && limit.Bound == canon.MinContains {
		s.Limits = append(slices.Clip(s.Limits), canon.Limit{Bound: canon.MinContains, Value: "0"})
	}
	s.Limits = without(s.Limits, limit)
}

func dropDependency(s *canon.Schema, name string) {
	for i := range s.Dependents {
		s.Dependents[i].Required = without(s.Dependents[i].Required, name)
	}
}

func dropContains(s *canon.Schema) {
	s.Contains = nil
	s.Limits = slices.DeleteFunc(slices.Clone(s.Limits), func(limit canon.Limit) bool {
		return limit.Bound == canon.MinContains || limit.Bound == canon.MaxContains
	})
}

func allowOverlap(s *canon.Schema) {
	if s.OneOf != nil {
		s.AllOf, s.OneOf = append(s.AllOf, &canon.Schema{AnyOf: s.OneOf}), nil
	}
}

// pastLimit asks for the nearest value that a bound rules out, and for zero, which programs take for no value at all.
func pastLimit(limit canon.Limit) []wish {
	types, out := limit.Bound.Governs(), outwards(limit.Bound)
	next := measuring(types, plus(limit.Value, big.NewRat(out, 1)))
	zero := wish{measuring(types, "0")}
	switch {
	case out == 0:
		return []wish{anyhow}
	case isExclusive(limit.Bound):
		return []wish{{exactly(limit.Value)}, {next, canon.Anything()}, zero}
	case types == canon.Number:
		near, far := plus(limit.Value, big.NewRat(out, 2)), plus(limit.Value, big.NewRat(1000*out, 1))
		return []wish{{next, canon.Anything()}, {exactly(near)}, {exactly(far)}, zero}
	case isTooLarge(types, plus(limit.Value, big.NewRat(out, 1))):
		return []wish{nil}
	}
	return []wish{{next, canon.Anything()}, zero}
}

func pastEnum(values []any) []wish {
	if len(values) == 0 {
		return []wish{anyhow}
	}
	wishes := []wish{{ofType(canon.TypeOf(values[0])), canon.Anything()}}
	if text, isText := values[0].(string); isText {
		wishes = append(wishes, wish{exactly(otherCase(text))}, wish{exactly("")})
	}
	return append(wishes, wish{exactly(nil)}, wish{exactly(json.Number("1"))}, wish{exactly([]any{})})
}

func otherCase(text string) string {
	if upper := strings.ToUpper(text); upper != text {
		return upper
	}
	return strings.ToLower(text)
}

// nearMisses asks for any text that misses, and for those that pass where a server forgets an anchor or the case.
func (p *Plan) nearMisses(v *shape.Variant) []wish {
	wishes := []wish{anyhow}
	text, isText := p.solver.Find(append(slices.Clip(v.Parts), ofType(canon.String))...).Value.(string)
	if !isText {
		return wishes
	}
	for _, miss := range []string{text + "_", "_" + text, otherCase(text), ""} {
		wishes = append(wishes, wish{exactly(miss)})
	}
	return wishes
}
