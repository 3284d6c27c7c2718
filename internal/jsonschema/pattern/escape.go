package pattern

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
)

var (
	backrefSyntax      = lazy.Regexp(`^[1-9]\d*`)
	propertySyntax     = lazy.Regexp(`^\{([\w=]+)\}`)
	controlSyntax      = lazy.Regexp(`^[A-Za-z]`)
	byteSyntax         = lazy.Regexp(`^[[:xdigit:]]{2}`)
	codePointSyntax    = lazy.Regexp(`^(?:[[:xdigit:]]{4}|\{[[:xdigit:]]+\})`)
	lowSurrogateSyntax = lazy.Regexp(`^\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	octalSyntax        = lazy.Regexp(`^[0-7]{0,2}`)
)

// escapedAtom reads what follows a backslash outside a class.
func (p *parser) escapedAtom() *node {
	switch {
	case p.take("b"):
		return p.boundary(false)
	case p.take("B"):
		return p.boundary(true)
	case p.take("k"):
		p.uses |= NonPythonEscape
		ref := p.backref()
		if name := p.takeMatch(groupNameSyntax()); name != nil {
			ref.name = name[1]
		}
		return ref
	}
	if number := p.takeMatch(backrefSyntax()); number != nil {
		ref := p.backref()
		ref.group = p.count(number[0])
		return ref
	}
	set, _ := p.escapedSet()
	return setNode(p.cased(set))
}

func (p *parser) boundary(negated bool) *node {
	p.uses |= WordBoundary
	return boundary(negated, p.cased(wordRunes))
}

func (p *parser) backref() *node {
	p.uses |= BackReference
	if p.flags.ignoreCase {
		p.fail("a back-reference that ignores case is %w", ErrUnsupported)
	}
	ref := &node{op: opBackref}
	p.backrefs = append(p.backrefs, ref)
	return ref
}

// escapedSet reads an escape that stands for one rune or for a class of them.
func (p *parser) escapedSet() (set runeSet, isRune bool) {
	if p.rest == "" {
		p.fail("the pattern ends in a backslash")
	}
	p.noteIf(nonPythonEscapeSyntax().MatchString(p.rest), NonPythonEscape)
	letter := p.next()
	switch letter {
	case 'd', 'D':
		set = digitRunes
	case 'w', 'W':
		set = p.cased(wordRunes) // Or the long s, being no word character, would bring s into \W.
	case 's', 'S':
		set = spaceRunes
	case 'p', 'P':
		set = p.property()
	default:
		return single(p.escapedRune(letter)), true
	}
	if unicode.IsUpper(letter) {
		set = set.complement()
	}
	return set, false
}

func (p *parser) property() runeSet {
	p.uses |= PropertyClass
	name := p.takeMatch(propertySyntax())
	if name == nil {
		p.fail(`\p needs a name in braces, such as \p{L}`)
		return nil
	}
	set, known := unicodeProperty(name[1])
	if !known {
		p.fail("the Unicode property %s is %w", name[1], ErrUnsupported)
	}
	return set
}

func (p *parser) escapedRune(letter rune) rune {
	if i := strings.IndexRune("tnvfr", letter); i >= 0 {
		return '\t' + rune(i)
	}
	switch letter {
	case '0':
		p.lenientIf(p.rest != "" && digitRunes.contains(rune(p.rest[0])))
		return digitsValue("0"+p.takeMatch(octalSyntax())[0], 8)
	case 'c':
		if control := p.takeMatch(controlSyntax()); control != nil {
			return rune(control[0][0] % 32)
		}
	case 'x':
		if hex := p.takeMatch(byteSyntax()); hex != nil {
			return digitsValue(hex[0], 16)
		}
	case 'u':
		if r, ok := p.codePoint(); ok {
			return r
		}
	}
	if wordRunes.contains(letter) && letter != '_' {
		p.fail(`\%c is not an ECMA-262 escape here`, letter)
	}
	p.lenientIf(!strings.ContainsRune(`^$\.*+?()[]{}|/-`, letter))
	return letter
}

func (p *parser) codePoint() (rune, bool) {
	hex := p.takeMatch(codePointSyntax())
	if hex == nil {
		return 0, false
	}
	r := digitsValue(strings.Trim(hex[0], "{}"), 16)
	if r >= 0xd800 && r < 0xdc00 && hex[0][0] != '{' {
		if low := p.takeMatch(lowSurrogateSyntax()); low != nil {
			r = utf16.DecodeRune(r, digitsValue(low[1], 16))
		}
	}
	return r, r <= unicode.MaxRune
}

// digitsValue saturates, so that an overlong escape fails the range check.
func digitsValue(digits string, base int) rune {
	value, _ := strconv.ParseInt(digits, base, 32)
	return rune(value)
}
