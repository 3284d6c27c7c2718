package sample_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
)

func TestResultEndsWhenReferencesFanOut(t *testing.T) {
	defs := `"d40": {"type": "string"}`
	for i := range 40 {
		defs += fmt.Sprintf(`, "d%d": {"anyOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i+1)
	}
	path := filepath.Join(t.TempDir(), "tools.json")
	list := `{"tools": [{"name": "t", "inputSchema": {"type": "object"}, "outputSchema":
		{"type": "object", "required": ["a"], "properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": {` + defs + `}}}]}`
	if err := os.WriteFile(path, []byte(list), 0o666); err != nil {
		t.Fatal(err)
	}
	contract, err := compile.File(path)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		sample.Result(opaque.Open(*contract).Tools[0].Output(), nil)
	}()
	select {
	case <-done:
	case <-time.After(2 * time.Minute):
		t.Fatal("no result and no refusal")
	}
}
