package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// Most edits leave most of a list, and most of a tool, as it was. These keep the work to the rest.

// A listReading tells where the same text means the same in two versions of a list.
type listReading struct {
	isSameFormat bool
	edited       editedDefinitions
}

func (r listReading) isAlikeFor(tools pair[*model.Tool]) bool {
	if tools.old == nil || tools.new == nil {
		return false
	}
	before, after := tools.old.Definition, tools.new.Definition
	return before != nil && after != nil && r.isSameFormat &&
		before.Provider == after.Provider && before.Namespace == after.Namespace && !r.edited.areReachedFrom(after)
}

// isUntouched spares reading the schemas of an entry.
func (r listReading) isUntouched(tools pair[*model.Tool]) bool {
	return r.isAlikeFor(tools) && tools.old.Entry().WrittenLike(tools.new.Entry())
}

// keepsOutput spares reading the output schemas of an entry that has changed elsewhere.
func (r listReading) keepsOutput(tools pair[*model.Tool]) bool {
	before, after := tools.old.Definition, tools.new.Definition
	isStandard := func(entry *model.Definition) bool { return entry.Output != nil && entry.Standardise == nil }
	return tools.new.IsKnownFaultless() && r.isAlikeFor(tools) && isStandard(before) && isStandard(after) &&
		before.Output.WrittenLike(after.Output)
}

// arePlain holds for objects that only list their properties, in both versions.
func (s *sideDiff) arePlain(objects pair[*canon.Schema]) bool {
	isPlain := func(o *canon.Schema) bool {
		return o.Types == canon.Object && !o.Combines() && !tiesParts(o, canon.Object) && !s.cycles().recursive[o]
	}
	return isPlain(objects.old) && isPlain(objects.new)
}

// blankUntouched lets the optional properties that two plain objects declare alike take any value.
// Such a property can always be left out, and never fits one version alone, so no verdict depends on it.
func (s *sideDiff) blankUntouched(objects pair[*canon.Schema]) pair[*canon.Schema] {
	if !s.arePlain(objects) {
		return objects
	}
	untouched := map[string]bool{}
	for _, p := range objects.old.Properties {
		untouched[p.Name] = !p.Schema.IsNothing() && s.comparer.Equal(p.Schema, objects.new.Property(p.Name))
	}
	for _, name := range slices.Concat(objects.old.Required, objects.new.Required) {
		delete(untouched, name)
	}
	return mapPair(objects, func(o *canon.Schema) *canon.Schema {
		blanked := o.WithChildren(func(edge canon.Edge, child *canon.Schema) *canon.Schema {
			if edge.Keyword == "properties" && untouched[edge.Key] {
				return anyValue
			}
			return child
		})
		blanked.IndexProperties()
		return &blanked
	})
}

// differsOnlyInUnsent holds for plain objects that are equal but for properties which the writer never sends.
// A new optional argument is the commonest edit of all.
func (s *sideDiff) differsOnlyInUnsent() bool {
	writer, reader := roles(s, s.schemas)
	if len(reader.Properties) <= len(writer.Properties) || !s.arePlain(s.whole) {
		return false
	}
	variants := s.views.Of(writer).Variants()
	if len(variants) != 1 || !sendsOnlyItsKeys(variants[0], s.isArgs()) {
		return false
	}
	rest := *reader
	rest.Properties = slices.DeleteFunc(slices.Clone(reader.Properties), func(p canon.Property) bool {
		return !variants[0].HasKey(p.Name)
	})
	return s.meanings.Equal(writer, &rest)
}
