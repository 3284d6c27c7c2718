package yamlout

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// An Editor changes parts of a YAML file, and keeps its comments and other values, though not its layout.
// It never changes a value that has an anchor, since aliases mean that value.
type Editor struct {
	// Root is the file's top-level mapping.
	Root *yaml.Node
	// IsOwnKey, when set, names the keys that stay in a schema when a new one lacks them.
	IsOwnKey func(key string) bool

	document *yaml.Node
	original []byte
	changed  bool
	// differing saves merge from finding a deep difference again at each level above it.
	differing map[[2]*yaml.Node]bool
	// isJSON marks a file that programs may read as JSON, which it must then stay.
	isJSON bool
	// directives are the lines before "---", where one of them is a directive. The library would drop them.
	directives string
}

// Edit opens the content of a file whose top level is a mapping.
func Edit(file string, content []byte) (*Editor, error) {
	text, err := source.Text(file, content)
	if err != nil {
		return nil, err
	}
	e := &Editor{original: content, isJSON: source.HasJSONExtension(file)}
	if root, err := source.ParseJSON(file, text); err == nil && root.Is(source.Mapping) && root.Len() > 0 {
		e.Root, e.isJSON = Node(root.Ordered()), true
		e.document = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{e.Root}}
		return e, nil
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if start := regexp.MustCompile(prologue).FindString(text); start != "" {
		e.directives, text = strings.TrimSpace(start)+"\n", text[len(start):]
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source.ForYAMLLibrary(text)), &document); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode { // It holds only comments.
		document = yaml.Node{
			Kind: yaml.DocumentNode, HeadComment: strings.TrimSpace(text),
			Content: []*yaml.Node{{Kind: yaml.MappingNode}},
		}
	}
	e.Root, e.document = document.Content[0], &document
	return e, nil
}

// prologue matches the start of a file from its comments to the "---" after its %YAML directive.
const prologue = `^(?:[ \t]*(?:#.*)?\n)*%YAML.*\n(?:[ \t]*(?:#.*)?\n)*---\s`

// Bytes returns the file, which is the very same when nothing was changed.
func (e *Editor) Bytes() ([]byte, error) {
	if !e.changed {
		return e.original, nil
	}
	restoreAnchors(e.document, map[*yaml.Node]bool{})
	text, err := Document(e.document)
	if err == nil && e.isJSON {
		text, err = asJSON(text)
	}
	text = append([]byte(e.directives), text...)
	if bytes.Contains(e.original, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, err
}

func asJSON(text []byte) ([]byte, error) {
	root, err := source.Parse("output.yaml", text)
	return jsonvalue.Indent(root.Ordered()), err
}

// restoreAnchors moves an anchored value that was replaced to its first alias.
func restoreAnchors(n *yaml.Node, defined map[*yaml.Node]bool) {
	defined[n] = true
	for i, child := range n.Content {
		if child.Kind == yaml.AliasNode && !defined[child.Alias] {
			n.Content[i] = child.Alias
			child.Alias.HeadComment, child.Alias.LineComment, child.Alias.FootComment = child.HeadComment, child.LineComment, child.FootComment
		}
		if child.Value == "<<" && child.Tag == "!!merge" {
			child.Tag = "" // Or it would be written out.
		}
		restoreAnchors(n.Content[i], defined)
	}
}

func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// keyFinder is indexOf for many questions about the keys that a mapping has now.
func keyFinder(mapping *yaml.Node) func(key string) int {
	const fewNodes = 32
	if len(mapping.Content) <= fewNodes {
		return func(key string) int { return indexOf(mapping, key) }
	}
	valueAt := make(map[string]int, len(mapping.Content)/2)
	for i := 1; i < len(mapping.Content); i += 2 {
		valueAt[mapping.Content[i-1].Value] = i
	}
	return func(key string) int { return valueAt[key] - 1 }
}

// Get returns the value of a key, or nil.
func (e *Editor) Get(mapping *yaml.Node, key string) *yaml.Node {
	if i := indexOf(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

// private returns a copy of n that no alias means, or n itself when none does.
func private(n *yaml.Node) *yaml.Node {
	comments := n // An alias has its own.
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	} else if n.Anchor == "" {
		return n
	}
	var clone func(*yaml.Node) *yaml.Node
	clone = func(n *yaml.Node) *yaml.Node {
		copied := *n
		copied.Anchor, copied.Content = "", nil
		for _, child := range n.Content {
			copied.Content = append(copied.Content, clone(child))
		}
		return &copied
	}
	copied := clone(n)
	copied.HeadComment, copied.LineComment, copied.FootComment = comments.HeadComment, comments.LineComment, comments.FootComment
	return copied
}

// Own returns the list or mapping under key, safe to change. It adds an empty one if there is none.
func (e *Editor) Own(mapping *yaml.Node, key string, kind yaml.Kind) *yaml.Node {
	if indexOf(mapping, key) < 0 {
		mapping.Content = append(mapping.Content, Node(key), &yaml.Node{})
	}
	own := e.OwnItem(mapping, indexOf(mapping, key)+1)
	if own.Kind != kind || len(own.Content) == 0 {
		mapping.Content[indexOf(mapping, key)].LineComment += own.LineComment
		*own = yaml.Node{Kind: kind}
	}
	return own
}

// OwnItem returns an item of a list, safe to change.
func (e *Editor) OwnItem(list *yaml.Node, index int) *yaml.Node {
	list.Content[index] = private(list.Content[index])
	return list.Content[index]
}

// Append adds an item to a list.
func (e *Editor) Append(list *yaml.Node, item any) {
	list.Content, e.changed = append(list.Content, Tidy(item)), true
}

// Remove deletes a key, if it is there.
func (e *Editor) Remove(mapping *yaml.Node, key string) {
	if i := indexOf(mapping, key); i >= 0 {
		mapping.Content, e.changed = slices.Delete(mapping.Content, i, i+2), true
	}
}

// RemoveEach deletes the nodes at some indexes of a list, or of a mapping's keys and values.
func (e *Editor) RemoveEach(holder *yaml.Node, indexes map[int]bool) {
	var kept []*yaml.Node
	for i, n := range holder.Content {
		if !indexes[i] {
			kept = append(kept, n)
		}
	}
	holder.Content, e.changed = kept, e.changed || len(kept) < len(holder.Content)
}

// Set gives a key a value, and keeps whatever of the old value is the same.
// A new key goes after the key named after, or else at the end.
func (e *Editor) Set(mapping *yaml.Node, key string, value any, after string) {
	e.SetSchemas(mapping, key, value, after, Schemas{})
}

// SetSchemas is [Editor.Set] for a value that is or holds schemas.
func (e *Editor) SetSchemas(mapping *yaml.Node, key string, value any, after string, schemas Schemas) {
	fresh := Tidy(jsonvalue.Object{{Key: key, Value: value}}).Content
	if i := indexOf(mapping, key); i >= 0 {
		mapping.Content[i+1] = e.merge(mapping.Content[i], mapping.Content[i+1], fresh[1], schemas)
		return
	}
	at := len(mapping.Content)
	if i := indexOf(mapping, after); i >= 0 {
		at = i + 2
	}
	mapping.Content, e.changed = slices.Insert(mapping.Content, at, fresh...), true
}

// SetEach is [Editor.SetSchemas] for each of members, with the new keys at the end.
func (e *Editor) SetEach(mapping *yaml.Node, members jsonvalue.Object, schemas Schemas) {
	find := keyFinder(mapping)
	for _, member := range members {
		fresh := Tidy(jsonvalue.Object{member}).Content
		if i := find(member.Key); i >= 0 {
			mapping.Content[i+1] = e.merge(mapping.Content[i], mapping.Content[i+1], fresh[1], schemas)
		} else {
			mapping.Content, e.changed = append(mapping.Content, fresh...), true
		}
	}
}

// Reshape moves keys into the mapping under nested, or out of it, so that Set finds
// their comments there. Each of keys holds a name outside and the name inside.
func (e *Editor) Reshape(mapping *yaml.Node, nested string, inwards bool, keys ...[2]string) {
	if (indexOf(mapping, nested) >= 0) == inwards {
		return
	}
	e.changed = true
	at, inner := indexOf(mapping, nested), &yaml.Node{Kind: yaml.MappingNode}
	if !inwards {
		inner = private(mapping.Content[at+1])
		e.Remove(mapping, nested)
	}
	for _, key := range keys {
		if i := indexOf(mapping, key[0]); inwards && i >= 0 {
			mapping.Content[i].Value = key[1]
			if at < 0 || i < at {
				at = i
			}
			inner.Content = append(inner.Content, mapping.Content[i:i+2]...)
			mapping.Content = slices.Delete(mapping.Content, i, i+2)
		} else if i := indexOf(inner, key[1]); !inwards && i >= 0 {
			inner.Content[i].Value = key[0]
			mapping.Content, at = slices.Insert(mapping.Content, at, inner.Content[i:i+2]...), at+2
		}
	}
	if inwards && at >= 0 {
		mapping.Content = slices.Insert(mapping.Content, at, Node(nested), inner)
	}
}
