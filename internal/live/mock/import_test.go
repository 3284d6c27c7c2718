package mock_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/live/mock"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/write/importer"
)

func checkNotStale(t *testing.T, text []byte) {
	t.Helper()
	contract := must(compile.Bytes("c.yaml", text))
	server, listener := must(mock.New(contract, mock.Options{})), must(mock.Listen("0"))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { _ = server.Serve(ctx, listener) }()
	captured := must(client.ListTools(ctx, client.Server{URL: "http://" + listener.Addr().String(), Timeout: time.Minute}))
	result := must(importer.Import(must(captured.Contract()), "c.yaml", text, importer.Options{Prune: true}))
	for _, f := range importer.Stale(contract, must(compile.Bytes("c.yaml", result.Contract)), "") {
		t.Errorf("%v\n%s\nbecame\n%s", f.Details, text, result.Contract)
	}
}

func TestExamplesAreNotStaleAgainstTheirMocks(t *testing.T) {
	const examples = "../../../examples/"
	files := append(must(filepath.Glob(examples+"*/*.yaml")), examples+"toolprobe.yaml", examples+"changed.yaml")
	for _, file := range files {
		for _, settings := range []string{"", "\nformats: assert\nunknown_args: reject\n"} {
			checkNotStale(t, append(must(os.ReadFile(file)), settings...))
		}
	}
}

func TestRandomContractsAreNotStaleAgainstTheirMocks(t *testing.T) {
	for seed := range schematest.Rounds(60) {
		schemas := schematest.NewGenerator(seed)
		holder := func() map[string]any {
			return map[string]any{"type": "object", "properties": map[string]any{"x": schemas.Schema()}}
		}
		tool := map[string]any{"name": "t", "description": "T.", "inputSchema": holder(), "outputSchema": holder()}
		list := must(compile.Bytes("tools.json", []byte(jsonvalue.String([]any{tool}))))
		text := must(importer.Import(list, "c.yaml", nil, importer.Options{})).Contract
		checkNotStale(t, append(text, []string{"", "unknown_args: reject\n", "formats: assert\n"}[seed%3]...))
	}
}
