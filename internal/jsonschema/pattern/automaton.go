package pattern

// An Automaton decides a pattern one rune at a time. It builds its states on demand.
//
// Back-references to groups with many texts, and assertions other than ^ inside a lookbehind,
// are beyond it. For those it errs in the direction that its maker chose.
type Automaton struct {
	exact bool
	// root is the pattern without what is beyond the automaton.
	root    *node
	machine *machine
}

// NewAutomaton builds the automaton of p. Where it cannot be exact it accepts
// too much if generous is set, and too little otherwise. It reports its work
// to spend, which may panic to stop it.
func NewAutomaton(p *Pattern, generous bool, spend func(steps int)) *Automaton {
	a := &Automaton{exact: true}
	a.root = a.approximate(p, p.withoutSmallRefs(), generous)
	if !a.root.anchored() {
		a.root = sequence(anyText(), a.root)
	}
	a.machine = newMachine([]*Automaton{a}, spend)
	return a
}

// Exact reports whether the automaton accepts just what its pattern matches.
func (a *Automaton) Exact() bool { return a.exact }

// Accepts runs the automaton over text.
func (a *Automaton) Accepts(text string) bool {
	m := a.machine
	rest, past := m.starts[0], atStart
	for _, r := range text {
		if rest <= everyText {
			break
		}
		rest, past = m.after(rest, past, r), m.pastAfter(past, r)
	}
	return m.after(rest, past, endOfText) == everyText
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
