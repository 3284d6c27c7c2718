package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func TestAnUntouchedOptionalPropertyChangesNoFinding(t *testing.T) {
	t.Parallel()
	const edited = `{"type":"object","additionalProperties":%s,"examples":[{"seats":9,"other":0}],` +
		`"properties":{"seats":{"type":"integer","maximum":%d},"other":%s}}`
	for seed := range schematest.Rounds(50) {
		side, limits := diag.SideArgs, [2]int{9, 6}
		if seed%2 == 0 {
			side, limits = diag.SideOutput, [2]int{6, 9}
		}
		findingsBeside := func(other string) (told []string) {
			before := toolList(t, side, fmt.Sprintf(edited, `{"type":"string"}`, limits[0], other))
			after := toolList(t, side, fmt.Sprintf(edited, `{"type":"null"}`, limits[1], other))
			for _, f := range diff.Compare(before, after, diff.Options{}) {
				told = append(told, fmt.Sprint(f.ID, f.Message, f.Witness != nil))
			}
			return told
		}
		other := `{"$id":"https://example.invalid/other","allOf":[` + jsonvalue.String(schematest.NewGenerator(seed).Schema()) + `]}`
		if got, want := findingsBeside(other), findingsBeside("{}"); len(want) < 2 || !slices.Equal(got, want) {
			t.Fatalf("seed %d: beside %s\ngot  %q\nwant %q", seed, other, got, want)
		}
	}
}

func TestANewPropertyIsJudgedAsTheEngineDoes(t *testing.T) {
	t.Parallel()
	rests := []string{
		``, `"additionalProperties":false,`, `"additionalProperties":true,`, `"additionalProperties":{"type":"string"},`,
		`"required":["new"],`, `"required":["kept"],`, `"minProperties":2,`,
	}
	broken := 0
	for _, side := range []diag.Side{diag.SideArgs, diag.SideOutput} {
		for _, kept := range []string{``, `"kept":{"type":"string"},`} {
			for i := range len(rests) * len(rests) {
				errorsWith := func(wrapper string) (codes []string) {
					const object = `{"type":"object",%s%s"properties":{%s}}`
					few := toolList(t, side, fmt.Sprintf(object, wrapper, rests[i/len(rests)], strings.TrimSuffix(kept, ",")))
					more := toolList(t, side, fmt.Sprintf(object, wrapper, rests[i%len(rests)], kept+`"new":{"type":"null"}`))
					if side == diag.SideOutput {
						few, more = more, few
					}
					for _, f := range diff.Compare(few, more, diff.Options{}) {
						if f.Severity == diag.SeverityError {
							codes = append(codes, f.Code)
						}
					}
					return codes
				}
				got, want := errorsWith(""), errorsWith(`"allOf":[{}],`) // The second is no plain object.
				if broken += len(want); !slices.Equal(got, want) {
					t.Errorf("%s {%s} from %s to %s: got %v, want %v", side, kept, rests[i/len(rests)], rests[i%len(rests)], got, want)
				}
			}
		}
	}
	if broken == 0 {
		t.Error("no case was a break")
	}
}

// Lint learns which tools are faultless, and the comparison then reads less of them.
func TestLintingFirstChangesNoFinding(t *testing.T) {
	t.Parallel()
	for seed := range schematest.Rounds(100) {
		random := schematest.NewGenerator(seed)
		schemas := []string{jsonvalue.String(random.Schema()), jsonvalue.String(random.Schema()), `{"id":{"type":"string"}}`}
		version := func(input, output int) *compile.Contract {
			text := fmt.Sprintf(`[{"name":"t","inputSchema":%s,"outputSchema":%s}]`, schemas[input%3], schemas[output%3])
			contract, err := compile.Bytes("tools.json", []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			return contract
		}
		told := func(lintsFirst bool) string {
			before, after := version(seed, seed/3), version(seed+1, seed/9)
			if lintsFirst {
				lint.Check(after, lint.Options{})
			}
			text, err := json.Marshal(diff.Compare(before, after, diff.Options{}))
			if err != nil {
				t.Fatal(err)
			}
			return string(text)
		}
		if got, want := told(true), told(false); got != want {
			t.Fatalf("seed %d:\ngot  %s\nwant %s", seed, got, want)
		}
	}
}
