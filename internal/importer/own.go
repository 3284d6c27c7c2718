package importer

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/yamlout"
)

// keepsInSchema keeps the user's own keys, which no source knows of: deprecations and x- keys.
// It tells them by their position from a property or a value that has such a name.
func keepsInSchema(path []string) bool {
	for len(path) > 1 {
		switch {
		case slices.Contains(collectionKeywords, path[0]):
			path = path[2:]
		case slices.Contains(subschemaKeywords, path[0]):
			path = path[1:]
		default:
			return false
		}
	}
	return len(path) == 1 && (path[0] == "deprecated" || strings.HasPrefix(path[0], "x-"))
}

func keepsInProperties(path []string) bool { return keepsInSchema(path[1:]) }

// A propertyList is a "properties" key and its value, within their mapping.
type propertyList []*yaml.Node

func propertyLists(n *yaml.Node) (lists []propertyList) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Value == "properties" && n.Content[i+1].Kind == yaml.MappingNode {
			lists = append(lists, n.Content[i:i+2:i+2])
		}
		lists = append(lists, propertyLists(child)...)
	}
	return lists
}

// likeness is the share of all their names that two lists have in common.
func (p propertyList) likeness(other propertyList) float64 {
	counts := map[string]int{}
	for i, key := range slices.Concat(p[1].Content, other[1].Content) {
		if i%2 == 0 {
			counts[key.Value]++
		}
	}
	listed := (len(p[1].Content) + len(other[1].Content)) / 2
	return float64(listed-len(counts)) / float64(max(len(counts), 1))
}

// followMoves gives an object that moved, as into $defs or a union, the comments
// and own keys that it had. before holds copies of the lists that the file had.
// The editor keeps the key node of whatever stayed in its place, which tells what did not.
func followMoves(editor *yamlout.Editor, before []propertyList) {
	after := propertyLists(editor.Root)
	gone, added := notIn(before, after), notIn(after, before)
	if len(gone)*len(added) > maxMovePairs {
		return
	}
	for _, list := range added {
		best, most := -1, 0.49
		for i, old := range gone {
			if likeness := list.likeness(old); likeness > most {
				best, most = i, likeness
			}
		}
		if best >= 0 {
			editor.Merge(list, gone[best], keepsInProperties)
			gone = slices.Delete(gone, best, best+1)
		}
	}
}

// maxMovePairs bounds the search when a whole large file is replaced.
const maxMovePairs = 1_000_000

func notIn(lists, others []propertyList) []propertyList {
	keys := make(map[*yaml.Node]bool, len(others))
	for _, other := range others {
		keys[other[0]] = true
	}
	return slices.DeleteFunc(slices.Clone(lists), func(list propertyList) bool { return keys[list[0]] })
}
