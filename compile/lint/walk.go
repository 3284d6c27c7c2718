package lint

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// A visitor takes a schema with the tokens of its JSON Pointer, which it must not keep, and the edge that led to it.
type visitor func(schema *canon.Schema, path []string, edge canon.Edge)

// walk visits each schema of the document where it stands. The root has no edge, and a definition that of "$defs".
func (p *pass) walk(s side, visit visitor) {
	walkFrom(s.doc.Root, p.pointer[:0], canon.Edge{}, visit)
	for _, def := range s.doc.Defs {
		walkFrom(def.Schema, slices.Clip(def.Path),
			canon.Edge{Keyword: "$defs", Key: def.Schema.Name, Keyed: true}, visit)
	}
}

func walkFrom(schema *canon.Schema, path []string, from canon.Edge, visit visitor) {
	visit(schema, path, from)
	for edge, child := range schema.Children {
		if edge.Keyword == "$ref" {
			continue
		}
		below := append(path, edge.Keyword) //nolint:gocritic // The walk shares one buffer.
		if edge.Keyed {
			below = append(below, edge.Key)
		}
		walkFrom(child, below, edge, visit)
	}
}
