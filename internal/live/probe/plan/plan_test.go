package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

func planOf(args *canon.Schema) *Plan {
	tool := &model.Tool{Name: "t"}
	tool.SetSchemas(model.Schemas{Args: args})
	return New(tool, 2000)
}

func TestCallsAreWhatTheyClaim(t *testing.T) {
	var valid, invalid int
	for seed := range schematest.Rounds(40) {
		text := jsonvalue.String(schematest.NewGenerator(seed).Schema())
		args := canon.Having("v", schematest.Read(t, text))
		p := planOf(args)
		if p.Base == nil {
			continue
		}
		p.MaxSteps = 1_000_000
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
			if c.IsIsolated == (c.Obstacle != "") && (c.IsIsolated || !p.IsSpent) {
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
		if problems, _ := validator.Problems(args, call.Args); len(problems) != 1 && call.Breaks.Joins == nil {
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

// Each case is a mistake that handlers make, as a schema for the calls that show it.
func TestCallsMeetCommonFaults(t *testing.T) {
	p := planOf(schematest.Read(t, `{
		type: object, required: [mode, rows],
		properties: {
			mode: {type: string, enum: [fast, slow]}, low: {type: integer, minimum: 10}, high: {type: integer, maximum: 90},
			since: {type: string, format: date}, until: {type: string, format: date}, dry: {type: boolean},
			pin: {type: string, pattern: "^[0-9]{4}$"}, name: {type: string, minLength: 2, maxLength: 4},
			tags: {type: array, items: {type: string}, uniqueItems: true}, tree: {$ref: "#/$defs/tree"},
			rows: {type: array, items: {type: object, required: [n, id], properties: {n: {minimum: 1}, note: {type: [string, "null"]}}}}},
		$defs: {tree: {type: object, properties: {left: {$ref: "#/$defs/tree"}, right: {$ref: "#/$defs/tree"}}}}}`))
	calls := slices.Collect(p.Calls(p.Base))
	for _, c := range []struct {
		name, parts string
		isValid     bool
	}{
		{"deep", `{tree/right/right/right/right/right/right: {}}`, true},
		{"reversed", `{low: {minimum: 100}, high: {maximum: 90}}`, true},
		{"equal", `{low: {const: 10}, high: {const: 10}}`, true},
		{"reversed dates", `{since: {pattern: "^2040"}, until: {pattern: "^1969"}}`, true},
		{"blank beside a choice", `{mode: {const: slow}, tags: {const: []}}`, true},
		{"later null", `{rows/0/note: {type: string}, rows/1/note: {const: null}}`, true},
		{"more bytes than characters", `{name: {const: éééé}}`, true},
		{"type of an enum", `{mode: {type: number}}`, false},
		{"nothing at all", `{rows/0: {const: {}}}`, false},
		{"later item", `{rows/0/n: {minimum: 1}, rows/1/n: {const: 0}}`, false},
		{"repeat apart", `{tags: {minItems: 3, type: array}}`, false},
		{"one digit more", `{pin: {type: string, pattern: "^[0-9]{5}$"}}`, false},
		{"one emoji", `{name: {const: 🌱}}`, false},
	} {
		parts := map[string]*canon.Schema{}
		for path, schema := range schematest.Value(t, c.parts).(map[string]any) {
			parts[path] = schematest.Read(t, jsonvalue.String(schema))
		}
		if !slices.ContainsFunc(calls, func(call Call) bool { return (call.Breaks == nil) == c.isValid && hasAll(p, call, parts) }) {
			t.Errorf("no call shows %q", c.name)
		}
	}
	if !slices.ContainsFunc(calls, func(call Call) bool { return call.Form == Bare && len(call.Breaks.Joins) == 2 }) {
		t.Error("no call is without arguments")
	}
}

func hasAll(p *Plan, call Call, parts map[string]*canon.Schema) bool {
	for path, schema := range parts {
		if part, isThere := At(call.Args, strings.Split(path, "/")); !isThere || !p.fits(part, schema) {
			return false
		}
	}
	return true
}

func TestShrinkShortensListsAndTexts(t *testing.T) {
	p := planOf(schematest.Read(t, `{properties: {list: {type: array}, text: {type: string}}}`))
	call := Call{Args: map[string]any{"list": make([]any, 101), "text": strings.Repeat("é", 5000)}}
	sizes := func(call Call) (items, letters int) {
		list, _ := call.Args.(map[string]any)["list"].([]any)
		text, _ := call.Args.(map[string]any)["text"].(string)
		return len(list), len([]rune(text))
	}
	items, letters := sizes(p.Shrink(call, func(smaller Call) bool {
		items, letters := sizes(smaller)
		return items > 20 && letters > 255
	}, p.Base))
	if items != 21 || letters != 256 {
		t.Errorf("%d items and %d letters", items, letters)
	}
}

func TestShrinkSparesTheServer(t *testing.T) {
	p := planOf(wide(60))
	shown := 0
	smallest := p.Shrink(Call{Args: p.Filled(p.Base)}, func(call Call) bool {
		args := call.Args.(map[string]any)
		shows := args["a7"] != nil && args["a41"] != nil
		if shows {
			shown++
		}
		return shows
	}, p.Base)
	if len(smallest.Args.(map[string]any)) != 2 || shown > 3 {
		t.Errorf("%v, after %d calls with the fault", smallest.Args, shown)
	}
}

func wide(properties int) *canon.Schema {
	s := &canon.Schema{Types: canon.Object}
	for i := range properties {
		text := limited(canon.String, canon.MaxLength, jsonvalue.Int(20+i%50))
		s.Properties = append(s.Properties, canon.Property{Name: "a" + strconv.Itoa(i), Schema: text})
	}
	s.IndexProperties()
	return s
}

func TestWorkEndsAtItsLimit(t *testing.T) {
	count := func() int {
		p := planOf(wide(300))
		p.MaxSteps = 200_000
		calls := slices.Collect(p.Calls(p.Base))
		isLeft := func(c *Constraint) bool { return !c.IsIsolated && c.Obstacle == "" }
		if !p.IsSpent || !slices.ContainsFunc(p.Constraints, isLeft) || !p.Allows(calls[len(calls)-1]) {
			t.Errorf("the plan went on for %d calls", len(calls))
		}
		return len(calls)
	}
	if first, second := count(), count(); first != second {
		t.Errorf("%d calls, and then %d", first, second)
	}
}

func TestHugeEnumIsCut(t *testing.T) {
	values := make([]any, mostAims+50)
	for i := range values {
		values[i] = strconv.Itoa(i)
	}
	if p := planOf(canon.Having("v", &canon.Schema{Enum: values})); p.Unlisted < 50 || len(p.aims) > mostAims+50 {
		t.Errorf("%d aims, and %d values left out", len(p.aims), p.Unlisted)
	}
}

func TestEngineIsAskedForPartsAlone(t *testing.T) {
	steps := func(properties int) int {
		p := planOf(wide(properties))
		p.vary(p.Base, func(a *aim) bool { return a.rank == 0 }, func(Call) bool { return true })
		return p.solver.Steps()
	}
	if few, many := steps(100), steps(400); many > 5*few {
		t.Errorf("%d steps for 100 properties, and %d for 400", few, many)
	}
}

// BenchmarkPlan works out as many calls as a run sends by default.
func BenchmarkPlan(b *testing.B) {
	for _, properties := range []int{100, 300, 1000, 3000, 10_000} {
		b.Run(strconv.Itoa(properties), func(b *testing.B) {
			args, calls := wide(properties), 0
			for b.Loop() {
				p, seen := planOf(args), map[string]bool{}
				for call := range p.Calls(p.Base) {
					if seen[jsonvalue.String(call.Args)] = true; len(seen) == 2000 {
						break
					}
				}
				calls = len(seen)
			}
			b.ReportMetric(float64(calls), "calls")
		})
	}
}

func TestThePartsOfAValueThatIsTooLargeCostNothing(t *testing.T) {
	defs := `"D40": {"type": "string"}`
	for i := range 40 {
		next := `{"$ref": "#/$defs/D` + strconv.Itoa(i+1) + `"}`
		defs += `, "D` + strconv.Itoa(i) + `": {"type": "object", "required": ["a", "b"], "properties": {"a": ` + next + `, "b": ` + next + `}}`
	}
	p := planOf(schematest.Read(t, `{"properties": {"x": {"$ref": "#/$defs/D0"}, "n": {"maximum": 3}}, "$defs": {`+defs+`}}`))
	p.MaxSteps = 1_000_000
	calls := slices.Collect(p.Calls(p.Base))
	if p.IsSpent || p.Unbuilt == 0 {
		t.Errorf("out of steps: %t; %d calls are said to be left out", p.IsSpent, p.Unbuilt)
	}
	if !slices.ContainsFunc(calls, func(c Call) bool { return c.Breaks != nil && jsonvalue.String(c.Args) == `{"n":4}` }) {
		t.Errorf("the other argument is not tried: %v", calls)
	}
}

func TestTheShortcutsForAddressesAgreeWithTheirPatterns(t *testing.T) {
	for _, text := range []string{
		"", "aaa", "LocalHost", "//a", "a://b", "a@b.c", "a.com", "1.2.3.4", "a.invalid", "192.0.2.1", "2001:db8::1", "a:1",
	} {
		if isAddressLike(text) != addressLike().MatchString(text) || leadsNowhere(text) != nowhere().MatchString(text) {
			t.Errorf("they differ on %q", text)
		}
	}
}

// taggedUnion is a call with one argument of so many branches.
func taggedUnion(branches int) string {
	var listed []string
	for i := range branches {
		listed = append(listed, fmt.Sprintf(`{"type": "object", "additionalProperties": false, "required": ["kind", "text%d"],
			"properties": {"kind": {"const": "k%[1]d"}, "text%[1]d": {"type": "string"}, "n": {"type": "integer", "minimum": 1}}}`, i))
	}
	return `{"type": "object", "required": ["action"], "properties": {"action": {"oneOf": [` + strings.Join(listed, ",") + `]}}}`
}

func TestAWideUnionIsCoveredWithinTheSteps(t *testing.T) {
	const branches = 40
	args := schematest.Read(t, taggedUnion(branches))
	p := planOf(args)
	p.MaxSteps = branches * 200_000
	var validator validate.Validator
	for call := range p.Calls(p.Base) {
		if accepted, err := validator.Accepts(args, call.Args); err != nil || accepted != (call.Breaks == nil) {
			t.Fatalf("%s breaks %v, and is accepted: %t (%v)", jsonvalue.String(call.Args), call.Breaks, accepted, err)
		}
	}
	minimums := 0
	for _, c := range p.Constraints {
		if c.Keyword == "minimum" && c.IsIsolated {
			minimums++
		}
	}
	if p.IsSpent || minimums != branches {
		t.Errorf("%d branches had their minimum broken; the steps ran out: %t", minimums, p.IsSpent)
	}
}

func TestEachClosedBranchIsSentAnotherKey(t *testing.T) {
	p, tags := planOf(schematest.Read(t, taggedUnion(3))), map[any]bool{}
	for call := range p.Calls(p.Base) {
		if call.Breaks != nil && call.Breaks.Keyword == "false" {
			tag, _ := At(call.Args, []string{"action", "kind"})
			tags[tag] = true
		}
	}
	if len(tags) != 3 {
		t.Errorf("only these were: %v", tags)
	}
}

func TestASharedConstraintIsBrokenInAnyBranchThatLetsIt(t *testing.T) {
	text := strings.Replace(taggedUnion(2), `"oneOf"`, `"properties": {"n": {"maximum": 9}}, "oneOf"`, 1)
	p := planOf(schematest.Read(t, strings.Replace(text, `"minimum": 1`, `"enum": [1]`, 1)))
	if !slices.ContainsFunc(slices.Collect(p.Calls(p.Base)), func(call Call) bool {
		return call.Breaks != nil && call.Breaks.Keyword == "maximum"
	}) {
		t.Error("no call breaks the maximum, which only the first branch implies")
	}
}

func BenchmarkTaggedUnion(b *testing.B) {
	for _, branches := range []int{5, 50, 500} {
		b.Run(strconv.Itoa(branches), func(b *testing.B) {
			args := schematest.Read(b, taggedUnion(branches))
			for b.Loop() {
				p, calls := planOf(args), 0
				for range p.Calls(p.Base) {
					calls++
				}
				b.ReportMetric(float64(calls), "calls")
			}
		})
	}
}
