package model

import (
	"iter"
	"strings"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A Trigger is a request that a user might make.
type Trigger struct {
	// Source is the text, or the mapping that holds it.
	Source *source.Node
	Text   string
	// Args are the values given with it, or nil.
	Args map[string]any
}

// Placeholders yields each dotted path of an argument that stands in braces, with the offset of the path.
// A regular expression for all letters would take longer to compile than a small contract does to lint.
func Placeholders(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(text) {
			switch text[i] {
			case '{':
				start = i + 1
			case '}':
				if start > 0 && IsPlaceholderPath(text[start:i]) && !yield(start, text[start:i]) {
					return
				}
				start = 0
			}
		}
	}
}

// IsPlaceholderPath holds for names with dots between them. Each starts with a letter or "_".
func IsPlaceholderPath(path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		for i, r := range name {
			if !unicode.IsLetter(r) && r != '_' && (i == 0 || (!unicode.IsNumber(r) && r != '-')) {
				return false
			}
		}
		if name == "" {
			return false
		}
	}
	return true
}
