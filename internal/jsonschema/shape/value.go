package shape

import (
	"maps"
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Fitting returns the variants that v takes. If it fits none, those of its type stand in.
func (p *Place) Fitting(v any, validator *validate.Validator) []*Variant {
	candidates := p.Admitting(canon.TypeOf(v))
	if len(candidates) < 2 {
		return candidates
	}
	var pastLimit error
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(variant *Variant) bool {
		return pastLimit != nil || variant.hasOtherTag(v) || slices.ContainsFunc(variant.Conditions(), func(branch *canon.Schema) bool {
			accepted, err := validator.Accepts(branch, v)
			pastLimit = err
			return !accepted
		})
	})
	if len(fitting) == 0 || pastLimit != nil {
		return candidates
	}
	return fitting
}

// hasOtherTag spares validating an object against each branch of a tagged union.
func (v *Variant) hasOtherTag(value any) bool {
	object, isObject := value.(map[string]any)
	return isObject && slices.ContainsFunc(v.Branches, func(branch *canon.Schema) bool {
		return slices.ContainsFunc(v.views.Of(branch).Resolved().schema.Properties, func(p canon.Property) bool {
			return p.RulesOut(object)
		})
	})
}

// Closed says which objects carry only the keys that they declare.
type Closed func(v *Variant, isRoot bool) bool

// Undeclared returns a problem for each key in v that its object does not
// declare, where that object is closed and says nothing of other keys.
func (p *Place) Undeclared(v any, closed Closed, validator *validate.Validator) []validate.Problem {
	problems := p.undeclared(v, nil, closed, validator)
	if len(problems) > validate.MaxFaults {
		return append(problems[:validate.MaxFaults], validate.TooMany())
	}
	return problems
}

func (p *Place) undeclared(v any, path []string, closed Closed, validator *validate.Validator) []validate.Problem {
	if !canon.TypeOf(v).Has(canon.Object | canon.Array) {
		return nil
	}
	var fewest []validate.Problem
	for i, variant := range p.Fitting(v, validator) {
		var problems []validate.Problem
		switch v := v.(type) {
		case []any:
			for index, item := range v {
				if len(problems) > validate.MaxFaults {
					break
				}
				inside := append(slices.Clip(path), strconv.Itoa(index))
				problems = append(problems, variant.Item(index).undeclared(item, inside, closed, validator)...)
			}
		case map[string]any:
			isClosed := closed(variant, path == nil) && variant.SilentOnOtherKeys()
			keys := slices.AppendSeq(make([]string, 0, len(v)), maps.Keys(v))
			slices.Sort(keys)
			for _, key := range keys {
				if len(problems) > validate.MaxFaults {
					break
				}
				value := v[key]
				if isClosed && !variant.HasKey(key) && !variant.Forbids(key) {
					rule := "is not declared" + variant.keyNames().spelling().Hint(key)
					problems = append(problems, validate.Problem{Path: append(slices.Clip(path), key), Keyword: "undeclared", Rule: rule})
				} else if canon.TypeOf(value).Has(canon.Object | canon.Array) {
					problems = append(problems, variant.Property(key).undeclared(value, append(slices.Clip(path), key), closed, validator)...)
				}
			}
		}
		if problems == nil {
			return nil
		}
		if i == 0 || len(problems) < len(fewest) {
			fewest = problems
		}
	}
	return fewest
}

// InOrder returns v ready for output, with the keys of each object in the order that p declares them.
func (p *Place) InOrder(v any, validator *validate.Validator) any {
	if !canon.TypeOf(v).Has(canon.Object | canon.Array) {
		return v
	}
	fitting := p.Fitting(v, validator)
	if len(fitting) == 0 {
		return v
	}
	variant := fitting[0]
	if list, ok := v.([]any); ok {
		ordered := make([]any, len(list))
		for i, item := range list {
			ordered[i] = variant.Item(i).InOrder(item, validator)
		}
		return ordered
	}
	object := maps.Clone(v.(map[string]any))
	ordered := make(jsonvalue.Object, 0, len(object))
	for _, key := range slices.Concat(variant.Keys(), slices.Sorted(maps.Keys(object))) {
		if value, ok := object[key]; ok {
			ordered.Add(key, variant.Property(key).InOrder(value, validator))
			delete(object, key)
		}
	}
	return ordered
}
