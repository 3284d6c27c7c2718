// Package pattern reads the ECMA-262 regular expressions of JSON Schema, for
// the validator and the inclusion engine alike.
//
// A pattern works on code points, as with JavaScript's "u" flag. It also
// allows what Annex B allows and real schemas rely on: escaped punctuation,
// a lone "{", "}" or "]", and Python's leading (?i). An escaped letter with no meaning, such as
// Python's \A, is an error rather than that letter.
//
// Matching is left to Go's regexp or to regexp2 (translate.go, rounds.go). Questions about
// all texts are answered by derivatives (machine.go, derivation.go) over terms that two versions
// of a pattern share (term.go). A search for a text (language.go, search.go) ends wherever
// the form of the terms shows that none can follow (inclusion.go).
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/toolprobe/toolprobe/internal/base/lazy"
)

// MatchTimeout bounds one match of a pattern that needs backtracking.
// All other patterns match in linear time.
const MatchTimeout = time.Second

// ErrUnsupported marks a pattern that may be valid but cannot be checked here.
var ErrUnsupported = errors.New("not supported")

// A Pattern is a parsed expression. It is safe for concurrent use.
type Pattern struct {
	// Source is the pattern as written.
	Source string
	// Whole is Source, except in one of [Pattern.Factors]: there it is that of the pattern which was split.
	Whole  string
	root   *node
	groups []*node
	// forMatchers is root with the rules of its loops spelt out, where a back-reference needs that.
	forMatchers *node

	compileOnce  sync.Once
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	compileErr   error
}

// Match reports whether the pattern matches anywhere in text.
// It fails when backtracking takes longer than [MatchTimeout].
func (p *Pattern) Match(text string) (bool, error) {
	p.compileOnce.Do(p.compile)
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	if p.compileErr != nil {
		return false, p.compileErr
	}
	matched, err := p.backtracking.MatchString(text)
	if err != nil {
		return false, fmt.Errorf("pattern %s backtracks past the limit of %v", p.Source, MatchTimeout)
	}
	return matched, nil
}

// Translation returns an equivalent expression for Go's regexp package when
// linear is true, and for regexp2 otherwise.
func (p *Pattern) Translation() (expression string, linear bool) {
	p.compileOnce.Do(p.compile)
	if p.linear != nil {
		return translate(p.forMatchers, goRegexp), true
	}
	return translate(p.forMatchers, goRegexp2), false
}

// Python returns an equivalent expression for Python's regex package. It holds only ASCII, and no quotes.
func (p *Pattern) Python() (string, error) {
	if p.forMatchers.unrolled() > maxUnrolled {
		return "", fmt.Errorf("pattern %s is too large for Python: with its counts written out, it passes the limit of %d parts",
			p.Source, maxUnrolled)
	}
	expression := translate(p.forMatchers, pythonRegex)
	if p.root.has(opBackref) {
		// The package remembers where a loop has failed, which other captures may mend. It does not in a
		// pattern with fuzzy matching, even in an alternative that cannot match.
		expression += `|(?!)x{e<=1}`
	}
	return expression, nil
}

// JavaScript returns an equivalent expression for RegExp with the "u" flag, as Node.js 20 has it.
// That is mostly the source itself, unless it has flags, named groups, or what only this package allows.
func (p *Pattern) JavaScript() string {
	expression := p.Source
	if strings.HasPrefix(p.Source, formatMark) || IsLenient(p.Source) || newerGroup().MatchString(p.Source) {
		expression = translate(p.root, javaScript)
	}
	if !p.root.anchored() && p.root.mayBeEmpty() && p.root.has(opAhead, opBehind, opBoundary) {
		return `^[^]*?(?:` + expression + `)` // V8's own search also tries the middle of a surrogate pair.
	}
	return expression
}

// newerGroup finds at least each group that sets flags, or whose name may be repeated, as ES2025 allows.
var newerGroup = lazy.Regexp(`\(\?([ims-]|<[^=!])`)

// Factors splits a pattern that starts with ^ and lookaheads into patterns that
// a text must all match, and others that it must not. Each is far smaller to decide.
func (p *Pattern) Factors() (match, avoid []*Pattern) {
	terms := p.root.subs
	for len(terms) == 1 && terms[0].op == opSequence { // As in (?i:…) around the whole.
		terms = terms[0].subs
	}
	if p.root.op != opSequence || len(terms) < 2 || terms[0].op != opStart || terms[1].op != opAhead {
		return []*Pattern{p}, nil
	}
	for terms = terms[1:]; len(terms) > 0 && terms[0].op == opAhead; terms = terms[1:] {
		if terms[0].negated {
			avoid = append(avoid, p.factor(terms[0].subs))
		} else {
			match = append(match, p.factor(terms[0].subs))
		}
	}
	match = append(match, p.factor(terms))
	if slices.Contains(match, nil) || slices.Contains(avoid, nil) {
		return []*Pattern{p}, nil
	}
	return match, avoid
}

// factor anchors a part of p. It returns nil if the part refers to a group outside it.
func (p *Pattern) factor(terms []*node) *Pattern {
	root := sequence(append([]*node{{op: opStart}}, terms...)...).rewritten(func(*node) {})
	var groups, backrefs []*node
	numbers := map[int]int{}
	root.walk(func(n *node) {
		switch n.op {
		case opGroup:
			groups = append(groups, n)
			numbers[n.number] = len(groups)
		case opBackref:
			backrefs = append(backrefs, n)
		}
	})
	for _, ref := range backrefs {
		ref.group = numbers[ref.group]
		if ref.group == 0 {
			return nil
		}
	}
	forMatchers, err := spellRounds(root, groups, backrefs)
	if err != nil {
		return nil
	}
	return &Pattern{
		Source: translate(root, goRegexp2), Whole: p.Whole, root: root, forMatchers: forMatchers, groups: groups,
	}
}

func (p *Pattern) compile() {
	if !p.root.has(opAhead, opBehind, opBackref) {
		// regexp also refuses counts over 1,000.
		if linear, err := regexp.Compile(translate(p.forMatchers, goRegexp)); err == nil {
			p.linear = linear
			return
		}
	}
	if p.backtracking, p.compileErr = regexp2.Compile(translate(p.forMatchers, goRegexp2)); p.compileErr == nil {
		p.backtracking.MatchTimeout = MatchTimeout
	}
}

// A Cache parses each distinct pattern once. Its zero value is ready for
// concurrent use, and a nil *Cache keeps nothing.
type Cache struct {
	patterns sync.Map
}

// Parse is like the function [Parse].
func (c *Cache) Parse(source string) (*Pattern, error) {
	if c == nil {
		return Parse(source)
	}
	if cached, ok := c.patterns.Load(source); ok {
		return cached.(*Pattern), nil
	}
	parsed, err := Parse(source)
	if err == nil {
		c.patterns.Store(source, parsed)
	}
	return parsed, err
}
