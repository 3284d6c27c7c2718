package canon_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

const (
	draft4    = `$schema: "http://json-schema.org/draft-04/schema#"`
	draft7    = `$schema: "http://json-schema.org/draft-07/schema#"`
	draft2019 = `$schema: "https://json-schema.org/draft/2019-09/schema"`
)

func TestCanonicalForm(t *testing.T) {
	for _, c := range []struct{ name, contract, want string }{
		{"shorthand and implied types", `{properties: {b: {items: string}, a: "null"}, required: [b, a]}`,
			`{"type":"object","properties":{"a":{"type":"null"},"b":{"type":"array","items":{"type":"string"}}},"required":["a","b"]}`},
		{"nothing is implied under a combinator", `{anyOf: [{required: [a]}, string], not: {items: string}}`,
			`{"anyOf":[{"required":["a"]},{"type":"string"}],"not":{"items":{"type":"string"}}}`},
		{"values are left alone", `{enum: [string, {items: string}], default: {properties: object}}`,
			`{"enum":["string",{"items":"string"}],"default":{"properties":"object"}}`},
		{"yes is a boolean where only one fits", `{properties: {a: {type: boolean, enum: [yes]}, b: {enum: [yes], default: yes}}, additionalProperties: no}`,
			`{"type":"object","properties":{"a":{"type":"boolean","enum":[true]},"b":{"enum":["yes"],"default":"yes"}},"additionalProperties":false}`},
		{"nullable", `{type: string, const: a, nullable: true}`, `{"type":["string","null"],"enum":["a",null]}`},
		{"nullable reference", `{$ref: "#/$defs/A", nullable: true, title: T, $defs: {A: string, Unused: string}}`,
			`{"title":"T","anyOf":[{"$ref":"#/$defs/A"},{"type":"null"}],"$defs":{"A":{"type":"string"}}}`},
		{"draft 4 bounds", `{` + draft4 + `, maximum: 2.0, minimum: 1, exclusiveMinimum: true}`, `{"exclusiveMinimum":1,"maximum":2}`},
		{"draft 7 tuples and dependencies", `{` + draft7 + `, type: [array, object], items: [string], additionalItems: false, dependencies: {a: [b], c: {}}}`,
			`{"type":["object","array"],"dependentRequired":{"a":["b"]},"dependentSchemas":{"c":{}},"prefixItems":[{"type":"string"}],"items":false}`},
		{"draft 7 hides all but annotations beside $ref", `{` + draft7 + `, $ref: "#/definitions/a~1b%20c", minimum: 1, description: D, definitions: {"a/b c": number}}`,
			`{"$ref":"#/$defs/a~1b%20c","description":"D","$defs":{"a/b c":{"type":"number"}}}`},
		{"ids, anchors and the root", `{$id: "https://example.com/a", prefixItems: [{$ref: "b#n"}, {$ref: "#"}], $defs: {B: {$id: b, $anchor: n, type: number}}}`,
			`{"prefixItems":[{"$ref":"#/$defs/B"},{"$ref":"#"}],"$defs":{"B":{"type":"number"}}}`},
		{"what is unread is kept", `{type: strng}`, `{"x-toolprobe-unread":{"type":"strng"}}`},
	} {
		root, err := source.Parse("schema", []byte(c.contract))
		if err != nil {
			t.Fatal(err)
		}
		doc := canon.Read(root, canon.Options{Dialect: canon.Contract})
		if got := jsonvalue.String(canon.Encode(doc.Root, canon.Canonical)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// agree holds our reading of a schema against the validator's own compiler,
// on the schema as written and on its canonical form.
func agree(t *testing.T, text string, values []any) {
	t.Helper()
	s := schematest.Read(t, text)
	var ours validate.Validator
	for _, form := range []string{jsonvalue.String(schematest.Value(t, text)), jsonvalue.String(canon.Standalone(s, canon.Canonical))} {
		theirs, err := jsonschema.CompileString("schema.json", form)
		if err != nil {
			t.Fatalf("%s: %v", form, err)
		}
		for _, v := range values {
			problems, err := ours.Problems(s, v)
			if err != nil || (problems == nil) != (theirs.Validate(v) == nil) {
				t.Fatalf("%s under %s: got %v, %v", jsonvalue.String(v), form, problems, err)
			}
		}
	}
}

func TestMeansWhatTheValidatorReads(t *testing.T) {
	universe := schematest.Values()
	for seed := range schematest.Rounds(100) {
		g := schematest.NewGenerator(seed)
		if text := jsonvalue.String(g.Schema()); !strings.Contains(text, "(?!") {
			from := g.IntN(len(universe) - 40)
			agree(t, text, universe[from:from+40])
		}
	}
}

func TestDynamicReferencesAndOldContains(t *testing.T) {
	values := schematest.Value(t, `[{kids: [{kids: []}]}, {kids: [{extra: 1}]}, {extra: 1}, [1], [a], [1, a]]`).([]any)
	for _, text := range []string{
		`{$id: "https://example.com/strict", $dynamicAnchor: node, $ref: tree, unevaluatedProperties: false,
		  $defs: {tree: {$id: tree, $dynamicAnchor: node, properties: {kids: {items: {$dynamicRef: "#node"}}}}}}`,
		`{` + draft2019 + `, $id: "https://example.com/strict", $recursiveAnchor: true, $ref: tree, unevaluatedProperties: false,
		  $defs: {tree: {$id: tree, $recursiveAnchor: true, properties: {kids: {items: {$recursiveRef: "#"}}}}}}`,
		`{` + draft2019 + `, contains: {type: number}, unevaluatedItems: false}`,
		`{contains: {type: number}, unevaluatedItems: false}`,
	} {
		agree(t, text, values)
	}
}
