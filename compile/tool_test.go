package compile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
)

func firstTool(t *testing.T, name, text string) compile.Tool {
	t.Helper()
	contract, err := compile.Bytes(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return contract.Tools()[0]
}

func TestArgumentsAreResolved(t *testing.T) {
	tool := firstTool(t, "c.yaml", `contract: v1
$defs:
  Id: {type: string, description: Shared.}
  Base:
    properties: {id: {$ref: "#/$defs/Id", description: Own.}, debug: boolean}
    required: [id]
tools:
  - name: pay
    description: Pay.
    forbidden_args: [debug]
    input_schema:
      $ref: "#/$defs/Base"
      oneOf:
        - {properties: {by: {const: card}, number: string}, required: [by, number]}
        - {properties: {by: {const: cash}}, required: [by]}
      if: {required: [number]}
      then: {properties: {pin: integer}}
`)
	var got []string
	for _, a := range tool.Arguments() {
		schema := strings.Replace(string(a.Schema), `"$schema":"https://json-schema.org/draft/2020-12/schema",`, "", 1)
		got = append(got, fmt.Sprintf("%s %s %t %s", a.Position, a.Name, a.Required, schema))
	}
	want := []string{
		`c.yaml:5:18 id true {"type":"string","description":"Own."}`,
		`c.yaml:14:25 by true {"anyOf":[{"const":"card"},{"const":"cash"}]}`,
		`c.yaml:14:44 number false {"type":"string"}`,
		`c.yaml:17:27 pin false {"type":"integer"}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestExtensionsOfAWrappedTool(t *testing.T) {
	tool := firstTool(t, "t.json", `[{"type": "function", "x-tier": 1.50, "function": {"name": "a", "x-owner": "me"}}]`)
	got := tool.Extensions()
	if len(got) != 2 || string(got["x-owner"].Value) != `"me"` || got["x-tier"].Position.Column != 23 {
		t.Errorf("got %v", got)
	}
	if tool.Triggers() != nil || tool.Arguments() != nil || len(compile.Tool{}.Extensions()) != 0 {
		t.Error("a tool has what nobody gave it")
	}
}

func TestExtensionsOfAnOperation(t *testing.T) {
	got := firstTool(t, "api.yaml", `openapi: 3.1.0
paths:
  /beds:
    get:
      x-owner: garden
      parameters: [{name: x-trace, in: header, x-note: a, schema: {x-kind: b}}]
      responses: {x-more: c}
`).Extensions()
	if len(got) != 1 || string(got["x-owner"].Value) != `"garden"` || got["x-owner"].Position.Line != 5 {
		t.Errorf("got %v", got)
	}
}
