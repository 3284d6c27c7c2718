package validate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Problems has the library try every branch.
func TestWideUnionsAreJudgedAsTheLibraryDoes(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range schematest.Rounds(100) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		var branches []string
		for i := range 10 {
			own := fmt.Sprintf(`{"const": "k%d"}`, i)
			tag := pick(own, own, own, `{"enum": ["k0", "k1", "k1"]}`, `{"enum": ["k2", 1]}`, `{"$ref": "#/$defs/tag"}`)
			rest := pick(`, "required": ["kind"]`, `, "required": ["kind"], "type": "object"`, `, "required": ["n"]`, "")
			branch := `{"properties": {"kind": ` + tag + pick("", `, "n": {"minimum": 1}`) + `}` + rest + `}`
			branches = append(branches, pick(branch, branch, `{"allOf": [`+branch+`]}`, `{"type": "null"}`))
		}
		text := fmt.Sprintf(`{"$defs": {"tag": {"const": "k3"}}, "%s": [%s]%s}`,
			pick("oneOf", "anyOf"), strings.Join(branches, ","), pick("", `, "unevaluatedProperties": false`))
		union, values := schematest.Read(t, text), []any{nil, "k1", map[string]any{}, map[string]any{"n": true}}
		for _, tag := range []any{"k0", "k1", "k2", "k3", "k9", "other", jsonvalue.Int(1), nil} {
			values = append(values, map[string]any{"kind": tag}, map[string]any{"kind": tag, "n": jsonvalue.Int(0)})
		}
		var validator validate.Validator
		for _, v := range values {
			problems, _ := validator.Problems(union, v)
			accepted, err := validator.Accepts(union, v)
			if err != nil || accepted != (len(problems) == 0) {
				t.Fatalf("%s is accepted: %t (%v), with the problems %v\n%s", jsonvalue.String(v), accepted, err, problems, text)
			}
			verdicts[accepted]++
		}
	}
	if verdicts[true] == 0 || verdicts[false] == 0 {
		t.Errorf("the verdicts are %v", verdicts)
	}
}

func TestTwoFittingBranchesOfAWideUnionAreOneProblem(t *testing.T) {
	for _, c := range []struct {
		keyword, branch string
		value           any
	}{
		{"unevaluatedProperties", `{"properties": {"a": {}}}`, map[string]any{"a": true}},
		{"unevaluatedItems", `{"prefixItems": [{}]}`, []any{true}},
	} {
		text := fmt.Sprintf(`{"oneOf": [%s%s], "%s": false}`, strings.Repeat(c.branch+",", 9), c.branch, c.keyword)
		problems, err := new(validate.Validator).Problems(schematest.Read(t, text), c.value)
		if err != nil || len(problems) != 1 || problems[0].Keyword != "oneOf" {
			t.Errorf("beside %s: %v, %v", c.keyword, problems, err)
		}
	}
}
