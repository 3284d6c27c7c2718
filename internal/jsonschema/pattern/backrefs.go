package pattern

import "slices"

const (
	// maxCaptures bounds the texts of a group whose back-references are written out.
	maxCaptures = 16
	// maxCopies bounds the nodes that this adds to a pattern.
	maxCopies = 20_000
)

// A refWriter turns (['"]).*\1 into '.*'|".*", which an automaton can decide. That is exact when a group
// has few texts, and all references to it follow it in one sequence, so that each reads what it has just captured.
type refWriter struct {
	groups []*node
	// refs counts the references to each group, by its number.
	refs   map[int]int
	copies int
}

// withoutSmallRefs returns the pattern with as few back-references as it can be given.
func (p *Pattern) withoutSmallRefs() *node {
	w := refWriter{groups: p.groups, refs: map[int]int{}}
	p.root.walk(func(n *node) {
		if n.op == opBackref {
			w.refs[n.group]++
		}
	})
	if len(w.refs) == 0 {
		return p.root
	}
	return w.write(p.root)
}

// write goes from the inside out and from right to left, so it meets each group as it was parsed.
func (w *refWriter) write(n *node) *node {
	if n.op == opBehind || n.op == opSet { // A lookbehind reads from right to left.
		return n
	}
	written := *n
	written.subs = slices.Clone(n.subs)
	for i, sub := range slices.Backward(n.subs) {
		written.subs[i] = w.write(sub)
		if n.op != opSequence {
			continue
		}
		if spelt := w.eachCapture(sub, sequence(n.subs[i+1:]...), sequence(written.subs[i+1:]...)); spelt != nil {
			written.subs = append(written.subs[:i:i], spelt)
		}
	}
	return &written
}

// eachCapture joins a group and what follows it, which is given as parsed and as written so far. It may return nil.
func (w *refWriter) eachCapture(first, parsed, rest *node) *node {
	group := first
	if first.op == opRepeat && first.max == 1 {
		group = first.subs[0] // To a back-reference, a skipped group holds the empty text.
	}
	if group.op != opGroup {
		return nil
	}
	number := 1 + slices.Index(w.groups, group)
	isRef := func(n *node) bool { return n.op == opBackref && n.group == number }
	if w.refs[number] == 0 || parsed.count(isRef) != w.refs[number] {
		return nil
	}
	texts := fewTexts(first)
	copies := len(texts) * rest.count(func(*node) bool { return true })
	if texts == nil || w.copies+copies > maxCopies {
		return nil
	}
	w.copies += copies
	spelt := choice()
	for _, text := range texts {
		spelt.subs = append(spelt.subs, sequence(text, rest.rewritten(func(n *node) {
			if isRef(n) {
				*n = *text
			}
		})))
	}
	return spelt
}

// fewTexts lists the texts of n as literals. It returns nil if they are too many, or if n holds more than texts.
func fewTexts(n *node) (texts []*node) {
	switch {
	case n.op == opSet:
		for _, span := range n.set {
			for r := span.first; r <= span.last && len(texts) <= maxCaptures; r++ {
				texts = append(texts, setNode(single(r)))
			}
		}
	case n.op == opRepeat && n.max == 1 && n.min == 0:
		return fewTexts(choice(n.subs[0], sequence()))
	case n.op == opChoice:
		for _, sub := range n.subs {
			branch := fewTexts(sub)
			if branch == nil {
				return nil
			}
			texts = append(texts, branch...)
		}
	case n.op == opSequence:
		texts = []*node{sequence()}
		for _, sub := range n.subs {
			texts = eachInTurn(texts, fewTexts(sub))
		}
	case n.op == opGroup && !n.subs[0].has(opGroup):
		return fewTexts(n.subs[0])
	}
	if len(texts) > maxCaptures {
		return nil
	}
	return texts
}

func eachInTurn(heads, tails []*node) (texts []*node) {
	if len(heads)*len(tails) > maxCaptures {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			texts = append(texts, sequence(head, tail))
		}
	}
	return texts
}
