package provider

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/canon"
	"github.com/toolprobe/toolprobe/internal/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/model"
	"github.com/toolprobe/toolprobe/internal/shape"
)

// MCPDefinition writes a tool as an entry of MCP's tools/list, name first. Nothing is lost.
func MCPDefinition(tool *model.Tool) jsonvalue.Object {
	definition := jsonvalue.Object{{Key: "name", Value: tool.Name}}
	addText(&definition, "title", tool.Title)
	addText(&definition, "description", tool.Description)
	definition.Add("inputSchema", mcpSchema(objectRoot(tool.Args)))
	if output := tool.Output(); output != nil {
		if isObjectSchema(output) {
			output = objectRoot(output)
		}
		definition.Add("outputSchema", mcpSchema(output))
	}
	if annotations := Annotations(tool); len(annotations) > 0 {
		definition.Add("annotations", annotations)
	}
	return definition
}

// Annotations returns the hints that a tool states.
func Annotations(tool *model.Tool) (stated jsonvalue.Object) {
	hints := tool.Annotations
	addText(&stated, "title", hints.Title)
	keys := []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
	for i, hint := range []*bool{hints.ReadOnlyHint, hints.DestructiveHint, hints.IdempotentHint, hints.OpenWorldHint} {
		if hint != nil {
			stated.Add(keys[i], *hint)
		}
	}
	return stated
}

// mcpSchema spells a false property as an object, which clients before 2026-07-28 insist on.
func mcpSchema(s *canon.Schema) jsonvalue.Object {
	schema := canon.Encode(s, canon.Authored)
	listed, _ := schema.Get("properties")
	properties, _ := listed.(jsonvalue.Object)
	for i := range properties {
		if properties[i].Value == false {
			properties[i].Value = canon.Encode(canon.Nothing(), canon.Authored)
		}
	}
	return schema
}

// objectRoot returns s with "type: object" and its properties at the root, where providers look for them.
func objectRoot(s *canon.Schema) *canon.Schema {
	for s.Ref != nil {
		wrapper := *s
		if wrapper.Ref = nil; !wrapper.IsOnlyType() {
			break
		}
		target := *s.Ref
		target.Notes = slices.Clone(s.Notes)
		for _, note := range s.Ref.Notes {
			if _, overridden := s.Note(note.Keyword); !overridden {
				target.Notes = append(target.Notes, note)
			}
		}
		s = &target
	}
	if s.Types == canon.Object {
		return s
	}
	typed := *s
	typed.Types = canon.Object
	return &typed
}

func addText(object *jsonvalue.Object, key, text string) {
	if strings.TrimSpace(text) != "" {
		object.Add(key, text)
	}
}

// isObjectSchema reports whether s allows objects alone, or was meant to and lacks its type.
func isObjectSchema(s *canon.Schema) bool {
	place := new(shape.Atlas).Of(s)
	return !slices.ContainsFunc(place.Variants(), func(v *shape.Variant) bool {
		return v.Types != canon.Object && (v.Types != canon.AnyType || !v.DeclaresAny())
	})
}
