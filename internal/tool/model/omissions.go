package model

import (
	"fmt"
	"slices"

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
	for _, skipped := range c.Skipped {
		what := fmt.Sprintf("the malformed tools[%d]", skipped.Index)
		if skipped.BuiltIn {
			what = "the built-in tool " + spell.Quote(skipped.Name)
		}
		omissions = append(omissions, Omission{what, skipped.Entry})
	}
	return omissions
}

// OmissionsBeside lists what more of the contract goes unseen when it is compared with other.
func (c *Contract) OmissionsBeside(other *Contract) (omissions []Omission) {
	counted := c.ByName()
	for _, tool := range c.Tools {
		if counted[tool.Name] != tool {
			omissions = append(omissions, Omission{"an earlier tool named " + spell.Quote(tool.Name), tool.Source})
		}
	}
	for _, field := range []struct {
		name   string
		isHeld bool
		keys   []string
	}{
		{"output schemas", other.Format.HoldsOutput || !c.Format.HoldsOutput, []string{"output_schema", "outputSchema"}},
		{"annotations", other.Format.HoldsHints, []string{"annotations", "title"}},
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
