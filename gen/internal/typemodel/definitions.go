package typemodel

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// definitions gives one type to a definition that a tool list repeats in each tool.
// Contents include all that they refer to, so they are compared only where names are equal.
type definitions struct {
	bySchema  map[*canon.Schema]*defined
	byContent map[string]*defined
	// alone holds the definition of each name that only one has had so far, and nil for the other names.
	alone map[string]*canon.Schema
}

type defined struct{ Type *Type }

func newDefinitions() definitions {
	return definitions{map[*canon.Schema]*defined{}, map[string]*defined{}, map[string]*canon.Schema{}}
}

func (d definitions) entryOf(definition *canon.Schema) *defined {
	if entry := d.bySchema[definition]; entry != nil {
		return entry
	}
	first, isRepeat := d.alone[definition.Name]
	if !isRepeat {
		d.alone[definition.Name], d.bySchema[definition] = definition, &defined{}
		return d.bySchema[definition]
	}
	if first != nil {
		d.alone[definition.Name], d.byContent[contentOf(first)] = nil, d.bySchema[first]
	}
	content := contentOf(definition)
	if d.byContent[content] == nil {
		d.byContent[content] = &defined{}
	}
	d.bySchema[definition] = d.byContent[content]
	return d.byContent[content]
}

func contentOf(definition *canon.Schema) string {
	return definition.Name + jsonvalue.String(canon.Encode(definition, canon.Canonical))
}
