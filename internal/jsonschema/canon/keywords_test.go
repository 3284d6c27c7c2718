package canon_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// markerIn gives a value for a keyword that holds the schema {minimum: 7}.
var markerIn = map[canon.Holding]string{
	canon.OneSchema:  `{minimum: 7}`,
	canon.SchemaList: `[{minimum: 7}]`,
	canon.SchemaMap:  `{a: {minimum: 7}}`,
}

func isMarker(s *canon.Schema) bool { return len(s.Limits) == 1 && s.Limits[0].Value == "7" }

func read(t *testing.T, text string) *canon.Schema {
	t.Helper()
	root, err := source.Parse("schema", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return canon.Read(root, canon.Options{Dialect: canon.ToolList}).Root
}

// TestHoldsWhatTheReaderReads tries every keyword in every form, since the reader has its own cases.
func TestHoldsWhatTheReaderReads(t *testing.T) {
	companions := map[string]string{
		"if": "then: false", "then": "if: {type: number}", "else": "if: {type: number}",
		"additionalItems": "items: [{}]",

		"$defs": `$ref: "#/$defs/a"`, "definitions": `$ref: "#/definitions/a"`,
	}
	for _, keyword := range canon.Keywords() {
		for holding, marker := range markerIn {
			text := fmt.Sprintf("{%s: %s, %s}", keyword, marker, companions[keyword])
			s := read(t, text)
			want := canon.Holds(keyword) == holding || (keyword == "items" && holding == canon.SchemaList)
			if got := slices.ContainsFunc(s.Reachable(), isMarker); got != want {
				t.Errorf("%s: the reader finds a subschema: %t; the table: %t", text, got, want)
			}
			rewritten := false
			canon.Rewrite(canon.Encode(s, canon.Authored), func(schema jsonvalue.Object, _ []string) jsonvalue.Object {
				rewritten = rewritten || jsonvalue.String(schema) == `{"minimum":7}`
				return schema
			})
			if rewritten != want {
				t.Errorf("%s: Rewrite finds a subschema: %t; the table: %t", text, rewritten, want)
			}
		}
	}
}

func TestOnlyDefinitionsWaitForAReference(t *testing.T) {
	for _, keyword := range canon.Keywords() {
		s := read(t, fmt.Sprintf("{%s: %s}", keyword, markerIn[canon.SchemaMap]))
		waits := canon.Holds(keyword) == canon.SchemaMap && !slices.ContainsFunc(s.Reachable(), isMarker)
		if canon.HoldsDefinitions(keyword) != waits {
			t.Errorf("%s: HoldsDefinitions is not %t", keyword, waits)
		}
	}
}
