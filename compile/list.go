package compile

import (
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
		contract.Source.SetItems([]source.Node{list.Holder.Renamed("tools")})
	}
	for i := range list.Definitions {
		if tool := compileDefinition(&list.Definitions[i], &opts); tool.Definition.TakesText {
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

func compileDefinition(d *model.Definition, opts *canon.Options) *model.Tool {
	tool := &model.Tool{
		Index: d.Index, Source: d.Source, HasArgs: d.Input != nil || !d.NeedsInput, Definition: d,
		Name: d.Name, Title: d.Source.Get("title").Str(), Description: d.Source.Get("description").Str(),
		Annotations: hints(d.Annotations), KnownParts: d.Parts,
	}
	if d.IsDeprecated {
		tool.Deprecated = &schema.Deprecation{}
	}
	tool.SetSchemas(&entryReader{definition: d, opts: opts})
	return tool
}

func hints(n *source.Node) schema.Annotations {
	return schema.Annotations{
		Title:        n.Get("title").Str(),
		ReadOnlyHint: n.Get("readOnlyHint").Flag(), DestructiveHint: n.Get("destructiveHint").Flag(),
		IdempotentHint: n.Get("idempotentHint").Flag(), OpenWorldHint: n.Get("openWorldHint").Flag(),
	}
}
