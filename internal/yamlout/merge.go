package yamlout

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Keeps says whether a key of an old value stays when the new value lacks it.
// The path leads from the value to that key, with "" for an item of a list.
type Keeps func(path []string) bool

func (k Keeps) inside(key string) Keeps {
	if k == nil {
		return nil
	}
	return func(path []string) bool { return k(append([]string{key}, path...)) }
}

// Merge makes the value of a mapping's entry say what fresh does, with the comments and kept keys of old.
func (e *Editor) Merge(entry, old []*yaml.Node, keeps Keeps) {
	entry[0].HeadComment, entry[0].LineComment = old[0].HeadComment, old[0].LineComment
	entry[1] = e.merge(entry[0], old[1], entry[1], keeps)
}

// withKept returns fresh with the keys of old that are the user's own.
func withKept(old, fresh *yaml.Node, keeps Keeps) *yaml.Node {
	if old = cmp.Or(old.Alias, old); keeps == nil || old.Kind != yaml.MappingNode || (fresh.Kind != yaml.MappingNode && !isText(fresh)) {
		return fresh
	}
	for i := 0; i < len(old.Content); i += 2 {
		if !keeps([]string{old.Content[i].Value}) {
			continue
		}
		if fresh.Kind == yaml.ScalarNode {
			fresh = &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: []*yaml.Node{Node("type"), fresh}}
		}
		if j := indexOf(fresh, old.Content[i].Value); j < 0 {
			fresh.Content = append(fresh.Content, old.Content[i:i+2]...)
		} else if fresh.Content[j+1].Value == "true" && old.Content[i+1].Kind == yaml.MappingNode {
			fresh.Content[j+1] = old.Content[i+1] // It says the same, and more.
		}
	}
	return fresh
}

// merge returns what should stand in the place of old, under key if it has one.
func (e *Editor) merge(key, old, fresh *yaml.Node, keeps Keeps) *yaml.Node {
	if fresh = withKept(old, fresh, keeps); sameNode(old, fresh) {
		return old
	}
	e.changed = true
	if old = private(old); old.Kind == fresh.Kind && old.Kind != yaml.ScalarNode {
		step := map[yaml.Kind]int{yaml.MappingNode: 2, yaml.SequenceNode: 1}[old.Kind]
		for i := 0; i < len(fresh.Content); i += step {
			if step == 1 {
				if j := slices.IndexFunc(old.Content, func(item *yaml.Node) bool { return sameNode(item, fresh.Content[i]) }); j >= 0 {
					fresh.Content[i] = old.Content[j]
				} else if i < len(old.Content) && old.Content[i].Kind == yaml.MappingNode {
					fresh.Content[i] = e.merge(nil, old.Content[i], fresh.Content[i], keeps.inside(""))
				}
			} else if j := indexOf(old, fresh.Content[i].Value); j >= 0 {
				fresh.Content[i], fresh.Content[i+1] = old.Content[j], e.merge(old.Content[j], old.Content[j+1], fresh.Content[i+1], keeps.inside(old.Content[j].Value))
			}
		}
		if fresh.Style &= old.Style; len(fresh.Content) == 0 {
			fresh.Style = yaml.FlowStyle
		}
	}
	fresh.HeadComment, fresh.FootComment = old.HeadComment, old.FootComment
	// A comment at the end of a line belongs to the value only while that stays on the line.
	switch onOneLine := fresh.Kind == yaml.ScalarNode || fresh.Style == yaml.FlowStyle; {
	case key == nil:
		fresh.LineComment = old.LineComment
	case onOneLine:
		fresh.LineComment, key.LineComment = cmp.Or(old.LineComment, key.LineComment), ""
	default:
		key.LineComment = cmp.Or(key.LineComment, old.LineComment)
	}
	return fresh
}

// sameNode takes a type's name and {type: NAME} as the same, as a contract does.
func sameNode(a, b *yaml.Node) bool {
	a, b = cmp.Or(a.Alias, a), cmp.Or(b.Alias, b)
	if a.Kind == yaml.MappingNode && b.Kind == yaml.ScalarNode && len(a.Content) == 2 && a.Content[0].Value == "type" {
		a = a.Content[1]
	}
	return a.Kind == b.Kind && a.Value == b.Value && isText(a) == isText(b) && slices.EqualFunc(a.Content, b.Content, sameNode)
}

// isText does not use ShortTag, which takes a number that [Node] made for text.
func isText(n *yaml.Node) bool { return n.Tag == "!!str" }
