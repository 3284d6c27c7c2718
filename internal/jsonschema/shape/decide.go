package shape

import (
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Decides reports whether the "if" of a part has one outcome in v, whose then or else is among the parts.
func (v *Variant) Decides(part *canon.Schema) bool { return v.decided[part] }

func (v *Variant) decide(part *canon.Schema) {
	if v.decided == nil {
		v.decided = map[*canon.Schema]bool{}
	}
	v.decided[part] = true
}

// reconsider works out anew what is conditional, after more conditions were decided.
func (v *Variant) reconsider() {
	v.Conditional = slices.Clip(v.unsplit)
	for _, s := range v.Parts {
		v.addConsequences(s)
	}
}

// Conditions returns what a value must meet to take v: its branches, less those that a later one implies.
func (v *Variant) Conditions() []*canon.Schema {
	if v.narrowings == nil {
		return slices.Clip(v.Branches)
	}
	implied := map[*canon.Schema]bool{}
	for _, list := range v.narrowings {
		for _, s := range list[:len(list)-1] {
			implied[s] = true
		}
	}
	return slices.Clip(slices.DeleteFunc(slices.Clone(v.Branches), func(s *canon.Schema) bool { return implied[s] }))
}

// decideAll splits variants by the values of their tags, until no condition on a tag is open.
func (x *expansion) decideAll(variants []*Variant) (done []*Variant) {
	for len(variants) > 0 {
		v, rest := variants[0], variants[1:]
		cases := x.decideOne(v, len(done)+len(variants) < maxCombinations)
		if variants = slices.Concat(cases, rest); cases == nil {
			if v.decided != nil {
				v.reconsider()
			}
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
	listed := map[string][]any{}
	for _, part := range v.Parts {
		if part.If == nil || v.Decides(part) {
			continue
		}
		tested, ok := testedTag(part)
		if !ok || !v.Requires(tested.Name) {
			continue
		}
		if listed[tested.Name] == nil {
			listed[tested.Name], _ = v.listedUnder(tested.Name)
		}
		values := listed[tested.Name]
		if values == nil {
			continue
		}
		if len(values) > 0 && part.Else == nil && !Overlap(values, tested.Values) {
			v.decide(part) // Most conditions are about another tag, and ask nothing here.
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
	w.decide(part)
	if narrows {
		w.add(narrowing)
		w.narrowings = map[string][]*canon.Schema{}
		maps.Copy(w.narrowings, v.narrowings)
		w.narrowings[tag.Name] = append(slices.Clip(v.narrowings[tag.Name]), narrowing)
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
	parts := v.Parts
	if earlier := v.narrowings[name]; earlier != nil { // The last one sums up all the parts before it.
		parts = parts[slices.Index(parts, earlier[len(earlier)-1]):]
	}
	for _, part := range parts {
		add(part.Property(name))
	}
	return property.Values()
}
