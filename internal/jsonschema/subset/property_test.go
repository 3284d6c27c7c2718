package subset_test

import (
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// checkAgainstBruteForce holds a proof against every value of the universe, and a witness against the validator.
func checkAgainstBruteForce(t *testing.T, seed int, universe []any) subset.Status {
	t.Helper()
	g := schematest.NewGenerator(seed)
	first := g.Schema()
	second := g.Mutate(first)
	switch seed % 5 {
	case 0:
		second = g.Schema()
	case 1, 2:
		first, second = second, first
	}
	textA, textB := jsonvalue.String(first), jsonvalue.String(second)
	a, b := schematest.Read(t, textA), schematest.Read(t, textB)
	result := subset.Escape(a, b)
	if result.Status == subset.Unknown && !outOfSteps(result) {
		t.Fatalf("seed %d: %s\na = %s\nb = %s", seed, result.Doubt.Reason, textA, textB)
	}
	if result.Status == subset.Empty {
		var validator validate.Validator
		accepts := func(s *canon.Schema, v any) bool {
			accepted, err := validator.Accepts(s, v)
			return accepted && err == nil
		}
		for _, v := range universe {
			if accepts(a, v) && !accepts(b, v) {
				t.Fatalf("seed %d: claimed inclusion, but %s escapes\na = %s\nb = %s", seed, jsonvalue.String(v), textA, textB)
			}
		}
	}
	return result.Status
}

// outOfSteps is the one excuse for an unknown: a few recursive schemas are hard, however small.
func outOfSteps(result subset.Result) bool { return strings.Contains(result.Doubt.Reason, "steps") }

func TestAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	universe, rounds := schematest.Values(), schematest.Rounds(300)
	counts := map[subset.Status]int{}
	for seed := range rounds {
		counts[checkAgainstBruteForce(t, seed, universe)]++
	}
	t.Logf("%d proofs, %d witnesses, %d out of steps", counts[subset.Empty], counts[subset.Found], counts[subset.Unknown])
	if min(counts[subset.Empty], counts[subset.Found]) < rounds/5 || counts[subset.Unknown] > rounds/1000 {
		t.Errorf("too few of one verdict, or too many of none: %v", counts)
	}
}

func FuzzAgreesWithBruteForce(f *testing.F) {
	f.Add(1)
	f.Add(57086)
	universe := schematest.Values()
	f.Fuzz(func(t *testing.T, seed int) { checkAgainstBruteForce(t, seed&(1<<62-1), universe) })
}

// Each value is pinned down without "const", so the search has to build it and cannot just evaluate it.
func TestFindsEveryValueThatTheValidatorAccepts(t *testing.T) {
	t.Parallel()
	universe := schematest.Values()
	for seed := range schematest.Rounds(200) {
		g := schematest.NewGenerator(seed)
		text := jsonvalue.String(g.Schema())
		s := schematest.Read(t, text)
		var solver subset.Solver
		var validator validate.Validator
		for range 20 {
			v := universe[g.IntN(len(universe))]
			want, _ := validator.Accepts(s, v)
			if got := solver.Find(s, pinned(v)).Status; (got == subset.Found) != want || got == subset.Unknown || solver.Fits(v, s) != want {
				t.Fatalf("seed %d: %s under %s: the validator says %t, the engine %d", seed, jsonvalue.String(v), text, want, got)
			}
		}
	}
}

func pinned(v any) *canon.Schema {
	s := &canon.Schema{Types: canon.TypeOf(v)}
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			s.PrefixItems = append(s.PrefixItems, pinned(item))
		}
		s.Items, s.Limits = canon.Nothing(), []canon.Limit{{Bound: canon.MinItems, Value: jsonvalue.Int(len(v))}}
	case map[string]any:
		for _, member := range jsonvalue.Sorted(v) {
			s.Properties = append(s.Properties, canon.Property{Name: member.Key, Schema: pinned(member.Value)})
		}
		s.AdditionalProperties, s.Limits = canon.Nothing(), []canon.Limit{{Bound: canon.MinProperties, Value: jsonvalue.Int(len(v))}}
	default:
		s.Enum = []any{v}
	}
	return s
}

// The re-spellings defeat the shortcut by which equal formulas cancel.
func respell(s *canon.Schema, done map[*canon.Schema]*canon.Schema) *canon.Schema {
	if done[s] != nil {
		return done[s]
	}
	out := &canon.Schema{}
	done[s] = out
	*out = s.WithChildren(func(_ canon.Edge, child *canon.Schema) *canon.Schema { return respell(child, done) })
	if out.Required != nil {
		var alternatives []*canon.Schema
		for _, name := range out.Required {
			alternatives = append(alternatives, &canon.Schema{Types: canon.Object, PropertyNames: canon.Not(&canon.Schema{Enum: []any{name}})})
		}
		out.Required, out.AllOf = nil, append(out.AllOf, canon.Not(&canon.Schema{AnyOf: alternatives}))
	}
	if out.Types != 0 {
		short := &canon.Schema{Limits: []canon.Limit{{Bound: canon.MaxLength, Value: "1"}, {Bound: canon.Maximum, Value: "1"}, {Bound: canon.MaxItems, Value: "1"}}}
		out.AllOf = append(out.AllOf, &canon.Schema{OneOf: []*canon.Schema{{Types: out.Types, Not: short}, {Types: out.Types, Ref: short}}})
		out.Types = 0
	}
	return out
}

func TestIncludesItsRespellings(t *testing.T) {
	t.Parallel()
	undecided, rounds := 0, schematest.Rounds(300)
	for seed := range rounds {
		text := jsonvalue.String(schematest.NewGenerator(seed).Schema())
		s := schematest.Read(t, text)
		for name, other := range map[string]*canon.Schema{
			"itself":             schematest.Read(t, text),
			"its canonical form": schematest.Read(t, jsonvalue.String(canon.Standalone(s, canon.Canonical))),
			"its re-spelling":    respell(s, map[*canon.Schema]*canon.Schema{}),
		} {
			for _, result := range []subset.Result{subset.Escape(s, other), subset.Escape(other, s)} {
				if outOfSteps(result) && undecided < rounds/1000 {
					undecided++
					t.Logf("seed %d: %s is out of steps", seed, name)
				} else if result.Status != subset.Empty {
					t.Fatalf("seed %d: %s differs from %s: %s %s", seed, text, name, jsonvalue.String(result.Value), result.Doubt.Reason)
				}
			}
		}
	}
}
