package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A dialect is the syntax of one matcher.
type dialect uint8

const (
	goRegexp dialect = iota
	goRegexp2
	// pythonRegex is that of the regex package on PyPI.
	pythonRegex
	// javaScript is that of RegExp with the "u" flag.
	javaScript
)

// A translator writes a pattern in a dialect. It spells out every class, since
// each engine has its own idea of \s, \w and ".".
type translator struct {
	strings.Builder
	dialect dialect
	// open holds the numbers of the groups around the node that is being written.
	open []int
}

func translate(root *node, dialect dialect) string {
	t := translator{dialect: dialect}
	t.write(root)
	return t.String()
}

// maxUnrolled keeps a pattern's memory in Python under about 50 MB.
const maxUnrolled = 200_000

// unrolled counts nodes as Python's regex package makes them, with a copy for each round that a loop needs.
// It stops soon after [maxUnrolled].
func (n *node) unrolled() int64 {
	size := int64(1)
	for _, sub := range n.subs {
		size += sub.unrolled()
	}
	if n.op == opRepeat {
		size = (size - 1) * (int64(n.min) + 1)
	}
	return min(size, maxUnrolled+1)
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
		t.writeGroup(n)
	case opRepeat:
		t.writeRepeat(n)
	case opStart:
		t.WriteString(either(t.dialect == javaScript, "^", `\A`))
	case opEnd:
		t.WriteString([...]string{goRegexp: `\z`, goRegexp2: `\z`, pythonRegex: `\Z`, javaScript: "$"}[t.dialect])
	case opBoundary:
		if t.dialect == goRegexp || t.dialect == javaScript {
			t.WriteString(either(n.negated, `\B`, `\b`))
		} else {
			t.write(n.subs[0])
		}
	case opAhead:
		t.wrap(either(n.negated, "(?!", "(?="), n.subs...)
	case opBehind:
		t.wrap(either(n.negated, "(?<!", "(?<="), n.subs...)
	case opBackref:
		t.writeBackref(n.group)
	}
}

func (t *translator) writeGroup(n *node) {
	if t.dialect != pythonRegex {
		t.wrap(either(n.group == 0, "(", fmt.Sprintf("(?<%d>", n.group)), n.subs...)
		return
	}
	number := cmp.Or(n.group, n.number)
	t.open = append(t.open, number)
	t.wrap(fmt.Sprintf("(?P<g%d>", number), n.subs...)
	t.open = t.open[:len(t.open)-1]
}

// In ECMA-262, a group that took no part in the match, or has not ended, stands for the empty text.
func (t *translator) writeBackref(group int) {
	switch {
	case t.dialect == javaScript:
		fmt.Fprintf(t, `(?:\%d)`, group) // A digit may follow.
	case t.dialect != pythonRegex:
		// The shorter (?(1)\1|) misleads regexp2 about the first rune of a match, as in (?=(a))\1b.
		fmt.Fprintf(t, `(?:\%d|(?(%d)(?!)))`, group, group)
	case !slices.Contains(t.open, group): // Python refuses a reference to an open group.
		fmt.Fprintf(t, `(?:(?P=g%d)|(?(g%d)(?!)))`, group, group)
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
	if t.dialect == goRegexp || t.dialect == goRegexp2 {
		// No Go string holds a surrogate, and regexp would read one as U+FFFD.
		set = set.without(surrogates)
	}
	switch {
	case len(set) == 0 && t.dialect == pythonRegex:
		t.WriteString(`[^\x00-\U0010FFFF]`)
	case len(set) == 0 && t.dialect == javaScript:
		t.WriteString("[]")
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
	switch {
	case wordRunes.contains(r):
		t.WriteRune(r)
	case t.dialect == javaScript:
		fmt.Fprintf(t, `\u{%X}`, r)
	case t.dialect != pythonRegex:
		fmt.Fprintf(t, `\x{%X}`, r)
	case r <= 0xFF:
		fmt.Fprintf(t, `\x%02X`, r)
	case r <= 0xFFFF:
		fmt.Fprintf(t, `\u%04X`, r)
	default:
		fmt.Fprintf(t, `\U%08X`, r)
	}
}
