// Package yamlout writes JSON values as YAML that reads back the same, in YAML 1.1 and 1.2 alike.
//
// [Node] quotes whatever either version would take for something else, and [Tidy] lays a value out for people.
// An [Editor] changes parts of a user's file, and keeps its comments.
package yamlout

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
	kyaml "sigs.k8s.io/yaml"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// Sorted writes v where the order of keys does not matter.
func Sorted(v any) ([]byte, error) {
	// This library rounds long numbers, so its output counts only if it reads back.
	if text, err := kyaml.JSONToYAML(jsonvalue.Append(nil, v)); err == nil && readsBack(text, v) {
		return text, nil
	}
	return Ordered(v)
}

// Ordered writes v with the keys of each [jsonvalue.Object] in their order.
func Ordered(v any) ([]byte, error) {
	text, err := Write(Node(v))
	if err == nil && !readsBack(text, v) {
		err = errors.New("the YAML would not read back as the same value; write JSON instead")
	}
	return text, err
}

func readsBack(text []byte, v any) bool {
	return sameValue(text, jsonvalue.Append(nil, v))
}

func sameValue(text, other []byte) bool {
	written, err := source.Parse("output.yaml", text)
	if err != nil {
		return false
	}
	meant, err := source.Parse("output.yaml", other)
	return err == nil && jsonvalue.Equal(written.Value(), meant.Value())
}

// Write renders a tree in this project's layout. It breaks no line that the tree does not.
func Write(root *yaml.Node) ([]byte, error) {
	text, err := yaml.Dump(withMasks(root),
		yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1), yaml.WithUnicode(true))
	return withoutMasks(text), err
}

// ambiguous matches the plain scalars that some version of YAML does not read as text.
var ambiguous = lazy.Regexp(`^(?i:|~|null|true|false|yes|no|on|off|y|n|<<|=|[-+]?\.(inf|nan)|[-+]?\.?\d[\w.:+ -]*|[-+]?\.)$`)

// Node returns v as a tree in block style.
func Node(v any) *yaml.Node {
	switch v := v.(type) {
	case map[string]any:
		return Node(jsonvalue.Sorted(v))
	case jsonvalue.Object:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, member := range v {
			key := Node(member.Key)
			if key.Style == yaml.LiteralStyle {
				key.Style = yaml.DoubleQuotedStyle
			}
			mapping.Content = append(mapping.Content, key, Node(member.Value))
		}
		return mapping
	case []any:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v {
			list.Content = append(list.Content, Node(item))
		}
		return list
	case string:
		return text(v)
	case json.Number:
		// YAML 1.1 wants a point and a sign around an exponent.
		if mantissa, exponent, ok := strings.Cut(string(v), "e"); ok {
			return &yaml.Node{
				Kind: yaml.ScalarNode, Value: mantissa + ".0e" + strings.Replace("+"+exponent, "+-", "-", 1),
			}
		}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: jsonvalue.String(v)}
}

func text(value string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	const joiner = '\u200D' // It is a part of many emoji.
	unusual := strings.ContainsFunc(value, func(r rune) bool { return r != '\n' && r != joiner && !unicode.IsPrint(r) })
	switch isMultiline := strings.Contains(value, "\n"); {
	case ambiguous().MatchString(value) || unusual || (isMultiline && strings.TrimLeft(value, " \n") != value):
		n.Style = yaml.DoubleQuotedStyle
	case isMultiline:
		n.Style = yaml.LiteralStyle
	}
	return n
}
