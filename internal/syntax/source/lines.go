package source

import (
	"cmp"
	"encoding/json"
	"slices"
	"unicode/utf8"
)

// Lines turns the positions of a parsed text into its offsets, and back. It is safe for concurrent use.
type Lines struct {
	Text   string
	IsJSON bool
	// marks stand at even distances, so that a file of one long line is as quick as any.
	marks []mark
}

type mark struct {
	offset int
	pos    Pos
}

// NewLines takes what [Text] returned.
func NewLines(text string) *Lines {
	const spacing = 128
	l := &Lines{Text: text, IsJSON: json.Valid([]byte(text))}
	for at := (mark{len(text) - len(newCursor(text).rest), Pos{1, 1}}); ; at = l.next(at) {
		if at.offset >= len(l.marks)*spacing {
			l.marks = append(l.marks, at)
		}
		if at.offset == len(text) {
			return l
		}
	}
}

func (l *Lines) next(at mark) mark {
	if b := l.Text[at.offset]; ' ' <= b && b < utf8.RuneSelf {
		return mark{at.offset + 1, Pos{at.pos.Line, at.pos.Column + 1}}
	}
	c := cursor{rest: l.Text[at.offset:], pos: at.pos}
	c.step(1)
	return mark{len(l.Text) - len(c.rest), c.pos}
}

// seek returns the first place that order does not put before its goal, or the end.
func (l *Lines) seek(order func(mark) int) mark {
	i, _ := slices.BinarySearchFunc(l.marks, 0, func(m mark, _ int) int { return order(m) })
	at := l.marks[max(i-1, 0)]
	for order(at) < 0 && at.offset < len(l.Text) {
		at = l.next(at)
	}
	return at
}

// Offset reports false for a position that the text does not have.
func (l *Lines) Offset(line, column int) (int, bool) {
	order := func(m mark) int {
		return cmp.Or(cmp.Compare(int(m.pos.Line), line), cmp.Compare(int(m.pos.Column), column))
	}
	at := l.seek(order)
	return at.offset, order(at) == 0
}

// Pos returns the position of an offset.
func (l *Lines) Pos(offset int) Pos {
	return l.seek(func(m mark) int { return cmp.Compare(m.offset, offset) }).pos
}

// Content passes the anchor and the tag of the node that starts at an offset.
func (l *Lines) Content(offset int) int { return len(l.Text) - len(skipProperties(l.Text[offset:])) }

// QuotedAt returns the quoted scalar that starts at an offset as it is written, or "".
func (l *Lines) QuotedAt(offset int) string {
	rest, found := cutQuoted(l.Text[offset:])
	if !found {
		return ""
	}
	return l.Text[offset : len(l.Text)-len(rest)]
}
