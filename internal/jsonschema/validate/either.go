package validate

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// withWaysOut tells each problem of the chosen branch, if that only lacks properties, which others would do instead.
func withWaysOut(chosen []Problem, branches [][]Problem, depth int) []Problem {
	own := lackedNames(chosen, depth)
	if own == nil {
		return chosen
	}
	lacked := make([][]string, len(branches))
	for i, branch := range branches {
		lacked[i] = lackedNames(branch, depth)
	}
	chosen = slices.Clone(chosen)
	for i := range chosen {
		ways := slices.Clone(chosen[i].instead)
		for j, names := range lacked {
			if names == nil || slices.Contains(names, own[i]) {
				continue
			}
			ways = append(ways, strings.Join(names, " and "))
			if len(names) == 1 {
				ways = append(ways, branches[j][0].instead...)
			}
		}
		slices.Sort(ways)
		chosen[i].instead = slices.Compact(ways)
		if ways != nil {
			chosen[i].Hint = "; or give " + joinWays(chosen[i].instead)
		}
	}
	return chosen
}

// lackedNames quotes the properties that the object at a depth lacks, or returns nil if more is wrong.
func lackedNames(problems []Problem, depth int) (names []string) {
	for _, p := range problems {
		if p.Keyword != "required" || len(p.Path) != depth+1 {
			return nil
		}
		names = append(names, spell.Quote(p.Path[depth]))
	}
	return names
}

// onlyOneOf names what each branch alone requires, where that tells them apart.
func onlyOneOf(branches []*canon.Schema, value any) (hint string) {
	if canon.TypeOf(value) != canon.Object {
		return ""
	}
	required, uses := make([][]string, len(branches)), map[string]int{}
	for i, branch := range branches {
		for ; branch != nil; branch = branch.Ref {
			for _, name := range branch.Required {
				required[i] = append(required[i], spell.Quote(name))
				uses[spell.Quote(name)]++
			}
		}
	}
	var ways []string
	for _, names := range required {
		own := slices.DeleteFunc(names, func(name string) bool { return uses[name] >= len(branches) })
		way := strings.Join(own, " and ")
		if way == "" || slices.Contains(ways, way) {
			return ""
		}
		ways = append(ways, way)
	}
	return "; give only one of " + joinWays(ways)
}

// notTogether explains a "not" that only lists properties.
func notTogether(negated *canon.Schema, value any) (hint string) {
	rest := *negated
	rest.Required = nil
	if canon.TypeOf(value) != canon.Object || len(negated.Required) < 2 || !rest.IsOnlyType() {
		return ""
	}
	var names []string
	for _, name := range negated.Required {
		names = append(names, spell.Quote(name))
	}
	return "; do not give " + strings.Join(names, " and ") + " together"
}

func joinWays(ways []string) string {
	const most = 10
	if len(ways) > most {
		ways = append(ways[:most:most], "others")
	}
	if slices.ContainsFunc(ways, func(way string) bool { return strings.Contains(way, " and ") }) {
		return strings.Join(ways, ", or ")
	}
	return strings.Join(ways, " or ")
}
