package pattern

import "slices"

type op uint8

const (
	opSet      op = iota // one rune of set
	opSequence           // subs in turn
	opChoice             // any of subs
	opRepeat             // subs[0], from min to max times
	opGroup              // subs[0], captured; as number group, where that is set
	opStart
	opEnd
	opBoundary // \b, or \B when negated; subs[0] says the same with lookarounds
	opAhead
	opBehind
	opBackref // the text of group, or of the group called name
)

const unbounded = -1

type node struct {
	op       op
	negated  bool
	set      runeSet
	subs     []*node
	min, max int
	group    int
	name     string
	// number is that of a group in the pattern as written.
	number int
	// id numbers the nodes of a [machine].
	id int32
}

func setNode(set runeSet) *node { return &node{op: opSet, set: set} }

func sequence(subs ...*node) *node { return &node{op: opSequence, subs: subs} }

func choice(subs ...*node) *node { return &node{op: opChoice, subs: subs} }

func look(direction op, negated bool, sub *node) *node {
	return &node{op: direction, negated: negated, subs: []*node{sub}}
}

func anyText() *node {
	return &node{op: opRepeat, max: unbounded, subs: []*node{setNode(anyRune)}}
}

func boundary(negated bool, words runeSet) *node {
	word := setNode(words)
	spelt := choice(
		sequence(look(opBehind, false, word), look(opAhead, !negated, word)),
		sequence(look(opBehind, true, word), look(opAhead, negated, word)),
	)
	if !slices.Equal(words, wordRunes) {
		return spelt // The \b of Go's regexp knows no other words.
	}
	return &node{op: opBoundary, negated: negated, subs: []*node{spelt}}
}

// has reports whether the pattern, as written, uses one of ops.
func (n *node) has(ops ...op) bool {
	if slices.Contains(ops, n.op) {
		return true
	}
	return n.op != opBoundary && slices.ContainsFunc(n.subs, func(sub *node) bool { return sub.has(ops...) })
}

// anchored reports whether every match starts at the start of the text.
func (n *node) anchored() bool {
	switch n.op {
	case opStart:
		return true
	case opSequence, opGroup:
		return slices.ContainsFunc(n.subs, (*node).anchored)
	case opChoice:
		return !slices.ContainsFunc(n.subs, func(sub *node) bool { return !sub.anchored() })
	}
	return false
}

// mayBeEmpty is false only if every match of n takes a rune.
func (n *node) mayBeEmpty() bool {
	switch n.op {
	case opSet:
		return false
	case opSequence, opGroup:
		return !slices.ContainsFunc(n.subs, func(sub *node) bool { return !sub.mayBeEmpty() })
	case opChoice:
		return slices.ContainsFunc(n.subs, (*node).mayBeEmpty)
	case opRepeat:
		return n.min == 0 || n.subs[0].mayBeEmpty()
	}
	return true
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, sub := range n.subs {
		sub.walk(visit)
	}
}

func (n *node) count(wanted func(*node) bool) (total int) {
	n.walk(func(inner *node) {
		if wanted(inner) {
			total++
		}
	})
	return total
}

// rewritten returns a copy of n, in which change has seen each node.
func (n *node) rewritten(change func(*node)) *node {
	copied := *n
	copied.subs = make([]*node, len(n.subs))
	for i, sub := range n.subs {
		copied.subs[i] = sub.rewritten(change)
	}
	change(&copied)
	return &copied
}
