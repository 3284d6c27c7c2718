package importer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/write/importer"
)

type object = map[string]any

var awkwardNames = []string{"", "a/b", "a~b", "a b", "50%", "%41", "é", "x-id", "<<", "true", "1", "$ref", "a#b", "type", "id"}

// tangledTool has definitions with few names at several depths. Many are aliases of others.
func tangledTool(r *rand.Rand, name string, names []string) object {
	holder := object{"$defs": object{}}
	input := object{"type": "object", "$defs": object{}, "definitions": object{"Holder": holder}}
	homes := map[string]any{"#/$defs/": input["$defs"], "#/definitions/": input["definitions"], "#/definitions/Holder/$defs/": holder["$defs"]}
	type slot struct{ home, name string }
	var slots []slot
	for _, home := range []string{"#/$defs/", "#/definitions/", "#/definitions/Holder/$defs/"} {
		for _, name := range names {
			slots = append(slots, slot{home, name})
		}
	}
	r.Shuffle(len(slots), func(i, j int) { slots[i], slots[j] = slots[j], slots[i] })
	refTo := func(among []slot) object {
		s := among[r.IntN(len(among))]
		return object{"$ref": s.home + canon.DefinitionRef(s.name)[len("#/$defs/"):]}
	}
	for i, s := range slots {
		schema := object{"type": []string{"string", "integer"}[r.IntN(2)]}
		switch kind := r.IntN(8); {
		case kind == 0:
			schema = object{"type": "array", "items": refTo(slots)}
		case kind == 1 && i > 0:
			schema = refTo(slots[:i])
			schema["description"] = "An alias."
		case kind < 6 && i > 0:
			schema = refTo(slots[:i])
		}
		homes[s.home].(object)[s.name] = schema
	}
	input["properties"] = object{"a": refTo(slots), "b": refTo(slots)}
	return object{"name": name, "description": "A tool.", "inputSchema": input}
}

// verdicts says what the validator makes of some values in each argument of each tool.
func verdicts(t *testing.T, contract *compile.Contract) (all []bool) {
	t.Helper()
	for _, tool := range opaque.Open(*contract).Tools {
		for _, v := range []any{"a", jsonvalue.Int(1), []any{"a"}, []any{jsonvalue.Int(1)}, []any{[]any{}}} {
			for _, arg := range []string{"a", "b"} {
				accepted, err := new(validate.Validator).Accepts(tool.Args(), object{arg: v})
				if err != nil {
					t.Fatal(err)
				}
				all = append(all, accepted)
			}
		}
	}
	return all
}

func TestDefinitionsKeepTheirMeaningUnderAnyNames(t *testing.T) {
	var previous []byte
	for seed := range schematest.Rounds(75) {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		odd := awkwardNames[seed%len(awkwardNames)]
		names := [][]string{{"Id"}, {"Id", "Id2"}, {"Id", odd}, {odd, odd + "2"}}[r.IntN(4)]
		written := jsonvalue.String([]any{tangledTool(r, "s", names), tangledTool(r, "t", names)})
		load := func(text []byte, err error) *compile.Contract {
			t.Helper()
			var contract *compile.Contract
			if err == nil {
				contract, err = compile.Bytes("c.yaml", text)
			}
			if err != nil {
				t.Fatalf("seed %d: %v\n%s\nover\n%s", seed, err, written, previous)
			}
			return contract
		}
		list := load([]byte(written), nil)
		for _, existing := range [][]byte{nil, previous} {
			result, err := importer.Import(list, "c.yaml", existing, importer.Options{})
			contract := load(result.Contract, err)
			export, err := gen.Definitions(contract, gen.DefinitionOptions{Format: "mcp"})
			for _, again := range []*compile.Contract{contract, load(export.Content, err)} {
				if !slices.Equal(verdicts(t, again), verdicts(t, list)) || result.Warnings != nil {
					t.Fatalf("seed %d: %q\n%s\nbecame\n%s", seed, result.Warnings, written, result.Contract)
				}
			}
			if seed%10 == 0 {
				if _, err := gen.Go(contract, gen.GoOptions{Package: fmt.Sprint("p", seed)}); err != nil {
					t.Fatalf("seed %d: %v\n%s", seed, err, result.Contract)
				}
			}
			if existing == nil && seed%3 == 0 {
				previous = result.Contract
			}
		}
	}
}
