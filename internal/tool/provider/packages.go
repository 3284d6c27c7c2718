package provider

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// These files describe a whole package. All but their tools is known to say nothing of a call.

// VS Code's tools are its IRawToolContribution (languageModelToolsContribution.ts).
var vsCodeFormat = &Format{
	Format: model.Format{Name: "vscode"},
	read: func(entry *source.Node) (model.Definition, bool) {
		return model.Definition{Source: entry, Input: either(entry, "inputSchema")}, true
	},
}

var vsCodeKeys = map[string]string{"modelDescription": "description", "displayName": "title"}

func isExtension(root *source.Node) bool {
	return root.Get("contributes").Is(source.Mapping) || root.Get("engines").Get("vscode") != nil
}

func (r *listReader) extension(root *source.Node) {
	contributes, path := root.Get("contributes"), facts.Path{}.Key("contributes")
	r.Format, r.Holder = vsCodeFormat.Format, contributes.Get("languageModelTools")
	for _, member := range contributes.Each {
		if member.Key == "languageModelToolSets" {
			r.Parts = append(r.Parts, leftover.Field(member, path))
		} else if member != r.Holder && leftover.HoldsTools(member) {
			r.Parts = append(r.Parts, leftover.Tools(member, path))
		}
	}
	if !r.Holder.Is(source.List) {
		r.list(r.Holder, path, listContext{})
		return
	}
	for _, written := range r.Holder.Each {
		// VS Code takes no other description, so one under that key must not pass for the model's.
		if written.Is(source.Mapping) && written.Get("modelDescription").Str() == "" {
			r.skipMalformed(written, "the tool has no modelDescription, so VS Code does not register it")
		} else {
			r.entry(respelt(written, vsCodeKeys), listContext{format: vsCodeFormat})
		}
	}
}

// respelt returns a mapping with other keys for some members. A member that had such a key gets "x-" before it.
func respelt(n *source.Node, keys map[string]string) *source.Node {
	changed := *n
	changed.SetItems(slices.Clone(n.Items()))
	for written, key := range keys {
		if n.Get(written) != nil && n.Get(key) != nil {
			changed.Get(key).Key = "x-" + key
		}
		if member := changed.Get(written); member != nil {
			member.Key = key
		}
	}
	return &changed
}

// An MCPB manifest's tools have a name and a description for people, and may have nothing else
// (mcpb-manifest-v0.4.schema.json in @anthropic-ai/mcpb). The format was first called DXT.
var mcpbFormat = &Format{
	Format: model.Format{Name: "mcpb", HoldsOnlyNames: true},
	read: func(entry *source.Node) (model.Definition, bool) {
		others := entry.StandIn("additionalProperties", source.Bool)
		others.Text = "true"
		anything := entry.StandIn("", source.Mapping)
		anything.SetItems([]source.Node{typeAt(entry, "object"), others})
		return model.Definition{Source: entry, Input: &anything}, true
	},
}

// isManifest leaves one that has schemas all the same to be read as a tool list.
func isManifest(root *source.Node) bool {
	hasVersion := either(root, "manifest_version", "dxt_version", "mcpb_version").Is(source.String)
	return hasVersion && !leftover.HoldsSchema(root.Get("tools"))
}

func (r *listReader) manifest(root *source.Node) {
	r.Format = mcpbFormat.Format
	r.list(root.Get("tools"), nil, listContext{format: mcpbFormat})
	if generated := root.Get("tools_generated"); isTrue(generated) {
		r.IsIncomplete = true
		r.Parts = append(r.Parts, model.Part{
			Kind: model.Unmapped, Path: facts.Path{}.Key(generated.Key), Node: generated,
			Name: "'tools_generated'", Plural: "the tools that the server generates", Why: "are not listed",
		})
	}
}
