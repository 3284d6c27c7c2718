package compile_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// spoil replaces one value somewhere in v, and tells where.
func spoil(r *rand.Rand, v any, with any) (spoilt any, path string) {
	switch v := v.(type) {
	case map[string]any:
		if keys := slices.Sorted(maps.Keys(v)); len(keys) > 0 && r.IntN(9) > 0 {
			key := keys[r.IntN(len(keys))]
			v[key], path = spoil(r, v[key], with)
			return v, "/" + key + path
		}
	case []any:
		if len(v) > 0 && r.IntN(9) > 0 {
			i := r.IntN(len(v))
			v[i], path = spoil(r, v[i], with)
			return v, fmt.Sprint("/", i, path)
		}
	}
	return with, ""
}

func TestNoEditOfADescriptionPassesInSilence(t *testing.T) {
	oddities := []any{
		"odd", json.Number("7"), []any{"odd"}, []any{nil}, map[string]any{"odd": map[string]any{}},
		map[string]any{"$ref": "#/components/schemas/Plant"}, map[string]any{"$ref": "#/paths"},
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"import", "inheritance"} {
		archive, err := txtar.ParseFile("../testdata/script/openapi/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		text := archive.Files[slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "api.yaml" })].Data
		root, _ := source.Parse("api.yaml", text)
		sorted, _ := json.Marshal(root.Value())
		before, err := compile.Bytes("old.json", sorted)
		if err != nil {
			t.Fatal(err)
		}
		for range schematest.Rounds(200) {
			spoilt, path := spoil(r, root.Value(), oddities[r.IntN(len(oddities))])
			edited, _ := json.Marshal(spoilt)
			after, err := compile.Bytes("new.json", edited)
			if err != nil || string(edited) == string(sorted) {
				continue
			}
			if len(lint.Check(after, lint.Options{}))+len(diff.Compare(before, after, diff.Options{})) == 0 {
				t.Errorf("%s: nothing is said of the edit at %s", name, path)
			}
		}
	}
}

func TestOperationsThatRepeatTooMuchAreRefused(t *testing.T) {
	var paths []string
	for i := range 600 {
		paths = append(paths, fmt.Sprintf(`"/%d": {"get": {"parameters": [{"$ref": "#/components/parameters/p"}]}}`, i))
	}
	parameter := `{"name": "p", "in": "query", "schema": {"enum": [` + strings.Repeat("1,", 10_000) + `1]}}`
	text := `{"openapi": "3.1.0", "paths": {` + strings.Join(paths, ",") + `}, "components": {"parameters": {"p": ` + parameter + `}}}`
	if _, err := compile.Bytes("api.json", []byte(text)); err == nil || !strings.Contains(err.Error(), "limit of 5,000,000") {
		t.Errorf("got %v", err)
	}
}

func TestToolsThatAreTooLargeToWriteOutAreRefused(t *testing.T) {
	var paths, properties []string
	for i := range 1001 {
		const response = `{"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Wide"}}}}`
		paths = append(paths, fmt.Sprintf(`"/%d": {"get": {"responses": {"200": %s}}}`, i, response))
		properties = append(properties, fmt.Sprintf(`"p%d": {}`, i))
	}
	contract, err := compile.Bytes("api.json", fmt.Appendf(nil,
		`{"openapi": "3.1.0", "paths": {%s}, "components": {"schemas": {"Wide": {"properties": {%s}}}}}`,
		strings.Join(paths, ","), strings.Join(properties, ",")))
	if err != nil {
		t.Fatal(err)
	}
	for format, isRefused := range map[string]bool{"mcp": true, "anthropic": false} {
		_, err := gen.Definitions(contract, gen.DefinitionOptions{Format: format})
		if (err != nil) != isRefused || (isRefused && !strings.Contains(err.Error(), "limit of 1,000,000")) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
