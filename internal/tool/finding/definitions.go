package finding

import (
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// Definitions identifies definitions by their contents, and remembers them. A path's identity
// lacks their names, and would else be the same in each of them. The zero value is ready.
type Definitions struct {
	known map[*source.Node]string
	index source.Index
}

// On returns the contents of the definitions that a JSON Pointer into a schema passes through.
func (d *Definitions) On(root *source.Node, pointer []string) (contents []string) {
	for i, step := range (facts.Path{}).Pointer(pointer) {
		root = d.index.Step(root, pointer[i])
		if step.Kind != facts.Definition {
			continue
		}
		if d.known == nil {
			d.known = map[*source.Node]string{}
		}
		if d.known[root] == "" {
			d.known[root] = Hash(nameless(root, nil)...)
		}
		contents = append(contents, d.known[root])
	}
	return contents
}

// nameless appends the keys and values in n, but for descriptions and the targets of references.
func nameless(n *source.Node, texts []string) []string {
	for _, item := range n.Each {
		isText := item.Is(source.String)
		if !isText || (item.Key != "$ref" && item.Key != "description" && item.Key != "title") {
			texts = nameless(item, append(texts, item.Key, item.Text))
		}
	}
	return texts
}
