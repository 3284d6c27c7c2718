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
	spellings := []Path{path}
	if tool, inside := path.Split(); tool != "" && path[1].Kind != Tool {
		spellings = append(spellings, OfTool(tool).Then(inside...))
	}
	for _, spelling := range spellings {
		for end := range spelling {
			if pattern.Matches(spelling[:end+1].String()) {
				return true
			}
		}
	}
	return false
}
