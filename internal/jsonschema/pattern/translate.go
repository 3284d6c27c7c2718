package pattern

import (
	"fmt"
	"strings"
)

// A translator writes a pattern for Go's regexp (linear) or for regexp2. It
// spells out every class, since each engine has its own idea of \s, \w and ".".
type translator struct {
	strings.Builder
	linear bool
}

func translate(root *node, linear bool) string {
	t := translator{linear: linear}
	t.write(root)
	return t.String()
}

func (t *translator) write(n *node) {
	switch n.op {
	case opSet:
		t.writeSet(n.set)
	case opSequence:
		for _, sub := range n.subs {
			t.write(sub)
		}
	case opChoice:
		t.wrap("(?:", n.subs...)
	case opGroup:
		t.wrap(either(n.group == 0, "(", fmt.Sprintf("(?<%d>", n.group)), n.subs...)
	case opRepeat:
		t.writeRepeat(n)
	case opStart:
		t.WriteString(`\A`)
	case opEnd:
		t.WriteString(`\z`)
	case opBoundary:
		if t.linear {
			t.WriteString(either(n.negated, `\B`, `\b`))
		} else {
			t.write(n.subs[0])
		}
	case opAhead:
		t.wrap(either(n.negated, "(?!", "(?="), n.subs...)
	case opBehind:
		t.wrap(either(n.negated, "(?<!", "(?<="), n.subs...)
	case opBackref:
		// In ECMA-262, a group that took no part in the match stands for the empty text.
		// The shorter (?(1)\1|) misleads regexp2 about the first rune of a match, as in (?=(a))\1b.
		fmt.Fprintf(t, `(?:\%d|(?(%d)(?!)))`, n.group, n.group)
	}
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func (t *translator) wrap(opening string, branches ...*node) {
	t.WriteString(opening)
	for i, branch := range branches {
		if i > 0 {
			t.WriteByte('|')
		}
		t.write(branch)
	}
	t.WriteByte(')')
}

func (t *translator) writeRepeat(n *node) {
	if body := n.subs[0]; body.op == opSet || body.op == opGroup {
		t.write(body)
	} else {
		t.wrap("(?:", body)
	}
	switch {
	case n.max != unbounded:
		fmt.Fprintf(t, "{%d,%d}", n.min, n.max)
	case n.min <= 1:
		t.WriteString(either(n.min == 0, "*", "+"))
	default:
		fmt.Fprintf(t, "{%d,}", n.min)
	}
	t.WriteString(either(n.negated, "?", ""))
}

func (t *translator) writeSet(set runeSet) {
	// No Go string holds a surrogate, and regexp would read one as U+FFFD.
	set = set.without(surrogates)
	switch {
	case len(set) == 0:
		t.WriteString(`[^\x{0}-\x{10FFFF}]`)
	case len(set) == 1 && set[0].first == set[0].last:
		t.writeRune(set[0].first)
	default:
		t.WriteByte('[')
		for _, r := range set {
			t.writeRune(r.first)
			if r.last > r.first {
				t.WriteByte('-')
				t.writeRune(r.last)
			}
		}
		t.WriteByte(']')
	}
}

func (t *translator) writeRune(r rune) {
	if wordRunes.contains(r) {
		t.WriteRune(r)
	} else {
		fmt.Fprintf(t, `\x{%X}`, r)
	}
}
