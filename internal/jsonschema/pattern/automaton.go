package pattern

import "math"

const endOfText rune = -1

// An Automaton decides a pattern one rune at a time. It builds its states on
// demand, as derivatives: a lookahead is an intersection with the rest of the
// text, and a lookbehind is a second pattern that runs alongside.
//
// Back-references, and assertions other than ^ inside a lookbehind, are beyond
// it. For those it errs in the direction that its maker chose.
type Automaton struct {
	terms
	exact bool
	sets  []runeSet
	// behind numbers the lookbehinds.
	behind map[*node]int
	states []state
	ids    map[string]stateID
	edges  map[edge]stateID
}

type stateID int32

const startState stateID = 0

type state struct {
	// rest holds the pattern's term, then one per lookbehind.
	rest []termID
	// behindHolds says which lookbehinds match the text so far.
	behindHolds []bool
	accepts     bool
}

type edge struct {
	from stateID
	on   rune
}

// NewAutomaton builds the automaton of p. Where it cannot be exact it accepts
// too much if generous is set, and too little otherwise. It reports its work
// to spend, which may panic to stop it.
func NewAutomaton(p *Pattern, generous bool, spend func(steps int)) *Automaton {
	a := &Automaton{
		terms: newTerms(spend), exact: true,
		behind: map[*node]int{}, ids: map[string]stateID{}, edges: map[edge]stateID{},
	}
	root := a.approximate(p, p.root, generous)
	if !root.anchored() {
		root = sequence(anyText(), root)
	}
	rest := []termID{a.then(root, everyText)}
	root.walk(func(n *node) {
		switch n.op {
		case opSet:
			a.sets = append(a.sets, n.set)
		case opBehind:
			a.behind[n] = len(rest) - 1
			rest = append(rest, a.then(sequence(anyText(), n.subs[0], &node{op: opEnd}), everyText))
		}
	})
	a.addState(rest, true)
	return a
}

// Exact reports whether the automaton accepts just what its pattern matches.
func (a *Automaton) Exact() bool { return a.exact }

// Accepts runs the automaton over text.
func (a *Automaton) Accepts(text string) bool {
	at := startState
	for _, r := range text {
		at = a.next(at, r)
	}
	return a.states[at].accepts
}

func (a *Automaton) approximate(p *Pattern, n *node, generous bool) *node {
	assertions := []op{opEnd, opBoundary, opAhead, opBehind, opBackref}
	if n.op == opBackref || (n.op == opBehind && n.subs[0].has(assertions...)) {
		a.exact = false
		switch {
		case !generous:
			return setNode(nil)
		case n.op == opBehind:
			return sequence()
		case p.groups[n.group-1].has(append(assertions, opStart)...):
			return anyText()
		}
		return choice(p.groups[n.group-1], sequence())
	}
	copied := *n
	copied.subs = make([]*node, len(n.subs))
	for i, sub := range n.subs {
		copied.subs[i] = a.approximate(p, sub, generous != (n.op == opAhead && n.negated))
	}
	return &copied
}

func (a *Automaton) addState(rest []termID, atStart bool) stateID {
	added := state{rest: rest, behindHolds: make([]bool, len(rest)-1)}
	for i, id := range rest[1:] {
		added.behindHolds[i] = a.derivation(endOfText, atStart, nil).of(id) == everyText
	}
	added.accepts = a.derivation(endOfText, atStart, added.behindHolds).of(rest[0]) == everyText
	a.states = append(a.states, added)
	return stateID(len(a.states) - 1)
}

func (a *Automaton) next(from stateID, r rune) stateID {
	if to, ok := a.edges[edge{from, r}]; ok {
		return to
	}
	derive := a.derivation(r, from == startState, a.states[from].behindHolds)
	rest := make([]termID, len(a.states[from].rest))
	for i, id := range a.states[from].rest {
		rest[i] = derive.of(id)
	}
	if rest[0] <= everyText { // The verdict is settled, so the lookbehinds may stop.
		clear(rest[1:])
	}
	key := packIDs(rest)
	to, ok := a.ids[key]
	if !ok {
		to = a.addState(rest, false)
		a.ids[key] = to
	}
	a.edges[edge{from, r}] = to
	return to
}

// A derivation works out what remains of terms after one rune.
// After endOfText, what remains is everyText or noText.
type derivation struct {
	*Automaton
	r           rune
	atStart     bool
	behindHolds []bool
	// entered holds the loops that were entered without reading a rune.
	entered map[termID]bool
}

func (a *Automaton) derivation(r rune, atStart bool, behindHolds []bool) *derivation {
	return &derivation{a, r, atStart, behindHolds, map[termID]bool{}}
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
	if d.entered[id] {
		return noText // An empty round adds nothing.
	}
	if len(d.entered) > maxEmptyRounds {
		d.spend(math.MaxInt32) // This ends the search, before the stack does.
	}
	d.entered[id] = true
	defer delete(d.entered, id)
	most := loop.max
	if most != unbounded {
		most--
	}
	again := d.of(d.then(loop.node, d.loop(loop.node, max(loop.min-1, 0), most, loop.next)))
	if loop.min > 0 {
		return again
	}
	return d.any(again, d.of(loop.next))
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
		holds = d.behindHolds[d.behind[n]] != n.negated
	case opStart:
		holds = d.atStart
	case opEnd:
		holds = d.r == endOfText
	}
	if holds {
		return d.of(next)
	}
	return noText
}
