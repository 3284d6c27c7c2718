package importer

import (
	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/yamlout"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// prunesOutput holds when the source could have given an output schema that suits a contract, and did not.
func (im *importer) prunesOutput(old, now *model.Tool) bool {
	isGone := old.Output() != nil && (now.Output() == nil || !fitsContract(now.Output()))
	return im.Prune && im.list.Format.HoldsOutput && isGone
}

// pruneFields drops the fields of MCP that a contract holds under x- keys.
func (im *importer) pruneFields(editor *yamlout.Editor, entry *yaml.Node, tool writtenTool) {
	for _, key := range []string{"x-meta", "x-icons"} {
		if _, has := tool.entry.Get(key); !has && im.Prune && im.list.Format.Name == "mcp" {
			editor.Remove(entry, key)
		}
	}
}

// pruneDefinitions drops the new ones that nothing uses, and when pruning those that have lost their last user.
// One that no tool used before is the user's to keep, with all that it refers to. It reports whether any went.
func (im *importer) pruneDefinitions(editor *yamlout.Editor, before, after *model.Contract) bool {
	mayGo := map[string]bool{}
	for _, name := range after.Source.Get("$defs").Keys() {
		mayGo[name] = true
	}
	if len(mayGo) == 0 {
		return false
	}
	wasUsed := definitionsReached(before, nil)
	for _, name := range before.Source.Get("$defs").Keys() {
		mayGo[name] = im.Prune && wasUsed[name]
	}
	isNeeded := definitionsReached(after, func(name string) bool { return !mayGo[name] })
	defs, unused := editor.Own(editor.Root, "$defs", yaml.MappingNode), map[int]bool{}
	for i := 0; i < len(defs.Content); i += 2 {
		if name := defs.Content[i].Value; mayGo[name] && !isNeeded[name] {
			unused[i], unused[i+1] = true, true
		}
	}
	if editor.RemoveEach(defs, unused); len(defs.Content) == 0 {
		editor.Remove(editor.Root, "$defs")
	}
	return len(unused) > 0
}

// definitionsReached names the shared definitions that the tools lead to, or any that isStart picks.
func definitionsReached(contract *model.Contract, isStart func(name string) bool) map[string]bool {
	definitionOf := sharedDefinitions(contract)
	var starts []*canon.Schema
	for s, definition := range definitionOf {
		if isStart != nil && isStart(definition.Name) {
			starts = append(starts, s)
		}
	}
	for _, tool := range contract.Tools {
		starts = append(starts, tool.Input().Root)
		if tool.Output() != nil {
			starts = append(starts, tool.Output())
		}
	}
	reached := map[string]bool{}
	for _, s := range canon.All(starts...).Reachable() {
		if definition := definitionOf[s]; definition != nil {
			reached[definition.Name] = true
		}
	}
	return reached
}
