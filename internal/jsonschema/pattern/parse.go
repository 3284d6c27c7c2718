package pattern

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
)

const maxNesting = 200

var (
	countSyntax    = lazy.Regexp(`^\{(\d+)(,(\d*))?\}`)
	modifierSyntax = lazy.Regexp(`^\?([ims]*)(?:-([ims]+))?:`)
	// Python and Rust take flags for the whole pattern at its start, so Pydantic's schemas have them.
	leadingFlagsSyntax = lazy.Regexp(`^\(\?([ims]+)\)`)
	groupNameSyntax    = lazy.Regexp(`^<([\pL\p{Nl}_$][\pL\pN\p{Mn}\p{Mc}\p{Pc}$\x{B7}\x{200C}\x{200D}]*)>`)
)

type flags struct{ ignoreCase, multiline, dotAll bool }

type parser struct {
	rest                            string
	flags                           flags
	depth                           int
	groups                          []*node
	backrefs                        []*node
	uses                            Constructs
	sawEmptyClass, sawUnclosedClass bool
	// isLenient is set by what the "u" flag forbids and this parser allows.
	isLenient bool
	// err is the first fault. The parser reads on, so that uses is complete.
	err error
}

// Parse reads an ECMA-262 pattern.
func Parse(source string) (*Pattern, error) {
	p := &parser{rest: source}
	root := p.whole()
	for _, ref := range p.backrefs {
		p.resolve(ref)
	}
	if p.err != nil {
		return nil, p.err
	}
	forMatchers, err := spellRounds(root, p.groups, p.backrefs)
	if err != nil {
		return nil, err
	}
	return &Pattern{Source: source, Whole: source, root: root, forMatchers: forMatchers, groups: p.groups}, nil
}

// IsLenient reports whether [Parse] takes a pattern only because it allows more than JavaScript's "u" flag.
func IsLenient(source string) bool {
	p := &parser{rest: source}
	p.whole()
	return p.err == nil && p.isLenient
}

func (p *parser) lenientIf(holds bool) { p.isLenient = p.isLenient || holds }

func (p *parser) whole() *node {
	if modifiers := p.takeMatch(leadingFlagsSyntax()); modifiers != nil {
		p.isLenient = true
		has := func(letter string) bool { return strings.Contains(modifiers[1], letter) }
		p.flags = flags{ignoreCase: has("i"), multiline: has("m"), dotAll: has("s")}
	}
	root := p.alternatives()
	for p.take(")") {
		p.fail("')' closes no group")
		p.alternatives()
	}
	return root
}

func (p *parser) resolve(ref *node) {
	if ref.name != "" {
		isNamed := func(group *node) bool { return group.name == ref.name }
		ref.group = 1 + slices.IndexFunc(p.groups, isNamed)
		if slices.ContainsFunc(p.groups[ref.group:], isNamed) {
			// Fingerprints hash this wording, so it stays although loops are no obstacle.
			p.fail("a back-reference to a group that is named twice, or that a later round of a loop may skip, is %w",
				ErrUnsupported)
		}
	}
	if ref.group < 1 || ref.group > len(p.groups) {
		p.fail("a back-reference names no group")
	}
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *parser) take(prefix string) bool {
	rest, found := strings.CutPrefix(p.rest, prefix)
	p.rest = rest
	return found
}

func (p *parser) takeMatch(syntax *regexp.Regexp) []string {
	match := syntax.FindStringSubmatch(p.rest)
	if match != nil {
		p.rest = p.rest[len(match[0]):]
	}
	return match
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r
}

func (p *parser) alternatives() *node {
	var branches []*node
	for more := true; more; more = p.take("|") {
		var terms []*node
		for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
			terms = append(terms, p.quantified(p.atom()))
		}
		branches = append(branches, sequence(terms...))
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return choice(branches...)
}

func (p *parser) quantified(atom *node) *node {
	repeat := &node{op: opRepeat, subs: []*node{atom}, max: unbounded}
	switch {
	case p.take("*"):
	case p.take("+"):
		repeat.min = 1
	case p.take("?"):
		repeat.max = 1
	default:
		if !strings.HasPrefix(p.rest, "{") {
			return atom
		}
		count := p.takeMatch(countSyntax())
		if count == nil {
			return atom
		}
		repeat.min = p.count(count[1])
		if count[2] == "" {
			repeat.max = repeat.min
		} else if count[3] != "" {
			repeat.max = p.count(count[3])
			if repeat.max < repeat.min {
				p.fail("the counts in %s are out of order", count[0])
			}
		}
	}
	p.noteIf(max(repeat.min, repeat.max) >= largeCount, LargeCount)
	p.lenientIf(atom.op == opAhead || atom.op == opBehind)
	// Laziness decides what a group captures inside a lookahead, so it is kept.
	repeat.negated = p.take("?")
	if atom.op == opStart || atom.op == opEnd || atom.op == opBoundary {
		p.fail("an anchor cannot be repeated")
	}
	return repeat
}

func (p *parser) count(digits string) int {
	n, err := strconv.Atoi(digits)
	if errors.Is(err, strconv.ErrRange) || n >= math.MaxInt32 {
		p.fail("the count %s is %w", digits, ErrUnsupported)
	}
	return n
}

func (p *parser) atom() *node {
	if p.rest[0] == '{' && countSyntax().MatchString(p.rest) {
		p.fail("a count has nothing to repeat")
		return sequence()
	}
	switch r := p.next(); r {
	case '^':
		return p.anchor(opStart, opBehind)
	case '$':
		return p.anchor(opEnd, opAhead)
	case '.':
		if p.flags.dotAll {
			return setNode(anyRune)
		}
		return setNode(lineEnds.complement())
	case '(':
		return p.group()
	case '[':
		return setNode(p.class())
	case '\\':
		p.lenientIf(strings.HasPrefix(p.rest, "-"))
		return p.escapedAtom()
	case '*', '+', '?':
		p.fail("'%c' has nothing to repeat", r)
		return sequence()
	default:
		p.lenientIf(strings.ContainsRune("{}]", r))
		return setNode(p.cased(single(r)))
	}
}

func (p *parser) anchor(edge, direction op) *node {
	if p.flags.multiline {
		return choice(&node{op: edge}, look(direction, false, setNode(lineEnds)))
	}
	return &node{op: edge}
}

func (p *parser) cased(set runeSet) runeSet {
	if p.flags.ignoreCase {
		return set.caseless()
	}
	return set
}

func (p *parser) group() *node {
	p.depth++
	if p.depth > maxNesting {
		p.fail("nesting groups deeper than %d is %w", maxNesting, ErrUnsupported)
		p.rest = ""
	}
	outerFlags := p.flags
	group := p.groupOpening()
	p.noteIf(group.op == opAhead || group.op == opBehind, Lookaround)
	group.subs = []*node{p.alternatives()}
	if !p.take(")") {
		p.fail("a group is never closed")
	}
	p.flags = outerFlags
	p.depth--
	return group
}

func (p *parser) groupOpening() *node {
	switch {
	case p.take("?="):
		return &node{op: opAhead}
	case p.take("?!"):
		return &node{op: opAhead, negated: true}
	case p.take("?<="):
		return &node{op: opBehind}
	case p.take("?<!"):
		return &node{op: opBehind, negated: true}
	}
	if modifiers := p.takeMatch(modifierSyntax()); modifiers != nil {
		for letter, flag := range map[string]*bool{"i": &p.flags.ignoreCase, "m": &p.flags.multiline, "s": &p.flags.dotAll} {
			*flag = (*flag || strings.Contains(modifiers[1], letter)) && !strings.Contains(modifiers[2], letter)
		}
		return sequence()
	}
	group := &node{op: opGroup}
	if p.take("?") {
		p.noteIf(strings.HasPrefix(p.rest, "<"), NamedGroup)
		if name := p.takeMatch(groupNameSyntax()); name != nil {
			group.name = name[1]
		} else {
			stray, _ := utf8.DecodeRuneInString(p.rest)
			p.fail("'(?%c' is not ECMA-262; write (?<name>…) for a named group and (?i:…) for flags", stray)
		}
	}
	p.groups = append(p.groups, group)
	group.number = len(p.groups)
	return group
}

func (p *parser) class() runeSet {
	if p.sawUnclosedClass {
		return nil // No later class can close, and trying each would take quadratic time.
	}
	start, usedBefore := p.rest, p.uses
	negated := p.take("^")
	p.noteEmptyClass()
	var members []runeSet
	for !p.take("]") {
		if p.rest == "" {
			p.fail("a '[' is never closed")
			p.rest, p.uses, p.sawUnclosedClass = start, usedBefore, true
			return nil
		}
		first, firstIsRune := p.classAtom()
		if !p.atRangeDash() {
			members = append(members, first)
			continue
		}
		p.take("-")
		p.noteIf(firstIsRune && shorthandSyntax().MatchString(p.rest), RangeToClass)
		last, lastIsRune := p.classAtom()
		switch {
		case !firstIsRune || !lastIsRune: // Annex B: in [\w-.] the dash is itself.
			p.isLenient = true
			members = append(members, first, single('-'), last)
		case first[0].first > last[0].first:
			p.fail("the range %c-%c is out of order", first[0].first, last[0].first)
		default:
			members = append(members, runeSet{{first[0].first, last[0].first}})
		}
	}
	set := p.cased(union(members...))
	if negated {
		return set.complement()
	}
	return set
}

func (p *parser) atRangeDash() bool { return len(p.rest) >= 2 && p.rest[0] == '-' && p.rest[1] != ']' }

func (p *parser) classAtom() (set runeSet, isRune bool) {
	switch {
	case p.take(`\b`):
		return single('\b'), true
	case p.rest[0] == '\\':
		isShorthand := shorthandSyntax().MatchString(p.rest)
		p.next()
		set, isRune = p.escapedSet()
		p.noteIf(isShorthand && p.atRangeDash(), RangeFromClass)
		return set, isRune
	}
	return single(p.next()), true
}
