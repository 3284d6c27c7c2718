package shape

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// Guard returns the condition under which v has a key that only a then, an else
// or a dependent schema names. It is nil for any other key.
func (v *Variant) Guard(key string) *canon.Schema {
	names := func(s *canon.Schema) bool {
		return s.Property(key) != nil && !s.Property(key).IsNothing() || slices.Contains(s.Required, key) ||
			slices.ContainsFunc(s.Dependents, func(d canon.Dependent) bool { return d.Name == key || slices.Contains(d.Required, key) })
	}
	if len(v.Conditional) == 0 || v.Find(names) != nil || slices.ContainsFunc(v.unsplit, names) {
		return nil
	}
	var conditions []*canon.Schema
	// An else-if chain is followed. Any other nesting counts as unconditional from there on.
	var addCases func(part *canon.Schema, given []*canon.Schema)
	addCase := func(consequence *canon.Schema, given ...*canon.Schema) {
		if consequence == nil {
			return
		}
		own := *consequence
		own.If, own.Then, own.Else, own.Dependents = nil, nil, nil, nil
		if names(consequence) || slices.ContainsFunc(canon.InPlace(&own), names) {
			conditions = append(conditions, canon.All(given...))
		} else {
			addCases(consequence, given)
		}
	}
	addCases = func(part *canon.Schema, given []*canon.Schema) {
		if given = slices.Clip(given); part.If != nil && !v.Decides(part) {
			addCase(part.Then, append(given, part.If)...)
			addCase(part.Else, append(given, canon.Not(part.If))...)
		}
		for _, d := range part.Dependents {
			addCase(d.Schema, append(given, canon.Having(d.Name, canon.Anything()))...)
		}
	}
	for _, part := range v.Parts {
		addCases(part, nil)
	}
	if conditions == nil {
		return nil
	}
	return &canon.Schema{AnyOf: conditions}
}
