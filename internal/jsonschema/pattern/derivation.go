package pattern

import "math"

const endOfText rune = -1

// A derivation works out what remains of terms after one rune.
// After endOfText, what remains is everyText or noText.
type derivation struct {
	*machine
	r    rune
	past pastID
	// depth counts the loops that were entered without reading a rune.
	depth int
}

func (d *derivation) of(id termID) termID {
	d.spend(1)
	switch t := d.byID[id]; t.kind {
	case termThen:
		return d.ofNode(t.node, t.next)
	case termLoop:
		return d.ofLoop(id, t.termKey)
	case termNot:
		return d.not(d.of(t.next))
	case termAll:
		rest := everyText
		for _, member := range t.members {
			rest = d.both(rest, d.of(member))
		}
		return rest
	case termAny:
		rests := make([]termID, len(t.members))
		for i, member := range t.members {
			rests[i] = d.of(member)
		}
		return d.any(rests...)
	}
	return id
}

// maxEmptyRounds bounds how deep a derivation goes into a counted loop whose body can match nothing.
const maxEmptyRounds = 50_000

func (d *derivation) ofLoop(id termID, loop termKey) termID {
	if d.byID[id].entered {
		return noText // An empty round adds nothing.
	}
	if d.depth > maxEmptyRounds {
		d.spend(math.MaxInt32) // This ends the search, before the stack does.
	}
	d.byID[id].entered = true
	d.depth++
	rest := d.of(d.unrolled(id))
	if loop.min == 0 {
		rest = d.any(rest, d.of(loop.next))
	}
	d.byID[id].entered = false
	d.depth--
	return rest
}

func (d *derivation) ofNode(n *node, next termID) termID {
	holds := false
	switch n.op {
	case opSet:
		if n.set.contains(d.r) {
			return next
		}
	case opChoice:
		rests := make([]termID, len(n.subs))
		for i, sub := range n.subs {
			rests[i] = d.of(d.then(sub, next))
		}
		return d.any(rests...)
	case opAhead:
		ahead := d.of(d.then(n.subs[0], everyText))
		if n.negated {
			ahead = d.not(ahead)
		}
		return d.both(ahead, d.of(next))
	case opBehind:
		holds = d.pasts[d.past].holds[d.behind[n]] != n.negated
	case opStart:
		holds = d.past == atStart
	case opEnd:
		holds = d.r == endOfText
	}
	if holds {
		return d.of(next)
	}
	return noText
}
