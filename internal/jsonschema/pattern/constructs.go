package pattern

import (
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
)

// Constructs is a set of the parts of ECMA-262 that some other engines lack.
type Constructs uint16

// The constructs. Those from PropertyClass on are refused by Python's re.
const (
	Lookaround Constructs = 1 << iota
	BackReference
	WordBoundary
	LargeCount      // 1,000 or more
	PropertyClass   // \p{L}
	NamedGroup      // (?<name>…)
	NonPythonEscape // \cA, \u{41}, \k<name>, or a letter that means nothing there
	RangeFromClass  // [\w-.]
	RangeToClass    // [.-\w]
	LoneEmptyClass  // [] or [^], with no later "]" that Python would take for its end
)

const largeCount = 1000

var (
	nonPythonEscapeSyntax = lazy.Regexp(`^(?:u\{|[ceg-moqyCE-OQRTVXY])`)
	shorthandSyntax       = lazy.Regexp(`^\\[dswDSW]`)
	escapedBrackets       = strings.NewReplacer(`\\`, "", `\]`, "")
)

// ConstructsOf says what source uses, as it is written. It also answers for a
// pattern that [Parse] refuses, such as one in Python's dialect, by reading past each fault.
func ConstructsOf(source string) Constructs {
	p := &parser{rest: source}
	p.whole()
	return p.uses
}

// HasAny reports whether c holds at least one of others.
func (c Constructs) HasAny(others Constructs) bool { return c&others != 0 }

func (p *parser) noteIf(present bool, construct Constructs) {
	if present {
		p.uses |= construct
	}
}

// noteEmptyClass looks only at the first one, since Python's class may reach over the later ones.
func (p *parser) noteEmptyClass() {
	after, isEmpty := strings.CutPrefix(p.rest, "]")
	if isEmpty && !p.sawEmptyClass {
		p.sawEmptyClass = true
		p.noteIf(!strings.Contains(escapedBrackets.Replace(after), "]"), LoneEmptyClass)
	}
}
