package importer

import (
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

func TestOnlyAProofPassesTheCheck(t *testing.T) {
	tool := func(definition string) *model.Tool {
		text := "contract: v1\n$defs: {Id: " + definition + "}\ntools: [{name: t, description: T., args: {id: {$ref: '#/$defs/Id'}}}]"
		contract, err := compile.Bytes("c.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return opaque.Open(*contract).Tools[0]
	}
	for _, c := range []struct {
		given, written string
		want           subset.Status
	}{
		{"string", "{type: string}", subset.Empty},
		{"string", "integer", subset.Found},
		{"string", "{$ref: '#/$defs/Id'}", subset.Found},
		{"string", "{$ref: '#/$defs/Lost'}", subset.Found},
		{"{$ref: other.json}", "{$ref: other.json}", subset.Empty},
		{"{$ref: other.json}", "string", subset.Unknown},
	} {
		if got := compareTools(tool(c.given), tool(c.written)).Status; got != c.want {
			t.Errorf("%s written as %s: got %d, want %d", c.given, c.written, got, c.want)
		}
	}
}
