package subset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

const (
	included = "included"
	// someWitness is any value that the validator confirms.
	someWitness = "some witness"
	email       = `'^(?!\.)(?!.*\.\.)([A-Za-z0-9_+.-]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9-]*\.)+[A-Za-z]{2,}$'`
)

func repeat(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(format, "%next", fmt.Sprint(i+1)), "%d", fmt.Sprint(i))
	}
	return strings.Join(parts, ", ")
}

func union(keyword string, branches int, value string) string {
	return "{" + keyword + ": [" + repeat(branches, "{type: object, properties: {kind: {const: k%d}, v%d: "+value+", id: "+value+"}, required: [kind, id], additionalProperties: false}") + "]}"
}

func tree(name string) string {
	return `{$ref: "#/$defs/N", $defs: {N: {type: object, properties: {name: ` + name + `, kids: {type: array, items: {$ref: "#/$defs/N"}}}}}}`
}

func fanOut(leaf string) string {
	return `{$ref: "#/$defs/D0", $defs: {` + repeat(40, `D%d: {properties: {l: {$ref: "#/$defs/D%next"}, r: {$ref: "#/$defs/D%next"}}}`) + `, D40: ` + leaf + `}}`
}

func conditions(value string) string {
	return "{allOf: [" + repeat(40, "{if: {properties: {m%d: {const: 1}}}, then: {required: [r%d]}}") + "], anyOf: [{properties: {x: " + value + "}}, {properties: {y: " + value + "}}]}"
}

var cases = []struct{ name, a, b, want string }{
	{"open integer bounds", `{type: integer, exclusiveMinimum: 0, exclusiveMaximum: 3}`, `{enum: [1, 2]}`, included},
	{"a range split over branches", `{type: number, minimum: 0, maximum: 10}`, `{anyOf: [{exclusiveMaximum: 5}, {minimum: 5}]}`, included},
	{"a point between branches", `{type: number}`, `{anyOf: [{exclusiveMaximum: 0.25}, {exclusiveMinimum: 0.25}]}`, `0.25`},
	{"decimal steps", `{allOf: [{multipleOf: 0.2}, {multipleOf: 0.3}]}`, `{multipleOf: 0.6}`, included},
	{"beyond float64", `{type: integer, maximum: 9007199254740993}`, `{maximum: 9007199254740992}`, `9007199254740993`},
	{"a tiny interval", `{type: number, exclusiveMinimum: 0, exclusiveMaximum: 1e-40}`, `false`, `5e-41`},

	{"a wider class", `{pattern: "^[a-z]+$"}`, `{pattern: "^[a-z0-9]+$"}`, included},
	{"a narrower class", `{pattern: "^[a-z0-9]+$"}`, `{pattern: "^[a-z]+$"}`, `"0"`},
	{"a pattern with lengths", `{type: string, pattern: "^(ab)+$", maxLength: 5}`, `{enum: [ab, abab]}`, included},
	{"odd lengths never come", `{type: string, pattern: "^(aa)*$", minLength: 999999999, maxLength: 999999999}`, `false`, included},
	{"a long bound", `{type: string, pattern: "^[a-z]*$"}`, `{maxLength: 65535}`, someWitness},
	{"lookaheads", `{pattern: ` + email + `}`, `{pattern: '^[^.].*@.+\.[a-zA-Z]+$', not: {type: string, pattern: '\.\.'}}`, included},
	{"lookaheads added", `{pattern: '^[a-z.]+@[a-z]+\.[a-z]{2}$'}`, `{pattern: ` + email + `}`, `".@a.aa"`},
	{"host names", `{pattern: '^(?=.{1,253}$)(?:(?!-)[a-z0-9-]{1,63}(?<!-)\.)*[a-z]{2,}$'}`, `{maxLength: 253, pattern: '[a-z]$'}`, included},
	{"host names respelt", `{pattern: '^(?=.{1,253}\.?$)[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?(?:\.[a-z0-9](?:[-0-9a-z]{0,61}[0-9a-z])?)*\.?$'}`,
		`{maxLength: 254, pattern: '^(?=.{1,255}$)([a-zA-Z0-9-]{1,63}\.)*[a-zA-Z0-9-]{1,63}\.?$'}`, included},
	{"a back-reference, by approximation", `{pattern: '^([ab])\1$'}`, `{maxLength: 2}`, included},
	{"a back-reference, by trial", `{pattern: '^([ab])\1$'}`, `{pattern: a}`, `"bb"`},
	{"a back-reference, undecided", `{pattern: '^(a+)\1$'}`, `{pattern: '^(aa)+$'}`, "back-reference"},

	{"pigeonholes", `{type: array, items: {enum: [1, 2, 3]}, uniqueItems: true}`, `{maxItems: 3}`, included},
	{"a matching", `{type: array, prefixItems: [{enum: [1, 2]}, {const: 1}], minItems: 2, uniqueItems: true}`, `false`, `[2,1]`},
	{"many distinct items", `{type: array, items: {type: string}, uniqueItems: true}`, `{maxItems: 1000}`, someWitness},
	{"distinct objects", `{type: array, items: {type: object, properties: {id: {type: integer}}, required: [id]}, uniqueItems: true}`, `{maxItems: 1000}`, someWitness},
	{"a tuple that cannot repeat", `{type: array, prefixItems: [{type: string}, {type: number}], items: false}`, `{uniqueItems: true}`, included},
	{"counts add up", `{type: array, allOf: [{contains: {type: string}, minContains: 2}, {contains: {type: number}}]}`, `{minItems: 3}`, included},
	{"counted items are evaluated", `{contains: {const: 1}, unevaluatedItems: false}`, `{items: {const: 1}}`, included},

	{"finite keys", `{type: object, propertyNames: {pattern: "^[ab]$"}}`, `{maxProperties: 2}`, included},
	{"keys must share", `{type: object, maxProperties: 1, allOf: [{not: {patternProperties: {a: false}}}, {not: {patternProperties: {b: false}}}]}`, `false`, `{"ab":"a"}`},
	{"many keys", `{type: object}`, `{maxProperties: 500}`, someWitness},
	{"dependencies chain", `{dependentRequired: {a: [b], b: [c]}}`, `{dependentRequired: {a: [c]}}`, included},
	{"unevaluated as additional", `{allOf: [{properties: {a: true}}, {properties: {b: true}}], unevaluatedProperties: false}`, `{properties: {a: true, b: true}, additionalProperties: false}`, included},
	{"every branch that holds evaluates", `{type: object, anyOf: [{properties: {a: true}}, {properties: {b: true}}], unevaluatedProperties: false}`, `{maxProperties: 1}`, `{"a":"a","b":"a"}`},

	{"no finite value", `{type: object, required: [next], properties: {next: {$ref: "#"}}}`, `false`, included},
	{"recursion", tree(`{type: integer}`), tree(`{type: number}`), included},
	{"recursion at two speeds", `{items: {$ref: "#"}, type: array}`, `{type: array, items: {type: array, items: {$ref: "#"}}}`, included},
	{"references that fan out", fanOut(`{type: integer}`), fanOut(`{type: number}`), included},
	{"a deep break", fanOut(`{type: number}`), fanOut(`{type: integer}`), someWitness},
	{"a wide oneOf", union("oneOf", 50, "{type: integer}"), union("oneOf", 50, "{type: number}"), included},
	{"a wide union loses a branch", union("anyOf", 50, "{type: integer}"), union("oneOf", 49, "{type: number}"), `{"id":0,"kind":"k49"}`},
	{"a large enum", "{enum: [" + repeat(5000, "v%d") + "]}", "{oneOf: [" + repeat(5000, "{const: v%d}") + "]}", included},
	{"a large enum loses a value", "{enum: [" + repeat(5000, "v%d") + "]}", "{enum: [" + repeat(4999, "v%d") + "]}", `"v4999"`},
	{"conditions that do not matter", conditions("{type: integer}"), conditions("{type: number}"), included},

	{"equal unknowns cancel", `{properties: {a: {$ref: "other.json"}, b: {type: integer}}}`, `{properties: {a: {$ref: "other.json"}, b: {type: number}}}`, included},
	{"an unknown that matters", `{$ref: "a.json"}`, `{$ref: "b.json"}`, "$ref"},
	{"too large to show", `{type: array}`, `{maxItems: 4294967295}`, "would pass the limit"},
	{"huge bounds differ", `{maxLength: 1e31}`, `{maxLength: 1e30}`, "would pass the limit"},
}

func TestEscape(t *testing.T) {
	for _, c := range cases {
		result := subset.Escape(schematest.Read(t, c.a), schematest.Read(t, c.b))
		got := map[subset.Status]string{subset.Empty: included, subset.Found: jsonvalue.Brief(result.Value), subset.Unknown: result.Doubt.Reason}[result.Status]
		if got != c.want && (c.want != someWitness || result.Status != subset.Found) && (result.Status != subset.Unknown || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestBudgetGivesAReasonAndAPlace(t *testing.T) {
	a := schematest.Read(t, "properties:\n  x: {pattern: '^[ab]*a[ab]{40}$'}")
	b := schematest.Read(t, "properties:\n  x: {pattern: '^[ab]*a[ab]{39}[ab]$'}")
	result := subset.Escape(a, b)
	if result.Status != subset.Unknown || !strings.Contains(result.Doubt.Reason, "steps") || result.Doubt.Schema == nil || result.Doubt.Schema.At("").Line != 2 {
		t.Errorf("got %+v", result)
	}
}

func BenchmarkEscape(b *testing.B) {
	for _, c := range cases {
		first, second := schematest.Read(b, c.a), schematest.Read(b, c.b)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				subset.Escape(first, second)
			}
		})
	}
}
