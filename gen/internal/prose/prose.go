// Package prose prepares a contract's text for the comments and literals of any language.
package prose

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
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

// Lines makes paragraphs printable and wraps them, with an empty line between those that say anything.
func Lines(width int, paragraphs ...string) (lines []string) {
	for _, paragraph := range paragraphs {
		paragraph = strings.TrimSpace(Printable(paragraph))
		if paragraph != "" && lines != nil {
			lines = append(lines, "")
		}
		for line := range strings.Lines(paragraph) {
			lines = append(lines, wrap(strings.TrimRight(line, " \n"), width)...)
		}
	}
	return lines
}

// wrap breaks a line at spaces into pieces of about width bytes, each with the indent of the first.
func wrap(line string, width int) (pieces []string) {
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

// VisibleJSON escapes, in JSON text, what a reader of the code could not see.
func VisibleJSON(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsPrint(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// Removal tells of a deprecated tool. Its date and the method of its successor may be "".
func Removal(sunset, successor string) string {
	text := "the contract marks this tool for removal"
	if sunset != "" {
		text += " from " + sunset
	}
	if successor != "" {
		text += ". Use " + successor + " instead"
	}
	return text + "."
}
