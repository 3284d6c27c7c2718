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
			if part.Kind != Field && part.Kind != Shadowed {
				omissions = append(omissions, Omission{part.Name + owner, part.Node})
			}
		}
	}
	add(c.Parts, "")
	for _, tool := range c.AllTools() {
		if tool.Parts != nil {
			add(tool.Parts, " of "+spell.Quote(tool.Name))
		}
		if d := tool.Definition; d != nil && d.Grammar != nil {
			omissions = append(omissions, Omission{"the grammar of " + spell.Quote(tool.Name), d.Grammar})
		}
	}
	return omissions
}

// UnreadSchemas names those of tools whose schemas could not be read in full.
func UnreadSchemas(tools []*Tool) (omissions []Omission) {
	tools = slices.DeleteFunc(slices.Clone(tools), func(tool *Tool) bool { return tool.Faultless != nil && tool.Faultless.Load() })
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
			if part.Why != "" {
				at := c.Span(part.Node.Span()).Position
				losses = append(losses, fmt.Sprintf("%s: %s%s %s", at, part.Name, owner, part.Why))
			}
		}
	}
	add(c.Parts, "")
	for _, tool := range c.Tools {
		add(tool.Parts, " of "+spell.Quote(tool.Name))
	}
	return losses
}

// OmissionsBeside lists what more of the contract goes unseen when it is compared with other.
func (c *Contract) OmissionsBeside(other *Contract) (omissions []Omission) {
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
	for _, field := range []struct {
		name   string
		isHeld bool
		keys   []string
	}{
		{"output schemas", other.Format.HoldsOutput || !c.Format.HoldsOutput, []string{"output_schema", "outputSchema"}},
		{"annotations", other.Format.HoldsHints, []string{"annotations", "title"}},
		{"task support", other.Format.HoldsTasks, []string{"execution", "x-execution"}},
		{"triggers", other.IsContract(), []string{"triggers"}},
		{"mocks", other.IsContract(), []string{"mock_success", "mock_errors"}},
		{"deprecations", other.IsContract(), []string{"deprecated"}},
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
