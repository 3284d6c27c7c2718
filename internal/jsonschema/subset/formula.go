package subset

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
)

// A formula is a node of the graph, or its negation. The lowest bit is the sign.
type formula int32

const (
	always formula = iota
	never
)

func (f formula) not() formula   { return f ^ 1 }
func (f formula) negative() bool { return f&1 == 1 }

type kind uint8

// Every atom from kindAbove on is false for a value that is not of its node's type.
const (
	kindAlways    kind = iota
	kindAnd            // every one of parts
	kindOneOf          // exactly one of parts
	kindRecursion      // target, which may contain this node
	kindUnread         // something not understood, known only by its text
	kindType           // a value of one of types
	kindEnum           // one of members
	kindAbove          // a number over bound, or equal to it when n is 1
	kindMultiple       // a multiple of bound
	kindSize           // a string, array or object of size n or more
	kindMatches        // a string that pattern matches
	kindField          // an object whose property text fits value
	kindSomeField      // an object with a key that fits keys and a value that fits value
	kindElement        // an array whose item at index fits value
	kindCount          // an array with n or more items, from index on, that fit value
	kindRepeats        // an array with two equal items
)

// An identity is what makes two nodes the same node. With no padding between its fields, it is quick to hash.
type identity struct {
	text        string
	index, n    int
	keys, value formula
	kind        kind
	types       canon.Types
}

type node struct {
	identity
	parts   []formula
	members []valueID
	bound   *big.Rat
	pattern *pattern.Pattern
	target  formula
	// origin is a schema that lowered to this node, for saying where a search stopped.
	origin *canon.Schema
}

func (e *engine) node(f formula) *node { return e.nodes[f>>1] }

func (e *engine) intern(n node) formula {
	f, ok := e.formulas[n.identity]
	if !ok {
		f = formula(len(e.nodes) << 1)
		e.nodes = append(e.nodes, new(n))
		e.formulas[n.identity] = f
	}
	return f
}

func pack[ID ~int32](ids []ID) string {
	packed := make([]byte, 0, 4*fewParts)
	for _, id := range ids {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(id))
	}
	return string(packed)
}

func negated(fs []formula) []formula {
	opposites := make([]formula, len(fs))
	for i, f := range fs {
		opposites[i] = f.not()
	}
	return opposites
}

// fewParts is how many operands fit on the stack. Most formulas have no more, and have been made before.
const fewParts = 16

func (e *engine) or(fs ...formula) formula {
	opposites := make([]formula, 0, fewParts)
	for _, f := range fs {
		opposites = append(opposites, f.not())
	}
	return e.and(opposites...).not()
}

// both is and for two, remembered, because the search asks for the same pairs again and again.
func (e *engine) both(a, b formula) formula {
	switch {
	case a == always || a == b:
		return b
	case b == always:
		return a
	}
	f, ok := e.pairs[[2]formula{a, b}]
	if !ok {
		f = e.and(a, b)
		e.pairs[[2]formula{a, b}] = f
	}
	return f
}

// conjuncts returns the formulas that f is the conjunction of.
func (e *engine) conjuncts(f formula) []formula {
	if n := e.node(f); n.kind == kindAnd && !f.negative() {
		return n.parts
	}
	return []formula{f}
}

// and flattens and sorts its operands, and folds their types and enums into one each.
func (e *engine) and(fs ...formula) formula {
	parts := make([]formula, 0, fewParts)
	listing := valueListing{types: canon.AnyType}
	for _, f := range fs {
		if f == never {
			return never
		}
		for _, part := range e.conjuncts(f) {
			if part != always && !listing.absorb(e.node(part), part) {
				parts = append(parts, part)
			}
		}
	}
	e.spend(1 + len(parts)/4)
	for _, part := range e.listingFormulas(listing) {
		if part == never {
			return never
		}
		if part != always {
			parts = append(parts, part)
		}
	}
	slices.Sort(parts)
	parts = slices.Compact(parts)
	switch {
	case len(parts) == 0:
		return always
	case len(parts) == 1:
		return parts[0]
	case e.contradictory(parts):
		return never
	}
	f := e.intern(node{identity: identity{kind: kindAnd, text: pack(parts)}})
	if n := e.node(f); n.parts == nil {
		n.parts = append(n.parts, parts...)
	}
	return f
}

// contradictory reports whether sorted parts hold a formula and its negation.
func (e *engine) contradictory(parts []formula) bool {
	missing := func(f formula) bool {
		_, found := slices.BinarySearch(parts, f)
		return !found
	}
	for _, part := range parts {
		if part.negative() && !slices.ContainsFunc(e.conjuncts(part.not()), missing) {
			return true
		}
	}
	return false
}

func (e *engine) isType(types canon.Types) formula {
	switch {
	case types == 0:
		return never
	case types.Has(canon.Null): // One node serves a set of types and its complement.
		return e.isType(canon.AnyType &^ types).not()
	case e.typeNodes[types] == always:
		e.typeNodes[types] = e.intern(node{identity: identity{kind: kindType, types: types}})
	}
	return e.typeNodes[types]
}

// given is how a keyword works: it asks f of the values of one type, and nothing of others.
func (e *engine) given(types canon.Types, f formula) formula {
	return e.or(e.isType(types).not(), f)
}

func (e *engine) hasSize(types canon.Types, least int) formula {
	if least == 0 {
		return e.isType(types)
	}
	return e.intern(node{identity: identity{kind: kindSize, types: types, n: least}})
}

func (e *engine) matches(p *pattern.Pattern, origin *canon.Schema) formula {
	atom := func(p *pattern.Pattern) formula {
		return e.intern(node{identity: identity{kind: kindMatches, types: canon.String, text: p.Source}, pattern: p, origin: origin})
	}
	all := always
	match, avoid := p.Factors()
	for _, factor := range match {
		all = e.both(all, atom(factor))
	}
	for _, factor := range avoid {
		all = e.both(all, atom(factor).not())
	}
	return all
}

func (e *engine) field(name string, value formula) formula {
	return e.holding(identity{kind: kindField, types: canon.Object, text: name, value: value})
}

func (e *engine) someField(keys, value formula) formula {
	return e.holding(identity{kind: kindSomeField, types: canon.Object, keys: keys, value: value})
}

func (e *engine) element(index int, value formula) formula {
	return e.holding(identity{kind: kindElement, types: canon.Array, index: index, value: value})
}

func (e *engine) count(from, least int, value formula) formula {
	switch {
	case least == 0:
		return e.isType(canon.Array)
	case value == always:
		return e.hasSize(canon.Array, from+least)
	}
	return e.holding(identity{kind: kindCount, types: canon.Array, index: from, n: least, value: value})
}

// holding makes an atom about a property or an item.
func (e *engine) holding(atom identity) formula {
	if atom.value == never || atom.keys == never {
		return never
	}
	return e.intern(node{identity: atom})
}
