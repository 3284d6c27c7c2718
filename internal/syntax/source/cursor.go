package source

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// A cursor finds the ends of YAML nodes, of which the library gives only the starts. It must meet the nodes in
// the order written, and only moves forward, so a file of one long line is still read in linear time.
// A width is zero wherever the text is not what the node says.
type cursor struct {
	rest string
	// pos is the position of rest.
	pos Pos
}

func newCursor(text string) cursor {
	// The library gives no column to a byte-order mark, which is still here when a file has two.
	return cursor{rest: strings.TrimPrefix(text, "\ufeff"), pos: Pos{1, 1}}
}

// step passes from one character up to the given number.
func (c *cursor) step(most int) {
	ascii := 0
	for _, b := range []byte(c.rest[:min(most, len(c.rest))]) {
		if b < ' ' || b >= utf8.RuneSelf {
			break
		}
		ascii++
	}
	if ascii > 0 {
		c.rest = c.rest[ascii:]
		c.pos.Column += int32(ascii)
		return
	}
	r, size := utf8.DecodeRuneInString(c.rest)
	c.rest = c.rest[size:]
	switch r {
	case '\r':
		c.rest = strings.TrimPrefix(c.rest, "\n")
		fallthrough
	case '\n':
		c.pos = Pos{c.pos.Line + 1, 1}
	default:
		c.pos.Column++
	}
}

// seek reports whether it reached the position.
func (c *cursor) seek(to Pos) bool {
	for c.rest != "" && c.pos.Line < to.Line {
		c.step(len(c.rest))
	}
	for c.rest != "" && c.pos.Line == to.Line && c.pos.Column < to.Column {
		c.step(int(to.Column - c.pos.Column))
	}
	return c.pos == to
}

// passTo moves on until only the given end of the text is left.
func (c *cursor) passTo(rest string) {
	for len(c.rest) > len(rest) {
		c.step(len(c.rest) - len(rest))
	}
}

// token passes a scalar or an alias, and returns its width.
func (c *cursor) token(n *yaml.Node) int32 {
	quoted := n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	block := n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	// An empty value is not written, and may have the position of what follows it.
	if block || (n.Value == "" && !quoted) || !c.seek(posOf(n)) {
		return 0
	}
	var rest string
	var found bool
	switch content := skipProperties(c.rest); {
	case n.Kind == yaml.AliasNode:
		rest, found = strings.CutPrefix(content, "*"+n.Value)
	case quoted:
		rest, found = cutQuoted(content)
	default:
		rest, found = strings.CutPrefix(content, n.Value)
	}
	if !found {
		return 0
	}
	c.passTo(rest)
	return widthBetween(posOf(n), c.pos)
}

// open reports whether a collection starts with a bracket. The mapping in [a: b] has the flow style, but none.
func (c *cursor) open(n *yaml.Node) bool {
	if n.Style&yaml.FlowStyle == 0 || !c.seek(posOf(n)) {
		return false
	}
	opener, _ := bracketsOf(n)
	rest, found := strings.CutPrefix(skipProperties(c.rest), opener)
	if found {
		c.passTo(rest)
	}
	return found
}

// close returns the width of a collection that was opened, once its items are passed.
func (c *cursor) close(n *yaml.Node) int32 {
	c.passTo(strings.TrimLeft(c.rest, " \t,:"))
	_, closer := bracketsOf(n)
	rest, found := strings.CutPrefix(c.rest, closer)
	if !found {
		return 0
	}
	c.passTo(rest)
	return widthBetween(posOf(n), c.pos)
}

func bracketsOf(n *yaml.Node) (opener, closer string) {
	if n.Kind == yaml.MappingNode {
		return "{", "}"
	}
	return "[", "]"
}

// skipProperties skips the anchor and the tag, at which the library starts a node that has them.
func skipProperties(text string) string {
	for range 2 {
		if !strings.HasPrefix(text, "&") && !strings.HasPrefix(text, "!") {
			break
		}
		end := strings.IndexAny(text, " \t\r\n"+oldBreaks)
		if end < 0 {
			break
		}
		text = strings.TrimLeft(text[end:], " \t")
	}
	return text
}

// cutQuoted returns what follows the quoted scalar at the start of text.
func cutQuoted(text string) (rest string, found bool) {
	if !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") {
		return "", false
	}
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return text[i+1:], true
		}
	}
	return "", false
}
