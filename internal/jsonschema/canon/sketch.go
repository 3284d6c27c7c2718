package canon

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// sketchDepth is how many levels of a schema its sketch covers.
const sketchDepth = 6

// A Sketch is the same for schemas that are [EqualBesides] the spare annotations, and seldom for others.
type Sketch [sha256.Size]byte

// A Sketcher finds the few schemas among many that are worth comparing. Its zero value is ready.
type Sketcher struct {
	// IsSpare, when set, names the annotations that do not count.
	IsSpare func(keyword string) bool
	known   map[sketched]Sketch
}

type sketched struct {
	schema *Schema
	depth  int
}

// Of returns the sketch of s.
func (k *Sketcher) Of(s *Schema) Sketch {
	if k.known == nil {
		k.known = map[sketched]Sketch{}
	}
	return k.sketch(s, sketchDepth)
}

func (k *Sketcher) sketch(s *Schema, depth int) Sketch {
	if known, ok := k.known[sketched{s, depth}]; ok || depth == 0 {
		return known
	}
	bare := *s
	bare.Notes = slices.DeleteFunc(slices.Clone(s.Notes), func(n Note) bool { return k.IsSpare != nil && k.IsSpare(n.Keyword) })
	if bare.isBareRef() {
		return k.sketch(s.Ref, depth)
	}
	if len(bare.Properties) == 0 {
		bare.Properties = nil // Equal takes an empty list for none.
	}
	own, children := splitOffChildren(&bare, Canonical)
	text := jsonvalue.Append(nil, own)
	for _, child := range children {
		text = fmt.Appendf(text, " %s %x", child.Name, k.sketch(child.Schema, depth-1))
	}
	k.known[sketched{s, depth}] = sha256.Sum256(text)
	return k.known[sketched{s, depth}]
}
