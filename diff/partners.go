package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// surplus returns the first of others of whose kind there are more than before. A branch
// that seems to be gone has then lost what told it from its sibling, and was not dropped.
func surplus(v *shape.Variant, siblings, others []*shape.Variant) []*shape.Variant {
	count := func(kind *shape.Variant, among []*shape.Variant) int {
		isUnlike := func(one *shape.Variant) bool { return kind.Likeness(one) < 1 }
		return len(slices.DeleteFunc(slices.Clone(among), isUnlike))
	}
	for _, other := range v.Overlapping(others) {
		if before := count(other, siblings); before > 0 && count(other, others) > before {
			return []*shape.Variant{other}
		}
	}
	return nil
}

// mainHeirs keeps the closest heir, and those with another tag, which have taken over a part of the old variant.
func mainHeirs(heirs []*shape.Variant) []*shape.Variant {
	return slices.DeleteFunc(slices.Clone(heirs), func(v *shape.Variant) bool { return v != heirs[0] && !v.IsDisjoint(heirs[0]) })
}

// matched yields each old variant of a type with each new one that it became.
func matched(places pair[*shape.Place], types canon.Types) func(func(pair[*shape.Variant]) bool) {
	return func(yield func(pair[*shape.Variant]) bool) {
		match := places.old.Match(types, places.new, types)
		for _, old := range match.Own {
			for _, now := range mainHeirs(match.Partners(old)) {
				if !yield(pair[*shape.Variant]{old, now}) {
					return
				}
			}
		}
	}
}

// matchedGroups is matched for looking inside. Variants with equal traits
// come together, since only their deeper contents can tell which became which.
func matchedGroups(places pair[*shape.Place], types canon.Types) func(func(pair[[]*shape.Variant]) bool) {
	return func(yield func(pair[[]*shape.Variant]) bool) {
		match := places.old.Match(types, places.new, types)
		olds, news := match.Own, match.Others
		for _, old := range olds {
			twins := asAlike(old, old, olds)
			if twins[0] != old {
				continue
			}
			heirs := match.Partners(old)
			var others []*shape.Variant
			if heirs == nil {
				others = old.Overlapping(news)
			}
			if len(others) > 0 {
				// Its values may now pass as another's. The union of their parts shows whether they do.
				siblings := slices.DeleteFunc(old.Overlapping(olds), func(v *shape.Variant) bool { return v == old })
				if !yield(pair[[]*shape.Variant]{append([]*shape.Variant{old}, siblings...), others}) {
					return
				}
			}
			for _, now := range mainHeirs(heirs) {
				group := asAlike(old, now, heirs)
				if len(twins) > 1 { // Whichever of them changed is now less alike.
					group = now.Overlapping(heirs)
				}
				if !yield(pair[[]*shape.Variant]{twins, group}) {
					return
				}
			}
		}
	}
}

// asAlike returns those of variants that are as like v as one of them is, and that no tag tells from it.
func asAlike(v, one *shape.Variant, variants []*shape.Variant) []*shape.Variant {
	return slices.DeleteFunc(one.Overlapping(variants), func(other *shape.Variant) bool {
		return other != one && v.Likeness(other) != v.Likeness(one)
	})
}
