package source

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A refusal is what callers need to know about the parser's error.
type refusal struct {
	// notJSON marks text that may still be flow-style YAML.
	notJSON bool
	// limit words the limit that the text is past, without quoting the text.
	limit string
}

// A jsonParser exists because encoding/json keeps no positions, and the YAML
// parser is several times slower and refuses some JSON, such as surrogate pairs.
type jsonParser struct {
	file, text string
	offset     int
	line       int32
	// lineStart is the offset of the line, plus the bytes that its characters so far take beyond one each.
	lineStart int
	// open holds the items of every list and mapping still being read.
	open []Node
	// spare is room for the items of those that close next.
	spare []Node
	why   refusal
	// values counts those read so far.
	values int
	// foldUnder are the keys whose mappings are folded. Each is read into scratch, over the one before.
	foldUnder []string
	scratch   []Node
}

// idleParsers saves growing a stack for each of a log's many small records.
var idleParsers = sync.Pool{New: func() any { return new(jsonParser) }}

// idleParser returns a parser for text that starts at a position.
func idleParser(file, text string, start Pos) *jsonParser {
	p := idleParsers.Get().(*jsonParser)
	p.file, p.text, p.line, p.lineStart = file, text, start.Line, 1-int(start.Column)
	return p
}

func (p *jsonParser) release() {
	clear(p.open)
	*p = jsonParser{open: p.open[:0]}
	idleParsers.Put(p)
}

// parseJSON adds the values that it reads to a count, which may not pass [MaxValues].
func parseJSON(file, text string, values *int, foldUnder ...string) (*Node, refusal, error) {
	p := idleParser(file, text, Pos{1, 1})
	defer p.release()
	p.values, p.foldUnder = *values, foldUnder
	root, err := p.document()
	if err == nil {
		*values = p.values
	}
	return root, p.why, err
}

// document reads JSON Lines as a list.
func (p *jsonParser) document() (*Node, error) {
	var root Node
	if err := p.value(&root, 0); err != nil {
		return nil, err
	}
	if lastLine := p.line; p.skipSpace() != 0 {
		return p.laterLines(root, lastLine)
	}
	return &root, nil
}

// laterLines reads the objects that follow root, each from a new line.
func (p *jsonParser) laterLines(root Node, endLine int32) (*Node, error) {
	lines := Node{Kind: List, Pos: root.Pos, items: []Node{root}}
	for ; p.skipSpace() != 0; endLine = p.line {
		if p.line == endLine || p.text[p.offset] != '{' || root.Kind != Mapping {
			return nil, p.expected("the end of the file")
		}
		var next Node
		if err := p.value(&next, 0); err != nil {
			return nil, err
		}
		lines.items = append(lines.items, next)
	}
	return &lines, nil
}

// skipSpace returns the next significant byte, or 0 at the end.
func (p *jsonParser) skipSpace() byte {
	if p.offset < len(p.text) && p.text[p.offset] > ' ' {
		return p.text[p.offset]
	}
	for text, i := p.text, p.offset; i < len(text); i++ {
		switch c := text[i]; c {
		case '\n':
			p.line, p.lineStart = p.line+1, i+1
			for strings.HasPrefix(text[i+1:], "    ") { // Half of an indented file is this.
				i += 4
			}
		case '\r':
			if !strings.HasPrefix(text[i:], "\r\n") {
				p.line, p.lineStart = p.line+1, i+1
			}
		case ' ', '\t':
		default:
			p.offset = i
			return c
		}
	}
	p.offset = len(p.text)
	return 0
}

func (p *jsonParser) here() Pos { return Pos{p.line, int32(p.offset-p.lineStart) + 1} }

// passText moves to end, over text that may have characters of several bytes.
func (p *jsonParser) passText(end int) {
	p.lineStart += end - p.offset - utf8.RuneCountInString(p.text[p.offset:end])
	p.offset = end
}

func (p *jsonParser) invalid(at Pos, cause string) error {
	p.why.notJSON = true
	return Errorf(p.file, at, "invalid JSON: %s", cause)
}

func (p *jsonParser) pastLimit(at Pos, limit string) error {
	p.why.limit = limit
	return Errorf(p.file, at, "%s", limit)
}

func (p *jsonParser) expected(what string) error {
	found := "the end of the file"
	if rest := p.text[p.offset:]; strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") {
		return Errorf(p.file, p.here(), "invalid JSON: expected %s, found a comment", what) // YAML would read it as text.
	} else if rest != "" {
		r, _ := utf8.DecodeRuneInString(rest)
		found = fmt.Sprintf("%q", r)
	}
	return p.invalid(p.here(), "expected "+what+", found "+found)
}

func (p *jsonParser) value(node *Node, depth int) (err error) {
	first := p.skipSpace()
	node.Pos = p.here()
	switch p.values++; {
	case p.values > MaxValues:
		err = p.pastLimit(node.Pos, valueLimit)
	case first == '{':
		node.Kind = Mapping
		if node.items, err = p.collection('}', depth+1); err == nil {
			err = checkKeys(p.file, node.items)
		}
	case first == '[':
		node.Kind = List
		node.items, err = p.collection(']', depth+1)
	case first == '"':
		node.Kind = String
		node.Text, err = p.string()
	case first == '-' || (first >= '0' && first <= '9'):
		node.Kind = Number
		node.Text, err = p.number()
	case p.take("true"):
		node.Kind, node.Text = Bool, "true"
	case p.take("false"):
		node.Kind, node.Text = Bool, "false"
	case !p.take("null"):
		err = p.expected("a value")
	}
	node.Width = widthBetween(node.Pos, p.here())
	return err
}

func (p *jsonParser) take(word string) bool {
	found := strings.HasPrefix(p.text[p.offset:], word)
	if found {
		p.offset += len(word)
	}
	return found
}

func (p *jsonParser) collection(closer byte, depth int) ([]Node, error) {
	if depth > MaxDepth {
		return nil, p.pastLimit(p.here(), depthLimit)
	}
	p.offset++
	start := len(p.open)
	// long takes over from the stack, which would grow by copying and then be copied again.
	var long []Node
	for next := p.skipSpace(); next != closer; next = p.skipSpace() {
		if len(p.open)-start == longFrom {
			more := commasBeforeCloser(p.text[p.offset:])
			if p.values+more > MaxValues {
				return nil, p.pastLimit(p.here(), valueLimit)
			}
			long = p.pop(start, more)
		}
		if len(p.open) > start || long != nil {
			comma := p.here()
			if next != ',' {
				return nil, p.expected(fmt.Sprintf("',' or '%c'", closer))
			}
			p.offset++
			if p.skipSpace() == closer {
				return nil, p.invalid(comma, "a comma may not follow the last item")
			}
		}
		var item Node
		var err error
		if closer == '}' {
			err = p.member(&item, depth)
		} else {
			err = p.value(&item, depth)
		}
		if err != nil {
			return nil, err
		}
		if long != nil {
			long = append(long, item)
		} else {
			p.open = append(p.open, item)
		}
	}
	p.offset++
	if long != nil {
		return long, nil
	}
	return p.pop(start, 0), nil
}

// longFrom is the length from which the rest of a list or mapping is counted before it is read.
const longFrom = 1 << 16

// Nodes are allocated many at a time, but no more than the rest of the text is likely to need.
const spareNodes, bytesPerSpareNode = 400, 256

// pop moves the items from start off the stack, into a slice with room for more.
func (p *jsonParser) pop(start, more int) []Node {
	size := len(p.open) - start + more
	if size > len(p.spare) || p.spare == nil {
		p.spare = make([]Node, max(size, min(spareNodes, (len(p.text)-p.offset)/bytesPerSpareNode)))
	}
	items := append(p.spare[:0:size], p.open[start:]...) //nolint:gocritic // The items take the start of the spare nodes.
	p.spare = p.spare[size:]
	clear(p.open[start:])
	p.open = p.open[:start]
	return items
}

func commasBeforeCloser(text string) (commas int) {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			commas++
		}
	}
	return commas
}

func (p *jsonParser) member(node *Node, depth int) error {
	if p.skipSpace() != '"' {
		return p.expected("a key in double quotes")
	}
	keyPos := p.here()
	key, err := p.string()
	if err != nil {
		return err
	}
	written := Span{keyPos, widthBetween(keyPos, p.here())}
	if p.skipSpace() != ':' {
		return p.expected("':'")
	}
	p.offset++
	node.setKey(key, written)
	if slices.Contains(p.foldUnder, key) && p.skipSpace() == '{' {
		return p.folded(node, depth)
	}
	return p.value(node, depth)
}

func (p *jsonParser) string() (string, error) {
	start, rest := p.offset+1, p.text[p.offset+1:]
	plain := 0
	for plain < len(rest) && isPlain(rest[plain]) {
		plain++
	}
	if plain < len(rest) && rest[plain] == '"' {
		p.offset = start + plain + 1
		return rest[:plain], nil
	}
	escaped := false
	for end := start + plain; end < len(p.text); end++ {
		switch c := p.text[end]; {
		case c == '\\':
			escaped = true
			end++
		case c < ' ':
			p.passText(end)
			return "", p.expected("'\"' to close the string")
		case c == '"':
			text := p.text[start:end]
			if escaped && strings.Count(text, `\`) == strings.Count(text, `\"`) { // JSON in a string, as logs are full of.
				text = strings.ReplaceAll(text, `\"`, `"`)
			} else if escaped {
				var unescaped string
				if err := json.Unmarshal([]byte(p.text[p.offset:end+1]), &unescaped); err != nil {
					return "", p.invalid(p.here(), err.Error())
				}
				text = unescaped
			}
			p.passText(end + 1)
			return text, nil
		}
	}
	return "", p.invalid(p.here(), "the string is never closed")
}

// isPlain holds for a byte of a string that is one character, and stands for itself.
func isPlain(c byte) bool { return ' ' <= c && c < utf8.RuneSelf && c != '"' && c != '\\' }

func (p *jsonParser) number() (string, error) {
	at, end := p.here(), p.offset
	for end < len(p.text) && strings.IndexByte("0123456789+-.eE", p.text[end]) >= 0 {
		end++
	}
	literal := p.text[p.offset:end]
	if !jsonvalue.IsShortInteger(literal) && !json.Valid([]byte(literal)) {
		return "", p.invalid(at, jsonvalue.Brief(literal)+" is not a number")
	}
	number, err := jsonvalue.Number(literal)
	if err != nil {
		return "", p.pastLimit(at, err.Error())
	}
	p.offset = end
	return string(number), nil
}
