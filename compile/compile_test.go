package compile_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func ExampleBytes() {
	contract, err := compile.Bytes("toolprobe.yaml", []byte(`
contract: v1
tools:
  - name: refund
    description: Refund an order.
    args: {order_id: string}
    forbidden_args: [card]
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", contract.Tools()[0].Args)
	// Output:
	// {"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","properties":{"card":false,"order_id":{"type":"string"}}}
}

const sharedContract = `
contract: v1
$defs:
  Place: {properties: {lat: {type: number, exclusiveMaximum: 90}, name: string}, required: [name, lat]}
  Unused: string
tools:
  - {name: go, description: Go., args: {to: {$ref: "#/$defs/Place"}, by: {items: string}}, required_args: [to]}
`

const draft4List = `{"tools": [{"name": "go", "inputSchema": {
  "$schema": "http://json-schema.org/draft-04/schema#",
  "definitions": {"Place": {"required": ["lat", "name"], "type": "object",
    "properties": {"name": {"type": ["string"]}, "lat": {"maximum": 9e1, "exclusiveMaximum": true, "type": "number"}}}},
  "required": ["to"], "type": "object",
  "properties": {"by": {"items": {"type": "string"}, "type": "array"}, "to": {"$ref": "#/definitions/Place"}}}}]}`

func TestEqualInputGivesEqualBytes(t *testing.T) {
	var args []string
	for _, text := range []string{sharedContract, draft4List} {
		contract, err := compile.Bytes("tools", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, string(contract.Tools()[0].Args))
	}
	if args[0] != args[1] {
		t.Errorf("the contract gives\n%s\nand the list\n%s", args[0], args[1])
	}
}

// FuzzCompile checks that whatever compiles can be linted and diffed, and never differs from itself.
func FuzzCompile(f *testing.F) {
	f.Add([]byte(sharedContract))
	f.Add([]byte(draft4List))
	f.Add([]byte(`{contract: v1, tools: [{name: go, description: G, input_schema: {$id: a, $dynamicAnchor: n, oneOf: [{$dynamicRef: "#n"}], nullable: yes},
		output_schema: {properties: {a: {enum: [yes], default: no}}, if: {}, then: false}, mock_success: {a: on}, triggers: ["{a.b}"], forbidden_args: [x]}]}`))
	f.Add([]byte(`{contract: v1, tools: [7, {name: a, args: [x], required_args: [1], triggers: [{}], mock_errors: [x, {response: 1}], forbidden_args: [[]]}]}`))
	fixed, err := compile.Bytes("fixed", []byte(sharedContract))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		contract, err := compile.Partial("tools", data)
		if contract == nil {
			return
		}
		contract.Tools()
		lint.Check(contract, lint.Options{})
		if err != nil {
			return
		}
		diff.Compare(fixed, contract, diff.Options{})
		diff.Compare(contract, fixed, diff.Options{})
		again, _ := compile.Bytes("tools", data)
		for _, f := range diff.Compare(contract, again, diff.Options{}) {
			if f.Severity != diag.SeverityInfo {
				t.Fatalf("differs from itself: %+v", f)
			}
		}
	})
}
