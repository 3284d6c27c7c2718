// Package prose prepares a contract's text for the comments of any language.
package prose

import (
	"strings"
	"unicode"
)

// Printable drops what would end a line unseen, or show code in another order than it is read.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff':
			return -1
		}
		return r
	}, text)
}

// Wrap breaks a line at spaces into pieces of about width bytes, each with the indent of the first.
func Wrap(line string, width int) (pieces []string) {
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	for len(line) > width && len(indent) < width/2 {
		cut := strings.LastIndexByte(line[:width], ' ')
		if cut <= len(indent) {
			break
		}
		pieces = append(pieces, line[:cut])
		line = indent + strings.TrimLeft(line[cut:], " ")
	}
	return append(pieces, line)
}
