package plan

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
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

	// Joins is set for several constraints that are broken together. Such a one is not among the plan's.
	Joins []*Constraint

	site *site
	// variant is nil for a constraint of all variants.
	variant *shape.Variant
	// isShared is set for one that further variants have, of its site or of one around it.
	isShared bool
	// drop takes the keyword out of a copy of each of parts, or of every schema at the site if that is nil.
	parts []*canon.Schema
	drop  func(*canon.Schema)
	// alone accepts the calls that break this constraint and no other,
	// and inAnyItem also those that do so in other items.
	alone, inAnyItem *canon.Schema
	// untried counts its aims that are yet to be built, and doubt is why the others failed.
	untried int
	doubt   string
}

func (c *Constraint) String() string { return c.Path.String() + " " + c.Keyword }

// IsAt reports whether the constraint is about the part of a call at tokens, or one inside it.
func (c *Constraint) IsAt(tokens []string) bool {
	return len(tokens) <= len(c.site.tokens) && slices.Equal(tokens, c.site.tokens[:len(tokens)])
}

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
	if first := p.known[key]; first != nil {
		first.isShared = true
		return
	}
	p.known[key], p.Constraints, c.untried = c, append(p.Constraints, c), len(wishes)
	for _, w := range wishes {
		p.add(&aim{site: c.site, tokens: tokens, wish: w, variant: c.variant, breaks: c})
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
	typed := slices.IndexFunc(all, func(part *canon.Schema) bool { return part.Types != 0 })
	if typed >= 0 && s.parent != nil && slices.ContainsFunc(s.place.Variants(), hasOwnType) {
		p.addType(s, all, all[typed])
	}
	for _, v := range s.place.Variants() {
		earlier := len(p.Constraints)
		for _, part := range v.Everywhere() {
			if !p.runsOut() {
				p.addKeywords(s, v, part)
			}
		}
		p.addAllMissing(s, v, p.Constraints[earlier:])
	}
}

// hasOwnType is false where the type says no more than an enum.
// The two are then one constraint, as no value misses only the type.
func hasOwnType(v *shape.Variant) bool {
	isStrange := func(value any) bool { return !v.Types.Has(canon.TypeOf(value)) }
	return !slices.ContainsFunc(v.Parts, func(part *canon.Schema) bool {
		return part.Enum != nil && !slices.ContainsFunc(part.Enum, isStrange)
	})
}

// addAllMissing asks for an empty object where several properties are required, which a handler may take for no object.
func (p *Plan) addAllMissing(s *site, v *shape.Variant, own []*Constraint) {
	required := slices.DeleteFunc(slices.Clone(own), func(c *Constraint) bool { return c.Keyword != "required" })
	if len(required) < 2 {
		return
	}
	c := &Constraint{
		Path: s.path, Keyword: "required", Span: required[0].Span, Joins: required,
		site: s, variant: v, parts: v.Everywhere(), drop: func(part *canon.Schema) { part.Required = nil },
	}
	// Its rank puts it after the calls that lack one of them.
	p.aims = append(p.aims, &aim{
		site: s, tokens: s.tokens, wish: wish{measuring(canon.Object, "0")}, breaks: c, rank: 1,
	})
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
		c := &Constraint{site: s, variant: v, Keyword: keyword, parts: v.Everywhere(), drop: drop}
		p.addConstraint(c, part, name, wishes...)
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
	if part.Enum != nil {
		takesType := s.parent != nil && !hasOwnType(v)
		add(true, "enum", func(c *canon.Schema) { dropEnum(c, takesType) }, pastEnum(part.Enum)...)
	}
	if part.Pattern != nil {
		add(true, "pattern", own(func(c *canon.Schema) { c.Pattern = nil }), p.nearMisses(v)...)
	}
	if part.Format != nil {
		add(true, "format", func(c *canon.Schema) { c.Format = nil }, p.nearMisses(v)...)
	}
	if part.UniqueItems {
		add(true, "uniqueItems", func(c *canon.Schema) { c.UniqueItems = false }, p.repeats(v)...)
	}
	add(part.PropertyNames != nil, "propertyNames", own(func(c *canon.Schema) { c.PropertyNames = nil }), anyhow)
	add(part.Contains != nil, "contains", own(dropContains),
		wish{limited(canon.Array, canon.MinItems, "1"), canon.Anything()})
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

// dropType adds only the types that no branch has.
// A branch that took the values of the others would drop their constraints too.
func dropType(s *canon.Schema, strange canon.Types) {
	if s.Types != 0 {
		s.Types |= strange
	}
	allowOverlap(s)
}

func dropEnum(s *canon.Schema, withType bool) {
	s.Enum, s.IsConst = nil, false
	if withType {
		s.Types = 0
	}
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
	case limit.Bound == canon.MinLength: // A server that counts bytes, or UTF-16's units, finds this long enough.
		return []wish{{next, canon.Anything()}, zero, {canon.All(next, matching("^🌱+$"))}}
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
	if number, isNumber := values[0].(json.Number); isNumber {
		wishes = append(wishes, wish{exactly(string(number))}, wish{exactly(json.Number("0"))})
	}
	for _, value := range []any{nil, json.Number("1"), true, []any{}, []any{values[0]}, map[string]any{}} {
		wishes = append(wishes, wish{exactly(value)})
	}
	return wishes
}

func otherCase(text string) string {
	if upper := strings.ToUpper(text); upper != text {
		return upper
	}
	return strings.ToLower(text)
}

// repeats asks for any repeated item, and for one with another between,
// which passes where only neighbours are compared.
func (p *Plan) repeats(v *shape.Variant) []wish {
	found := p.solver.Find(v.Item(0).Sure...)
	if found.Status != subset.Found {
		return []wish{anyhow}
	}
	item, apart := exactly(found.Value), limited(canon.Array, canon.MinItems, "3")
	apart.PrefixItems = []*canon.Schema{item, canon.Not(item), item}
	return []wish{anyhow, {apart}}
}

// nearMisses asks for any text that misses, and for those that pass where a server forgets an anchor,
// the case or a count.
func (p *Plan) nearMisses(v *shape.Variant) []wish {
	wishes := []wish{anyhow}
	text, isText := p.solver.Find(append(slices.Clip(v.Parts), ofType(canon.String))...).Value.(string)
	if !isText {
		return wishes
	}
	last, size := utf8.DecodeLastRuneInString(text)
	for _, miss := range []string{text + "_", "_" + text, otherCase(text), "", text + string(last), text[:len(text)-size]} {
		wishes = append(wishes, wish{exactly(miss)})
	}
	return wishes
}
