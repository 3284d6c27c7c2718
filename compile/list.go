package compile

import (
	"sync/atomic"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema"
)

func compileList(file string, root *source.Node, list provider.List, set *files.Set) *model.Contract {
	opts := canon.Options{Dialect: canon.ToolList, Patterns: new(pattern.Cache), Hints: new(canon.Hints)}
	contract := &model.Contract{File: file, Format: list.Format, Source: root, Skipped: list.Skipped, Parts: list.Parts}
	contract.IsIncomplete = list.IsIncomplete
	if list.Shared != nil {
		opts.Files, contract.Files = set, set
		opts.Shared = canon.ReadShared(list.Shared, opts, outwardOfList(list, set)...)
		contract.Shared = opts.Shared
		contract.Parts = append(contract.Parts, leftover.InSchema(opts.Shared.Root.Source, facts.Path{}.Pointer)...)
	}
	if list.Holder != nil { // Findings about the tools as a whole look for that key.
		contract.Source = new(root.StandIn("", source.Mapping))
		contract.Source.Items = []source.Node{list.Holder.Renamed("tools")}
	}
	for i := range list.Definitions {
		if tool := compileDefinition(&list.Definitions[i], opts); tool.Definition.TakesText {
			contract.TextTools = append(contract.TextTools, tool)
		} else {
			contract.Tools = append(contract.Tools, tool)
		}
	}
	return contract
}

// outwardOfList returns the references that OpenAPI's reader has left as they are, for lint to say what is wrong.
func outwardOfList(list provider.List, set *files.Set) (found []*source.Node) {
	if set == nil {
		return nil
	}
	for _, d := range list.Definitions {
		found = canon.OutwardReferences(canon.OutwardReferences(found, d.Input), d.Output)
	}
	return found
}

func compileDefinition(d *model.Definition, opts canon.Options) *model.Tool {
	tool := &model.Tool{
		Index: d.Index, Source: d.Source, HasArgs: d.Input != nil || !d.NeedsInput, Definition: d,
		Name: d.Name, Title: d.Source.Get("title").Str(), Description: d.Source.Get("description").Str(),
		Annotations: hints(d.Annotations), Parts: d.Parts,
	}
	if d.IsDeprecated {
		tool.Deprecated = &schema.Deprecation{}
	}
	read := func(mend func(*source.Node) *source.Node) model.Schemas {
		standard := *d
		input, output := d.Schemas()
		standard.Input, standard.Output = mend(input), mend(output)
		return readSchemas(standard, opts)
	}
	faultless := new(atomic.Bool)
	if opts.Shared == nil || opts.Shared.Faults == nil {
		tool.Faultless = faultless
	}
	readAsWritten := func() model.Schemas {
		s := read(asWritten)
		faultless.Store(s.Input.Faults == nil && (s.Result == nil || s.Result.Faults == nil))
		return s
	}
	tool.ReadOnDemand(readAsWritten)
	tool.AsMeant = func() model.Schemas {
		s := readAsWritten()
		if !faultless.Load() {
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
