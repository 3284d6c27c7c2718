package typescript

import (
	"encoding/json"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/prose"
	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

const (
	indent       = "  "
	commentWidth = 100
	lineWidth    = 120
)

var (
	identifier = lazy.Regexp(`^[A-Za-z_$][\w$]*$`)
	// tagStart finds what JSDoc or the compiler would read as a tag, such as @ts-ignore.
	tagStart = lazy.Regexp(`(^|[^\w])@`)
	// The compiler's stripInternal obeys its word anywhere in a comment, even behind a backslash.
	directives = strings.NewReplacer("*/", `*\/`, "@internal", "&#64;internal", "biome-ignore", `biome\-ignore`)
)

// inert makes a contract's text safe inside a documentation comment.
func inert(text string) string {
	return tagStart().ReplaceAllString(directives.Replace(prose.Printable(text)), `$1\@`)
}

// comment writes paragraphs that are already inert as a documentation comment, which ends its line.
func comment(margin string, paragraphs ...string) string {
	lines := prose.Lines(commentWidth, paragraphs...)
	switch len(lines) {
	case 0:
		return ""
	case 1:
		return margin + "/** " + lines[0] + " */\n"
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(margin+" * "+line, " ") + "\n")
	}
	return margin + "/**\n" + out.String() + margin + " */\n"
}

// visible escapes, in JSON text, what a reader of the code could not see, and what a template literal would obey.
func visible(text string) string { return strings.ReplaceAll(prose.VisibleJSON(text), "${", `\u0024{`) }

func quote(text string) string { return visible(jsonvalue.String(text)) }

func propertyKey(name string) string {
	if identifier().MatchString(name) {
		return name
	}
	return quote(name)
}

// literalType returns the type of one string, number or boolean.
func literalType(value any) string {
	number, isNumber := value.(json.Number)
	if !isNumber {
		return visible(jsonvalue.String(value))
	}
	rounded, err := number.Float64()
	if err != nil {
		return "number"
	}
	text, _ := json.Marshal(rounded) // It spells a number as JavaScript does.
	return string(text)
}

// jsonText writes JSON as a string, in which it reads as it would in a file.
// A backquote can only stand inside a JSON string, where it may be escaped.
func jsonText(text string) string {
	text = strings.ReplaceAll(visible(strings.TrimSpace(text)), "`", `\u0060`)
	if strings.Contains(text, `\`) {
		return "String.raw`" + text + "`"
	}
	return "`" + text + "`"
}
