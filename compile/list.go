package compile

import (
	"github.com/toolprobe/toolprobe/internal/canon"
	"github.com/toolprobe/toolprobe/internal/model"
	"github.com/toolprobe/toolprobe/internal/parallel"
	"github.com/toolprobe/toolprobe/internal/pattern"
	"github.com/toolprobe/toolprobe/internal/provider"
	"github.com/toolprobe/toolprobe/internal/source"
	"github.com/toolprobe/toolprobe/schema"
)

func compileList(file string, root *source.Node, list provider.List) *model.Contract {
	opts := canon.Options{Dialect: canon.ToolList, Patterns: new(pattern.Cache)}
	tools := parallel.Map(list.Definitions, func(d model.Definition) *model.Tool { return compileDefinition(d, opts) })
	return &model.Contract{File: file, Format: list.Format, Source: root, Tools: tools, Skipped: list.Skipped}
}

func compileDefinition(d model.Definition, opts canon.Options) *model.Tool {
	tool := &model.Tool{
		Index: d.Index, Source: d.Source, HasArgs: d.Input != nil || !d.NeedsInput, Definition: new(d),
		Name: d.Name, Title: d.Source.Get("title").Str(), Description: d.Source.Get("description").Str(),
		Annotations: hints(d.Annotations),
	}
	if d.Standardise != nil {
		d.Input, d.Output = d.Standardise(d.Input), d.Standardise(d.Output)
	}
	if !d.Output.Absent() {
		tool.Result = canon.Read(d.Output, opts)
	}
	if d.Input == nil {
		tool.Input = &canon.Document{Root: &canon.Schema{Source: &source.Node{Pos: d.Source.Place()}, Types: canon.Object}}
	} else {
		opts.Arguments = true
		tool.Input = canon.Read(d.Input, opts)
	}
	tool.Args = tool.Input.Root
	return tool
}

func hints(n *source.Node) schema.Annotations {
	return schema.Annotations{
		Title:        n.Get("title").Str(),
		ReadOnlyHint: n.Get("readOnlyHint").Flag(), DestructiveHint: n.Get("destructiveHint").Flag(),
		IdempotentHint: n.Get("idempotentHint").Flag(), OpenWorldHint: n.Get("openWorldHint").Flag(),
	}
}
