package diff

import (
	"cmp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// partners returns the variants of the other version that v became, the most
// alike first. There are none when v is a branch that the other version lacks.
// siblings are the variants of v's own version, v among them.
//
// This is a guess. It steers wording, paths and which properties count as removed, but no proof of inclusion.
func partners(v *shape.Variant, siblings, others []*shape.Variant) []*shape.Variant {
	if len(siblings) == 1 && len(others) == 1 {
		return others
	}
	candidates := overlapping(v, others)
	slices.SortStableFunc(candidates, func(a, b *shape.Variant) int { return cmp.Compare(v.Likeness(b), v.Likeness(a)) })
	known := map[*shape.Variant]float64{}
	closest := func(sibling *shape.Variant) float64 {
		if _, ok := known[sibling]; !ok {
			for _, other := range overlapping(sibling, others) {
				known[sibling] = max(known[sibling], sibling.Likeness(other))
			}
		}
		return known[sibling]
	}
	closerSibling := func(other *shape.Variant) *shape.Variant {
		own := v.Likeness(other)
		if own == 1 {
			return nil
		}
		for _, sibling := range siblings {
			if sibling == v || disjoint(sibling, other) || sibling.Likeness(other) <= own {
				continue
			}
			// A sibling that has a closer heir leaves this one to v, if they have a property in common.
			if closest(sibling) <= sibling.Likeness(other) || !slices.ContainsFunc(v.Names(), other.Declares) {
				return sibling
			}
		}
		return nil
	}
	if mine := slices.DeleteFunc(slices.Clone(candidates), func(other *shape.Variant) bool { return closerSibling(other) != nil }); len(mine) > 0 {
		return mine
	}
	// Two branches may have been merged into one.
	for _, other := range candidates {
		distinctive := without(v.PropertyTraits(), closerSibling(other).PropertyTraits())
		if len(distinctive) == 0 || slices.ContainsFunc(distinctive, func(trait string) bool { return other.Traits()[trait] }) {
			return []*shape.Variant{other}
		}
	}
	return nil
}

// surplus returns the first of others of whose kind there are more than before. A branch
// that seems to be gone has then lost what told it from its sibling, and was not dropped.
func surplus(v *shape.Variant, siblings, others []*shape.Variant) []*shape.Variant {
	count := func(kind *shape.Variant, among []*shape.Variant) int {
		isUnlike := func(one *shape.Variant) bool { return kind.Likeness(one) < 1 }
		return len(slices.DeleteFunc(slices.Clone(among), isUnlike))
	}
	for _, other := range overlapping(v, others) {
		if before := count(other, siblings); before > 0 && count(other, others) > before {
			return []*shape.Variant{other}
		}
	}
	return nil
}

// mainHeirs keeps the closest heir, and those with another tag, which have taken over a part of the old variant.
func mainHeirs(heirs []*shape.Variant) []*shape.Variant {
	return slices.DeleteFunc(slices.Clone(heirs), func(v *shape.Variant) bool { return v != heirs[0] && !disjoint(v, heirs[0]) })
}

// matched yields each old variant of a type with each new one that it became.
func matched(places pair[*shape.Place], types canon.Types) func(func(pair[*shape.Variant]) bool) {
	return func(yield func(pair[*shape.Variant]) bool) {
		olds, news := places.old.Admitting(types), places.new.Admitting(types)
		for _, old := range olds {
			for _, now := range mainHeirs(partners(old, olds, news)) {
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
		olds, news := places.old.Admitting(types), places.new.Admitting(types)
		for _, old := range olds {
			twins := asAlike(old, old, olds)
			if twins[0] != old {
				continue
			}
			heirs := partners(old, olds, news)
			if others := overlapping(old, news); heirs == nil && len(others) > 0 {
				// Its values may now pass as another's. The union of their parts shows whether they do.
				siblings := slices.DeleteFunc(overlapping(old, olds), func(v *shape.Variant) bool { return v == old })
				if !yield(pair[[]*shape.Variant]{append([]*shape.Variant{old}, siblings...), others}) {
					return
				}
			}
			for _, now := range mainHeirs(heirs) {
				group := asAlike(old, now, heirs)
				if len(twins) > 1 { // Whichever of them changed is now less alike.
					group = overlapping(now, heirs)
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
	return slices.DeleteFunc(overlapping(one, variants), func(other *shape.Variant) bool {
		return other != one && v.Likeness(other) != v.Likeness(one)
	})
}

// overlapping returns those of variants that may have a value in common with v.
func overlapping(v *shape.Variant, variants []*shape.Variant) []*shape.Variant {
	return slices.DeleteFunc(slices.Clone(variants), func(other *shape.Variant) bool { return other != v && disjoint(v, other) })
}

// disjoint reports whether listed values, of the variants or of a tag, tell them apart.
func disjoint(a, b *shape.Variant) bool {
	if _, tagged := a.TagAgainst(b); tagged {
		return true
	}
	ours, weList := a.Values()
	theirs, theyList := b.Values()
	return weList && theyList && !shape.Overlap(ours, theirs)
}
