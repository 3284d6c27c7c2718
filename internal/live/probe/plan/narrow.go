package plan

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// A call that breaks a constraint of one branch fits no other, so the loosened copy leaves those out:
// to copy a whole union for each constraint would cost the square of its width. But a call also misses a oneOf
// by fitting two branches, so there a tag must rule the others out.

// branchesTo returns the branches on the way to a constraint that can stand for their unions, by their depth in a call.
func (p *Plan) branchesTo(c *Constraint) map[int][]*canon.Schema {
	if c.isShared {
		return nil
	}
	taken := map[int][]*canon.Schema{}
	for s, v := c.site, c.variant; s != nil; s, v = s.parent, s.within {
		if v != nil && p.standsApart(v, s.place.Variants()) {
			taken[len(s.tokens)] = v.Branches
		}
	}
	return taken
}

// standsApart reports whether v is in no oneOf, or a required tag tells it from each other variant.
func (p *Plan) standsApart(v *shape.Variant, all []*shape.Variant) bool {
	if v.Find(func(part *canon.Schema) bool { return part.OneOf != nil }) == nil {
		return true
	}
	if len(all) == 1 || v.Types != canon.Object {
		return false
	}
	if _, isKnown := p.apart[v]; !isKnown {
		p.apart[v] = !slices.ContainsFunc(all, func(other *shape.Variant) bool {
			if other == v || !other.Types.Has(canon.Object) {
				return false
			}
			tag, isTagged := v.TagAgainst(other)
			return !isTagged || !v.Requires(tag.Name) || !other.Requires(tag.Name)
		})
	}
	return p.apart[v]
}

// narrowed returns s with only the branch that is taken, in each union that has one.
func narrowed(s *canon.Schema, taken []*canon.Schema) *canon.Schema {
	if taken == nil || (s.AnyOf == nil && s.OneOf == nil) {
		return s
	}
	only := func(branches []*canon.Schema) []*canon.Schema {
		for _, branch := range taken {
			if slices.Contains(branches, branch) {
				return []*canon.Schema{branch}
			}
		}
		return branches
	}
	narrow := *s
	narrow.AnyOf, narrow.OneOf = only(s.AnyOf), only(s.OneOf)
	return &narrow
}
