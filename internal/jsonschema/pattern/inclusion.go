package pattern

import "slices"

const (
	// firstAllowance and allowancePerState bound the pairs of terms that are compared,
	// so that a proof which fails costs no more than the search that it would have saved.
	firstAllowance    = 100_000
	allowancePerState = 64
)

// An inclusion proves from their form that one term's texts are all another's, whatever precedes them.
// It may miss a proof, which costs only time.
type inclusion struct {
	*terms
	known     map[[2]termID]bool
	allowance int
}

func (in *inclusion) within(a, b termID) bool {
	switch {
	case a == b || a == noText || b == everyText:
		return true
	case a == everyText || b == noText || in.allowance <= 0:
		return false
	}
	if in.byID[a].outline == in.byID[b].outline {
		return in.countsWithin(a, b)
	}
	x, y := in.byID[a].termKey, in.byID[b].termKey
	in.allowance--
	if x.takesRune() && y.takesRune() && !x.node.set.within(y.node.set) {
		return false
	}
	holds, known := in.known[[2]termID{a, b}]
	if !known {
		in.spend(1)
		in.known[[2]termID{a, b}] = false // A loop whose rounds can be empty leads back here.
		holds = in.prove(a, b)
		in.known[[2]termID{a, b}] = holds
	}
	return holds
}

// countsWithin is the quick part of such a proof, for terms and alternatives that differ only in their counts.
func (t *terms) countsWithin(a, b termID) bool {
	x, y := &t.byID[a], &t.byID[b]
	switch {
	case a == b || a == noText:
		return true
	case x.kind == termAny:
		return !slices.ContainsFunc(x.members, func(member termID) bool { return !t.countsWithin(member, b) })
	case y.kind == termAny:
		t.spend(len(y.members) / 16)
		return slices.ContainsFunc(y.members, func(member termID) bool { return t.countsWithin(a, member) })
	case y.kind == termAll:
		return !slices.ContainsFunc(y.members, func(member termID) bool { return !t.countsWithin(a, member) })
	case x.kind == termAll:
		return slices.ContainsFunc(x.members, func(member termID) bool { return t.countsWithin(member, b) })
	case x.outline != y.outline || x.kind != y.kind || x.node != y.node || x.kind == termConstant:
		return false
	case x.kind == termNot:
		return t.countsWithin(y.next, x.next)
	}
	return y.min <= x.min && x.most() <= y.most() && t.countsWithin(x.next, y.next)
}

func (t termKey) takesRune() bool { return t.kind == termThen && t.node.op == opSet }

func (t termKey) isChoice() bool { return t.kind == termThen && t.node.op == opChoice }

func (in *inclusion) prove(a, b termID) bool {
	x, y := in.byID[a], in.byID[b]
	switch {
	case x.isChoice():
		return in.within(in.branches(x.termKey), b)
	case y.isChoice():
		return in.within(a, in.branches(y.termKey))
	case x.kind == termAny:
		return !slices.ContainsFunc(x.members, func(member termID) bool { return !in.within(member, b) })
	case y.kind == termAll:
		return !slices.ContainsFunc(y.members, func(member termID) bool { return !in.within(a, member) })
	case y.kind == termAny:
		return in.withinOneOf(a, y.members) || in.optionalWithin(a, b)
	case x.kind == termAll:
		return slices.ContainsFunc(x.members, func(member termID) bool { return in.within(member, b) })
	case x.kind == termNot && y.kind == termNot:
		return in.within(y.next, x.next)
	case x.kind == termThen && y.kind == termThen && in.stepWithin(x.node, y.node) && in.within(x.next, y.next):
		return true
	case y.kind == termLoop && in.withinLoop(a, b):
		return true
	case x.kind == termThen && !x.takesRune():
		return in.within(x.next, b) // An assertion only takes texts away.
	}
	return in.optionalWithin(a, b)
}

func (in *inclusion) branches(choice termKey) termID {
	branches := make([]termID, len(choice.node.subs))
	for i, sub := range choice.node.subs {
		branches[i] = in.then(sub, choice.next)
	}
	in.allowance -= len(branches)
	return in.any(branches...)
}

func (in *inclusion) withinOneOf(a termID, members []termID) bool {
	if _, isOne := slices.BinarySearch(members, a); isOne {
		return true
	}
	return slices.ContainsFunc(members, func(member termID) bool { return in.within(a, member) })
}

// optionalWithin takes an optional part as two alternatives.
func (in *inclusion) optionalWithin(a, b termID) bool {
	x := in.byID[a].termKey
	return x.kind == termLoop && x.max == 1 && (x.min > 0 || in.within(x.next, b)) && in.within(in.unrolled(a), b)
}

// stepWithin compares two sets or two assertions.
func (in *inclusion) stepWithin(x, y *node) bool {
	switch {
	case x == y:
		return true
	case x.op == opSet && y.op == opSet:
		return x.set.within(y.set)
	case x.op != opAhead || y.op != opAhead || x.negated != y.negated:
		return false
	case x.negated:
		x, y = y, x
	}
	return in.within(in.then(x.subs[0], everyText), in.then(y.subs[0], everyText))
}

func (in *inclusion) withinLoop(a, b termID) bool {
	x, y := in.byID[a].termKey, in.byID[b].termKey
	if x.kind == termLoop && x.most() <= y.most() && in.roundWithin(x.node, y.node) {
		// However many rounds a takes, b may take this many more.
		least, most := max(y.min-x.min, 0), unbounded
		if y.max != unbounded {
			most = y.max - x.max
		}
		if (most == unbounded || least <= most) && in.within(x.next, in.loop(y.node, least, most, y.next)) {
			return true
		}
	}
	if y.min == 0 && in.within(a, y.next) {
		return true
	}
	return (x.kind == termThen || y.max == 1) && in.within(a, in.unrolled(b))
}

func (in *inclusion) roundWithin(x, y *node) bool {
	rest := in.intern(termKey{kind: termOpaque}, nil)
	return x == y || in.within(in.then(x, rest), in.then(y, rest))
}
