package traffic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// fromPairs uses up OTLP's form of a map, since a copy would double a record's memory.
func fromPairs(pairs []source.Node) []source.Node {
	for i := range pairs {
		key, at := pairs[i].Get("key").Str(), pairs[i].Pos
		pairs[i] = fromAnyValue(pairs[i].Get("value"))
		pairs[i].Key, pairs[i].Pos = key, at
	}
	return pairs
}

func fromAnyValue(value *source.Node) source.Node {
	if !value.Is(source.Mapping) || value.Len() == 0 {
		return source.Node{}
	}
	switch typed := value.Items()[0]; typed.Key {
	case "kvlistValue":
		return *source.NewMapping(typed.Pos, fromPairs(itemsOf(typed.Get("values")))...)
	case "arrayValue":
		items := itemsOf(typed.Get("values"))
		for i := range items {
			items[i] = fromAnyValue(&items[i])
		}
		return *source.NewList(typed.Pos, items...)
	case "intValue": // It is written as a string.
		if number, err := source.ParseJSON("", typed.Text); err == nil && number.Kind == source.Number {
			return *number
		}
		return typed
	default:
		return typed
	}
}

func itemsOf(list *source.Node) []source.Node {
	if list == nil {
		return nil
	}
	return list.Items()
}

// A leaf is an attribute whose key is a path.
type leaf struct {
	path  []string
	value *source.Node
}

// indexed rebuilds the messages that attributes such as "gen_ai.prompt.0.role" spell out, or returns nil.
func indexed(attributes *source.Node, prefix string) *source.Node {
	const deepest = 10
	var leaves []leaf
	for _, attribute := range attributes.Each {
		if rest, ok := strings.CutPrefix(attribute.Key, prefix); ok && rest != "" && isDigit(rest[0]) {
			path := slices.DeleteFunc(strings.SplitN(rest, ".", deepest), func(step string) bool {
				// OpenInference adds these steps.
				return step == "" || step == "message" || step == "tool_call" || step == "message_content"
			})
			leaves = append(leaves, leaf{path, attribute})
		}
	}
	if leaves == nil {
		return nil
	}
	slices.SortFunc(leaves, func(a, b leaf) int {
		return slices.CompareFunc(a.path, b.path, func(x, y string) int {
			return cmp.Or(len(x)-len(y), cmp.Compare(x, y))
		})
	})
	return new(nest(leaves, 0))
}

func nest(leaves []leaf, depth int) source.Node {
	if len(leaves[0].path) == depth {
		return *leaves[0].value
	}
	n := source.Node{Kind: source.Mapping, Pos: leaves[0].value.Pos}
	if isDigit(leaves[0].path[depth][0]) {
		n.Kind = source.List
	}
	for len(leaves) > 0 {
		key, count := leaves[0].path[depth], 1
		for count < len(leaves) && leaves[count].path[depth] == key {
			count++
		}
		child := nest(leaves[:count], depth+1)
		child.Key = key
		if key == "contents" {
			child.Key = "content"
		}
		n.Add(child)
		leaves = leaves[count:]
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
