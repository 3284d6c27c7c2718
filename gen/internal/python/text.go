package python

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/toolprobe/toolprobe/gen/internal/prose"
)

const (
	indent = "    "
	// lineWidth is where a list is broken into lines, and textWidth where prose is.
	lineWidth = 100
	textWidth = 88
)

// quote writes a string literal. Python reads each of Go's escapes alike.
func quote(text string) string { return strconv.Quote(text) }

// rawJSON writes JSON as a raw string. No JSON has three quotes in a row.
func rawJSON(text string) string { return `r"""` + prose.VisibleJSON(strings.TrimSpace(text)) + `"""` }

// docstring writes paragraphs on lines that start with margin, or nothing if they are empty.
// A contract's text never stands in a comment, where it could be a directive.
func docstring(margin string, paragraphs ...string) string {
	lines := prose.Lines(textWidth, paragraphs...)
	for i, line := range lines {
		lines[i] = escapeLine(line)
	}
	if lines == nil {
		return ""
	}
	if len(lines) == 1 && !strings.HasSuffix(lines[0], `"`) {
		return margin + `"""` + lines[0] + `"""` + "\n"
	}
	return indented(margin, `"""`+strings.Join(lines, "\n")+"\n"+`"""`+"\n")
}

func escapeLine(line string) string {
	var out strings.Builder
	for i, r := range line {
		switch {
		case r == '\\', r == '"' && strings.HasPrefix(line[i:], `"""`):
			out.WriteString(`\` + string(r))
		case i == 0 && strings.HasPrefix(line, "# mypy:"): // It is obeyed even inside a string.
			out.WriteString(`\x23`)
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func indented(margin, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteString(margin)
		}
		out.WriteString(line)
	}
	return out.String()
}

// onePerLine lays out the arguments of a call or the items of a literal, with a comma after each.
func onePerLine(open, closing string, items ...string) string {
	if len(items) == 0 {
		return open + closing
	}
	return open + "\n" + indented(indent, strings.Join(items, ",\n")+",\n") + closing
}

// importsFrom writes an import, or nothing if there are no names. They must be in order.
func importsFrom(module string, names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "from " + module + " import " + strings.Join(names, ", ") + "\n"
}

// sections joins the parts that are not empty by gap.
func sections(gap string, parts ...string) string {
	var out strings.Builder
	for _, part := range parts {
		if part != "" && out.Len() > 0 {
			out.WriteString(gap)
		}
		out.WriteString(part)
	}
	return out.String()
}
