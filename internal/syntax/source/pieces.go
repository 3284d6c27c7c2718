package source

import (
	"slices"
	"strings"
	"sync/atomic"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/base/parallel"
)

// pieceSize is the size from which another core is worth its start.
const pieceSize = 64 << 10

// A piece is some lines of a contract. Each but the first starts at a tool, and is given the line "tools:" before that.
type piece struct {
	text      string
	firstLine int

	root *Node
	// opening and closing are the columns of the block lists that it starts and ends with, or zero.
	opening, closing int
}

// parseInPieces parses a long contract on all cores, and never holds the library's much larger tree for all of it.
// It returns nil unless the pieces certainly mean what the whole does. So an error, or an alias across a cut,
// is left for a reading of the whole.
func parseInPieces(text string, size int) *Node {
	var aliased atomic.Int64
	var failed atomic.Bool
	pieces := parallel.Map(cutBeforeTools(text, size), func(p *piece) *piece {
		if !failed.Load() && !p.parse(&aliased) {
			failed.Store(true)
		}
		return p
	})
	if len(pieces) == 0 || failed.Load() {
		return nil
	}
	root := pieces[0].root
	for i, p := range pieces[1:] {
		if p.opening == 0 || p.opening != pieces[i].closing {
			return nil
		}
		root.items[len(root.items)-1].Add(p.root.items[0].items...)
		root.Add(p.root.items[1:]...)
	}
	if checkKeys("", root.items) != nil {
		return nil
	}
	return root
}

// cutBeforeTools returns several pieces, or none.
func cutBeforeTools(text string, size int) (pieces []*piece) {
	if len(text) < 2*size {
		return nil
	}
	// These give a piece another meaning, or other line numbers, than it has in the whole.
	unsafe := []string{"%TAG", "\n---", "\n..."}
	_, list, found := strings.Cut(text, "\ntools:")
	if !found || slices.ContainsFunc(unsafe, func(mark string) bool { return strings.Contains(text, mark) }) ||
		hasOldBreak(text) || strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		return nil
	}
	beforeDash, _, _ := strings.Cut(list, "- ")
	toolStart := "\n" + beforeDash[len(strings.TrimRight(beforeDash, " ")):] + "- "
	opener, line := "", 1
	for least := max(size, len(text)-len(list)+len(beforeDash)); least < len(text); least = size {
		distance := strings.Index(text[least:], toolStart)
		if distance < 0 {
			break
		}
		cut := least + distance + 1
		own := opener + text[:cut]
		pieces = append(pieces, &piece{text: own, firstLine: line})
		opener, line, text = "tools:\n", line+strings.Count(own, "\n")-1, text[cut:]
	}
	if pieces == nil {
		return nil
	}
	return append(pieces, &piece{text: opener + text, firstLine: line})
}

// parse adds the values that its aliases supply to those of the other pieces.
func (p *piece) parse(aliased *atomic.Int64) bool {
	content, err := loadDocument("", p.text)
	if err != nil || content == nil || !isBlock(content, yaml.MappingNode) || content.Column != 1 ||
		slices.ContainsFunc(content.Content, func(n *yaml.Node) bool { return n.Value == "<<" }) {
		return false
	}
	moveDown(content, p.firstLine-1)
	reader := newYAMLReader("", p.text, content)
	reader.cursor.pos.Line = int32(p.firstLine)
	root, err := reader.read(content, 0)
	p.text, p.root = "", &root
	p.opening, p.closing = listColumn(content.Content[1]), listColumn(content.Content[len(content.Content)-1])
	return err == nil && aliased.Add(int64(reader.aliased)) <= MaxAliasedValues
}

func moveDown(n *yaml.Node, lines int) {
	n.Line += lines
	for _, child := range n.Content {
		moveDown(child, lines)
	}
}

func listColumn(n *yaml.Node) int {
	if !isBlock(n, yaml.SequenceNode) {
		return 0
	}
	return n.Column
}

// isBlock excludes an anchor or a tag, with which a node's column is not that of its first item.
func isBlock(n *yaml.Node, kind yaml.Kind) bool {
	return n.Kind == kind && n.Style == 0 && n.Anchor == ""
}
