package yamlout

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

const (
	// longestInline is the most JSON that goes on one line, and textWidth where long text is folded.
	longestInline = 64
	textWidth     = 88
)

// Tidy is [Node] for people: short lists and mappings go on one line, and long text is folded.
func Tidy(v any) *yaml.Node {
	n := Node(v)
	tidy(n, v)
	if n.Kind == yaml.MappingNode {
		n.Style = 0
	}
	return n
}

func tidy(n *yaml.Node, v any) {
	inline := true
	switch v := v.(type) {
	case map[string]any:
		tidy(n, jsonvalue.Sorted(v))
		return
	case jsonvalue.Object:
		for i, member := range v {
			child := n.Content[2*i+1]
			tidy(child, member.Value)
			if member.Key == "args" || member.Key == "properties" || member.Key == "$defs" {
				child.Style &^= yaml.FlowStyle // One line each makes for small diffs.
			}
			inline = inline && member.Key != "description" && isInline(child)
		}
	case []any:
		for i, item := range v {
			tidy(n.Content[i], item)
			inline = inline && isInline(n.Content[i])
		}
	case string:
		if len(v) > textWidth && n.Style == 0 && strings.TrimSpace(v) == v && strings.Contains(v, " ") {
			n.Style = yaml.FoldedStyle
		}
		return
	default:
		return
	}
	if inline && len(jsonvalue.String(v)) <= longestInline {
		n.Style = yaml.FlowStyle
	}
}

func isInline(n *yaml.Node) bool {
	if n.Kind == yaml.ScalarNode {
		return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0
	}
	return n.Style == yaml.FlowStyle || len(n.Content) == 0
}

var (
	foldedHeader = lazy.Regexp(`(: |- )>-( #.*)?$`)
	// A line may be folded only at a lone space.
	foldPoint = lazy.Regexp(`\S \S`)
)

// Document writes a file for people, with folded text wrapped and a blank line between the entries of top-level lists.
func Document(document *yaml.Node) ([]byte, error) {
	plain, err := Write(document)
	if err != nil {
		return nil, err
	}
	var lines []string
	folded := false
	for line := range strings.SplitSeq(strings.TrimSuffix(string(plain), "\n"), "\n") {
		if folded {
			lines = append(lines, fold(line)...)
		} else {
			lines = append(spaced(lines, line), line)
		}
		folded = strings.Contains(line, ">-") && foldedHeader().MatchString(line)
	}
	// Text can look like structure, so the layout stays only if it changed nothing.
	if text := []byte(strings.Join(lines, "\n") + "\n"); sameValue(text, plain) {
		return bytes.Replace(text, []byte("\n\ncontract:"), []byte("\ncontract:"), 1), nil
	}
	return plain, nil
}

// spaced puts a blank line before a later entry of a top-level list, above its comments.
func spaced(lines []string, next string) []string {
	if !strings.HasPrefix(next, "  - ") || !strings.Contains(next, ": ") {
		return lines
	}
	at := len(lines)
	for at > 0 && strings.HasPrefix(lines[at-1], "  #") {
		at--
	}
	if at == 0 || !strings.HasPrefix(lines[at-1], "    ") {
		return lines
	}
	return slices.Insert(lines, at, "")
}

func fold(line string) (pieces []string) {
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	rest := line[len(indent):]
	for len(rest) > textWidth {
		cut := foldAt(rest)
		if cut == 0 {
			break
		}
		pieces, rest = append(pieces, indent+rest[:cut]), rest[cut+1:]
	}
	return append(pieces, indent+rest)
}

// foldAt returns the last space within the width at which text may be folded, or else the first, or 0.
func foldAt(text string) (cut int) {
	for from := 0; ; {
		point := foldPoint().FindStringIndex(text[from:])
		if point == nil {
			return cut
		}
		space := from + point[0] + strings.IndexByte(text[from+point[0]:], ' ')
		if cut > 0 && space > textWidth {
			return cut
		}
		cut, from = space, from+point[1]
	}
}
