package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/write/importer"
	"github.com/toolprobe/toolprobe/schema/diag"
)

var awkwardTexts = []string{"yes", "1e3", " lead", "a: b # c", "two\n\n  lines \n", "- >-\n  - a: b", "tab\t\u2028\x7f", "🚆\n\ue00001f680", fmt.Sprintf("%099d and  more words", 1)}

// Import checks each schema's meaning itself, so no error is half of the claim.
func TestRandomSchemasImportUpdateAndExport(t *testing.T) {
	var previous []byte
	for seed := range schematest.Rounds(100) {
		text := awkwardTexts[seed%len(awkwardTexts)]
		input := map[string]any{"type": "object", "properties": map[string]any{"x": schematest.NewGenerator(seed).Schema(), "y": map[string]any{"const": text}}}
		written := jsonvalue.String([]any{map[string]any{"name": "t", "description": text, "inputSchema": input}})
		list, err := compile.Bytes("tools.json", []byte(written))
		if err != nil {
			t.Fatal(err)
		}
		for _, existing := range [][]byte{nil, previous} {
			result, err := importer.Import(list, "c.yaml", existing, importer.Options{})
			if err != nil {
				t.Fatalf("seed %d: %v\n%s\nover\n%s", seed, err, written, existing)
			}
			contract, _ := compile.Bytes("c.yaml", result.Contract)
			findings := append(lint.Check(contract, lint.Options{}), diff.Compare(list, contract, diff.Options{})...)
			for _, f := range findings {
				if f.Severity == diag.SeverityError && existing == nil {
					t.Fatalf("seed %d: %s %v\n%s\n%s", seed, f, f.Details, written, result.Contract)
				}
			}
			if existing == nil && seed%5 == 0 {
				previous = result.Contract
			}
		}
		// Definitions refuses whatever its provider would reject.
		for _, opts := range []gen.DefinitionOptions{{Format: "mcp"}, {Format: "openai"}, {Format: "openai", Strict: true}, {Format: "anthropic", Strict: true}} {
			if _, err := gen.Definitions(list, opts); err != nil && !strings.Contains(err.Error(), "provider-size") {
				t.Fatalf("seed %d, %+v: %v\n%s", seed, opts, err, written)
			}
		}
	}
}

// Each version repeats random shapes, and is imported over the contract of the one before.
func TestImportingAgainChangesNothing(t *testing.T) {
	var contract []byte
	for seed := range schematest.Rounds(54) {
		holding := func(a, b any) map[string]any {
			return map[string]any{"type": "object", "properties": map[string]any{"a": a, "b": b}}
		}
		inner := holding(schematest.NewGenerator(seed/2).Schema(), schematest.NewGenerator(seed/3).Schema())
		outer := holding(inner, schematest.NewGenerator(seed).Schema())
		tool := map[string]any{"name": "t", "description": "T.", "inputSchema": holding(outer, inner), "outputSchema": outer}
		list, err := compile.Bytes("tools.json", []byte(jsonvalue.String([]any{tool})))
		if err != nil {
			t.Fatal(err)
		}
		if seed%6 == 0 {
			contract = nil
		}
		first, err := importer.Import(list, "c.yaml", contract, importer.Options{Prune: true})
		if err != nil {
			t.Fatalf("seed %d: %v\nover\n%s", seed, err, contract)
		}
		contract = first.Contract
		again, err := importer.Import(list, "c.yaml", contract, importer.Options{Prune: true})
		if err != nil || string(again.Contract) != string(contract) {
			t.Fatalf("seed %d: %v\n%s\nbecame\n%s", seed, err, contract, again.Contract)
		}
	}
}
