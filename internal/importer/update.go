package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/canon"
	"github.com/toolprobe/toolprobe/internal/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/model"
	"github.com/toolprobe/toolprobe/internal/opaque"
	"github.com/toolprobe/toolprobe/internal/spell"
	"github.com/toolprobe/toolprobe/internal/yamlout"
)

// update changes only what the list says differently. Triggers, mocks, comments and other tools stay.
func (im *importer) update(file string, existing []byte) ([]byte, error) {
	compiled, err := compile.Bytes(file, existing)
	if err != nil {
		return nil, err
	}
	contract := opaque.Open(*compiled)
	if !contract.IsContract() {
		return nil, fmt.Errorf("%s is no contract, so it is not overwritten", file)
	}
	editor, err := yamlout.Edit(file, existing)
	if err != nil {
		return nil, err
	}
	before := propertyLists(editor.Root)
	for i, list := range before {
		before[i] = slices.Clone(list) // Editing shifts the entries of a mapping.
	}
	current, incoming := contract.ByName(), im.list.ByName()
	for _, tool := range contract.Tools {
		if incoming[tool.Name] == nil {
			im.warnf("tool %s is not in %s; it stays until you remove it", spell.Quote(tool.Name), im.list.File)
		}
		im.reserveKept(tool, incoming[tool.Name])
	}
	im.writeTools(current)

	tools := editor.Own(editor.Root, "tools", yaml.SequenceNode)
	for _, tool := range im.written {
		if old := current[tool.Name]; old == nil {
			editor.Append(tools, tool.entry)
		} else {
			im.updateTool(editor, editor.OwnItem(tools, old.Index), old, tool)
		}
	}
	for _, def := range im.defs.written {
		if editor.Get(editor.Root, "$defs") == nil {
			editor.Set(editor.Root, "$defs", jsonvalue.Object{}, "contract")
		}
		editor.SetKeeping(editor.Own(editor.Root, "$defs", yaml.MappingNode), def.Key, def.Value, "", keepsInSchema)
	}
	followMoves(editor, before)
	return editor.Bytes()
}

// sameArguments leaves forbidden arguments aside, since those of the contract stay in any case.
func sameArguments(old, now *model.Tool) bool {
	return canon.Equal(old.Input().Root, now.Input().Root) || canon.Equal(old.Args(), now.Args())
}

// unchangedProperties returns, by name, the old schemas of the properties that the source has not changed.
func unchangedProperties(old, now *canon.Schema) map[string]*canon.Schema {
	unchanged := map[string]*canon.Schema{}
	for _, p := range now.Properties {
		if was := old.Property(p.Name); canon.Equal(was, p.Schema) {
			unchanged[p.Name] = was
		}
	}
	return unchanged
}

// asWritten returns the new arguments with the contract's own spelling of those that are unchanged, such as a $ref.
func asWritten(old *model.Tool, now *canon.Schema) *canon.Schema {
	if old == nil {
		return now
	}
	unchanged, respelt := unchangedProperties(old.Input().Root, now), *now
	respelt.Properties = slices.Clone(now.Properties)
	for i, p := range respelt.Properties {
		respelt.Properties[i].Schema = cmp.Or(unchanged[p.Name], p.Schema)
	}
	return &respelt
}

// keepsOutput is true too when the list has none, since the mocks depend on it.
func keepsOutput(old, now *model.Tool) bool {
	return now.Output() == nil || !fitsContract(now.Output()) || canon.Equal(old.Output(), now.Output())
}

// reserveKept protects the shared definitions that a schema which stays refers to.
func (im *importer) reserveKept(old, now *model.Tool) {
	var kept []*canon.Schema
	if now == nil || sameArguments(old, now) {
		kept = old.Args().Reachable()
	} else {
		for _, p := range unchangedProperties(old.Input().Root, now.Input().Root) {
			kept = append(kept, p.Reachable()...)
		}
	}
	if old.Output() != nil && (now == nil || keepsOutput(old, now)) {
		kept = append(kept, old.Output().Reachable()...)
	}
	for _, s := range kept {
		if s.Name != "" && !slices.ContainsFunc(slices.Concat(old.Input().Defs, definitionsOf(old.Result())), func(d canon.Definition) bool { return d.Schema == s }) {
			im.defs.taken[s.Name] = s
		}
	}
}

func definitionsOf(doc *canon.Document) []canon.Definition {
	if doc == nil {
		return nil
	}
	return doc.Defs
}

func (im *importer) updateTool(editor *yamlout.Editor, entry *yaml.Node, old *model.Tool, tool writtenTool) {
	previous := "name"
	sync := func(key string, stays bool) {
		if value, has := tool.entry.Get(key); !stays && has {
			keeps := map[string]yamlout.Keeps{"args": keepsInProperties, "input_schema": keepsInSchema, "output_schema": keepsInSchema}
			editor.SetKeeping(entry, key, value, previous, keeps[key])
		} else if !stays {
			editor.Remove(entry, key)
		}
		if editor.Get(entry, key) != nil {
			previous = key
		}
	}
	sync("title", !im.list.Format.HoldsHints)
	sync("description", tool.Description == "")
	sync("annotations", !im.list.Format.HoldsHints)

	argumentsStay := sameArguments(old, tool.Tool)
	if _, whole := tool.entry.Get("input_schema"); !argumentsStay {
		editor.Reshape(entry, "input_schema", whole, [2]string{"args", "properties"}, [2]string{"required_args", "required"})
	}
	for _, key := range []string{"args", "required_args", "input_schema"} {
		sync(key, argumentsStay)
	}
	if listed, ok := tool.entry.Get("forbidden_args"); ok {
		names := jsonvalue.Strings(old.Forbidden)
		for _, name := range listed.([]any) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		editor.Set(entry, "forbidden_args", names, previous)
	}
	if old.Output() != nil && tool.Output() == nil && im.list.Format.HoldsOutput {
		im.warnf("tool %s has no output schema in %s; yours stays until you remove it", spell.Quote(tool.Name), im.list.File)
	}
	sync("triggers", true)
	sync("output_schema", keepsOutput(old, tool.Tool))
	for _, member := range tool.entry {
		if strings.HasPrefix(member.Key, "x-") {
			editor.Set(entry, member.Key, member.Value, "")
		}
	}
}
