package diff_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func toolList(t testing.TB, side diag.Side, schema string) *compile.Contract {
	t.Helper()
	text := fmt.Sprintf(`[{"name":"t","inputSchema":%s}]`, schema)
	if side == diag.SideOutput {
		text = fmt.Sprintf(`[{"name":"t","inputSchema":{},"outputSchema":%s}]`, schema)
	}
	contract, err := compile.Bytes("tools.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return contract
}

// onlyDeclared is stricter than the conventions, so a value that passes it is surely one that a writer may send.
func onlyDeclared(place *shape.Place, v any, validator *validate.Validator) bool {
	if !canon.TypeOf(v).Has(canon.Object | canon.Array) {
		return true
	}
	return slices.ContainsFunc(place.Fitting(v, validator), func(variant *shape.Variant) bool {
		object, _ := v.(map[string]any)
		for key, value := range object {
			if guard := variant.Guard(key); guard != nil {
				if holds, _ := validator.Accepts(guard, v); !holds {
					return false
				}
			}
			if !slices.Contains(variant.Keys(), key) || !onlyDeclared(variant.Property(key), value, validator) {
				return false
			}
		}
		array, _ := v.([]any)
		for i, item := range array {
			if !onlyDeclared(variant.Item(i), item, validator) {
				return false
			}
		}
		return true
	})
}

func TestNoBreakIsMissedAndEveryWitnessIsTrue(t *testing.T) {
	t.Parallel()
	universe, witnesses := schematest.Values(), 0
	for seed := range schematest.Rounds(300) {
		g := schematest.NewGenerator(seed)
		first := g.Schema()
		written, read := jsonvalue.String(first), jsonvalue.String(g.Mutate(first))
		if seed%2 == 0 {
			written, read = read, written
		}
		side, before, after := diag.SideOutput, read, written
		if seed%3 == 0 {
			side, before, after = diag.SideArgs, written, read
		}
		writer, reader := schematest.Read(t, written), schematest.Read(t, read)
		var validator validate.Validator
		separates := func(v any) bool {
			if accepted, _ := validator.Accepts(writer, v); !accepted {
				return false
			}
			accepted, _ := validator.Accepts(reader, v)
			return !accepted
		}
		broken := false
		for _, f := range diff.Compare(toolList(t, side, before), toolList(t, side, after), diff.Options{}) {
			broken = broken || f.Severity == diag.SeverityError
			if f.Code == "unproven-change" || (f.Witness != nil && !separates(schematest.Value(t, string(f.Witness.Value)))) {
				t.Fatalf("seed %d: %+v\nwriter %s\nreader %s", seed, f, written, read)
			}
			if f.Witness != nil {
				witnesses++
			}
		}
		place := new(shape.Views).Of(writer)
		for _, v := range universe {
			if !broken && ((side == diag.SideOutput && !place.MeantAsObject()) || canon.TypeOf(v) == canon.Object) && onlyDeclared(place, v, &validator) && separates(v) {
				t.Fatalf("seed %d: missed %s in %s\nwriter %s\nreader %s", seed, jsonvalue.String(v), side, written, read)
			}
		}
	}
	if witnesses < 30 {
		t.Errorf("only %d witnesses were checked", witnesses)
	}
}
