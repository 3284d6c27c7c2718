package shape

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/canon"
)

// Guard returns the condition under which v has a key that only a then, an else
// or a dependent schema names. It is nil for any other key.
func (v *Variant) Guard(key string) *canon.Schema {
	names := func(s *canon.Schema) bool {
		return s.Property(key) != nil && !s.Property(key).IsNothing() || slices.Contains(s.Required, key) ||
			slices.ContainsFunc(s.Dependents, func(d canon.Dependent) bool { return d.Name == key || slices.Contains(d.Required, key) })
	}
	if len(v.Conditional) == 0 || v.Find(names) != nil {
		return nil
	}
	var conditions, guarded []*canon.Schema
	addCase := func(condition, consequence *canon.Schema) {
		if consequence == nil {
			return
		}
		if parts := canon.InPlace(consequence); slices.ContainsFunc(parts, names) {
			conditions, guarded = append(conditions, condition), append(guarded, parts...)
		}
	}
	for _, part := range v.Parts {
		if part.If != nil {
			addCase(part.If, part.Then)
			addCase(canon.Not(part.If), part.Else)
		}
		for _, d := range part.Dependents {
			addCase(canon.Having(d.Name, canon.Anything()), d.Schema)
		}
	}
	// A union that was too wide to split is conditional too, on nothing that is known here.
	if conditions == nil || slices.ContainsFunc(v.Conditional, func(s *canon.Schema) bool { return names(s) && !slices.Contains(guarded, s) }) {
		return nil
	}
	return &canon.Schema{AnyOf: conditions}
}
