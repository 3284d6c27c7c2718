package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// mapped returns the schema that an entry of a discriminator's mapping names, by reference or by name, or nil.
func (r *Reader) mapped(entry *source.Node) *source.Node {
	if !strings.ContainsAny(entry.Str(), "#/") {
		if component := r.step(r.step(r.root.Get("components"), "schemas"), entry.Str()); component != nil {
			return component
		}
	}
	target, _ := r.target(entry)
	return target
}

// discriminator points the mapping of a union at the definitions of its branches.
func (r *Reader) discriminator(schema *source.Node, on side) source.Node {
	written := schema.Get("discriminator")
	if !written.Get("mapping").Is(source.Mapping) {
		return *written
	}
	isBranch := map[*source.Node]bool{}
	for _, branch := range cmp.Or(schema.Get("oneOf"), schema.Get("anyOf")).Each {
		isBranch[r.referent(branch)] = true
	}
	mapping := without(written.Get("mapping"))
	for _, entry := range mapping.Each {
		if target := r.mapped(entry); target != nil && isBranch[target] {
			entry.Text = r.define(target, r.nameOf(target), on)
		}
	}
	return with(written, mapping)
}

// tagBranches says in JSON Schema what a discriminator means: each branch is for the values that name it.
// Without that, branches that differ only in their optional properties could never be told apart.
func (r *Reader) tagBranches(discriminator, union *source.Node, translated []source.Node) {
	tag := discriminator.Get("propertyName")
	if tag.Str() == "" {
		return
	}
	values := map[*source.Node][]source.Node{}
	for _, entry := range discriminator.Get("mapping").Each {
		target := r.mapped(entry)
		values[target] = append(values[target], textAt(entry, "", entry.Key))
	}
	for i, branch := range union.Each {
		target := r.referent(branch)
		if target == nil || translated[i].Get("properties") != nil || translated[i].Get("required") != nil {
			continue
		}
		own, allowed := values[target], r.listedValues(target, tag.Text)
		switch {
		case own == nil && allowed == nil:
			own = []source.Node{textAt(branch, "", r.nameOf(target))}
		case own == nil:
			continue
		case allowed != nil:
			own = slices.DeleteFunc(slices.Clone(own), func(value source.Node) bool { return !allowed[value.Text] })
			if len(own) == 0 || len(own) == len(allowed) {
				continue // The branch has its own word on the matter.
			}
		}
		property := mappingAt(&own[0], tag.Text, listAt(&own[0], "enum", own...))
		translated[i].Add(
			mappingAt(tag, "properties", property), listAt(tag, "required", textAt(tag, "", tag.Text)))
	}
}

// listedValues returns those of the shortest enum that a schema has for a property, or nil.
func (r *Reader) listedValues(schema *source.Node, name string) (values map[string]bool) {
	parts, _ := r.conjuncts(schema)
	for _, part := range parts {
		declarations, _ := r.conjuncts(r.index.Step(part.Get("properties"), name))
		for _, declaration := range declarations {
			listed := map[string]bool{}
			for _, value := range declaration.Get("enum").Each {
				listed[value.Text] = true
			}
			if only := declaration.Get("const"); only != nil {
				listed = map[string]bool{only.Text: true}
			}
			if len(listed) > 0 && (values == nil || len(listed) < len(values)) {
				values = listed
			}
		}
	}
	return values
}
