package diff

import (
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/canon"
	"github.com/toolprobe/toolprobe/internal/shape"
)

// A trail ends walks over recursive and shared definitions. Each top-level
// argument or property gets its own findings, and within one a definition is visited once.
type trail struct {
	open, done map[pair[*shape.Place]]bool
}

// enter reports whether the walk should go on to places; if so, leave must follow.
func (t *trail) enter(places pair[*shape.Place]) bool {
	if t.open == nil {
		t.open, t.done = map[pair[*shape.Place]]bool{}, map[pair[*shape.Place]]bool{}
	}
	if len(t.open) == 1 {
		clear(t.done)
	}
	resolved := mapPair(places, (*shape.Place).Resolved)
	if t.open[resolved] || t.done[places] {
		return false
	}
	t.open[resolved], t.done[places] = true, true
	return true
}

func (t *trail) leave(places pair[*shape.Place]) {
	delete(t.open, mapPair(places, (*shape.Place).Resolved))
}

// walkDeclared visits each place that both versions declare.
func (s *sideDiff) walkDeclared(root pair[*shape.Place], visit func(pair[*shape.Place], site)) {
	var t trail
	var walk func(pair[*shape.Place], site)
	walk = func(places pair[*shape.Place], at site) {
		if len(places.old.Sure)+len(places.old.Conditional) == 0 || len(places.new.Sure)+len(places.new.Conditional) == 0 || isUnchanged(places) || !t.enter(places) {
			return
		}
		defer t.leave(places)
		at = at.at(mapPair(places, placeAt))
		visit(places, at)
		olds := places.old.Admitting(canon.Object)
		for objects := range matched(places, canon.Object) {
			at := at
			at.isSplit = at.isSplit || len(places.new.Admitting(canon.Object)) > len(olds)
			for _, name := range objects.old.Names() {
				if objects.new.Declares(name) {
					walk(mapPair(objects, func(v *shape.Variant) *shape.Place { return v.Property(name) }), s.propertySite(at, name).within(objects.old, olds, name))
				}
			}
			s.visitMapValues(objects, at, walk)
		}
		for arrays := range matched(places, canon.Array) {
			prefix := max(arrays.old.Prefix(), arrays.new.Prefix())
			for i := range prefix + 1 {
				walk(mapPair(arrays, func(v *shape.Variant) *shape.Place { return v.Item(i) }), itemSite(at, i, prefix))
			}
		}
	}
	walk(root, s.root)
}

// visitMapValues pairs the schemas of the keys that have no name. A pattern goes with
// itself, or with the one pattern that replaced it, or with the other keys.
func (s *sideDiff) visitMapValues(objects pair[*shape.Variant], at site, visit func(pair[*shape.Place], site)) {
	others := mapPair(objects, (*shape.Variant).Others)
	visitTyped := func(old, now *shape.Place, at site) {
		if !old.IsAnything() && !now.IsAnything() {
			visit(pair[*shape.Place]{old, now}, at)
		}
	}
	var gone []canon.PatternProperty
	for _, old := range patternProperties(objects.old) {
		if now := patternProperty(objects.new, old.Pattern.Source); now != nil {
			visit(pair[*shape.Place]{s.atlas.Of(old.Schema), s.atlas.Of(now)}, patternSite(at, old))
		} else {
			gone = append(gone, old)
		}
	}
	added := slices.DeleteFunc(patternProperties(objects.new), func(p canon.PatternProperty) bool {
		return patternProperty(objects.old, p.Pattern.Source) != nil
	})
	switch {
	case len(gone) == 1 && len(added) == 1:
		visitTyped(s.atlas.Of(gone[0].Schema), s.atlas.Of(added[0].Schema), patternSite(at, gone[0]))
	case len(added) == 0:
		for _, old := range gone {
			visitTyped(s.atlas.Of(old.Schema), others.new, patternSite(at, old))
		}
	case len(gone) == 0:
		for _, now := range added {
			visitTyped(others.old, s.atlas.Of(now.Schema), s.othersSite(at))
		}
	}
	visitTyped(others.old, others.new, s.othersSite(at))
}

// isUnchanged holds where both versions apply equal schemas, unconditionally.
func isUnchanged(places pair[*shape.Place]) bool {
	return len(places.old.Conditional)+len(places.new.Conditional) == 0 && slices.EqualFunc(places.old.Sure, places.new.Sure, canon.Equal)
}

// matched yields each old variant of a type with each new one that it became.
func matched(places pair[*shape.Place], types canon.Types) func(func(pair[*shape.Variant]) bool) {
	return func(yield func(pair[*shape.Variant]) bool) {
		olds, news := places.old.Admitting(types), places.new.Admitting(types)
		for _, old := range olds {
			heirs := partners(old, olds, news)
			for i, now := range heirs {
				// Beside the closest, only an heir with another tag has taken over a part of it.
				if (i == 0 || disjoint(now, heirs[0])) && !yield(pair[*shape.Variant]{old, now}) {
					return
				}
			}
		}
	}
}

func patternProperties(v *shape.Variant) (all []canon.PatternProperty) {
	for _, part := range v.Parts {
		all = append(all, part.PatternProperties...)
	}
	return all
}

func patternProperty(v *shape.Variant, pattern string) *canon.Schema {
	for _, p := range patternProperties(v) {
		if p.Pattern.Source == pattern {
			return p.Schema
		}
	}
	return nil
}

func patternSite(object site, p canon.PatternProperty) site {
	return object.then(".patternProperties."+p.Pattern.Source, rankOthers, p.Pattern.Source)
}

func (s *sideDiff) othersSite(object site) site {
	if s.isArgsRoot(object) {
		return object.then(".*", rankOthers, "")
	}
	return object.then(".additionalProperties", rankOthers, "")
}

func itemSite(array site, index, prefix int) site {
	if index == prefix {
		return array.then(".items", rankItems, "items")
	}
	return array.then(".prefixItems."+strconv.Itoa(index), rankItems, strconv.Itoa(index))
}
