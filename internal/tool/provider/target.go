package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A target is a provider's API, in one mode.
type target struct {
	name, provider string
	format         *Format
	strict         bool
	// limits hold for every tool, and strictLimits for the strict ones too.
	limits, strictLimits []Limit
}

// targets is a function so that a run without targets never builds the tables.
func targets() []target {
	openAI, anthropic := openAILimits(), anthropicLimits()
	openAIStrict, anthropicStrict := openAIStrictLimits(), anthropicStrictLimits()
	return []target{
		{"mcp", "mcp", mcpFormat, false, mcpLimits(), nil},
		{"openai", "openai", openAIChatFormat, false, openAI, openAIStrict},
		{"openai-strict", "openai", openAIChatFormat, true, openAI, openAIStrict},
		{"anthropic", "anthropic", anthropicFormat, false, anthropic, anthropicStrict},
		{"anthropic-strict", "anthropic", anthropicFormat, true, anthropic, anthropicStrict},
		{"gemini", "gemini", geminiFormat, false, geminiLimits(), nil},
		{"bedrock", "bedrock", bedrockFormat, false, bedrockLimits(), anthropicStrict},
	}
}

// TargetNames lists what [Check] takes, besides "all".
func TargetNames() []string {
	return []string{"mcp", "openai", "openai-strict", "anthropic", "anthropic-strict", "gemini", "bedrock"}
}

// ValidateTargets says which of names is no target.
func ValidateTargets(names []string) error {
	for _, name := range names {
		if name != "all" && !slices.Contains(TargetNames(), name) {
			return fmt.Errorf("unknown target %q; the targets are %s and all", name, strings.Join(TargetNames(), ", "))
		}
	}
	return nil
}

// A Rejection is one reason for which a target would refuse the tools.
type Rejection struct {
	Target string
	Limit  *Limit
	// Tool is nil when the request as a whole is at fault.
	Tool *model.Tool
	// Path continues the tool's path, such as "args.date".
	Path facts.Path
	Pos  source.Span
	What string

	definition *model.Definition
	side       side
	pointer    []string
	// form is the wording of What, and data what it was filled with. written outlines the keyword at fault.
	form          string
	data, written []string
}

// Check returns what the named targets would reject. It checks a definition
// file as it is written, and a contract or an OpenAPI description as [Export] would write it.
func Check(c *model.Contract, names []string) (found []Rejection) {
	if len(names) == 0 {
		return nil
	}
	for _, t := range targets() {
		if !slices.Contains(names, t.name) && !slices.Contains(names, "all") {
			continue
		}
		if c.IsContract() || c.SharesComponents() {
			if document, _, err := Export(c, t.format.Name, t.strict); err != nil {
				what := "an export that cannot be written: " + err.Error()
				found = append(found, Rejection{Target: t.name, Limit: &unreadableExport, What: what})
			} else {
				found = append(found, t.checkExport(c, document)...)
			}
			continue
		}
		definitions := make([]*model.Definition, len(c.Tools))
		for i, tool := range c.Tools {
			definitions[i] = tool.Definition
			if d := *tool.Definition; t.provider == "bedrock" && d.Provider == t.provider && d.Standardise != nil {
				d.Input, _ = d.Schemas() // An agent's parameters are no schema, and need not be one.
				definitions[i] = &d
			}
		}
		found = append(found, t.check(c.Tools, definitions)...)
	}
	return found
}

// CheckExport returns what a provider would reject in the document that [Export] made of c.
func CheckExport(c *model.Contract, document any, formatName string, strict bool) []Rejection {
	all := targets()
	t := all[slices.IndexFunc(all, func(t target) bool { return t.provider == formatNamed(formatName).provider })]
	t.strict = strict
	return t.checkExport(c, document)
}

func (t target) checkExport(c *model.Contract, document any) []Rejection {
	root, err := source.Parse("export.json", jsonvalue.Append(nil, document))
	if err != nil {
		return []Rejection{{Target: t.name, Limit: &unreadableExport, What: "an export that cannot be read back: " + err.Error()}}
	}
	list, _ := Read(root, true)
	definitions := make([]*model.Definition, len(list.Definitions))
	for i := range definitions {
		definitions[i] = &list.Definitions[i]
	}
	found := t.check(c.Tools, definitions)
	ways := waysDown{}
	for i, r := range found {
		found[i].Pos = r.positionInContract(c, ways)
	}
	return found
}

var unreadableExport = Limit{Topic: TopicSize, Evidence: Documented, Checked: "always", Source: "toolprobe's own limits", Remedy: "make the schemas smaller"}

// check takes the definition of each of tools, in the same order.
func (t target) check(tools []*model.Tool, definitions []*model.Definition) (found []Rejection) {
	strict := slices.DeleteFunc(slices.Clone(definitions), func(d *model.Definition) bool {
		return !t.strict && (!d.Strict || d.Provider != t.provider)
	})
	toolOf := make(map[*model.Definition]*model.Tool, len(tools))
	for i, d := range definitions {
		toolOf[d] = tools[i]
	}
	schemas := map[*source.Node][]schemaAt{}
	apply := func(limits []Limit, to []*model.Definition, label string) {
		for i := range limits {
			c := checker{limit: &limits[i], schemas: schemas}
			limits[i].check(&c, to)
			for _, r := range c.found {
				r.Target, r.Tool = label, toolOf[r.definition]
				found = append(found, r)
			}
		}
	}
	apply(t.limits, definitions, t.provider)
	apply(t.strictLimits, strict, t.provider+"-strict")
	// What is certain to be rejected needs no second, uncertain word.
	type spot struct {
		pos   source.Span
		topic finding.Rule
	}
	certain := map[spot]bool{}
	for _, r := range found {
		certain[spot{r.Pos, r.Limit.Topic}] = certain[spot{r.Pos, r.Limit.Topic}] || r.Limit.Certain()
	}
	return slices.DeleteFunc(found, func(r Rejection) bool { return !r.Limit.Certain() && certain[spot{r.Pos, r.Limit.Topic}] })
}

// positionInContract follows a pointer into the export through the schemas that it came from, as far as they agree.
func (r Rejection) positionInContract(c *model.Contract, ways waysDown) source.Span {
	if r.Tool == nil {
		return c.Source.SpanOf("tools")
	}
	if r.pointer == nil {
		return r.Tool.Source.SpanOf(r.Path.String())
	}
	s := r.Tool.Args()
	if r.side == output {
		s = r.Tool.Output()
	}
	rest := r.pointer
	for len(rest) > 1 {
		next, used := ways.descend(s, rest)
		if next == nil || next.Source == nil {
			break
		}
		s, rest = next, rest[used:]
	}
	return cmp.Or(s.At(rest[0]), r.Tool.Source.Span())
}

// waysDown remembers where each step of a pointer leads from a schema, since every property may have a rejection.
type waysDown map[wayStart]map[canon.Edge]*canon.Schema

type wayStart struct {
	schema          *canon.Schema
	withDefinitions bool
}

func (ways waysDown) from(s *canon.Schema, withDefinitions bool) map[canon.Edge]*canon.Schema {
	start := wayStart{s, withDefinitions}
	if ways[start] != nil {
		return ways[start]
	}
	edges := map[canon.Edge]*canon.Schema{}
	if withDefinitions {
		for _, def := range slices.Backward(s.Reachable()) {
			edges[canon.Edge{Keyword: "$defs", Key: def.Name, Keyed: true}] = def
		}
	}
	for _, part := range canon.InPlace(s) {
		for edge, child := range part.Children {
			edges[edge] = cmp.Or(edges[edge], child)
		}
	}
	ways[start] = edges
	return edges
}

func (ways waysDown) descend(s *canon.Schema, pointer []string) (next *canon.Schema, used int) {
	edges := ways.from(s, pointer[0] == "$defs")
	if child := edges[canon.Edge{Keyword: pointer[0]}]; child != nil {
		return child, 1
	}
	if child := edges[canon.Edge{Keyword: pointer[0], Key: pointer[1], Keyed: true}]; child != nil {
		return child, 2
	}
	if _, err := strconv.Atoi(pointer[1]); err == nil && len(pointer) > 2 {
		return s, 2 // A branch that the export made.
	}
	return nil, 0
}
