package diff

import (
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/canon"
	"github.com/toolprobe/toolprobe/internal/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/shape"
	"github.com/toolprobe/toolprobe/internal/source"
	"github.com/toolprobe/toolprobe/internal/spell"
	"github.com/toolprobe/toolprobe/internal/subset"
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
			for _, old := range patternProperties(objects.old) {
				if now := patternProperty(objects.new, old.Pattern.Source); now != nil {
					walk(pair[*shape.Place]{s.atlas.Of(old.Schema), s.atlas.Of(now)}, patternSite(at, old))
				}
			}
			if others := mapPair(objects, (*shape.Variant).Others); !others.old.IsAnything() && !others.new.IsAnything() {
				walk(others, s.othersSite(at))
			}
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

// compareNames reports removed properties, which inclusion cannot see: a call
// that carries one may still be valid, and is then ignored in silence.
func (s *sideDiff) compareNames(places pair[*shape.Place], at site) {
	olds, news := places.old.Admitting(canon.Object), places.new.Admitting(canon.Object)
	if len(news) == 0 {
		return // The type changed, which says it all.
	}
	for _, old := range olds {
		heirs := partners(old, olds, news)
		wasDropped := heirs == nil
		if wasDropped && s.isArgs() {
			heirs = news
		}
		for _, name := range old.Names() {
			if heirs == nil || slices.ContainsFunc(heirs, func(v *shape.Variant) bool { return v.Declares(name) || mayDeclareMore(v) }) {
				continue
			}
			if !wasDropped || s.stillAccepted(old, name, places.new) {
				s.reportRemoved(at.within(old, olds, name), name, pair[*shape.Variant]{old, heirs[0]})
			}
		}
	}
}

// mayDeclareMore reports whether a part of v that could hold properties was not understood.
func mayDeclareMore(v *shape.Variant) bool {
	return v.Find(func(part *canon.Schema) bool {
		return slices.ContainsFunc(part.Unread, func(n canon.Note) bool {
			return slices.Contains([]string{"$ref", "schema", "properties"}, n.Keyword)
		})
	}) != nil
}

// stillAccepted reports whether a call that took a dropped branch, with this property, may pass unnoticed.
func (s *sideDiff) stillAccepted(dropped *shape.Variant, name string, now *shape.Place) bool {
	onlyItsKeys := &canon.Schema{PropertyNames: &canon.Schema{Enum: jsonvalue.Strings(dropped.Keys())}}
	goal := append(slices.Clone(dropped.Parts), onlyItsKeys, canon.Having(name, canon.Anything()), now.Schema())
	return s.solver.Find(goal...).Status != subset.Empty
}

func (s *sideDiff) reportRemoved(object site, name string, objects pair[*shape.Variant]) {
	at := s.propertySite(object, name).at(pair[source.Pos]{declaredAt(objects.old, name), keywordAt(objects.new, "properties")})
	rule, noun := removedProperty, "property"
	if at.order[len(at.order)-1].rank = rankRemovedProperty; s.isArgsRoot(object) {
		rule, noun, at.order = removedArg, "argument", []step{{rankRemovedArg, name}}
	}
	if s.gone[at.path] != nil && s.reported[findingKey{rule.Code, at.path, s.gone[at.path].Message, at.branch}] != nil {
		return
	}
	finding := s.reportRemoval(rule, at, "%s %s was removed", noun, spell.Quote(name))
	s.gone[at.path] = finding
	if s.isArgs() && s.judgeRemoval(finding, deprecationOf(objects.old.Property(name))) {
		return
	}
	if successor, ok := renamedProperty(objects, name); ok {
		finding.Details = append(finding.Details, renameHint(successor))
		bind(finding, successor, canon.Fingerprint(objects.new.Property(successor).Schema()))
	}
}
