package naming

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

// The ranks of top-level identifiers.
const (
	RankTool = iota
	rankDefinition
	rankNested
)

// AddType claims the name of a type. toolName is the identifier of the origin's tool, from which the name
// starts unless the origin is a definition.
func (s *Scope) AddType(origin typemodel.Origin, toolName string) *Claim {
	spell := s.Spell
	if spell == nil {
		spell = Camel
	}
	wanted, rank := Exported(spell(origin.Definition)), rankDefinition
	if slices.Contains(s.Reserved, wanted) {
		wanted += "Def"
	}
	if origin.Definition == "" {
		wanted, rank = toolName, RankTool
		if origin.Side == typemodel.Result || origin.Path == nil {
			wanted += spell(string(origin.Side))
		}
	}
	if origin.Path != nil {
		rank = rankNested + len(origin.Path)
	}
	for _, step := range origin.Path {
		wanted += spell(step)
	}
	return s.Add(Claim{Wanted: wanted, Owner: Type(origin), Seed: TypeSeed(origin), Rank: rank})
}

// TypeSeed is the [Claim.Seed] of a type, so not a character of it may change.
func TypeSeed(origin typemodel.Origin) string {
	whole, steps := describe(origin)
	if steps == "" {
		return "holds the " + whole + "."
	}
	return "holds " + steps + " in the " + whole + "."
}

// describe returns words for the schema that a type is in, and for its path there. [TypeSeed] is made of them.
func describe(origin typemodel.Origin) (whole, path string) {
	side := map[typemodel.Side]string{typemodel.Args: "arguments", typemodel.Result: "result"}[origin.Side]
	whole = side + " of " + Plain(origin.Tool)
	if origin.Definition != "" {
		whole = "definition " + Plain(origin.Definition)
		if origin.Tool != "" {
			whole += ", as " + Plain(origin.Tool) + " has it"
		}
	}
	steps := make([]string, len(origin.Path))
	for i, step := range origin.Path {
		steps[i] = Plain(step)
	}
	return whole, strings.Join(steps, ".")
}

// Summary says where a type is from, as in "The result of get_weather."
func Summary(origin typemodel.Origin) string {
	whole, steps := describe(origin)
	if steps == "" {
		return "The " + whole + "."
	}
	return "The type of `" + steps + "` in the " + whole + "."
}

// Plain quotes a name unless it is one simple word, so that it stays on its line and gofmt leaves it alone.
func Plain(name string) string {
	if name != "" && strings.IndexFunc(name, func(r rune) bool { return !isWordRune(r) && r != '_' && r != '-' }) < 0 {
		return name
	}
	return strings.NewReplacer("`", `\x60`, "'", `\x27`).Replace(strconv.Quote(name))
}
