package source

import (
	"math"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// Pos is a line and a column, both from 1. The zero Pos is no place.
// In every format, lines end as they do for an editor: at "\n", "\r\n" and "\r".
type Pos struct{ Line, Column int32 }

// In places p in a file.
func (p Pos) In(file string) diag.Position {
	return diag.Position{File: file, Line: int(p.Line), Column: int(p.Column)}
}

// A Span is the text that a finding marks. It stays on one line, since a mark
// on a whole block would point at nothing in particular.
type Span struct {
	Pos
	// Width counts code points. It is zero when only the start is known.
	Width int32
}

// In places s in a file.
func (s Span) In(file string) diag.Span {
	return diag.Span{Position: s.Pos.In(file), EndLine: int(s.Line), EndColumn: int(s.Column + s.Width)}
}

// widthBetween is zero for text that does not stay on one line.
func widthBetween(start, end Pos) int32 {
	if start.Line != end.Line {
		return 0
	}
	return end.Column - start.Column
}

// setKey makes n a member. A key too wide for [Node.KeyWidth] keeps only its start.
func (n *Node) setKey(key string, written Span) {
	n.Key, n.KeyPos, n.KeyWidth = key, written.Pos, 0
	if written.Width <= math.MaxUint16 {
		n.KeyWidth = uint16(written.Width)
	}
}

// Span is where a reader looks for n: at its key when it has one, and on to the end of a value on the same line.
func (n *Node) Span() Span {
	switch {
	case n == nil:
		return Span{}
	case n.KeyPos.Line == 0 && n.Width == 0 && n.Len() > 0 && n.Items()[0].Span().Pos == n.Pos:
		return n.Items()[0].Span() // A block mapping starts with its first member.
	case n.KeyPos.Line == 0:
		return n.ValueSpan()
	case n.Width > 0 && n.Pos.Line == n.KeyPos.Line && n.Pos.Column > n.KeyPos.Column:
		return Span{n.KeyPos, n.Pos.Column + n.Width - n.KeyPos.Column}
	}
	return n.KeySpan()
}

// SpanOf is the span of a member, or of n itself when it lacks that member.
func (n *Node) SpanOf(key string) Span {
	if member := n.Get(key); member != nil {
		return member.Span()
	}
	return n.Span()
}

// KeySpan marks the key of a member alone, with its quotes.
func (n *Node) KeySpan() Span { return Span{n.KeyPos, int32(n.KeyWidth)} }

// ValueSpan marks the value alone, with its quotes or brackets.
func (n *Node) ValueSpan() Span { return Span{n.Pos, n.Width} }
