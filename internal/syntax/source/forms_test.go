package source_test

import (
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

func TestCommentsOfJSONAreNeverText(t *testing.T) {
	for _, text := range []string{
		"{\n // the city\n \"city\": 1}", "{\"a\": 1 // one\n}", "{\"a\": /* one */ 1}", "// head\n{}", "{} // tail",
		"{a: 1,\n // the city\n \"city\": 1}", "{'a': 1 // one\n}", "{a: [x, /* y */ z]}", "{a: true/* so */}",
		"# head\n{\"a\": [1, // one\n 2]}", "schema: {\n  // the type\n  type: string}",
	} {
		for _, name := range []string{"<stdin>", "tools.yaml", "tools.txt", "tools.jsonc"} {
			_, err := source.Parse(name, []byte(text))
			if err == nil || (!strings.Contains(err.Error(), "comment") && name != "tools.jsonc") {
				t.Errorf("%s: %q: got %v", name, text, err)
			}
		}
	}
}

func TestYAMLForms(t *testing.T) {
	for text, want := range map[string]string{
		"%YAML 1.2\n---\na: no":                     `{"a":"no"}`,
		"# c\r\n\r\n%YAML  1.2 # c\r\n--- {a: 010}": `{"a":10}`,
		"a: |\n  %YAML 1.2\n":                       `{"a":"%YAML 1.2\n"}`,
		"{a: see http://x, b: /*.txt, c: '// c'}":   `{"a":"see http://x","b":"/*.txt","c":"// c"}`,
		"a: 7 // 2 is 3":                            `{"a":"7 // 2 is 3"}`,
		"%YAML 2.0\n---\na: 1":                      "f:1:1: the %YAML directive names a version other than 1.1 and 1.2",
	} {
		root, err := source.Parse("f", []byte(text))
		got := jsonvalue.String(root.Value())
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestTooManyValuesAreRefusedBeforeTheyAreBuilt(t *testing.T) {
	for name, text := range map[string]string{
		"f.json": "[" + strings.Repeat("0,", source.MaxValues) + "0]",
		"f.yaml": strings.Repeat("- 0\n", source.MaxValues+1),
	} {
		if _, err := source.Parse(name, []byte(text)); err == nil || !strings.Contains(err.Error(), "limit of 5,000,000") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
