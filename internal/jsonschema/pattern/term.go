package pattern

import (
	"encoding/binary"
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
		id = termID(len(t.byID))
		t.byID = append(t.byID, term{key, members})
		t.ids[key] = id
	}
	return id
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
	return t.combine(termAny, noText, ids)
}

func (t *terms) both(a, b termID) termID {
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
	slices.Sort(members)
	switch members = slices.Compact(members); len(members) {
	case 0:
		return neutral
	case 1:
		return members[0]
	}
	return t.intern(termKey{kind: kind, subs: packIDs(members)}, members)
}

// packIDs turns a list into a map key.
func packIDs[ID ~int32](ids []ID) string {
	packed := make([]byte, 0, 4*len(ids))
	for _, id := range ids {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(id))
	}
	return string(packed)
}
