package lint

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// An editor words changes as edits of a contract's files. Each edit first looks at what is written,
// and is left out where that is not what the nodes say, as for a schema inside a string.
type editor struct {
	contract *model.Contract
	lines    parallel.Memo[string, *source.Lines]
	// spellings are surveyed for the first fix that needs them.
	spellings spellings
	surveyed  sync.Once
}

// A point is an offset in a file. The zero point is nowhere.
type point struct {
	*source.Lines
	file   string
	offset int
}

// at returns where the content of a key or a value starts, past any anchor and tag.
func (e *editor) at(pos source.Pos) point {
	if pos.Line == 0 {
		return point{}
	}
	place := e.contract.Span(source.Span{Pos: pos})
	lines, _ := e.lines.Get(place.File, func() (*source.Lines, error) {
		if place.File == e.contract.File {
			return source.NewLines(e.contract.Text), nil
		}
		return source.NewLines(e.contract.Files.Holding(pos).Text), nil
	})
	offset, ok := lines.Offset(place.Line, place.Column)
	if !ok {
		return point{}
	}
	return point{lines, place.File, lines.Content(offset)}
}

func (p point) rest() string {
	if p.Lines == nil {
		return ""
	}
	return p.Text[p.offset:]
}

func (p point) plus(bytes int) point { return point{p.Lines, p.file, p.offset + bytes} }

// upTo returns the text between two points, and false unless they follow each other in one file.
func (p point) upTo(end point) (string, bool) {
	if p.Lines == nil || p.Lines != end.Lines || p.offset > end.offset {
		return "", false
	}
	return p.Text[p.offset:end.offset], true
}

func (p point) replace(bytes int, text, message string) []diag.Fix {
	end := p.Pos(p.offset + bytes)
	span := diag.Span{Position: p.Pos(p.offset).In(p.file), EndLine: int(end.Line), EndColumn: int(end.Column)}
	return []diag.Fix{{Message: message, Span: span, Text: text}}
}

// token returns the scalar at p as it is written, or "" when it does not have this value.
func (p point) token(value string) string {
	if p.Lines == nil {
		return ""
	}
	quoted := p.QuotedAt(p.offset)
	switch {
	case quoted != "" && readsAs(quoted, value):
		return quoted
	case quoted == "" && strings.HasPrefix(p.rest(), value):
		return value
	}
	return ""
}

// readsAs holds for a token that is this string wherever it stands. A name such as "null" or "a, b" needs quotes.
func readsAs(token, value string) bool {
	isSpecial := func(r rune) bool { return strings.ContainsRune(`"'\`, r) || !unicode.IsPrint(r) }
	if (token == `"`+value+`"` || token == "'"+value+"'") && !strings.ContainsFunc(value, isSpecial) {
		return true // This and the next spare the parser most of its calls.
	}
	if token == value && isPlainWord(value) {
		return true
	}
	list, err := source.ParseText("", "["+token+"]")
	return err == nil && jsonvalue.Equal(list.Value(), []any{value})
}

// isPlainWord holds for a name that needs no quotes. It leaves YAML's own words, in any version, to the parser.
func isPlainWord(word string) bool {
	isOther := func(r rune) bool {
		return r > unicode.MaxASCII || (!unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_')
	}
	if word == "" || !unicode.IsLetter(rune(word[0])) || strings.ContainsFunc(word, isOther) {
		return false
	}
	return !slices.Contains([]string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}, strings.ToLower(word))
}

// scalar writes a string between the given quotes, which may be none, if those can hold it.
func scalar(value, quote string) string {
	if token := quote + value + quote; readsAs(token, value) {
		return token
	}
	return jsonvalue.String(value)
}

// rewrite gives the scalar at p another value, and keeps its quotes.
func (p point) rewrite(old, value, message string) []diag.Fix {
	token, quote := p.token(old), ""
	if token == "" {
		return nil
	}
	if token != old {
		quote = token[:1]
	}
	return p.replace(len(token), scalar(value, quote), message)
}

// replaceValue gives a scalar another form, which may be of another kind.
func (e *editor) replaceValue(n *source.Node, text, message string) []diag.Fix {
	at := e.at(n.Pos)
	if token := at.token(n.Text); token != "" {
		return at.replace(len(token), text, message)
	}
	return nil
}

// A member is a key and its value, written for each kind of file.
type member struct{ asJSON, asYAML string }

// newMember takes a scalar, or a mapping with one key.
func newMember(key string, value any) member {
	written := member{jsonvalue.String(value), jsonvalue.String(value)}
	switch value := value.(type) {
	case string:
		written.asYAML = scalar(value, "")
	case map[string]any:
		for key, inside := range value {
			only := newMember(key, inside)
			written = member{"{" + only.asJSON + "}", "{" + only.asYAML + "}"}
		}
	}
	return member{jsonvalue.String(key) + ": " + written.asJSON, scalar(key, "") + ": " + written.asYAML}
}

func (m member) at(p point) string {
	if p.IsJSON {
		return m.asJSON
	}
	return m.asYAML
}

// insert adds a member at the start of a mapping.
func (e *editor) insert(mapping *source.Node, added member, message string) []diag.Fix {
	if !mapping.Is(source.Mapping) {
		return nil
	}
	start := e.at(mapping.Pos)
	if mapping.Len() == 0 && strings.HasPrefix(start.rest(), "{") {
		return start.plus(1).replace(0, added.at(start), message)
	}
	// What "<<" merges in stands earlier in the file.
	for _, next := range mapping.Each {
		if _, isInside := start.upTo(e.at(next.KeyPos)); isInside {
			return e.insertBefore(mapping, next, added, message)
		}
	}
	return nil
}

func (e *editor) insertBefore(mapping, next *source.Node, added member, message string) []diag.Fix {
	start, at := e.at(mapping.Pos), e.at(next.KeyPos)
	if _, isInside := start.upTo(at); !isInside || at.token(next.Key) == "" {
		return nil
	}
	margin, startsLine := at.margin()
	separator := at.lineEnd() + strings.ReplaceAll(margin, "-", " ")
	switch isFlow := strings.HasPrefix(start.rest(), "{"); {
	case isFlow && startsLine:
		separator = "," + separator
	case isFlow:
		separator = ", "
	case !startsLine:
		return nil
	}
	return at.replace(0, added.at(at)+separator, message)
}

// margin returns the blanks and dashes before p, and whether they start its line.
func (p point) margin() (margin string, startsLine bool) {
	before := strings.TrimRight(p.Text[:p.offset], " \t-")
	startsLine = before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
	return p.Text[len(before):p.offset], startsLine
}

func (p point) lineEnd() string {
	start := p.Text[:min(len(p.Text), 4096)] // A whole file may be one line.
	for _, ending := range []string{"\r\n", "\n", "\r"} {
		if strings.Contains(start, ending) {
			return ending
		}
	}
	return "\n"
}

// removeItem takes a string out of the list that a member holds.
func (e *editor) removeItem(list, item *source.Node, message string) []diag.Fix {
	start, at := e.at(list.Pos), e.at(item.Pos)
	token := at.token(item.Text)
	if token == "" {
		return nil
	}
	if list.Len() > 1 || strings.HasPrefix(start.rest(), "[") {
		return at.remove(len(token), start, message)
	}
	key := e.at(list.KeyPos)
	if written, _ := key.upTo(at); strings.Join(strings.Fields(written), " ") == list.Key+": -" {
		return key.replace(len(written)+len(token), list.Key+": []", message)
	}
	return nil
}

// removeMember takes out one that stands on one line, unless that leaves a block without members.
func (e *editor) removeMember(mapping, gone *source.Node, message string) []diag.Fix {
	if gone == nil || gone.Span() == gone.KeySpan() {
		return nil
	}
	start, at := e.at(mapping.Pos), e.at(gone.KeyPos)
	if at.token(gone.Key) == "" {
		return nil
	}
	span := e.contract.Span(gone.Span())
	end, _ := at.Offset(span.EndLine, span.EndColumn)
	margin, _ := at.margin()
	holdsUpBlock := !strings.HasPrefix(start.rest(), "{") && (mapping.Len() == 1 || strings.Contains(margin, "-"))
	if mayHaveAnchor := !at.IsJSON && strings.Contains(at.Text[at.offset:end], "&"); holdsUpBlock || mayHaveAnchor {
		return nil
	}
	return at.remove(end-at.offset, start, message)
}

// remove takes an entry out of the collection that opens at start, with its comma or its line. It drops no comment.
func (p point) remove(bytes int, start point, message string) []diag.Fix {
	const blanks = " \t\r\n"
	before, isInside := start.upTo(p)
	if !isInside {
		return nil
	}
	after, lead := p.rest()[bytes:], strings.TrimRight(before, blanks)
	next := strings.TrimLeft(after, " \t")
	if !strings.HasPrefix(start.rest(), "[") && !strings.HasPrefix(start.rest(), "{") {
		margin, startsLine := p.margin()
		line, rest := cutLine(next)
		switch {
		case !startsLine || strings.Count(margin, "-") > 1:
			return nil
		case strings.TrimSpace(line) != "": // A comment keeps the line.
			margin, rest = strings.TrimLeft(margin, " "), next
		}
		return p.plus(-len(margin)).replace(len(margin)+bytes+len(after)-len(rest), "", message)
	}
	gap := len(before) - len(lead)
	// On an earlier line, the comma may be the end of a comment.
	isOwnComma := p.IsJSON || !strings.ContainsAny(before[len(lead):], "\r\n") ||
		!strings.Contains(lead[strings.LastIndexAny(lead, "\r\n")+1:], "#")
	switch rest, hasComma := strings.CutPrefix(next, ","); {
	case hasComma:
		return p.replace(bytes+len(after)-len(strings.TrimLeft(rest, blanks)), "", message)
	case len(lead) == 1:
		return p.replace(bytes, "", message)
	case strings.HasSuffix(lead, ",") && isOwnComma:
		return p.plus(-gap-1).replace(gap+1+bytes, "", message)
	}
	return nil
}

// cutLine returns the first line of a text, and what follows its ending.
func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
}
