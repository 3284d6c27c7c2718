package validate

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// A wideUnion is an extension keyword for an anyOf or a oneOf, most of whose branches
// a tag or a missing property rules out. The library words a failure for each, which a verdict does not need.
type wideUnion struct {
	*Validator
	whole *jsonschema.Schema
	tag   string
	// byText holds the branches that list each text for the tag, and unlisted those that list none.
	byText        map[string][]branch
	unlisted, all []branch
}

type branch struct {
	schema   *jsonschema.Schema
	required []string
}

// indexUnions moves the wide unions of out, which was prepared from s, into such keywords.
func (c *Validator) indexUnions(out *jsonschema.Schema, s *canon.Schema) {
	if union := c.index(out.Location, s.AnyOf, out.AnyOf); union != nil {
		union.whole.AnyOf, out.AnyOf = out.AnyOf, nil
		extend(out, "anyOf", union)
	}
	if s.UnevaluatedProperties != nil || s.UnevaluatedItems != nil {
		return // A keyword that fails evaluates nothing, so where two branches fit, all that they declare would be blamed.
	}
	if union := c.index(out.Location, s.OneOf, out.OneOf); union != nil {
		union.whole.OneOf, out.OneOf = out.OneOf, nil
		extend(out, "oneOf", union)
	}
}

// index returns nil for a union that is narrow.
func (c *Validator) index(location string, branches []*canon.Schema, prepared []*jsonschema.Schema) *wideUnion {
	const wideFrom = 8
	if len(branches) < wideFrom {
		return nil
	}
	parts := make([][]*canon.Schema, len(branches))
	for i, s := range branches {
		parts[i] = appendSure(nil, s)
	}
	union := &wideUnion{Validator: c, whole: unlimited(location), tag: bestTag(parts), byText: map[string][]branch{}}
	for i, schema := range prepared {
		b := branch{schema: schema}
		for _, part := range parts[i] {
			b.required = append(b.required, part.Required...)
		}
		union.all = append(union.all, b)
		texts := textsUnder(parts[i], union.tag)
		for _, text := range texts {
			union.byText[text] = append(union.byText[text], b)
		}
		if texts == nil {
			union.unlisted = append(union.unlisted, b)
		}
	}
	return union
}

// appendSure adds s and what it takes in through references and allOf, or as many of those as a usual branch has.
func appendSure(parts []*canon.Schema, s *canon.Schema) []*canon.Schema {
	const mostParts = 16
	if s == nil || len(parts) == mostParts {
		return parts
	}
	parts = appendSure(append(parts, s), s.Ref)
	for _, part := range s.AllOf {
		parts = appendSure(parts, part)
	}
	return parts
}

// bestTag returns the property whose lists differ in the most branches, going by their first texts.
// Any other name would give the same verdicts, only later.
func bestTag(branches [][]*canon.Schema) (tag string) {
	seen, counts := map[[2]string]bool{}, map[string]int{}
	for _, part := range slices.Concat(branches...) {
		for _, p := range part.Properties {
			listed := listOf(p.Schema)
			if len(listed) == 0 {
				continue
			}
			if first, isText := listed[0].(string); isText && !seen[[2]string{p.Name, first}] {
				seen[[2]string{p.Name, first}] = true
				counts[p.Name]++
			}
			if counts[p.Name] > counts[tag] {
				tag = p.Name
			}
		}
	}
	return tag
}

func listOf(s *canon.Schema) []any {
	if s == nil {
		return nil
	}
	return s.Resolved().Enum
}

// textsUnder returns the shortest list that parts have for a property, or nil unless that is one of texts.
func textsUnder(parts []*canon.Schema, name string) (texts []string) {
	var shortest []any
	for _, part := range parts {
		if listed := listOf(part.Property(name)); listed != nil && (shortest == nil || len(listed) < len(shortest)) {
			shortest = listed
		}
	}
	for _, value := range shortest {
		text, isText := value.(string)
		if !isText {
			return nil
		}
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (u *wideUnion) Validate(ctx jsonschema.ValidationContext, v any) error {
	object, isObject := v.(map[string]any)
	if !isObject || u.explains {
		return ctx.Validate(u.whole, "", v, "")
	}
	possible := u.all
	if given, isGiven := object[u.tag]; isGiven {
		text, _ := given.(string)
		possible = slices.Concat(u.byText[text], u.unlisted)
	}
	isMissing := func(name string) bool {
		_, isThere := object[name]
		return !isThere
	}
	fitting := 0
	for _, b := range possible {
		if !slices.ContainsFunc(b.required, isMissing) && ctx.Validate(b.schema, "", v, "") == nil {
			fitting++
		}
	}
	if fitting == 0 || (fitting > 1 && u.whole.OneOf != nil) {
		return ctx.Error("union", "the wrong number of branches fit")
	}
	return nil
}
