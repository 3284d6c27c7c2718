package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// maxChain bounds the references that lead from one to the next, and so also ends a cycle of them.
const maxChain = 100

// references follows those of one description.
type references struct {
	root  *source.Node
	files *files.Set
	index source.Index
	// isRead holds the targets that have gone into tools in full.
	isRead map[*source.Node]bool
	// foreign lists the targets in other files, and isForeign has the same.
	foreign   []foreignTarget
	isForeign map[*source.Node]bool
	// movedTo gives the target of each component that only refers to another file, and componentNames the way back.
	movedTo        map[*source.Node]*source.Node
	componentNames map[*source.Node]string
}

// A foreignTarget has the address by which the description would refer to it.
type foreignTarget struct {
	node    *source.Node
	address string
}

func newReferences(root *source.Node, set *files.Set) references {
	r := references{
		root: root, files: set, isRead: map[*source.Node]bool{}, isForeign: map[*source.Node]bool{},
		movedTo: map[*source.Node]*source.Node{}, componentNames: map[*source.Node]string{},
	}
	for _, section := range root.Get("components").Each {
		r.movedTo[section] = r.moved(section)
	}
	for _, component := range r.components {
		target := r.moved(component)
		r.movedTo[component], r.componentNames[target] = target, cmp.Or(r.componentNames[target], component.Key)
	}
	return r
}

// components yields each one with the key of its section.
func (r *references) components(yield func(section string, component *source.Node) bool) {
	for _, section := range r.root.Get("components").Each {
		entries := r.movedTo[section]
		for _, component := range entries.Each {
			if entries.Kind == source.Mapping && !yield(section.Key, component) {
				return
			}
		}
	}
}

// moved returns what n stands for if it only refers to another file, and else n. So splitting a file changes nothing.
func (r *references) moved(n *source.Node) *source.Node {
	ref := n.Get("$ref")
	if ref == nil || n.Len() > 1 || strings.HasPrefix(ref.Text, "#") {
		return n
	}
	target, _ := r.target(ref)
	return cmp.Or(target, n)
}

// nameOf returns what a target is called: as a component, by its key, or after its file.
func (r *references) nameOf(target *source.Node) string {
	name := cmp.Or(r.componentNames[target], target.Key)
	if name == "" && r.isForeign[target] {
		return r.files.Holding(target.Pos).Stem()
	}
	return cmp.Or(name, "Schema")
}

// target returns what the text of ref names, or else nil and the problem.
func (r *references) target(ref *source.Node) (n *source.Node, problem string) {
	if !ref.Is(source.String) {
		return nil, "must be a string; in YAML, quote one that starts with #"
	}
	address, pointer, _ := strings.Cut(ref.Text, "#")
	var file *files.File
	if address != "" {
		var err error
		if file, err = canon.FileOf(r.files, ref); err != nil {
			return nil, err.Error()
		}
	} else if r.files != nil {
		file = r.files.Holding(ref.Pos)
	}
	isForeign := file != nil && file != r.files.Own
	n = r.root
	if isForeign {
		n = file.Root
	}
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	if isWholeFile := pointer == "" && isForeign; !isWholeFile && !strings.HasPrefix(pointer, "/") {
		return nil, "is no JSON Pointer into the description"
	}
	for _, token := range jsonvalue.Tokens(pointer) {
		n = r.step(n, token)
	}
	if n == nil {
		return nil, "points at nothing"
	}
	if isForeign && !r.isForeign[n] {
		address = strings.TrimSuffix(r.files.PathTo(file)+"#"+pointer, "#")
		r.isForeign[n], r.foreign = true, append(r.foreign, foreignTarget{n, address})
	}
	return n, ""
}

// step follows one token of a pointer, also into a component or a section that stands in another file.
func (r *references) step(n *source.Node, token string) *source.Node {
	next := r.index.Step(n, token)
	return cmp.Or(r.movedTo[next], next)
}

// referent returns what a schema refers to, or nil.
func (r *references) referent(schema *source.Node) *source.Node {
	target, _ := r.target(schema.Get("$ref"))
	return target
}

// chain returns a mapping, and then each one that the last refers to.
func (r *references) chain(n *source.Node) ([]*source.Node, *Fault) {
	chain := []*source.Node{n}
	for ref := n.Get("$ref"); ref != nil; ref = n.Get("$ref") {
		var problem string
		if n, problem = r.target(ref); len(chain) > maxChain {
			problem = "leads back to itself, or past the limit of " + spell.Thousands(maxChain) + " references in a row"
		}
		if problem != "" {
			return nil, faultf(ref, "$ref %s %s", spell.Quote(ref.Text), problem)
		}
		chain, r.isRead[n] = append(chain, n), true
	}
	if n.Kind != source.Mapping {
		return nil, faultf(n, "expected a mapping, not %s", n.Kind)
	}
	return chain, nil
}

// object returns the parameter, body or response that n is or refers to. A reference may describe it anew.
func (r *references) object(n *source.Node) (*source.Node, *Fault) {
	chain, fault := r.chain(n)
	if fault != nil {
		return nil, fault
	}
	object := chain[len(chain)-1]
	for _, link := range slices.Backward(chain[:len(chain)-1]) {
		if description := link.Get("description"); description != nil {
			object = new(with(object, *description))
		}
		if ignored := without(link, "$ref", "description"); ignored.Len() > 0 {
			object = new(with(object, ignored.Renamed(ignoredKey)))
		}
	}
	return object, nil
}
