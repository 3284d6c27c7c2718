package pattern

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A termID names a set of texts: those that may still follow for a match to succeed.
type termID int32

const (
	noText termID = iota
	everyText
)

type termKind uint8

const (
	termConstant termKind = iota
	termThen              // node, then next
	termLoop              // node from min to max times, then next
	termNot               // anything but next
	termAll               // every one of subs
	termAny               // one of subs
	termOpaque            // stands for any term, in a proof about what precedes it
)

type termKey struct {
	kind     termKind
	node     *node
	min, max int
	next     termID
	subs     string
}

type term struct {
	termKey
	members []termID
	// outline is equal for terms that differ only in their counts, and seldom for others.
	outline uint64
	// unrolled is kept by [terms.unrolled].
	unrolled termID
	// entered marks a loop that the running derivation is in.
	entered bool
}

// terms interns terms, in disjunctive normal form so that a pattern has finitely many.
type terms struct {
	byID  []term
	ids   map[termKey]termID
	spend func(steps int)
}

func newTerms(spend func(int)) terms {
	return terms{byID: make([]term, everyText+1), ids: map[termKey]termID{}, spend: spend}
}

func (t *terms) intern(key termKey, members []termID) termID {
	id, ok := t.ids[key]
	if !ok {
		t.spend(1)
		id = termID(len(t.byID))
		t.byID = append(t.byID, term{termKey: key, members: members, outline: t.outlineOf(key, members)})
		t.ids[key] = id
	}
	return id
}

func (t *terms) outlineOf(key termKey, members []termID) uint64 {
	const scatter = 0x9e3779b97f4a7c15
	outline := t.byID[key.next].outline + uint64(key.kind)
	if key.node != nil {
		outline += uint64(key.node.id) << 8
	}
	for _, member := range members {
		outline += t.byID[member].outline
	}
	return bits.RotateLeft64(outline*scatter, 31)
}

func (t *terms) then(n *node, next termID) termID {
	switch n.op {
	case opSequence, opGroup, opBoundary:
		for _, sub := range slices.Backward(n.subs) {
			next = t.then(sub, next)
		}
		return next
	case opRepeat:
		return t.loop(n.subs[0], n.min, n.max, next)
	}
	return t.intern(termKey{kind: termThen, node: n, next: next}, nil)
}

func (t *terms) loop(body *node, least, most int, next termID) termID {
	if most == 0 || (least == 0 && next == everyText) {
		return next
	}
	return t.intern(termKey{kind: termLoop, node: body, min: least, max: most, next: next}, nil)
}

// unrolled returns the texts of a loop that take at least one round.
func (t *terms) unrolled(id termID) termID {
	if loop := t.byID[id]; loop.unrolled == noText {
		rest := t.loop(loop.node, max(loop.min-1, 0), max(loop.max-1, unbounded), loop.next)
		unrolled := t.then(loop.node, rest)
		t.byID[id].unrolled = unrolled
	}
	return t.byID[id].unrolled
}

func (t *terms) not(id termID) termID {
	switch {
	case id <= everyText:
		return everyText - id
	case t.byID[id].kind == termNot:
		return t.byID[id].next
	}
	return t.intern(termKey{kind: termNot, next: id}, nil)
}

func (t *terms) any(ids ...termID) termID {
	only := noText
	for _, id := range ids {
		if id != noText && only != noText && id != only {
			return t.combine(termAny, noText, ids)
		}
		only = max(only, id)
	}
	return only
}

// without returns the alternatives of a term that drop does not name.
func (t *terms) without(id termID, drop func(alternative termID) bool) termID {
	alternatives := t.parts(termAny, id)
	t.spend(len(alternatives) / 4)
	kept := slices.DeleteFunc(slices.Clone(alternatives), drop)
	if len(kept) == len(alternatives) {
		return id
	}
	return t.any(kept...)
}

func (t *terms) both(a, b termID) termID {
	if a == noText || b == noText {
		return noText
	}
	var products []termID
	for _, left := range t.parts(termAny, a) {
		for _, right := range t.parts(termAny, b) {
			products = append(products, t.combine(termAll, everyText, []termID{left, right}))
		}
	}
	return t.any(products...)
}

func (t *terms) parts(kind termKind, id termID) []termID {
	if t.byID[id].kind == kind {
		return t.byID[id].members
	}
	return []termID{id}
}

func (t *terms) combine(kind termKind, neutral termID, ids []termID) termID {
	var members []termID
	for _, id := range ids {
		if id == everyText-neutral {
			return id
		}
		if id != neutral {
			members = append(members, t.parts(kind, id)...)
		}
	}
	t.spend(len(members) / 4)
	if kind == termAny && len(members) > 1 {
		members = t.joinCounts(members)
	}
	slices.Sort(members)
	switch members = slices.Compact(members); len(members) {
	case 0:
		return neutral
	case 1:
		return members[0]
	}
	return t.intern(termKey{kind: kind, subs: packIDs(members)}, members)
}

// joinCounts makes one loop of alternatives such as x{0,9} and x{3,20} before the same rest.
// Without it, a counted loop that can start at many places has a state for each subset of its counts.
func (t *terms) joinCounts(alternatives []termID) []termID {
	var loops []termKey
	others := slices.DeleteFunc(alternatives, func(id termID) bool {
		key := t.byID[id].termKey
		isLoop := key.kind == termLoop
		if isLoop {
			loops = append(loops, key)
		}
		return isLoop
	})
	slices.SortFunc(loops, func(a, b termKey) int {
		return cmp.Or(cmp.Compare(a.next, b.next), cmp.Compare(a.node.id, b.node.id), cmp.Compare(a.min, b.min))
	})
	for len(loops) > 0 {
		joined := loops[0]
		for loops = loops[1:]; len(loops) > 0 && joined.reaches(loops[0]); loops = loops[1:] {
			if loops[0].most() > joined.most() {
				joined.max = loops[0].max
			}
		}
		others = append(others, t.intern(joined, nil))
	}
	return others
}

func (loop termKey) most() int {
	if loop.max == unbounded {
		return math.MaxInt
	}
	return loop.max
}

// reaches reports whether later is the same loop, and no count lies between the two.
func (loop termKey) reaches(later termKey) bool {
	return loop.node == later.node && loop.next == later.next && later.min-1 <= loop.most()
}

// packIDs turns a list into a map key.
func packIDs[ID ~int32](ids []ID) string {
	packed := make([]byte, 0, 4*len(ids))
	for _, id := range ids {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(id))
	}
	return string(packed)
}
