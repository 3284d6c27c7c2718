package compile

import (
	"sync/atomic"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema"
)

func compileList(file string, root *source.Node, list provider.List) *model.Contract {
	opts := canon.Options{Dialect: canon.ToolList, Patterns: new(pattern.Cache), Hints: new(canon.Hints)}
	contract := &model.Contract{File: file, Format: list.Format, Source: root, Skipped: list.Skipped, Parts: list.Parts}
	for i := range list.Definitions {
		if tool := compileDefinition(&list.Definitions[i], opts); tool.Definition.TakesText {
			contract.TextTools = append(contract.TextTools, tool)
		} else {
			contract.Tools = append(contract.Tools, tool)
		}
	}
	return contract
}

func compileDefinition(d *model.Definition, opts canon.Options) *model.Tool {
	tool := &model.Tool{
		Index: d.Index, Source: d.Source, HasArgs: d.Input != nil || !d.NeedsInput, Definition: d,
		Name: d.Name, Title: d.Source.Get("title").Str(), Description: d.Source.Get("description").Str(),
		Annotations: hints(d.Annotations), Parts: d.Parts,
	}
	read := func(mend func(*source.Node) *source.Node) model.Schemas {
		standard := *d
		input, output := d.Schemas()
		standard.Input, standard.Output = mend(input), mend(output)
		return readSchemas(standard, opts)
	}
	tool.Faultless = new(atomic.Bool)
	readAsWritten := func() model.Schemas {
		s := read(asWritten)
		tool.Faultless.Store(s.Input.Faults == nil && (s.Result == nil || s.Result.Faults == nil))
		return s
	}
	tool.ReadOnDemand(readAsWritten)
	tool.AsMeant = func() model.Schemas {
		s := readAsWritten()
		if !tool.Faultless.Load() {
			return read(asMeant)
		}
		return s
	}
	return tool
}

func asWritten(schema *source.Node) *source.Node { return schema }

func readSchemas(d model.Definition, opts canon.Options) (s model.Schemas) {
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
