package canon_test

import (
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

func TestDigests(t *testing.T) {
	// The schemas of a group share a digest, and those of different groups do not.
	groups := [][]string{
		{
			`{properties: {a: {type: string}, b: {type: string}}}`,
			`{description: D, properties: {b: {$ref: "#/$defs/X"}, a: {$ref: "#/$defs/X", title: T}}, $defs: {X: {type: string}}}`,
		},
		{`{properties: {a: {type: string}, b: {type: number}}}`},
		{`{properties: {a: {type: number}, b: {type: string}}}`},
		{`{const: 1}`, `{enum: [1]}`},
		{`false`},
		{`true`, `{}`},
		{
			`{$ref: "#/$defs/A", $defs: {A: {items: {properties: {x: {$ref: "#/$defs/A"}}}}}}`,
			`{$ref: "#/$defs/B", $defs: {B: {items: {properties: {x: {$ref: "#/$defs/B"}}}}}}`,
		},
		{`{items: {$ref: "#/$defs/C"}, $defs: {C: {properties: {x: {$ref: "#/$defs/C"}}}}}`},
	}
	var digests canon.Digests
	groupOf := map[string]int{}
	for i, group := range groups {
		var first string
		for j, text := range group {
			root, err := source.Parse("s.yaml", []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			digest := digests.Of(canon.Read(root, canon.Options{}).Root)
			if j == 0 {
				first = digest
			}
			if other, known := groupOf[digest]; digest != first || (known && other != i) {
				t.Errorf("%s has the digest of group %d, want %d", text, other, i)
			}
			groupOf[digest] = i
		}
	}
}
