package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// errorsBetween returns the code and the path of each error, which must have a witness unless it is a removal.
func errorsBetween(t *testing.T, before, after string) (errors []string) {
	t.Helper()
	for _, f := range diff.Compare(toolList(t, diag.SideArgs, before), toolList(t, diag.SideArgs, after), diff.Options{}) {
		if f.Severity != diag.SeverityError {
			continue
		}
		if f.Witness == nil && !strings.HasPrefix(f.Code, "removed-") {
			t.Errorf("no witness: %s %s: %s", f.Code, f.Path, f.Message)
		}
		errors = append(errors, f.Code+" "+strings.ReplaceAll(strings.TrimPrefix(f.Path, "tools.t.args."), "properties.", ""))
	}
	return errors
}

func joinedList(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func TestEachBreakInAWebOfDefinitionsIsFoundOnceAtItsShortestPath(t *testing.T) {
	t.Parallel()
	const size = 12
	for seed := range schematest.Rounds(40) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		jumps, broken := random.Perm(size), random.Perm(size)[:2]
		links := func(i int) []int { return []int{(i + 1) % size, jumps[i]} }
		web := func(isNew bool) string {
			defs := joinedList(size, func(i int) string {
				most := 9
				if isNew && slices.Contains(broken, i) {
					most = 5
				}
				const format = `"D%d":{"type":"object","properties":{"x%[1]d":{"maximum":%d},` +
					`"l":{"$ref":"#/$defs/D%d"},"r":{"anyOf":[{"$ref":"#/$defs/D%d"},{"type":"null"}]}}}`
				return fmt.Sprintf(format, i, most, links(i)[0], links(i)[1])
			})
			return `{"properties":{"a":{"$ref":"#/$defs/D0"}},"$defs":{` + defs + `}}`
		}
		hops := map[int]int{0: 0}
		for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
			for _, next := range links(queue[0]) {
				if _, isReached := hops[next]; !isReached {
					hops[next], queue = hops[queue[0]]+1, append(queue, next)
				}
			}
		}
		errors := errorsBetween(t, web(false), web(true))
		for _, i := range broken {
			isShortest := func(e string) bool {
				return strings.HasSuffix(e, fmt.Sprint(".x", i)) && strings.Count(e, ".") == hops[i]+1
			}
			if len(errors) != len(broken) || !slices.ContainsFunc(errors, isShortest) {
				t.Fatalf("seed %d: D%d is %d hops away, but the errors are %q", seed, i, hops[i], errors)
			}
		}
	}
}

func TestAWitnessTwoLevelsDeepInAWideRecursiveUnionIsConfirmed(t *testing.T) {
	t.Parallel()
	const operators = 25
	union := func(from int) string {
		return `{"oneOf":[` + joinedList(operators+1-from, func(i int) string { return fmt.Sprintf(`{"$ref":"#/$defs/Op%d"}`, from+i) }) + `]}`
	}
	tree := func(firstLeft string) string {
		defs := joinedList(operators, func(i int) string {
			left := union(0)
			if i == 0 {
				left = firstLeft
			}
			const format = `"Op%d":{"type":"object","properties":{"op":{"const":%[1]d},"left":%s,"right":%s},"required":["op","left","right"]}`
			return fmt.Sprintf(format, i, left, union(0))
		})
		const format = `{"properties":{"expr":%s},"$defs":{%s,"Op%d":{"type":"object","properties":{"op":{"const":"leaf"}},"required":["op"]}}}`
		return fmt.Sprintf(format, union(0), defs, operators)
	}
	if got := errorsBetween(t, tree(union(0)), tree(union(1))); !slices.Equal(got, []string{"arg-narrowed expr.left"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFilterOfManyColumnsIsDecided(t *testing.T) {
	t.Parallel()
	filter := func(most int) string {
		columns := joinedList(100, func(i int) string {
			return fmt.Sprintf(`"c%d":{"anyOf":[{"$ref":"#/$defs/Test"},{"type":"integer"}]}`, i)
		})
		const format = `{"properties":{"where":{"$ref":"#/$defs/Filter"}},"$defs":{"Test":{"type":"object","properties":{"eq":{"maximum":%d}}},` +
			`"Filter":{"type":"object","properties":{"and":{"type":"array","items":{"$ref":"#/$defs/Filter"}},%s}}}}`
		return fmt.Sprintf(format, most, columns)
	}
	if got := errorsBetween(t, filter(9), filter(5)); !slices.Equal(got, []string{"arg-narrowed where.c0.eq"}) {
		t.Errorf("narrowed: got %q", got)
	}
	if got := errorsBetween(t, filter(5), filter(9)); got != nil {
		t.Errorf("widened: got %q", got)
	}
}

func TestARemovalFromOneBranchIsFoundHoweverManyCombinationsThereAre(t *testing.T) {
	t.Parallel()
	schema := func(branches, lacking int) string {
		union := func(tag string, lacking int) string {
			return `{"oneOf":[` + joinedList(branches, func(i int) string {
				note := `,"note":{"type":"string"},"opts":{"properties":{"a":{},"b":{}}}`
				if i == lacking {
					note = `,"opts":{"properties":{"a":{}}}`
				}
				return fmt.Sprintf(`{"type":"object","properties":{%q:{"const":%d}%s},"required":[%[1]q]}`, tag, i, note)
			}) + `]}`
		}
		first := strings.NewReplacer("note", "remark", "opts", "more").Replace(union("p", -1))
		return `{"properties":{"a":{"allOf":[` + first + `,` + union("q", lacking) + `]}}}`
	}
	for _, sizes := range [][2]int{{11, 11}, {12, 12}, {11, 12}, {30, 30}} {
		got := slices.Compact(errorsBetween(t, schema(sizes[0], -1), schema(sizes[1], 3)))
		if !slices.Equal(got, []string{"removed-property a.note", "removed-property a.opts.b"}) {
			t.Errorf("%d and then %d branches: got %q", sizes[0], sizes[1], got)
		}
		if got := errorsBetween(t, schema(sizes[0], -1), schema(sizes[1]+1, -1)); got != nil {
			t.Errorf("%d and then more branches: got %q", sizes[0], got)
		}
	}
}

func TestAVeryLongUnionOfConstantsIsOneList(t *testing.T) {
	t.Parallel()
	constants := func(n int) string {
		branches := joinedList(n, func(i int) string { return fmt.Sprintf(`{"const":"v%d","title":"Value"}`, i) })
		return `{"properties":{"a":{"oneOf":[` + branches + `]}}}`
	}
	if got := errorsBetween(t, constants(3000), constants(1500)); !slices.Equal(got, []string{"arg-narrowed a"}) {
		t.Errorf("shortened: got %q", got)
	}
	if got := errorsBetween(t, constants(900), constants(3000)); got != nil {
		t.Errorf("lengthened: got %q", got)
	}
}
