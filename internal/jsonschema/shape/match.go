package shape

import (
	"cmp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// A Match says which variants of one version of a place became which of another.
//
// This is a guess. It steers wording, paths and which properties count as removed, but no proof of inclusion.
type Match struct {
	// Own are the variants of the first version, and Others those of the second.
	Own, Others []*Variant

	partners map[*Variant][]*Variant
	// closest holds, for a variant of either version, the most alike one of the other that overlaps it.
	closest map[*Variant]*Variant
}

type matchKey struct {
	other       *Place
	own, theirs canon.Types
}

// Match pairs the variants of p that have one of own with those of other that have one of theirs.
func (p *Place) Match(own canon.Types, other *Place, theirs canon.Types) *Match {
	key := matchKey{other, own, theirs}
	if known := p.matches[key]; known != nil {
		return known
	}
	m := &Match{Own: p.Admitting(own), Others: other.Admitting(theirs)}
	if len(m.Own) > 1 || len(m.Others) > 1 {
		m.partners, m.closest = map[*Variant][]*Variant{}, map[*Variant]*Variant{}
		if p.matches == nil {
			p.matches = map[matchKey]*Match{}
		}
		p.matches[key] = m
	}
	return m
}

// Partners returns those of Others that one of Own became, the most alike first.
// There are none when v is a branch that the other version lacks. The caller must not change the list.
func (m *Match) Partners(v *Variant) []*Variant {
	if len(m.Others) == 0 {
		return nil
	}
	if m.partners == nil {
		return m.Others
	}
	partners, known := m.partners[v]
	if !known {
		partners = m.findPartners(v)
		m.partners[v] = partners
	}
	return partners
}

func (m *Match) findPartners(v *Variant) []*Variant {
	byLikeness := func(a, b *Variant) int { return cmp.Compare(v.Likeness(b), v.Likeness(a)) }
	candidates := v.Overlapping(m.Others)
	mine := slices.DeleteFunc(slices.Clone(candidates), func(other *Variant) bool {
		takes := func(sibling *Variant) bool { return m.takes(sibling, other, v) }
		closest := m.closestTo(other, m.Own)
		return closest != v && (takes(closest) || slices.ContainsFunc(m.Own, takes))
	})
	if len(mine) > 0 {
		slices.SortStableFunc(mine, byLikeness)
		return mine
	}
	// Two branches may have been merged into one.
	slices.SortStableFunc(candidates, byLikeness)
	for _, other := range candidates {
		taker := m.Own[slices.IndexFunc(m.Own, func(sibling *Variant) bool { return m.takes(sibling, other, v) })]
		distinctive := slices.DeleteFunc(v.propertyTraits(), taker.hasTrait)
		if len(distinctive) == 0 || slices.ContainsFunc(distinctive, other.hasTrait) {
			return []*Variant{other}
		}
	}
	return nil
}

// takes reports whether a sibling of v has the better claim to other.
func (m *Match) takes(sibling, other, v *Variant) bool {
	if sibling == v || sibling.IsDisjoint(other) || sibling.Likeness(other) <= v.Likeness(other) {
		return false
	}
	// A sibling that has a closer heir leaves this one to v, if they have a property in common.
	isClosest := sibling.Likeness(m.closestTo(sibling, m.Others)) <= sibling.Likeness(other)
	return isClosest || !slices.ContainsFunc(v.Names(), other.Declares)
}

// closestTo takes variants of the other version, of which at least one overlaps v.
func (m *Match) closestTo(v *Variant, variants []*Variant) *Variant {
	if m.closest[v] == nil {
		byLikeness := func(a, b *Variant) int { return cmp.Compare(v.Likeness(a), v.Likeness(b)) }
		m.closest[v] = slices.MaxFunc(v.Overlapping(variants), byLikeness)
	}
	return m.closest[v]
}

// Overlapping returns those of variants that may have a value in common with v.
func (v *Variant) Overlapping(variants []*Variant) (overlapping []*Variant) {
	for _, other := range variants {
		if other == v || !v.IsDisjoint(other) {
			overlapping = append(overlapping, other)
		}
	}
	return overlapping
}

// IsDisjoint reports whether listed values, of the variants or of a tag, tell them apart.
func (v *Variant) IsDisjoint(other *Variant) bool {
	if _, tagged := v.TagAgainst(other); tagged {
		return true
	}
	ours, weList := v.Values()
	theirs, theyList := other.Values()
	return weList && theyList && !Overlap(ours, theirs)
}
