package diff

import (
	"cmp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/canon"
	"github.com/toolprobe/toolprobe/internal/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/shape"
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
	likeness := rememberedLikeness()
	candidates := slices.DeleteFunc(slices.Clone(others), func(other *shape.Variant) bool { return disjoint(v, other) })
	slices.SortStableFunc(candidates, func(a, b *shape.Variant) int { return cmp.Compare(likeness(v, b), likeness(v, a)) })
	closerSibling := func(other *shape.Variant) *shape.Variant {
		own := likeness(v, other)
		if own == 1 {
			return nil
		}
		for _, sibling := range siblings {
			if sibling == v || disjoint(sibling, other) || likeness(sibling, other) <= own {
				continue
			}
			// A sibling that has a closer heir leaves this one to v, if they have a property in common.
			hasCloser := slices.ContainsFunc(others, func(third *shape.Variant) bool {
				return !disjoint(sibling, third) && likeness(sibling, third) > likeness(sibling, other)
			})
			if !hasCloser || !slices.ContainsFunc(v.Names(), other.Declares) {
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
		distinctive := without(v.Names(), closerSibling(other).Names())
		if len(distinctive) == 0 || slices.ContainsFunc(distinctive, other.Declares) {
			return []*shape.Variant{other}
		}
	}
	return nil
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

// likeness is the share of traits that two variants have in common.
func likeness(a, b *shape.Variant) float64 { return sharedPart(traits(a), traits(b)) }

// rememberedLikeness is likeness for comparing many variants with each other.
func rememberedLikeness() func(a, b *shape.Variant) float64 {
	known := map[*shape.Variant]map[string]bool{}
	traitsOf := func(v *shape.Variant) map[string]bool {
		if known[v] == nil {
			known[v] = traits(v)
		}
		return known[v]
	}
	return func(a, b *shape.Variant) float64 { return sharedPart(traitsOf(a), traitsOf(b)) }
}

func sharedPart(ours, theirs map[string]bool) float64 {
	shared := 0
	for trait := range ours {
		if theirs[trait] {
			shared++
		}
	}
	return float64(shared+1) / float64(len(ours)+len(theirs)-shared+1)
}

func traits(v *shape.Variant) map[string]bool {
	found := map[string]bool{"type " + v.Types.String(): true}
	for _, name := range v.Names() {
		found["property "+name] = true
		found["property "+name+" "+v.Property(name).Types().String()] = true
	}
	for _, name := range v.Required() {
		found["required "+name] = true
	}
	for _, tag := range v.Tags() {
		found["tag "+tag.Name+jsonvalue.String(tag.Values)] = true
	}
	if v.Types == canon.Array {
		found["items "+v.Item(v.Prefix()).Types().String()] = true
	}
	for _, part := range v.Parts {
		for _, limit := range part.Limits {
			found[string(limit.Bound)], found[string(limit.Bound)+string(limit.Value)] = true, true
		}
		if part.Pattern != nil {
			found["pattern"], found["pattern "+part.Pattern.Source] = true, true
		}
		if part.Enum != nil {
			found["enum"] = true
		}
		if format := part.Text("format"); format != "" {
			found["format "+format] = true
		}
	}
	return found
}
