package finding

import (
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// DefinitionsOn identifies the definitions that a JSON Pointer into a schema passes through, by their
// contents. A path's identity lacks their names, and would else be the same in each of them.
func DefinitionsOn(root *source.Node, pointer []string) (contents []string) {
	for i, step := range (facts.Path{}).Pointer(pointer) {
		root = root.Step(pointer[i])
		if step.Kind == facts.Definition {
			contents = append(contents, Hash(nameless(root, nil)...))
		}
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
