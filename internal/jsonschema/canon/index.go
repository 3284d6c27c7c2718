package canon

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// fewNames is how many names are searched in turn, since an index would cost more.
const fewNames = 16

// A propertyIndex finds the properties of a wide schema by name.
type propertyIndex struct {
	// of is the list that was indexed. A copy of the schema that has other properties cannot use the index.
	of     []Property
	byName map[string]*Schema
}

// IndexProperties makes [Schema.Property] quick for a schema that code has built. [Read] does it for its own.
func (s *Schema) IndexProperties() {
	if len(s.Properties) <= fewNames {
		return
	}
	s.index = &propertyIndex{s.Properties, make(map[string]*Schema, len(s.Properties))}
	for _, p := range slices.Backward(s.Properties) {
		s.index.byName[p.Name] = p.Schema
	}
}

func (index *propertyIndex) covers(properties []Property) bool {
	return index != nil && len(properties) == len(index.of) && &properties[0] == &index.of[0]
}

// A mappingIndex serves the references that lead through a wide mapping.
type mappingIndex struct {
	members map[string]*source.Node
	keys    *spell.Dictionary
}

func (r *reader) indexMapping(n *source.Node) {
	if n.Len() <= fewNames {
		return
	}
	index := &mappingIndex{make(map[string]*source.Node, n.Len()), spell.NewDictionary(n.Keys())}
	for _, member := range n.Each {
		index.members[member.Key] = member
	}
	put(&r.doc.wide, n, index)
}

func (r *reader) indexOf(n *source.Node) *mappingIndex {
	if r.Shared != nil && r.Shared.wide[n] != nil {
		return r.Shared.wide[n]
	}
	return r.doc.wide[n]
}

func (r *reader) step(n *source.Node, token string) *source.Node {
	if index := r.indexOf(n); index != nil {
		return index.members[token]
	}
	return r.steps.Step(n, token)
}

// guess looks for what a word means among the keys of the mappings.
func (r *reader) guess(word string, mappings ...*source.Node) spell.Guess {
	var candidates []string
	for _, n := range mappings {
		if index := r.indexOf(n); index == nil {
			candidates = append(candidates, n.Keys()...)
		} else {
			candidates = append(candidates, index.keys.Guess(word).Near...)
		}
	}
	return spell.GuessAt(word, candidates)
}
