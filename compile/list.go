package compile

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema"
)

func compileList(file string, root *source.Node, list provider.List) *model.Contract {
	opts := canon.Options{Dialect: canon.ToolList, Patterns: new(pattern.Cache), Hints: new(canon.Hints)}
	tools := make([]*model.Tool, len(list.Definitions))
	for i := range tools {
		tools[i] = compileDefinition(&list.Definitions[i], opts)
	}
	return &model.Contract{File: file, Format: list.Format, Source: root, Tools: tools, Skipped: list.Skipped}
}

func compileDefinition(d *model.Definition, opts canon.Options) *model.Tool {
	tool := &model.Tool{
		Index: d.Index, Source: d.Source, HasArgs: d.Input != nil || !d.NeedsInput, Definition: d,
		Name: d.Name, Title: d.Source.Get("title").Str(), Description: d.Source.Get("description").Str(),
		Annotations: hints(d.Annotations),
	}
	tool.ReadOnDemand(func() model.Schemas { return readSchemas(*d, opts) })
	return tool
}

func readSchemas(d model.Definition, opts canon.Options) (s model.Schemas) {
	if d.Standardise != nil {
		d.Input, d.Output = d.Standardise(d.Input), d.Standardise(d.Output)
	}
	if !d.Output.Absent() {
		s.Result = canon.Read(d.Output, opts)
	}
	if d.Input == nil {
		standIn := &source.Node{Pos: d.Source.Span().Pos}
		s.Input = &canon.Document{Root: &canon.Schema{Source: standIn, Types: canon.Object}}
	} else {
		opts.Arguments = true
		s.Input = canon.Read(d.Input, opts)
	}
	s.Args = s.Input.Root
	return s
}

func hints(n *source.Node) schema.Annotations {
	return schema.Annotations{
		Title:        n.Get("title").Str(),
		ReadOnlyHint: n.Get("readOnlyHint").Flag(), DestructiveHint: n.Get("destructiveHint").Flag(),
		IdempotentHint: n.Get("idempotentHint").Flag(), OpenWorldHint: n.Get("openWorldHint").Flag(),
	}
}
