package facts

import (
	"regexp"
	"strings"
)

// A Pattern is a path as a user types it, in which * stands for any text.
type Pattern struct{ whole *regexp.Regexp }

// NewPattern never fails, since every character but * stands for itself.
func NewPattern(text string) Pattern {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd"))
	return Pattern{regexp.MustCompile("(?s)^" + strings.ReplaceAll(quoted, `\*`, ".*") + "$")}
}

// Matches reports whether the pattern is all of text.
func (pattern Pattern) Matches(text string) bool { return pattern.whole.MatchString(text) }

// Covers reports whether the pattern names the path or something that it lies inside.
// "tools.book" names that tool in lint's spelling too.
func (pattern Pattern) Covers(path Path) bool {
	for outer := range path.Enclosing {
		if pattern.Matches(outer) {
			return true
		}
	}
	return false
}

// Enclosing yields each spelling of the path and of all that it lies inside.
func (p Path) Enclosing(yield func(string) bool) {
	spellings := []Path{p}
	if tool, inside := p.Split(); tool != "" && p[1].Kind != Tool {
		spellings = append(spellings, OfTool(tool).Then(inside...))
	}
	for _, spelling := range spellings {
		for end := range spelling {
			if !yield(spelling[:end+1].String()) {
				return
			}
		}
	}
}
