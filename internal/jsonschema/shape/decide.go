package shape

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Decides reports whether the "if" of a part has one outcome in v, whose then or else is among the parts.
func (v *Variant) Decides(part *canon.Schema) bool { return slices.Contains(v.decided, part) }

// decideAll splits variants by the values of their tags, until no condition on a tag is open.
func (x *expansion) decideAll(variants []*Variant) (done []*Variant) {
	for len(variants) > 0 {
		v, rest := variants[0], variants[1:]
		cases := x.decideOne(v, len(done)+len(variants) < maxCombinations)
		if variants = slices.Concat(cases, rest); cases == nil {
			done = append(done, v)
		}
	}
	return done
}

// decideOne returns what v becomes under the first condition that its tags decide, or nil if there is none.
func (x *expansion) decideOne(v *Variant, hasRoom bool) (cases []*Variant) {
	if !hasRoom || x.work > maxExpansions || v.Types != canon.Object {
		return nil
	}
	for _, part := range v.Parts {
		tested, ok := testedTag(part)
		if !ok || v.Decides(part) || !v.Requires(tested.Name) {
			continue
		}
		values, finite := v.listedUnder(tested.Name)
		if !finite {
			continue
		}
		for _, holds := range []bool{true, false} {
			own := slices.DeleteFunc(slices.Clone(values), func(value any) bool { return jsonvalue.Contains(tested.Values, value) != holds })
			if len(own) > 0 {
				cases = append(cases, x.under(v, part, holds, Tag{tested.Name, own}, len(own) < len(values))...)
			}
		}
		return cases
	}
	return nil
}

// under returns v where the condition of part holds, or fails, because the tag has those values.
func (x *expansion) under(v *Variant, part *canon.Schema, holds bool, tag Tag, narrows bool) []*Variant {
	narrowing := &canon.Schema{Properties: []canon.Property{{Name: tag.Name, Schema: &canon.Schema{Enum: tag.Values}}}}
	w := v.taking(narrowing)
	w.decided, w.Conditional = append(w.decided, part), slices.Clip(w.unsplit)
	for _, s := range w.Parts {
		w.addConsequences(s)
	}
	if narrows {
		w.add(narrowing)
	} else {
		w.Branches = v.Branches
	}
	consequence := part.Else
	if holds {
		consequence = part.Then
	}
	if consequence == nil {
		return []*Variant{w}
	}
	return x.add([]*Variant{w}, consequence)
}

// testedTag returns the one property, with its listed values, that is all that the "if" of s asks about.
func testedTag(s *canon.Schema) (Tag, bool) {
	if s.If == nil || len(s.If.Properties) != 1 {
		return Tag{}, false
	}
	condition, tested := *s.If, s.If.Properties[0]
	value := *tested.Schema
	condition.Properties, value.Enum = nil, nil
	condition.Required = slices.DeleteFunc(slices.Clone(condition.Required), func(name string) bool { return name == tested.Name })
	values := slices.DeleteFunc(slices.Clone(tested.Schema.Enum), func(v any) bool { return !value.Types.OrAny().Has(canon.TypeOf(v)) })
	return Tag{tested.Name, values}, tested.Schema.Enum != nil && value.IsOnlyType() && condition.IsOnlyType() && condition.Types.OrAny().Has(canon.Object)
}

// listedUnder returns the only values that the parts allow for a property. It looks through
// references and allOf alone, since asking for its variants could lead back to the place being split.
func (v *Variant) listedUnder(name string) (values []any, finite bool) {
	property := &Variant{Types: canon.AnyType}
	var add func(*canon.Schema)
	add = func(s *canon.Schema) {
		if s != nil && !slices.Contains(property.Parts, s) {
			property.add(s)
			for _, part := range append([]*canon.Schema{s.Ref}, s.AllOf...) {
				add(part)
			}
		}
	}
	for _, part := range v.Parts {
		add(part.Property(name))
	}
	return property.Values()
}
