package lint

import (
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// respell returns the fix that puts meant in the place of a word, or nothing when the word's end is not known.
func (p *pass) respell(at source.Span, word, meant string) []diag.Fix {
	const quotes = 2
	fix := diag.Fix{Message: "write " + spell.Quote(meant), Span: p.contract.Span(at), Text: jsonvalue.String(meant)}
	switch int(at.Width) - utf8.RuneCountInString(word) {
	case 0:
		// A name such as "null" or "a, b" needs quotes that the slip did not.
		list, err := source.Parse("", []byte("["+meant+"]"))
		if err == nil && jsonvalue.Equal(list.Value(), []any{meant}) {
			fix.Text = meant
		}
	case quotes:
	default:
		return nil
	}
	return []diag.Fix{fix}
}
