package subset

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

type restriction struct {
	formula formula
	to      canon.Types
}

// restrict returns what f says of the values of one JSON type. The result is
// made of conjunctions and that type's atoms alone.
func (e *engine) restrict(f formula, to canon.Types) formula {
	if f.negative() {
		return e.restrict(f.not(), to).not()
	}
	switch n := e.node(f); n.kind {
	case kindAlways, kindUnread:
		return f
	case kindRecursion:
		return e.restrict(n.target, to)
	case kindAnd, kindOneOf, kindEnum:
		restricted, ok := e.restricted[restriction{f, to}]
		if !ok {
			restricted = e.restrictParts(n, to)
			e.restricted[restriction{f, to}] = restricted
		}
		return restricted
	case kindType:
		if n.types.Has(to) {
			return always
		}
	default:
		if n.types == to {
			return f
		}
	}
	return never
}

func (e *engine) restrictParts(n *node, to canon.Types) formula {
	if n.kind == kindEnum {
		return e.enum(slices.DeleteFunc(slices.Clone(n.members), func(id valueID) bool { return !to.Has(e.values[id].types) }))
	}
	parts := make([]formula, len(n.parts))
	for i, part := range n.parts {
		if parts[i] = e.restrict(part, to); parts[i] == never && n.kind == kindAnd {
			return never
		}
	}
	if n.kind == kindAnd {
		return e.and(parts...)
	}
	branches := slices.DeleteFunc(parts, func(f formula) bool { return f == never })
	if e.tagged(branches) || e.listApart(branches) {
		return e.or(branches...)
	}
	return e.and(e.or(branches...), e.atMostOne(branches))
}

// atMostOne halves its operands, so the formula grows as n log n rather than with every pair.
func (e *engine) atMostOne(fs []formula) formula {
	if len(fs) < 2 {
		return always
	}
	left, right := fs[:len(fs)/2], fs[len(fs)/2:]
	return e.and(e.and(e.or(left...), e.or(right...)).not(), e.atMostOne(left), e.atMostOne(right))
}

// listApart reports whether all branches list their values, and no two list the same.
func (e *engine) listApart(branches []formula) bool {
	taken := map[valueID]bool{}
	return !slices.ContainsFunc(branches, func(branch formula) bool { return !e.takeListed(branch, taken) })
}

// takeListed adds the values that f lists to taken. It fails if f lists none, or one is taken already.
func (e *engine) takeListed(f formula, taken map[valueID]bool) bool {
	values, finite := e.listed(f)
	if !finite || slices.ContainsFunc(values, func(id valueID) bool { return taken[id] }) {
		return false
	}
	for _, id := range values {
		taken[id] = true
	}
	return true
}

// tagged reports whether one required property tells all branches apart, so that no two overlap.
func (e *engine) tagged(branches []formula) bool {
	if len(branches) < 2 {
		return false
	}
	return slices.ContainsFunc(e.conjuncts(branches[0]), func(part formula) bool {
		n := e.node(part)
		return n.kind == kindField && !part.negative() && e.taggedBy(n.text, branches)
	})
}

func (e *engine) taggedBy(name string, branches []formula) bool {
	taken := map[valueID]bool{}
	for _, branch := range branches {
		required, value := false, always
		for _, part := range e.conjuncts(branch) {
			if n := e.node(part); n.kind == kindField && n.text == name {
				required = required || !part.negative()
				value = e.both(value, asked(n, part))
			}
		}
		if !required || !e.takeListed(value, taken) {
			return false
		}
	}
	return true
}

// asked returns what the atom f, of node n, asks of the property or item that it speaks of.
func asked(n *node, f formula) formula {
	if f.negative() {
		return n.value.not()
	}
	return n.value
}
