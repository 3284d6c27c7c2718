package lint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func check(t *testing.T, text string, targets ...string) []diag.Finding {
	t.Helper()
	contract, err := compile.Partial("c.yaml", []byte(text))
	if contract == nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return lint.Check(contract, lint.Options{Targets: targets})
}

func applied(text string, fix diag.Fix) string {
	lines := source.NewLines(text)
	start, _ := lines.Offset(fix.Line, fix.Column)
	end, _ := lines.Offset(fix.EndLine, fix.EndColumn)
	return text[:start] + fix.Text + text[end:]
}

// checkFixes takes a text with one part between « and », and what each fix makes of that part. A safe one starts with "!".
func checkFixes(t *testing.T, marked string, want []string, targets ...string) {
	t.Helper()
	before, rest, _ := strings.Cut(marked, "«")
	part, after, _ := strings.Cut(rest, "»")
	text := before + part + after
	var got []string
	findings := check(t, text, targets...)
	for _, f := range findings {
		for _, fix := range f.Fixes {
			mended := applied(text, fix)
			check(t, mended) // It must still be read.
			mended = strings.TrimSuffix(strings.TrimPrefix(mended, before), after)
			if fix.Safe {
				mended = "!" + mended
			}
			got = append(got, mended)
		}
	}
	if !slices.Equal(slices.Compact(got), want) || len(findings) == 0 {
		t.Errorf("%s\ngot  %q\nwant %q\nfrom %v", marked, got, want, findings)
	}
}

func TestABadReferenceIsNoFaultOfPlaceholders(t *testing.T) {
	findings := check(t, `contract: v1
tools:
  - name: book
    description: Book.
    args: {to: {$ref: "#/$defs/Gone"}, via: {items: {$ref: "#/$defs/Gone"}}}
    triggers: ["{to.city} by {via.city} on {day}"]
`)
	findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Code == "unresolved-ref" })
	if len(findings) != 1 || !strings.Contains(findings[0].Message, "'day'") {
		t.Error(findings)
	}
}

func TestASlipInADeclarationIsNotSpread(t *testing.T) {
	for rest, isSafe := range map[string]bool{
		`args: {satus: string}, triggers: [{text: "{status}", args: {status: a}}]`:                     false,
		`args: {lnes: {properties: {n: integer}}}, required_args: [lines], triggers: ["{lines.n}"]`:    false,
		`args: {to: {properties: {stret: string}, required: [street]}}, triggers: ["{to.street}"]`:     false,
		`output_schema: {properties: {ordrs: integer}, required: [orders]}, mock_success: {orders: 1}`: false,
		`args: {city: string}, triggers: ["to {ctiy}", "from {ctiy}"]`:                                 true,
		`args: {city: string}, required_args: [city], triggers: [{text: "{ctiy}", args: {ctiy: a}}]`:   true,
	} {
		findings := check(t, "contract: v1\ntools:\n  - {name: book, description: Book., "+rest+"}\n")
		hasSafeFix := slices.ContainsFunc(findings, func(f diag.Finding) bool { return len(f.Fixes) > 0 && f.Fixes[0].Safe })
		if len(findings) == 0 || hasSafeFix != isSafe {
			t.Errorf("%s: %v", rest, findings)
		}
	}
}

func TestFixesOfATool(t *testing.T) {
	const mocks = `mock_errors: [{name: busy, response: {a: 1}, expected_recovery_contains: x}]`
	for rest, want := range map[string][]string{
		`args: {a: string}, «requierd_args»: [a]`:                     {`!required_args`},
		`args: {a: string}, «required»: [a]`:                          {`required_args`},
		`args: {a: string}, «example_call»: [{a: b}]`:                 {`!example_calls`, `x-example_call`},
		`args: {a: string}, «unknown_arg»: reject`:                    {`unknown_args`, `x-unknown_arg`},
		`args: {a: string}, unknown_args: «rejcet»`:                   {`reject`},
		`args: {a: {type: string, «"maxLenght"»: 3}}`:                 {`!"maxLength"`},
		`args: {a: {type: string, «'max_length'»: 3}}`:                {`!'maxLength'`},
		`args: {a: {type: string, «"max\u004cenght"»: 3}}`:            {`!"maxLength"`},
		`args: {a: {type: string, «mixLength»: 3}}`:                   {`maxLength`, `minLength`},
		`args: {a: {type: string, maxLength: 2, «maxLenght»: 3}}`:     nil,
		`args: {a: {type: number, «maximun: 2, maximm: 3»}}`:          {`maximum: 2, maximm: 3`, `maximun: 2, maximum: 3`},
		`args: {a: {type: string, «owner»: me}}`:                      {`x-owner`},
		`args: {a: {«tpye»: string}}`:                                 {`!type`},
		`args: {a: {«shop: string, item»: string}}`:                   {`x-shop: string, item`, `shop: string, items`},
		`args: {a: «strng»}`:                                          {`!string`},
		`args: {a: {type: &t !!str «int»}}`:                           {`!integer`},
		`args: {a: {type: [string, «None»]}}`:                         {`!"null"`},
		`args: {a: «date»}`:                                           {`string`},
		`args: {a: «strings»}`:                                        {`string`},
		`args: {a: {$ref: «'#/$defs/Monye'»}}`:                        {`!'#/$defs/Money'`},
		`args: {a: {properties: {name: string}, required: [«nmae»]}}`: {`!name`},
		`args: {a: {enum: [economy, first], default: «ecomony»}}`:     nil,
		`args: {a: {enum: [economy, first], default: «econmy»}}`:      {`economy`},
		`args: {a: {type: string, format: «emial»}}`:                  {`email`},

		`args: {a: {anyOf: [string, {«»properties: {b: string}}]}}`:                   {`type: object, `},
		`args: {city: string}, triggers: ["{city}, «{ctiy}»"]`:                        {`!{city}`},
		`args: {to: {properties: {city: string}}}, triggers: [{text: '{to.«ctiy»}'}]`: {`!city`},
		`args: {line1: string}, triggers: ["{«line2»}"]`:                              {`line1`},
		`args: {min_results: integer}, triggers: ["{«max_results»}"]`:                 {`min_results`},
		`args: {user: string, users: string}, triggers: ["{«userz»}"]`:                {`user`, `users`},
		`args: {city: string}, example_calls: [{«ctiy»: Oslo}]`:                       {`!city`},
		`args: {city: string}, example_calls: [{city: a, «ctiy»: Oslo}]`:              nil,
		`args: {city: string}, triggers: [{text: go, args: {«City»: a}}]`:             {`!city`},
		`args: {city: string}, mock_cases: [{when: {«ctiy»: a}}]`:                     {`!city`},

		`args: {a: string}, output_schema: {properties: {rows: {items: {properties: {name: string}}}}}, ` +
			`mock_success: {rows: [{«nmae»: a}]}`: {`!name`},
		`args: {a: string}, ` + mocks + `, mock_cases: [{error: «bussy»}]`:                                         {`!busy`},
		`args: {a: string}, deprecated: {replaced_by: «serch»}`:                                                    {`!search`},
		`args: {a: string}, deprecated: {replaced_by: «cafés»}`:                                                    nil,
		`args: {a: string}, mock_errors: [{name: e, response: {a: 1}, expected_recovery_any: {calls: [«serch»]}}]`: {`!search`},

		`«args: {"null": integer}, required_args: [nulll]»`: {
			`!args: {"null": integer}, required_args: ["null"]`,
			`args: {nulll: string, "null": integer}, required_args: [nulll]`,
			`args: {"null": integer}, required_args: []`,
		},
		`«args: {a: string}, required_args: [a, b]»`: {
			`args: {b: string, a: string}, required_args: [a, b]`, `args: {a: string}, required_args: [a]`,
		},
		`«args: {a: string}, required_args: [a], forbidden_args: [a, b]»`: {
			`args: {a: string}, required_args: [a], forbidden_args: [b]`,
			`args: {a: string}, required_args: [], forbidden_args: [a, b]`,
		},
	} {
		const start = "{contract: v1, formats: assert, $defs: {Money: number}, tools: [" +
			"{name: search, description: S., args: {q: string}}, {name: café, description: 🙂, "
		checkFixes(t, start+rest+"}]}", want)
	}
}

func TestFixesKeepTheLayout(t *testing.T) {
	const start = "contract: v1\ntools:\n  - name: t\n    description: T.\n"
	for rest, want := range map[string][]string{
		"    args:\n      «a: string\n    required_args:\n      - b\n      - a\n»": {
			"b: string\n      a: string\n    required_args:\n      - b\n      - a\n",
			"a: string\n    required_args:\n      - a\n",
		},
		"    args:\n      «a: string\n    required_args:\n      - b # why\n      - a\n»": {
			"b: string\n      a: string\n    required_args:\n      - b # why\n      - a\n",
			"a: string\n    required_args:\n      # why\n      - a\n",
		},
		"    «required_args:\n    - b»\n": {"args: {b: string}\n    required_args:\n    - b", "required_args: []"},
		"    args: {city: string}\n    triggers:\n      - >\n        to {city},\n        {«ctiy»}\n": {"!city"},
	} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			var saved []string
			for _, text := range want {
				saved = append(saved, strings.ReplaceAll(text, "\n", ending))
			}
			checkFixes(t, strings.ReplaceAll(start+rest, "\n", ending), saved)
		}
	}
	checkFixes(t, "contract: v1\ntools: [{«nmae»: t, description: T.}]", []string{"!name"})
}

func TestAFixIsSafeOnlyIfEachAliasWantsIt(t *testing.T) {
	const start = "contract: v1\nx-names: &names {properties: {seats: integer}, required: &list [«seat»]}\ntools:\n" +
		"- {name: a, description: A., args: {a: *names, b: *names}}\n"
	checkFixes(t, start, []string{"!seats"})
	checkFixes(t, start+"- {name: b, description: B., args: {seat: integer}, required_args: *list}", []string{"seats"})
}

// JSON Schema allows any keyword, and any required name.
func TestNoSafeFixChangesWhatAToolListAccepts(t *testing.T) {
	for schema, want := range map[string][]string{
		`{"type": "number", "«maximun»": 3}`:     {"maximum"},
		`{"type": "number", "«nulable»": true}`:  {"nullable"},
		`{"type": "number", "«descripton»": ""}`: {"!description"},
		`{"type": "«nubmer»"}`:                   {"!number"},
	} {
		const start = "{\"tools\": [{\"name\": \"t\", \"description\": \"a\u2028b\", \"inputSchema\": {\"properties\": {\"a\": "
		checkFixes(t, start+schema+`}}}]}`, want)
	}
	checkFixes(t, `[{"name": "t", "inputSchema": {"properties": {«"seats": {}}, "required": ["seat"]»}}]`, []string{
		`"seats": {}}, "required": ["seats"]`,
		`"seat": {"type": "string"}, "seats": {}}, "required": ["seat"]`,
		`"seats": {}}, "required": []`,
	})
}

func TestRemediesOfProviders(t *testing.T) {
	const start = "contract: v1\ntools:\n  - description: T.\n"
	checkFixes(t, start+"    name: «'my tool'»\n    args: {a: string}\n", []string{"'my_tool'"}, "openai")
	checkFixes(t, start+"    name: t\n    args: {a: «array»}\n", []string{"{type: array, items: {type: string}}"}, "vscode")
	checkFixes(t, start+"    name: t\n    title: '«a\u200bb»'\n    args: {a: string}\n", []string{"ab"})

	const strict = `[{"type": "function", "name": "t", "description": "T.", "strict": true, "parameters": {"type": "object", `
	const closed = strict + `"additionalProperties": false, "required": ["a"], "properties": {"a": {`
	for text, want := range map[string]string{
		strict + `"properties": {}, "additionalProperties": «true»}}]`: `false`,
		closed + `«"type": "object"», "properties": {}}}}}]`:           `"additionalProperties": false, "type": "object"`,
		closed + `«"type": "array"»}}}}]`:                              `"items": {"type": "string"}, "type": "array"`,
		closed + `«"type": "string", "format": "uri"»}}}}]`:            `"type": "string"`,
		closed + `«"format": "uri", "type": "string"»}}}}]`:            `"type": "string"`,
	} {
		checkFixes(t, text, []string{want}, "openai")
	}
}
