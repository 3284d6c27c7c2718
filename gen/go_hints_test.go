package gen_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
)

func TestFaultyHintsAreRefusedWithTheirPlace(t *testing.T) {
	const notAType, notAName = "x-go-type must be a type", "x-go-name must be a Go identifier"
	tool := func(args string) string { return "tools: [{name: t, description: T., args: {" + args + "}}]" }
	typed := func(goType string) string { return tool("a: {type: string, x-go-type: " + goType + "}") }
	for text, want := range map[string]string{
		typed(`"string; func init() { panic(1) }"`):      notAType,
		typed(`"time.Time // x"`):                        notAType,
		typed(`"string\n"`):                              notAType,
		typed(`"*time.Time"`):                            notAType,
		typed(`"func"`):                                  notAType,
		typed(`{type: Time}`):                            notAType,
		typed(`'a"; import _ "os/exec.T'`):               "which is no import path",
		typed(`"../up.T"`):                               "which is no import path",
		typed(`a.T, x-go-type-import: {path: "a b"}`):    "which is no import path",
		typed(`uuid.UUID`):                               "needs the whole import path",
		typed(`time.zone`):                               "does not export",
		typed(`int64`):                                   "cannot hold this schema's values",
		tool(`a: {type: string, x-go-name: lower}`):      notAName,
		tool(`a: {type: string, x-go-name: "A int; B"}`): notAName,
		tool(`a: {type: string, x-go-name: 7}`):          notAName,

		tool(`a: {type: string, x-go-name: MarshalJSON}`):                        "MarshalJSON is taken",
		tool(`a: {type: string, x-go-name: C}, b: {type: string, x-go-name: C}`): "C is taken",
		tool(`a: {items: {type: string, x-go-name: Client}}`):                    "Client is taken",
		"tools: [{name: t, description: T., x-go-name: FailNext}]":               "FailNext is taken",
		"tools: [], x-go-package: a/b, $defs: {user_id: string, userId: string}": "UserID is taken",
		`tools: [], x-go-package: 'a"b'`:                                         "must be an import path",
	} {
		contract := must(compile.Bytes("c.yaml", []byte("{contract: v1,\n"+text+"}")))
		_, err := gen.Go(contract, gen.GoOptions{Package: "p"})
		if err == nil || !strings.HasPrefix(err.Error(), "c.yaml:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAToolListChoosesNothing(t *testing.T) {
	const list = `[{"name": "t", "x-go-name": "Chosen", "inputSchema": {"type": "object", "properties":
		{"a": {"type": "string", "x-go-name": "Chosen", "x-go-type": "example.com/other.Chosen"}}}}]`
	for _, file := range regenerate(must(compile.Bytes("tools.json", []byte(list)))) {
		if file.Path != "specs.gen.go" && bytes.Contains(file.Content, []byte("Chosen")) {
			t.Errorf("%s follows the list:\n%s", file.Path, file.Content)
		}
	}
}
