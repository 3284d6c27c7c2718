package golang

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolprobe/toolprobe/gen/internal/naming"
	"github.com/toolprobe/toolprobe/gen/internal/prose"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

const commentWidth = 88

// comment writes paragraphs as line comments, each ending its line. A space
// always follows the slashes, so no text can become a directive.
func comment(paragraphs ...string) *jen.Statement {
	code := &jen.Statement{}
	for _, line := range prose.Lines(commentWidth, paragraphs...) {
		code.Comment(strings.TrimRight("// "+defuse(line), " ")).Line()
	}
	return code
}

// introduce is comment with a first line that is never wrapped, since it may quote a name.
func introduce(first string, paragraphs ...string) *jen.Statement {
	code := jen.Comment("// " + first).Line()
	if rest := comment(paragraphs...); len(*rest) > 0 {
		code.Comment("//").Line().Add(rest)
	}
	return code
}

// introduction opens a type's doc comment. The seed happens to read well; to reword the comment, stop using it.
func introduction(name string, origin typemodel.Origin) string {
	return name + " " + naming.TypeSeed(origin)
}

// defuse covers the old build constraint, which gofmt and vet obey even after a
// space, and a quoted directive, which would mislead a search for real ones.
func defuse(line string) string {
	line = strings.ReplaceAll(line, "//go:", "// go:")
	if rest, found := strings.CutPrefix(strings.TrimSpace(line), "+build"); found {
		return `"+build"` + rest
	}
	return line
}

func deprecation(doc typemodel.Doc) string {
	if doc.Deprecated {
		return "Deprecated: the contract marks this for removal."
	}
	return ""
}

// rawJSON writes JSON as a raw string. A backquote can only stand inside a JSON string, where it may be escaped.
func rawJSON(text string) *jen.Statement {
	return jen.Id("`" + strings.ReplaceAll(prose.VisibleJSON(strings.TrimSpace(text)), "`", `\u0060`) + "`")
}
