package source_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func parse(t *testing.T, text string) *source.Node {
	t.Helper()
	root, err := source.Parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"[NO, yes, 14:30, 2025-03-01, 1_000, .inf]":              `["NO","yes","14:30","2025-03-01","1_000",".inf"]`,
		"[1e3, 0155, 0x1F, 0o17, +1, .5, 1., -0, 4.50, 1e30]":    `[1000,155,31,15,1,0.5,1,0,4.5,1e30]`,
		"[123456789012345678901234567890, 0.1e-30, ~, True]":     `[123456789012345678901234567890,1e-31,null,true]`,
		"{on: 1, y: 2, 404: 3, null: 4, 1.10: 5}":                `{"on":1,"y":2,"404":3,"null":4,"1.10":5}`,
		"[!!str 5, !!int '7', '8']":                              `["5",7,"8"]`,
		"a: &a {x: 1, y: 2}\nb: {w: 0, <<: [*a, {x: 9}], y: 3}":  `{"a":{"x":1,"y":2},"b":{"w":0,"x":1,"y":3}}`,
		"---\na: 1\n---\n":                                       `{"a":1}`,
		`{"pair": "\ud83d\ude00", "slash": "\/", "e": -1.50E+1}`: `{"pair":"😀","slash":"/","e":-15}`,
	} {
		if got := jsonvalue.String(parse(t, text).Ordered()); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestErrorsGivePlaceAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 9; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, c := range []struct{ file, text, want string }{
		{"f.yaml", "# a note\n", "f.yaml:1:1: the file is empty"},
		{"f.json", "[1e9999]", "f.json:1:2: number is past the limit"},
		{"f.yaml", "a: 1\na: 2", `f.yaml:2:1: key "a" is repeated`},
		{"f.json", `{"a": 1, "a": 2}`, `f.json:1:10: key "a" is repeated`},
		{"f.json", "[1,\n]", "f.json:1:3: invalid JSON: a comma"},
		{"f.json", "{// x\n}", "f.json:1:2: invalid JSON: expected a key in double quotes, found a comment"},
		{"f.json", `{"a": None}`, "f.json:1:7: invalid JSON: expected a value"},
		{"f.json", `["a`, "f.json:1:2: invalid JSON: the string is never closed"},
		{"f.json", `[01]`, `f.json:1:2: invalid JSON: "01" is not a number`},
		{"f.yaml", "```yaml\na: 1\n```\n", "f.yaml:1:1: the file starts with a Markdown code fence"},
		{"f.yaml", "a: 1\nb:\u00a02\nc: 3\n", "f.yaml:2:3: invalid YAML: a no-break space follows the colon"},
		{"f.json", "// tools\n[]", "f.json:1:1: invalid JSON: expected a value, found a comment"},
		{"f.yaml", "a:\n\tb: 1", "f.yaml:2:1: invalid YAML: the line is indented with a tab"},
		{"f.yaml", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", "f.yaml:2:1: the file holds an unresolved merge conflict"},
		{"f.yaml", "a: 1\n---\nb: 2", "f.yaml:3:1: a second YAML document"},
		{"f.yaml", "a: !include b", "f.yaml:1:4: the tag !include"},
		{"f.yaml", "a: {{b}}", "f.yaml:1:5: a key must be text"},
		{"f.yaml", "a: &a [*a]", "f.yaml:1:8: alias *a is inside"},
		{"f.yaml", "a: 1e9999", "f.yaml:1:4: number is past the limit"},
		{"f.yaml", bomb, "aliases expand past the limit"},
		{"f.json", strings.Repeat("[", 2000), "f.json:1:1001: values nest deeper"},
		{"f.yaml", "a: " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000), "values nest deeper"},
	} {
		_, err := source.Parse(c.file, []byte(c.text))
		if reflect.TypeOf(err) != reflect.TypeFor[*diag.Error]() || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %#v, want %s", c.text, err, c.want)
		}
	}
}

func TestAnOptionalFileMayBeEmpty(t *testing.T) {
	for _, text := range []string{"", "\ufeff\r\n", "# a note\n", "---\n"} {
		if root, err := source.ParseOptional("f", []byte(text)); root != nil || err != nil {
			t.Errorf("%q: got %v, %v", text, root, err)
		}
	}
	if _, err := source.ParseOptional("f", []byte("a: [")); err == nil {
		t.Error("a faulty file was taken for an empty one")
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1e2, "\u00e9", null]}`, "a: &x {b: !!int 1}\nc: {<<: *x}\n", "- |\n  text\n- ? a\n  : b\n", "\xff\xfe[\x00]\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		root, err := source.Parse("f", data)
		if err != nil {
			return
		}
		written := jsonvalue.Append(nil, root.Ordered())
		if !json.Valid(written) {
			t.Fatalf("wrote invalid JSON: %s", written)
		}
		again, err := source.Parse("f.json", append(append([]byte("["), written...), ']'))
		if err == nil && !jsonvalue.Equal(again.Items()[0].Value(), root.Value()) {
			t.Fatalf("%s does not read back", written)
		}
	})
}
