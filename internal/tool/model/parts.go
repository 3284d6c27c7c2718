package model

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// A Part is a piece of a file for which the model has no field. A reader records every
// piece that it neither understands nor knows to be harmless, so none can change in silence.
type Part struct {
	Kind PartKind
	// Path leads from the part's tool, or else from the top of the file. Several parts may share one.
	Path facts.Path
	Node *source.Node
	// Name is what reports call the part. Why completes that to a sentence, for one that is worth telling of.
	Name, Why string
	// Plural is what reports call all the Unmapped parts of one sort together. Their Why completes this.
	Plural string
	// InSchema is set on a keyword of one of the tool's schemas.
	InSchema bool
	// IsRead marks one that has gone into tools, so its changes are told there. Another version may leave it unread.
	IsRead bool
	// IsOfArgument marks one that comes and goes with an argument, which is then told instead.
	IsOfArgument bool
}

// A PartKind says how much a part may matter, and so what a change to it means.
type PartKind uint8

// The kinds of part. All count as left out of a check, but for a Field and an Unmapped one without a Why.
const (
	// A Field has no known bearing on calls, such as an icon.
	Field PartKind = iota
	// A BuiltIn is a provider's own tool.
	BuiltIn
	// Unmapped is valid, and has no place in a tool.
	Unmapped
	// Missing stands for tools that the file does not hold, such as its later pages.
	Missing
	// Opaque cannot be checked, for a reason that lint gives apart. It may come and go, but an edit fails.
	Opaque
	// Shadowed is a tool that a later one of its name hides from a comparison. It is treated as Opaque there.
	Shadowed
	// Unread looks like a schema or like tools, where none is read. Any change to it fails.
	Unread
)

// BareKey returns a key without what marks it as an extension. Import writes "_meta" as "x-meta".
func BareKey(key string) string { return strings.TrimPrefix(strings.TrimPrefix(key, "_"), "x-") }

// AllTools returns Tools and TextTools.
func (c *Contract) AllTools() []*Tool { return slices.Concat(c.Tools, c.TextTools) }

// RecordShadowedTools adds the parts of the kind [Shadowed].
func (c *Contract) RecordShadowedTools() {
	for _, tools := range [][]*Tool{c.Tools, c.TextTools} {
		last := ByName(tools)
		for _, tool := range tools {
			if last[tool.Name] != tool {
				path, name := facts.Path{}.Key("tools").Name(tool.Name), "an earlier tool named "+spell.Quote(tool.Name)
				c.Parts = append(c.Parts, Part{Kind: Shadowed, Path: path, Node: tool.Entry(), Name: name})
			}
		}
	}
}

// Parts returns what else the tool holds.
func (t *Tool) Parts() []Part {
	if t.IsKnownFaultless() {
		return t.KnownParts
	}
	return slices.Concat(t.KnownParts, t.schemas.reader.Parts())
}

// Entry returns the tool as it stands in its list, with any wrapper.
func (t *Tool) Entry() *source.Node {
	if t.Definition != nil {
		return t.Definition.Entry
	}
	return t.Source
}

// TaskSupport returns MCP's execution.taskSupport, which a contract has under x-execution. It is nil when unstated.
func (t *Tool) TaskSupport() *source.Node {
	for _, holder := range []string{"execution", "x-execution"} {
		for _, key := range []string{"taskSupport", "task_support"} {
			if support := t.Source.Get(holder).Get(key); !support.Absent() {
				return support
			}
		}
	}
	return nil
}

// Tags returns those of an OpenAPI operation or a VS Code tool, which a contract has under x-tags.
func (t *Tool) Tags() (tags []string) {
	for _, part := range t.KnownParts {
		if len(part.Path) == 1 && BareKey(part.Path[0].Text) == "tags" {
			for _, tag := range part.Node.Each {
				tags = append(tags, tag.Text)
			}
		}
	}
	return tags
}

// TakesTasks reports whether the tool may be called as an MCP task.
func (t *Tool) TakesTasks() bool {
	support := t.TaskSupport().Str()
	return support == "optional" || support == "required"
}
