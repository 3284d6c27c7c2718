package importer

import (
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/yamlout"
)

// isOwnKey names the keys of a schema that a user adds, and no source knows of.
func isOwnKey(key string) bool { return key == "deprecated" || strings.HasPrefix(key, "x-") }

// saysAll reports whether the contract's schema is the source's, but for the user's own keys.
func saysAll(old, now *canon.Schema) bool { return canon.EqualBesides(old, now, isOwnKey) }

// schemasInSchema tells a subschema by its position from a property or a value that is named like a keyword.
func schemasInSchema() yamlout.Schemas {
	return yamlout.Schemas{Here: true, Inside: func(keyword string) yamlout.Schemas {
		switch holding := canon.Holds(keyword); {
		case holding.Several():
			return schemasInProperties()
		case holding == canon.OneSchema:
			return schemasInSchema()
		}
		return yamlout.Schemas{}
	}}
}

func schemasInProperties() yamlout.Schemas {
	return yamlout.Schemas{Inside: func(string) yamlout.Schemas { return schemasInSchema() }}
}

// schemasUnder says where the schemas are in the value of a tool's key.
func schemasUnder(key string) yamlout.Schemas {
	switch key {
	case "args":
		return schemasInProperties()
	case "input_schema", "output_schema":
		return schemasInSchema()
	}
	return yamlout.Schemas{}
}
