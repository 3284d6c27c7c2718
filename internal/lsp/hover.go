package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/syntax/yamlout"
)

// What a hover shows of a schema at most.
const mostExpansions, mostLines = 50, 60

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	f := s.viewFor(ctx).lastParsed()
	cursor, ok := f.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	at, meant, ok := f.indexOf(f.contractsOf(ctx, cursor.path)).meaningAt(cursor)
	if !ok {
		return nil, nil
	}
	hover := &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: f.explain(meant)},
	}
	for _, location := range f.locations(at) {
		hover.Range = &location.Range
	}
	return hover, nil
}

func (x *index) meaningAt(cursor region) (region, meaning, bool) {
	for at, meant := range x.meanings {
		if at.path == cursor.path && at.touches(cursor.extent) {
			return at, meant, true
		}
	}
	m := x.at(cursor)
	for _, declaration := range m.declarations {
		if meant, ok := x.meanings[declaration]; ok {
			meant.tool = m.tool // Other tools may share the declaration.
			return m.region, meant, true
		}
	}
	return region{}, meaning{}, false
}

// explain writes Markdown, in which all of the user's text is fenced.
func (v *view) explain(meant meaning) string {
	var parts []string
	if meant.schema != nil {
		parts = append(parts, schemaBlock(meant.schema))
	} else {
		parts = append(parts, "Arguments:", schemaBlock(meant.tool.Args()))
		if output := meant.tool.Output(); output != nil {
			parts = append(parts, "Output:", schemaBlock(output))
		}
	}
	if meant.tool == nil {
		return strings.Join(append(parts, example("Example:", meant.schema, nil)...), "\n\n")
	}
	var given map[string]any
	if len(meant.tool.ExampleCalls) > 0 {
		given = meant.tool.ExampleCalls[0].Args
	}
	parts = append(parts, example("Example call:", meant.tool.Args(), given)...)
	return strings.Join(append(parts, v.cost(meant)), "\n\n")
}

func (v *view) cost(meant meaning) string {
	targets, err := v.options.TokenTargets(meant.contract.File)
	if err != nil {
		return "Its tokens are not counted, since the configuration does not load."
	}
	var costs []string
	for _, target := range targets {
		count := spell.Thousands(v.options.Counter.Tool(meant.tool, target))
		if target.IsRough() {
			count = "roughly " + count
		}
		costs = append(costs, count+" for "+target.Name)
	}
	return "Estimated tokens of the tool, on each request: " + strings.Join(costs, ", ") + "."
}

func example(caption string, s *canon.Schema, given map[string]any) []string {
	value, ok := sample.Result(s, given)
	if !ok {
		return nil
	}
	return []string{caption, fenced("json", report.Witness(jsonvalue.Append(nil, value)))}
}

func schemaBlock(s *canon.Schema) string {
	written, err := yamlout.Write(yamlout.Tidy(canon.Encode(expanded(s), canon.Authored)))
	if err != nil {
		return fenced("text", err.Error())
	}
	lines := strings.Split(strings.TrimSpace(string(written)), "\n")
	if len(lines) > mostLines {
		lines = append(lines[:mostLines:mostLines], fmt.Sprintf("# and %d more lines", len(lines)-mostLines))
	}
	return fenced("yaml", strings.Join(lines, "\n"))
}

// expanded puts definitions in the place of references. Recursive ones stay, to be listed under $defs.
func expanded(root *canon.Schema) *canon.Schema {
	isRecursive, left := canon.Recursive(root), mostExpansions
	var expand func(canon.Edge, *canon.Schema) *canon.Schema
	expand = func(edge canon.Edge, s *canon.Schema) *canon.Schema {
		if edge.Keyword == "$ref" {
			return s
		}
		for ; (s.IsOnlyRef() || s.IsAnnotatedRef()) && !isRecursive[s.Ref] && left > 0; left-- {
			s = s.Inlined()
		}
		return new(s.WithChildren(expand))
	}
	root = root.Resolved()
	if isRecursive[root] {
		return root
	}
	return expand(canon.Edge{}, root)
}

func fenced(language, code string) string {
	fence := report.Fence(code, 3)
	return fence + language + "\n" + code + "\n" + fence
}
