package plan

import (
	"slices"
	"strconv"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

func planOf(args *canon.Schema) *Plan {
	return New(&model.Tool{Name: "t", Schemas: func() model.Schemas { return model.Schemas{Args: args} }})
}

func TestCallsAreWhatTheyClaim(t *testing.T) {
	var valid, invalid int
	for seed := range schematest.Rounds(10) {
		text := jsonvalue.String(schematest.NewGenerator(seed).Schema())
		args := canon.Having("v", schematest.Read(t, text))
		p := planOf(args)
		if p.Base == nil {
			continue
		}
		var validator validate.Validator
		for _, call := range slices.AppendSeq(slices.Collect(p.Calls(p.Base)), p.Random(p.Base, 10, 1)) {
			if accepted, err := validator.Accepts(args, call.Args); err != nil || accepted != (call.Breaks == nil) {
				t.Fatalf("seed %d: %s breaks %v, and is accepted: %t (%v)\n%s", seed, jsonvalue.String(call.Args), call.Breaks, accepted, err, text)
			}
			if call.Breaks == nil {
				valid++
			} else {
				invalid++
			}
		}
		for _, c := range p.Constraints {
			if c.IsIsolated == (c.Obstacle != "") {
				t.Fatalf("seed %d: %s must be either isolated or explained\n%s", seed, c, text)
			}
		}
	}
	if valid == 0 || invalid == 0 {
		t.Errorf("%d valid and %d invalid calls", valid, invalid)
	}
}

const varied = `{
	"type": "object", "additionalProperties": false, "required": ["from", "to"], "dependentRequired": {"back": ["day"]},
	"properties": {
		"from": {"$ref": "#/$defs/code"}, "to": {"$ref": "#/$defs/code"}, "back": {"type": "boolean"},
		"day": {"type": "integer", "minimum": 10, "maximum": 99, "multipleOf": 3},
		"pair": {"type": "array", "items": {"$ref": "#/$defs/code"}, "minItems": 2},
		"notes": {"type": "object", "propertyNames": {"pattern": "^n"}, "additionalProperties": {"type": "number"}},
		"pay": {"oneOf": [
			{"type": "object", "required": ["by"], "properties": {"by": {"const": "card"}, "pin": {"type": "string", "minLength": 4}}},
			{"type": "object", "required": ["by"], "properties": {"by": {"const": "cash"}, "sum": {"exclusiveMinimum": 0}}}]},
		"tree": {"$ref": "#/$defs/tree"}
	},
	"if": {"required": ["back"], "properties": {"back": {"const": true}}}, "then": {"required": ["pair"]},
	"$defs": {
		"code": {"type": "string", "pattern": "^[A-Z]+$", "maxLength": 3},
		"tree": {"type": "object", "properties": {"sub": {"$ref": "#/$defs/tree"}, "n": {"maximum": 5}}}
	}
}`

func TestEachInvalidCallHasOneProblem(t *testing.T) {
	args := schematest.Read(t, varied)
	p := planOf(args)
	var validator validate.Validator
	var broken []string
	for call := range p.Calls(p.Base) {
		if call.Breaks == nil {
			continue
		}
		broken = append(broken, call.Breaks.String())
		if problems, _ := validator.Problems(args, call.Args); len(problems) != 1 {
			t.Errorf("%s is to break %s, and has the problems %v", jsonvalue.String(call.Args), call.Breaks, problems)
		}
	}
	for _, want := range []string{
		"from pattern", "to maxLength", "day dependentRequired", "day multipleOf", "day minimum", "day maximum", "pair required",
		"pair[] pattern", "pair minItems", "notes propertyNames", "notes.* type", "pay.pin minLength", "pay.sum exclusiveMinimum",
		"pay.by enum", "pay.by required", "pay type", "tree.sub.sub.n maximum", "* false",
	} {
		if !slices.Contains(broken, "tools.t.args."+want) {
			t.Errorf("no call breaks %s", want)
		}
	}
}

func TestValidCallsCoverTheSchema(t *testing.T) {
	p := planOf(schematest.Read(t, varied))
	calls := slices.Collect(p.Calls(p.Base))
	for want, tokens := range map[string][]string{
		"12": {"day"}, "99": {"day"}, `"example"`: {"pay", "extra"}, "false": {"back"}, "true": {"back"}, "{}": {"notes"},
		`"cash"`: {"pay", "by"}, `"Zürich 東京"`: {"pay", "pin"}, "5": {"tree", "sub", "sub", "n"},
	} {
		if !slices.ContainsFunc(calls, func(call Call) bool {
			part, isThere := At(call.Args, tokens)
			return call.Breaks == nil && isThere && jsonvalue.String(part) == want
		}) {
			t.Errorf("no valid call has %s at %v", want, tokens)
		}
	}
}

func BenchmarkPlan(b *testing.B) {
	wide := &canon.Schema{Types: canon.Object}
	for i := range 50 {
		wide.Properties = append(wide.Properties, canon.Property{Name: "a" + strconv.Itoa(i), Schema: limited(canon.String, canon.MaxLength, "20")})
	}
	for b.Loop() {
		p := planOf(wide)
		b.ReportMetric(float64(len(slices.Collect(p.Calls(p.Base)))), "calls")
	}
}
