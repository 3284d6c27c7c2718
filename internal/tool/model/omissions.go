package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// An Omission is something that a check does not look at. Part is nil when it is no one part of the file.
type Omission struct {
	What string
	Part *source.Node
}

// Omissions lists what no check of the contract looks at.
func (c *Contract) Omissions() (omissions []Omission) {
	add := func(parts []Part, owner string) {
		for _, part := range parts {
			if part.Kind != Field && part.Kind != Shadowed && part.Kind != Unmapped {
				omissions = append(omissions, Omission{part.Name + owner, part.Node})
			}
		}
	}
	if c.Format.HoldsOnlyNames {
		omissions = append(omissions, Omission{What: "all but the tools' names (an MCPB manifest has no schemas)"})
	}
	add(c.Parts, "")
	for _, tool := range c.AllTools() {
		if parts := tool.Parts(); parts != nil {
			add(parts, " of "+spell.Quote(tool.Name))
		}
		if d := tool.Definition; d != nil && d.Grammar != nil {
			omissions = append(omissions, Omission{"the grammar of " + spell.Quote(tool.Name), d.Grammar})
		}
	}
	for _, group := range c.unmapped() {
		omissions = append(omissions, Omission{group.Plural + group.owners(), group.Node})
	}
	return omissions
}

// An unmappedGroup is the first part of its sort, with the tools that have one. Most operations have the same ones.
type unmappedGroup struct {
	Part
	tools []string
}

func (c *Contract) unmapped() (groups []*unmappedGroup) {
	add := func(parts []Part, tool string) {
		for _, part := range parts {
			if part.Kind != Unmapped || part.Why == "" {
				continue
			}
			i := slices.IndexFunc(groups, func(g *unmappedGroup) bool { return g.Plural == part.Plural })
			if i < 0 {
				i, groups = len(groups), append(groups, &unmappedGroup{Part: part})
			}
			groups[i].tools = append(groups[i].tools, tool)
		}
	}
	add(c.Parts, "")
	for _, tool := range c.Tools {
		add(tool.Parts(), tool.Name)
	}
	return groups
}

func (g *unmappedGroup) owners() string {
	tools := slices.Compact(slices.Clone(g.tools))
	switch {
	case tools[0] == "":
		return ""
	case len(tools) == 1:
		return " of " + spell.Quote(tools[0])
	}
	return " of " + spell.Thousands(len(tools)) + " tools"
}

// UnreadSchemas names those of tools whose schemas could not be read in full.
func UnreadSchemas(tools []*Tool) (omissions []Omission) {
	tools = slices.DeleteFunc(slices.Clone(tools), (*Tool).IsKnownFaultless)
	firstUnread := func(tools ...*Tool) *source.Node {
		var roots []*canon.Schema
		for _, tool := range tools {
			roots = append(roots, tool.Input().Root, cmp.Or(tool.Output(), canon.Anything()))
		}
		for _, s := range canon.All(roots...).Reachable() {
			if s.Unread != nil {
				return cmp.Or(s.Source.Get(s.Unread[0].Keyword), s.Source, tools[0].Source)
			}
		}
		return nil
	}
	if firstUnread(tools...) == nil { // One walk for all, since they may share their definitions.
		return nil
	}
	for _, tool := range tools {
		if part := firstUnread(tool); part != nil {
			omissions = append(omissions, Omission{"a part of a schema of " + spell.Quote(tool.Name), part})
		}
	}
	return omissions
}

// Losses lists the tools and the parts that nothing made from the contract can have.
func (c *Contract) Losses() (losses []string) {
	for _, tool := range c.TextTools {
		losses = append(losses, "the custom tool "+spell.Quote(tool.Name)+" takes free text, so it is left out")
	}
	for _, skipped := range c.Skipped {
		if skipped.BuiltIn {
			losses = append(losses, skipped.Reason+", so it is left out")
		}
	}
	add := func(parts []Part, owner string) {
		for _, part := range parts {
			if part.Why != "" && part.Kind != Unmapped {
				at := c.Span(part.Node.Span()).Position
				losses = append(losses, fmt.Sprintf("%s: %s%s %s", at, part.Name, owner, part.Why))
			}
		}
	}
	add(c.Parts, "")
	for _, tool := range c.Tools {
		add(tool.Parts(), " of "+spell.Quote(tool.Name))
	}
	for _, group := range c.unmapped() {
		at := c.Span(group.Node.Span()).Position
		losses = append(losses,
			fmt.Sprintf("%s: %s%s are left out: they %s", at, group.Plural, group.owners(), group.Why))
	}
	if c.Format.HoldsOnlyNames {
		losses = append(losses, c.File+" has no schemas, so a tool that is made from it takes any arguments")
	}
	return losses
}

// OmissionsBeside lists what more of the contract goes unseen when it is compared with other.
func (c *Contract) OmissionsBeside(other *Contract) (omissions []Omission) {
	if c.Format.HoldsOnlyNames || other.Format.HoldsOnlyNames {
		return nil
	}
	for _, part := range c.Parts {
		if part.Kind == Shadowed {
			omissions = append(omissions, Omission{part.Name, part.Node})
		}
	}
	if other.IsContract() && c.TextTools != nil {
		omissions = append(omissions, Omission{What: "custom tools (not in the contract format)"})
	}
	if c.Instructions.Str() != "" && other.Instructions == nil && c.IsContract() != other.IsContract() {
		omissions = append(omissions, Omission{What: "instructions (not in " + other.File + ")"})
	}
	if c.NoCallTriggers != nil && !other.IsContract() {
		omissions = append(omissions, Omission{What: "no_call_triggers (not in the " + other.Format.Name + " format)"})
	}
	if other.MayHideOutputs && c.hasOutputHiddenIn(other) {
		omissions = append(omissions, Omission{
			What: "output schemas that are no objects (not in the server's protocol version)",
		})
	}
	for _, field := range []struct {
		name   string
		isHeld bool
		keys   []string
	}{
		{"output schemas", other.Format.HoldsOutput || !c.Format.HoldsOutput,
			[]string{"output_schema", "outputSchema"}},
		{"annotations", other.Format.HoldsHints, []string{"annotations", "title"}},
		{"task support", other.Format.HoldsTasks, []string{"execution", "x-execution"}},
		{"triggers", other.IsContract(), []string{"triggers"}},
		{"example calls", other.IsContract(), []string{"example_calls"}},
		{"mocks", other.IsContract(), []string{"mock_success", "mock_errors", "mock_cases"}},
		{"deprecations", other.Format.HoldsDeprecations, []string{"deprecated"}},
	} {
		hasField := func(tool *Tool) bool {
			return slices.ContainsFunc(field.keys, func(key string) bool { return !tool.Source.Get(key).Absent() })
		}
		if !field.isHeld && c.Format != other.Format && slices.ContainsFunc(c.Tools, hasField) {
			omissions = append(omissions, Omission{What: field.name + " (not in the " + other.Format.Name + " format)"})
		}
	}
	return omissions
}

// ComparableWith returns c without the tools that a later version may have without listing them.
// Those of a manifest stay, since to stop listing a tool is its only way to tell of a removal.
func (c *Contract) ComparableWith(later *Contract) *Contract {
	if !later.IsIncomplete || c.Format == later.Format {
		return c
	}
	rest, listed := *c, later.ByName()
	rest.Tools = slices.DeleteFunc(slices.Clone(c.Tools), func(tool *Tool) bool { return listed[tool.Name] == nil })
	return &rest
}

func (c *Contract) hasOutputHiddenIn(offered *Contract) bool {
	served := offered.ByName()
	listsOutput := func(tool *Tool) bool { return tool.Definition != nil && !tool.Definition.Output.Absent() }
	return slices.ContainsFunc(c.Tools, func(tool *Tool) bool {
		now := served[tool.Name]
		return now != nil && !listsOutput(now) && listsOutput(tool) && tool.Output().Types != canon.Object
	})
}
