package pattern

import (
	"fmt"
	"slices"
)

// maxDoublings bounds the nesting of loops whose bodies are written twice.
const maxDoublings = 6

// A roundSpeller writes out two rules of ECMA-262's RepeatMatcher (22.2.2.3.1) that regexp2 lacks:
// each round of a loop forgets what the last one captured, and an optional round must not be empty.
// Only a back-reference can tell.
type roundSpeller struct {
	numbers map[*node]int
	// referenced holds the numbers of the groups that some back-reference reads.
	referenced map[int]bool
	// lastGroup is the highest number in use, with the groups that the speller adds.
	lastGroup int
	changed   bool
	tooDeep   bool
}

// spellRounds returns a tree on which regexp2 gives the answers that ECMA-262 gives on root.
func spellRounds(root *node, groups, backrefs []*node) (*node, error) {
	if len(backrefs) == 0 {
		return root, nil
	}
	s := roundSpeller{numbers: map[*node]int{}, referenced: map[int]bool{}, lastGroup: len(groups)}
	for i, group := range groups {
		s.numbers[group] = i + 1
	}
	for _, ref := range backrefs {
		s.referenced[ref.group] = true
	}
	spelt := s.spell(root, surroundings{})
	if s.tooDeep {
		return nil, fmt.Errorf("a back-reference into more than %d nested loops that can match nothing is %w",
			maxDoublings, ErrUnsupported)
	}
	if !s.changed {
		return root, nil
	}
	return spelt, nil
}

type surroundings struct {
	// backward holds inside a lookbehind, which matches from right to left.
	backward bool
	// firstMatchCounts holds inside a lookaround that keeps the captures of its first match.
	firstMatchCounts bool
	doublings        int
}

func (s *roundSpeller) spell(n *node, around surroundings) *node {
	copied := *n
	switch n.op {
	case opRepeat:
		return s.spellLoop(n, around)
	case opGroup:
		// Once one group has its number written, regexp2 would number the others differently.
		copied.group = s.numbers[n]
	case opAhead, opBehind:
		around.backward = n.op == opBehind
		around.firstMatchCounts = !n.negated && s.referencedIn(n) != nil
	}
	copied.subs = make([]*node, len(n.subs))
	for i, sub := range n.subs {
		copied.subs[i] = s.spell(sub, around)
	}
	return &copied
}

func (s *roundSpeller) spellLoop(loop *node, around surroundings) *node {
	captured := s.referencedIn(loop)
	roundsMatter := captured != nil || around.firstMatchCounts
	emptyRoundCounts := loop.max != loop.min && roundsMatter && loop.subs[0].mayBeEmpty()
	if emptyRoundCounts && loop.min > 0 {
		around.doublings++
		s.tooDeep = s.tooDeep || around.doublings > maxDoublings
	}
	round := s.spell(loop.subs[0], around)
	if loop.max == unbounded || loop.max > 1 {
		for _, group := range captured {
			// To a back-reference, a group that holds the empty text is one that holds nothing.
			round = around.inTurn(numbered(group), round)
			s.changed = true
		}
	}
	repeated := func(body *node, least, most int) *node {
		return &node{op: opRepeat, negated: loop.negated, subs: []*node{body}, min: least, max: most}
	}
	if !emptyRoundCounts {
		return repeated(round, loop.min, loop.max)
	}
	optional := repeated(s.advancing(round, around), 0, max(loop.max-loop.min, unbounded))
	if loop.min == 0 {
		return optional
	}
	return around.inTurn(repeated(round, loop.min, loop.min), optional)
}

// advancing makes a round fail when the same text lies ahead after it as before it.
func (s *roundSpeller) advancing(round *node, around surroundings) *node {
	s.changed = true
	s.lastGroup++
	remember := look(opAhead, false, numbered(s.lastGroup, anyText()))
	moved := look(opAhead, true, sequence(&node{op: opBackref, group: s.lastGroup}, &node{op: opEnd}))
	return around.inTurn(remember, round, moved)
}

func (s *roundSpeller) referencedIn(n *node) (numbers []int) {
	n.walk(func(inner *node) {
		if s.referenced[s.numbers[inner]] {
			numbers = append(numbers, s.numbers[inner])
		}
	})
	return numbers
}

func (around surroundings) inTurn(steps ...*node) *node {
	if around.backward {
		slices.Reverse(steps)
	}
	return sequence(steps...)
}

func numbered(group int, body ...*node) *node { return &node{op: opGroup, group: group, subs: body} }
