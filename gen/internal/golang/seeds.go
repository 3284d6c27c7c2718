package golang

import (
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

// The suffix of an identifier that collides is a hash of one of these seeds.
// Generated identifiers are promised for good, so not a character of them may change.

func toolConstantSeed(tool string) string { return "<nil> " + strconv.Quote(tool) }

func constantSeed(typeName string, value any) string { return typeName + " " + literal(value) }

func fieldSeed(name string) string { return strconv.Quote(name) }

func typeSeed(origin typemodel.Origin) string {
	side := map[typemodel.Side]string{typemodel.Args: "arguments", typemodel.Result: "result"}[origin.Side]
	whole := "the " + side + " of " + plain(origin.Tool)
	if origin.Definition != "" {
		whole = "the definition " + plain(origin.Definition)
		if origin.Tool != "" {
			whole += ", as " + plain(origin.Tool) + " has it"
		}
	}
	if origin.Path == nil {
		return "holds " + whole + "."
	}
	steps := make([]string, len(origin.Path))
	for i, step := range origin.Path {
		steps[i] = plain(step)
	}
	return "holds " + strings.Join(steps, ".") + " in " + whole + "."
}

// plain quotes a name unless it is one simple word, so that it stays on its line and gofmt leaves it alone.
func plain(name string) string {
	if name != "" && strings.IndexFunc(name, func(r rune) bool { return !isWordRune(r) && r != '_' && r != '-' }) < 0 {
		return name
	}
	return strings.NewReplacer("`", `\x60`, "'", `\x27`).Replace(strconv.Quote(name))
}
