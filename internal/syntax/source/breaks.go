package source

import (
	"iter"
	"strings"

	"go.yaml.in/yaml/v4"
)

// EachLine yields the lines of a text as [Pos] counts them, without their endings.
func EachLine(text string) iter.Seq[string] {
	return strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// oldBreaks end a line in YAML 1.1, and so for the library, but not for an editor or a code host.
const oldBreaks = "\u0085\u2028\u2029"

// libraryLines holds the position at which each of the library's lines starts. It is nil where they are ours.
type libraryLines []Pos

func libraryLinesOf(text string) libraryLines {
	if !hasOldBreak(text) {
		return nil
	}
	c := newCursor(text)
	starts := libraryLines{c.pos}
	for {
		end := strings.IndexAny(c.rest, "\r\n"+oldBreaks)
		if end < 0 {
			return starts
		}
		c.passTo(c.rest[end:])
		c.step(1)
		starts = append(starts, c.pos)
	}
}

// hasOldBreak searches for each in turn, which is many times quicker than ContainsAny.
func hasOldBreak(text string) bool {
	for _, r := range oldBreaks {
		if strings.ContainsRune(text, r) {
			return true
		}
	}
	return false
}

// pos takes a line and a column from the library, which puts the end of a file on a line of its own.
func (l libraryLines) pos(line, column int) Pos {
	switch {
	case l == nil || line == 0:
		return Pos{int32(line), int32(column)}
	case line > len(l):
		return Pos{l[len(l)-1].Line + 1, int32(column)}
	}
	start := l[line-1]
	return Pos{start.Line, start.Column + int32(column) - 1}
}

func (l libraryLines) renumber(n *yaml.Node) {
	if l == nil {
		return
	}
	at := l.pos(n.Line, n.Column)
	n.Line, n.Column = int(at.Line), int(at.Column)
	for _, child := range n.Content {
		l.renumber(child)
	}
}
