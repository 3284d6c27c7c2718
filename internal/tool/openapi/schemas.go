package openapi

import (
	"cmp"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// ignoredKey holds what stands beside a "$ref" in 3.0. There it restricts nothing, and a change to it is still told.
const ignoredKey = "x-ignored-beside-ref"

// definitions are the schemas that references name, each translated once for each side on which it differs.
type definitions struct {
	shared []source.Node
	// pending are those at the end of shared that are yet to be translated.
	pending []variant
	refs    map[variant]string
	// owners gives the schema that each name is kept for, and tried the last number that was put after it.
	owners map[string]*source.Node
	tried  map[string]int
	sides  sides
	// isCopying holds the schemas that are being written out in place of a reference.
	isCopying map[*source.Node]bool
	families  map[*source.Node]*family
}

// A variant is a schema as one side has it.
type variant struct {
	schema *source.Node
	side   side
}

// Shared returns the "$defs" that the tools refer to, or nil if no description was read.
func (r *Reader) Shared() *source.Node {
	if r.root == nil {
		return nil
	}
	return new(mappingAt(cmp.Or(r.root.Get("components").Get("schemas"), r.root), "$defs", r.shared...))
}

func newDefinitions() definitions {
	return definitions{
		refs: map[variant]string{}, owners: map[string]*source.Node{}, tried: map[string]int{}, sides: sides{},
		families: map[*source.Node]*family{}, isCopying: map[*source.Node]bool{},
	}
}

// reserveNames keeps each component's name for it, whatever else asks first.
func (r *Reader) reserveNames() {
	for section, component := range r.components {
		if section == "schemas" {
			r.owners[component.Key] = cmp.Or(r.owners[component.Key], r.movedTo[component])
		}
	}
}

// define returns the "$ref" of a schema among the shared ones.
func (r *Reader) define(schema *source.Node, wanted string, on side) string {
	if !r.differsBySide(schema) {
		on = response
	}
	v := variant{schema, on}
	if ref, ok := r.refs[v]; ok {
		return ref
	}
	if on == request {
		wanted += "Input"
	}
	name := wanted
	for r.owners[name] != nil && r.owners[name] != schema {
		r.tried[wanted] = max(r.tried[wanted], 1) + 1
		name = wanted + strconv.Itoa(r.tried[wanted])
	}
	r.owners[name], r.refs[v] = schema, canon.DefinitionRef(name)
	r.shared, r.pending = append(r.shared, source.Node{Key: name}), append(r.pending, v)
	r.noteRead(schema, on)
	return r.refs[v]
}

func (r *Reader) translatePending() {
	for len(r.pending) > 0 {
		v, i := r.pending[0], len(r.shared)-len(r.pending)
		r.pending = r.pending[1:]
		translated := r.schema(v.schema, v.side, nil)
		r.shared[i] = translated.Renamed(r.shared[i].Key)
	}
}

// copySchema translates a schema for one tool's own use.
func (r *Reader) copySchema(n *source.Node, on side) source.Node {
	if r.isSpent() {
		return n.StandIn(n.Key, source.Mapping)
	}
	r.copied += size(n)
	return r.schema(n, on, nil)
}

func size(n *source.Node) int {
	total := 1
	for _, item := range n.Each {
		total += size(item)
	}
	return total
}

// schema returns n as JSON Schema, for one side. hidden has the properties that the schemas around it leave out.
// What is malformed stays as it is, for the reader of schemas to report.
func (r *Reader) schema(n *source.Node, on side, hidden map[string]bool) source.Node {
	out := *n
	if n.Kind != source.Mapping {
		return out
	}
	hidden = r.hiddenIn(n, on, hidden)
	out.SetItems(make([]source.Node, 0, n.Len()))
	var ignored []source.Node
	for _, member := range n.Each {
		if r.isIgnored(n, member) {
			ignored = append(ignored, *member)
		} else {
			out.Add(r.keyword(n, member, on, hidden))
		}
	}
	if ignored != nil {
		out.Add(mappingAt(&ignored[0], ignoredKey, ignored...))
	}
	return out
}

func (r *Reader) isIgnored(schema, member *source.Node) bool {
	return r.ignoresSiblings && member.Key != "$ref" && (restricts(member) || member.Key == "nullable") &&
		schema.Get("$ref") != nil
}

func restricts(member *source.Node) bool { return canon.Asserts(member.Key) }

// keyword translates one member of a schema.
func (r *Reader) keyword(schema, member *source.Node, on side, hidden map[string]bool) source.Node {
	out, holding := *member, canon.Holds(member.Key)
	switch {
	case member.Key == "$ref":
		if target, _ := r.target(member); target != nil {
			out.Text = r.define(target, r.nameOf(target), on)
		}
		return out
	case member.Key == "discriminator":
		r.accountForSubtypes(schema)
		return r.discriminator(schema, on)
	case len(hidden) > 0 && (member.Key == "required" || member.Key == "properties"):
		out.Remove(func(item source.Node) bool { return hidden[cmp.Or(item.Key, item.Text)] })
	}
	// Under "not" and "if", to require less would be to allow less.
	if !(canon.Edge{Keyword: member.Key}).InPlace() || member.Key == "not" || member.Key == "if" {
		hidden = nil
	}
	if holding == canon.OneSchema && member.Kind != source.List {
		return r.schema(member, on, hidden)
	}
	if holding == canon.NoSchema {
		return out
	}
	translated := make([]source.Node, out.Len())
	for i, written := range out.Each {
		if member.Key == "allOf" {
			translated[i] = r.conjunct(schema, written, on, hidden)
		} else {
			translated[i] = r.schema(written, on, hidden)
		}
	}
	if member.Key == "oneOf" || member.Key == "anyOf" {
		r.tagBranches(schema.Get("discriminator"), member, translated)
	}
	out.SetItems(translated)
	return out
}

// conjunct translates an entry of a schema's allOf.
func (r *Reader) conjunct(schema, entry *source.Node, on side, hidden map[string]bool) source.Node {
	base := r.inherited(schema, entry)
	target := cmp.Or(base, r.referent(entry))
	switch {
	case !r.isCopying[target] && r.showsAny(target, on, hidden): // A definition is the same for all its users.
		r.isCopying[target] = true
		defer delete(r.isCopying, target)
		r.copied += size(target)
		r.noteRead(target, on)
		return r.schema(target, on, hidden)
	case base != nil:
		return with(entry, textAt(entry.Get("$ref"), "$ref", r.define(base, r.nameOf(base), on)))
	}
	return r.schema(entry, on, hidden)
}

// subschemas returns the schemas that a keyword holds.
func subschemas(member *source.Node) (schemas []*source.Node) {
	holding := canon.Holds(member.Key)
	if holding == canon.OneSchema && member.Kind != source.List {
		return []*source.Node{member}
	}
	if holding != canon.NoSchema {
		for _, schema := range member.Each {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

// conjuncts returns a schema, and all that hold with it by "$ref" and "allOf". isWhole says that each could be read.
func (r *Reader) conjuncts(schema *source.Node) (parts []*source.Node, isWhole bool) {
	isWhole = true
	open := map[*source.Node]bool{}
	var visit func(n *source.Node, depth int)
	visit = func(n *source.Node, depth int) {
		if !n.Is(source.Mapping) || depth > maxChain || r.isSpent() {
			isWhole = false
			return
		}
		parts = append(parts, n)
		if n.Get("$ref") != nil {
			target := r.referent(n)
			if isOpen, isSeen := open[target]; !isSeen {
				open[target] = true
				r.copied++
				visit(target, depth+1)
				open[target] = false
			} else if isOpen {
				isWhole = false
			}
		}
		if all := n.Get("allOf"); all != nil && !r.isIgnored(n, all) {
			isWhole = isWhole && all.Kind == source.List
			for _, member := range all.Each {
				visit(cmp.Or(r.inherited(n, member), member), depth+1)
			}
		}
	}
	visit(schema, 0)
	return parts, isWhole
}
