package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// An aside is a part of a schema that declares properties where the variants of its place do not show them one by one:
// under "contains", or in a union or a condition that was not split. It is compared on its own, for removed names.
type aside struct {
	places pair[*shape.Place]
	at     site
}

// An asideSearch finds the asides of the places that it is shown, each once.
type asideSearch struct {
	*sideDiff
	found []aside
	met   map[*canon.Schema]bool
}

// findRemovals compares the names at each place, and then in each aside.
func (s *sideDiff) findRemovals(root pair[*shape.Place]) {
	a := asideSearch{sideDiff: s, found: []aside{{root, s.root}}, met: map[*canon.Schema]bool{}}
	for len(a.found) > 0 {
		next := a.found[0]
		a.found = a.found[1:]
		s.walkDeclared(next.places, next.at, func(places pair[*shape.Place], at site) {
			s.compareNames(places, at)
			a.look(places, at)
		})
	}
}

func (a *asideSearch) add(places pair[*shape.Place], at site) {
	at.mayRepeat = true
	a.found = append(a.found, aside{places, at})
}

// isNew holds the first time that it is asked about a schema, which may be nil.
func (a *asideSearch) isNew(s *canon.Schema) bool {
	wasMet := a.met[s]
	a.met[s] = true
	return s != nil && !wasMet
}

func (a *asideSearch) look(places pair[*shape.Place], at site) {
	hasAsides := func(v *shape.Variant) bool {
		return len(v.Conditional) > 0 || slices.ContainsFunc(v.Parts, func(s *canon.Schema) bool {
			return s.Contains != nil || s.ContentSchema != nil || s.If != nil || len(s.PatternProperties) > 1
		})
	}
	variants := mapPair(places, (*shape.Place).Variants)
	if len(variants.new) == 0 || !slices.ContainsFunc(slices.Concat(variants.old, variants.new), hasAsides) {
		return
	}
	parts := mapPair(variants, partsOf)
	for _, part := range parts.old.all {
		a.lookUnderContains(part, places.new, at)
		a.lookUnderPatterns(part, parts.new, at)
		a.lookInContent(part, parts.new, at)
		a.lookInTest(part, parts.new, variants, at)
		a.lookInUnions(part, parts, variants.new, at)
		a.lookInCases(part, parts, variants.new, at)
	}
}

// A partList holds the schemas that apply, or may, in any variant of a place.
type partList struct {
	all         []*canon.Schema
	conditional map[*canon.Schema]bool
}

func partsOf(variants []*shape.Variant) partList {
	list := partList{conditional: map[*canon.Schema]bool{}}
	for _, v := range variants {
		for i, s := range v.Everywhere() {
			wasConditional, isListed := list.conditional[s]
			if !isListed {
				list.all = append(list.all, s)
			}
			list.conditional[s] = wasConditional || i >= len(v.Parts)
		}
	}
	return list
}

// lookUnderContains takes what all the new items declare as declared of the contained ones too.
func (a *asideSearch) lookUnderContains(part *canon.Schema, now *shape.Place, at site) {
	if !a.isNew(part.Contains) {
		return
	}
	var candidates []*canon.Schema
	for _, v := range now.Admitting(canon.Array) {
		items := v.Item(v.Prefix()).Schema()
		for _, s := range v.Everywhere() {
			if s.Contains != nil {
				candidates = append(candidates, canon.All(s.Contains, items))
			}
		}
		candidates = append(candidates, items)
	}
	if heir := a.closest(part.Contains, candidates); heir != nil {
		a.add(pair[*shape.Place]{a.views.Of(part.Contains), a.views.Of(heir)}, keywordSite(at, "contains"))
	}
}

// lookInContent covers JSON that travels inside a string.
func (a *asideSearch) lookInContent(part *canon.Schema, now partList, at site) {
	if !a.isNew(part.ContentSchema) {
		return
	}
	var candidates []*canon.Schema
	for _, s := range now.all {
		if s.ContentSchema != nil {
			candidates = append(candidates, s.ContentSchema)
		}
	}
	if heir := a.closest(part.ContentSchema, candidates); heir != nil {
		a.add(pair[*shape.Place]{a.views.Of(part.ContentSchema), a.views.Of(heir)}, keywordSite(at, "contentSchema"))
	}
}

// lookInTest finds a name that only an "if" declared, and that the new version does not mention.
func (a *asideSearch) lookInTest(part *canon.Schema, now partList, variants pair[[]*shape.Variant], at site) {
	if !a.isNew(part.If) {
		return
	}
	test := a.merged(part.If)
	for _, name := range test.Names() {
		hasKey := func(v *shape.Variant) bool { return v.HasKey(name) || mayDeclareMore(v) }
		isTested := func(s *canon.Schema) bool { return s.If != nil && hasKey(a.merged(s.If)) }
		isKnown := slices.ContainsFunc(variants.old, hasKey) || slices.ContainsFunc(variants.new, hasKey)
		if !isKnown && !slices.ContainsFunc(now.all, isTested) && !a.becameFreeForm(at, variants.old[0], variants.new[0]) {
			a.reportRemoved(at, name, pair[*shape.Variant]{test, variants.new[0]})
		}
	}
}

// lookUnderPatterns covers several patterns that were rewritten at once.
func (a *asideSearch) lookUnderPatterns(part *canon.Schema, now partList, at site) {
	for _, old := range part.PatternProperties {
		var candidates []*canon.Schema
		for _, s := range now.all {
			for _, p := range s.PatternProperties {
				candidates = append(candidates, p.Schema)
			}
		}
		if heir := a.closest(old.Schema, candidates); heir != nil && a.isNew(old.Schema) {
			a.add(pair[*shape.Place]{a.views.Of(old.Schema), a.views.Of(heir)}, patternSite(at, old))
		}
	}
}

func (a *asideSearch) lookInUnions(part *canon.Schema, parts pair[partList], now []*shape.Variant, at site) {
	for _, union := range unionsOf(part) {
		var candidates []*canon.Schema
		for _, s := range parts.new.all {
			candidates = append(candidates, unionsOf(s)...)
		}
		heir := a.closest(union, candidates)
		if heir == nil || (!parts.old.conditional[union.AnyOf[0]] && !parts.new.conditional[heir.AnyOf[0]]) {
			continue
		}
		if a.isNew(union.AnyOf[0]) {
			a.add(pair[*shape.Place]{a.views.Of(union), a.beside(now, heir)}, at)
		}
	}
}

func unionsOf(s *canon.Schema) (unions []*canon.Schema) {
	for _, branches := range [][]*canon.Schema{s.AnyOf, s.OneOf} {
		if len(branches) > 1 {
			unions = append(unions, &canon.Schema{AnyOf: branches})
		}
	}
	return unions
}

// lookInCases looks inside the properties of each consequence. The names of those are for compareGuards.
func (a *asideSearch) lookInCases(part *canon.Schema, parts pair[partList], now []*shape.Variant, at site) {
	look := func(old *canon.Schema, inNew func(*canon.Schema) *canon.Schema) {
		if !parts.old.conditional[old] || !a.isNew(old) {
			return
		}
		var heirs []*canon.Schema
		for _, s := range parts.new.all {
			if heir := inNew(s); heir != nil {
				heirs = append(heirs, heir)
			}
		}
		if heirs != nil && !a.comparer.Equal(old, heirs[0]) {
			a.visitProperties(pair[*shape.Place]{a.views.Of(old), a.beside(now, canon.All(heirs...))}, at, a.add)
		}
	}
	underSameIf := func(s *canon.Schema) *canon.Schema {
		if s.If != nil && a.digests.Of(s.If) == a.digests.Of(part.If) {
			return s
		}
		return canon.Anything()
	}
	look(part.Then, func(s *canon.Schema) *canon.Schema { return underSameIf(s).Then })
	look(part.Else, func(s *canon.Schema) *canon.Schema { return underSameIf(s).Else })
	for _, d := range part.Dependents {
		look(d.Schema, func(s *canon.Schema) *canon.Schema { return dependentSchema(s, d.Name) })
	}
}

// dependentSchema returns what s asks of an object that has a name, or nil.
func dependentSchema(s *canon.Schema, name string) *canon.Schema {
	for _, d := range s.Dependents {
		if d.Name == name && d.Schema != nil {
			return d.Schema
		}
	}
	return nil
}

// beside returns the place of a schema together with the properties that all of variants declare.
func (a *asideSearch) beside(variants []*shape.Variant, s *canon.Schema) *shape.Place {
	schemas := []*canon.Schema{s}
	for _, part := range shape.Common(variants).Parts {
		if part.Properties != nil {
			schemas = append(schemas, &canon.Schema{Source: part.Source, Properties: part.Properties})
		}
	}
	return a.views.Joint(schemas)
}

// merged returns one variant with all that s may declare.
func (a *asideSearch) merged(s *canon.Schema) *shape.Variant {
	return a.views.Merge(a.views.Of(s)).Variants()[0]
}

// closest returns the candidate that is most like s. It returns nil if one is the same, or none has a name in common.
func (a *asideSearch) closest(s *canon.Schema, candidates []*canon.Schema) (best *canon.Schema) {
	if slices.ContainsFunc(candidates, func(candidate *canon.Schema) bool { return a.comparer.Equal(s, candidate) }) {
		return nil
	}
	own, most := a.merged(s), 0.0
	for _, candidate := range candidates {
		other := a.merged(candidate)
		isRelated := len(candidates) == 1 || slices.ContainsFunc(own.Names(), other.Declares)
		if likeness := own.Likeness(other); isRelated && likeness > most {
			best, most = candidate, likeness
		}
	}
	return best
}
