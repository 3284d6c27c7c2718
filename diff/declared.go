package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// walkDeclared visits each place that both versions declare.
func (s *sideDiff) walkDeclared(root pair[*shape.Place], from site, visit func(pair[*shape.Place], site)) {
	t := s.newTrail()
	var walk func(pair[*shape.Place], site)
	walk = func(whole pair[*shape.Place], at site) {
		if isUndeclared(whole.old) || isUndeclared(whole.new) || s.isUnchanged(whole) {
			return
		}
		t.follow(whole, len(at.route), func() bool { return true }, func(fresh canon.Types) {
			places, at := mapPair(whole, func(p *shape.Place) *shape.Place { return s.only(fresh, p) }), at.on(whole)
			if len(at.route) > 1 && t.isRecursive(whole) {
				at.mayRepeat = true
			}
			visit(places, at)
			s.visitProperties(places, at, walk)
			s.visitItems(places, at, walk)
		})
	}
	walk(root, from)
}

func isUndeclared(p *shape.Place) bool { return len(p.Sure)+len(p.Conditional) == 0 }

// only leaves some types of a place. With none, it leaves the annotations that the place has of its own.
func (s *sideDiff) only(types canon.Types, p *shape.Place) *shape.Place {
	switch {
	case p.Types()&^types == 0 && types != 0:
		return p
	case types == 0:
		return s.views.Of(&canon.Schema{Source: p.Schema().Source, Notes: p.Schema().Notes})
	}
	return p.And(&canon.Schema{Types: types})
}

func (s *sideDiff) visitItems(places pair[*shape.Place], at site, visit func(pair[*shape.Place], site)) {
	for arrays := range matchedGroups(places, canon.Array) {
		prefix := 0
		for _, v := range slices.Concat(arrays.old, arrays.new) {
			prefix = max(prefix, v.Prefix())
		}
		holder := s.among(at, arrays.old, places.old.Admitting(canon.Array))
		for i := range prefix + 1 {
			visit(s.inside(arrays, func(v *shape.Variant) *shape.Place { return v.Item(i) }), itemSite(holder, i, prefix))
		}
	}
}

func (s *sideDiff) visitProperties(places pair[*shape.Place], at site, visit func(pair[*shape.Place], site)) {
	olds := places.old.Admitting(canon.Object)
	at.isSplit = at.isSplit || len(places.new.Admitting(canon.Object)) > len(olds)
	for objects := range matchedGroups(places, canon.Object) {
		for _, name := range objects.old[0].Names() {
			holders := pair[[]*shape.Variant]{declaring(objects.old, name), declaring(objects.new, name)}
			if len(holders.new) == 0 {
				continue
			}
			values := s.inside(holders, func(v *shape.Variant) *shape.Place { return v.Property(name) })
			if s.isUnchanged(values) {
				continue
			}
			holder := at
			if len(objects.old) == 1 {
				holder = s.within(at, objects.old[0], olds, name)
			}
			visit(values, s.propertySite(holder, name))
		}
		rivals := slices.DeleteFunc(slices.Clone(olds), func(v *shape.Variant) bool {
			return v != objects.old[0] && v.Others() == objects.old[0].Others() // They inherit the same values.
		})
		s.visitMapValues(objects, s.among(at, objects.old, rivals), visit)
	}
}

func declaring(variants []*shape.Variant, name string) []*shape.Variant {
	lacks := func(v *shape.Variant) bool { return !v.Declares(name) }
	if !slices.ContainsFunc(variants, lacks) {
		return slices.Clip(variants)
	}
	return slices.DeleteFunc(slices.Clone(variants), lacks)
}

// inside returns, for each version, the place of a part that any of a group's variants may have.
func (s *sideDiff) inside(groups pair[[]*shape.Variant], part func(*shape.Variant) *shape.Place) pair[*shape.Place] {
	return mapPair(groups, func(group []*shape.Variant) *shape.Place {
		if len(group) == 1 {
			return part(group[0])
		}
		var schemas []*canon.Schema
		for _, v := range group {
			schemas = append(schemas, part(v).Schema())
		}
		if schemas = canon.Distinct(schemas); len(schemas) == 1 {
			return part(group[0])
		}
		return s.views.Either(schemas)
	})
}

// visitMapValues pairs the schemas of the keys that have no name. A pattern goes with
// itself, or with the one pattern that replaced it, or with the other keys.
func (s *sideDiff) visitMapValues(groups pair[[]*shape.Variant], at site, visit func(pair[*shape.Place], site)) {
	others, objects := s.inside(groups, (*shape.Variant).Others), pair[*shape.Variant]{groups.old[0], groups.new[0]}
	visitTyped := func(old, now *shape.Place, at site) {
		if !old.IsAnything() && !now.IsAnything() {
			visit(pair[*shape.Place]{old, now}, at)
		}
	}
	var gone []canon.PatternProperty
	for _, old := range patternProperties(objects.old) {
		if now := patternProperty(objects.new, old.Pattern.Source); now != nil {
			visit(pair[*shape.Place]{s.views.Of(old.Schema), s.views.Of(now)}, patternSite(at, old))
		} else {
			gone = append(gone, old)
		}
	}
	added := slices.DeleteFunc(patternProperties(objects.new), func(p canon.PatternProperty) bool {
		return patternProperty(objects.old, p.Pattern.Source) != nil
	})
	switch {
	case len(gone) == 1 && len(added) == 1:
		visitTyped(s.views.Of(gone[0].Schema), s.views.Of(added[0].Schema), patternSite(at, gone[0]))
	case len(added) == 0:
		for _, old := range gone {
			visitTyped(s.views.Of(old.Schema), others.new, patternSite(at, old))
		}
	case len(gone) == 0:
		for _, now := range added {
			visitTyped(others.old, s.views.Of(now.Schema), s.othersSite(at))
		}
	}
	if !others.old.IsAnything() {
		visitTyped(others.old, others.new, s.othersSite(at))
	}
}

// isUnchanged holds where both versions apply equal schemas, unconditionally.
func (s *sideDiff) isUnchanged(places pair[*shape.Place]) bool {
	return len(places.old.Conditional)+len(places.new.Conditional) == 0 &&
		slices.EqualFunc(places.old.Sure, places.new.Sure, s.comparer.Equal)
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
