// Package provider knows the tool formats of model providers and of MCP.
package provider

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/model"
	"github.com/toolprobe/toolprobe/internal/source"
)

// A List is the tool definitions found in a file.
type List struct {
	Format      model.Format
	Definitions []Definition
	Skipped     []model.Skipped
}

// A Definition is one tool as a provider's format has it. Any node but Source may be nil.
type Definition struct {
	Index int
	// Source is the mapping that holds the tool's name and description.
	Source        *source.Node
	Input, Output *source.Node
	Annotations   *source.Node
}

var mcpFormat = model.Format{Name: "mcp", HoldsOutput: true, HoldsHints: true}

// Read finds the tools in a document. With lenient set, entries need not have a schema to be recognised.
func Read(root *source.Node, lenient bool) (List, bool) {
	entries := root
	if root.Is(source.Mapping) {
		entries = root.Get("tools")
	}
	if !entries.Is(source.List) {
		return List{}, false
	}
	recognised := func(entry source.Node) bool {
		return entry.Get("inputSchema") != nil || (lenient && entry.Get("name") != nil)
	}
	if !slices.ContainsFunc(entries.Items, recognised) && (!lenient || len(entries.Items) > 0) {
		return List{}, false
	}
	list := List{Format: mcpFormat}
	for i, entry := range entries.Each {
		if entry.Get("name").Str() == "" {
			list.Skipped = append(list.Skipped, model.Skipped{Index: i, Pos: entry.Place(), Reason: "the tool has no name"})
			continue
		}
		list.Definitions = append(list.Definitions, Definition{i, entry, entry.Get("inputSchema"), entry.Get("outputSchema"), entry.Get("annotations")})
	}
	return list, true
}
