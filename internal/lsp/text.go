package lsp

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/toolprobe/toolprobe/schema/diag"
)

const byteOrderMark = "\ufeff"

// A text is the content of a file at one time.
// It turns the spans of findings, and an editor's ranges, into byte offsets.
type text struct {
	content string
	// lines are where lines start.
	lines func() []int
	// milestones keep a file of one long line from being counted again for each region in it.
	milestones func() []distance
}

// A unit is what columns are counted in.
type unit int

const (
	inBytes unit = iota
	inCodePoints
	inUTF16
)

// A distance from the start of a text is given in each unit.
type distance [3]int

// past returns the distance after one more character of content.
func (d distance) past(content string) distance {
	r, size := utf8.DecodeRuneInString(content[d[inBytes]:])
	return distance{d[inBytes] + size, d[inCodePoints] + 1, d[inUTF16] + utf16.RuneLen(r)}
}

func milestonesOf(content string) (milestones []distance) {
	const apart = 64
	milestones = []distance{{}}
	points, units := 0, 0
	for offset, r := range content {
		if points%apart == 0 {
			milestones = append(milestones, distance{offset, points, units})
		}
		points, units = points+1, units+utf16.RuneLen(r)
	}
	return milestones
}

// reach returns the last boundary of a character that is at most so many units into the text.
func (t *text) reach(count int, in unit) distance {
	milestones := t.milestones()
	d := milestones[sort.Search(len(milestones), func(i int) bool { return milestones[i][in] > count })-1]
	for d[inBytes] < len(t.content) {
		next := d.past(t.content)
		if next[in] > count {
			break
		}
		d = next
	}
	return d
}

// An extent is a run of bytes.
type extent struct{ start, end int }

func (e extent) touches(other extent) bool { return e.start <= other.end && other.start <= e.end }

func newText(content string) *text {
	return &text{
		content:    content,
		milestones: sync.OnceValue(func() []distance { return milestonesOf(content) }),
		lines:      sync.OnceValue(func() []int { return lineStarts(content) }),
	}
}

func lineStarts(content string) []int {
	starts := []int{0}
	for i, b := range []byte(content) {
		if b == '\n' || (b == '\r' && !strings.HasPrefix(content[i:], "\r\n")) {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// advance returns the offset that is so many units into a line, or else the end of that line.
func (t *text) advance(line, count int, in unit) int {
	starts := t.lines()
	if line >= len(starts) {
		return len(t.content)
	}
	end := len(t.content)
	if line+1 < len(starts) {
		end = starts[line] + len(strings.TrimRight(t.content[starts[line]:starts[line+1]], "\r\n"))
	}
	return min(end, t.reach(t.reach(starts[line], inBytes)[in]+count, in)[inBytes])
}

// at takes a line and a column as findings count them, which give a byte-order mark no column.
func (t *text) at(line, column int) int {
	if line <= 1 {
		marks := len(t.content) - len(strings.TrimLeft(t.content, byteOrderMark))
		column = max(column, 1) + marks/len(byteOrderMark)
	}
	return t.advance(max(line-1, 0), max(column-1, 0), inCodePoints)
}

func (t *text) extentOf(span diag.Span) extent {
	start := t.at(span.Line, span.Column)
	return extent{start, max(start, t.at(span.EndLine, span.EndColumn))}
}

// visible gives a region that has only a start the rest of its line, since editors hardly show an empty mark.
func (t *text) visible(e extent) extent {
	if e.start == e.end {
		e.end += len(strings.TrimRight(t.content[e.start:t.lineAround(e.start).end], " \t"))
	}
	return e
}

// lineAround leaves out the line's ending.
func (t *text) lineAround(offset int) extent {
	line := extent{strings.LastIndexAny(t.content[:offset], "\r\n") + 1, len(t.content)}
	if i := strings.IndexAny(t.content[offset:], "\r\n"); i >= 0 {
		line.end = offset + i
	}
	return line
}

func (t *text) offsetOf(p protocol.Position, in unit) int {
	return t.advance(int(p.Line), int(p.Character), in)
}

func (t *text) positionOf(offset int, in unit) protocol.Position {
	starts := t.lines()
	line := sort.SearchInts(starts, offset+1) - 1
	column := t.reach(offset, inBytes)[in] - t.reach(starts[line], inBytes)[in]
	return protocol.Position{Line: uint32(line), Character: uint32(column)}
}

func (t *text) rangeOf(e extent, in unit) protocol.Range {
	return protocol.Range{Start: t.positionOf(e.start, in), End: t.positionOf(e.end, in)}
}

// A drift leads from one version of a text to another, through what they have in common at either end.
type drift struct {
	// changed is what lies between those in the first version, and growth how much longer it is in the second.
	changed extent
	growth  int
}

func driftBetween(from, to *text) drift {
	a, b := from.content, to.content
	if a == b {
		return drift{changed: extent{len(a), len(a)}}
	}
	head, tail, most := 0, 0, min(len(a), len(b))
	for head < most && a[head] == b[head] {
		head++
	}
	for head+tail < most && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return drift{extent{head, len(a) - tail}, len(b) - len(a)}
}

// follow fails for an extent that was edited.
func (d drift) follow(e extent) (extent, bool) {
	if e.end <= d.changed.start {
		return e, true
	}
	return extent{e.start + d.growth, e.end + d.growth}, e.start >= d.changed.end
}
