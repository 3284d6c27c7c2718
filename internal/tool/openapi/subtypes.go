package openapi

import "github.com/toolprobe/toolprobe/internal/syntax/source"

// Generators write inheritance as a parent that is the union of its subtypes, each of which has the parent in its
// allOf. As JSON Schema that would never end. What a subtype inherits is the parent without the union.

// A family is a parent's subtypes, with what they inherit.
type family struct {
	base *source.Node
	// isSubtype has an answer for each schema that was asked about.
	isSubtype map[*source.Node]bool
}

// inherited returns the base that an entry of a schema's allOf stands for, or nil if the entry means what it says.
func (r *Reader) inherited(schema, entry *source.Node) *source.Node {
	parent := r.referent(entry)
	if !isUnion(parent) {
		return nil
	}
	f := r.families[parent]
	if f == nil {
		f = &family{base: new(without(parent, "oneOf", "anyOf", "discriminator")), isSubtype: map[*source.Node]bool{}}
		r.families[parent], r.componentNames[f.base] = f, r.nameOf(parent)+"Base"
		for _, union := range []*source.Node{parent.Get("oneOf"), parent.Get("anyOf")} {
			for _, branch := range union.Each {
				r.descends(r.referent(branch), parent, f, 0)
			}
		}
	}
	if f.isSubtype[schema] {
		return f.base
	}
	return nil
}

func (r *Reader) descends(schema, parent *source.Node, f *family, depth int) bool {
	if known, ok := f.isSubtype[schema]; ok || schema == parent || depth > maxChain {
		return known || schema == parent
	}
	r.copied++
	f.isSubtype[schema] = false
	for _, entry := range schema.Get("allOf").Each {
		if r.descends(r.referent(entry), parent, f, depth+1) {
			f.isSubtype[schema] = true
		}
	}
	return f.isSubtype[schema]
}

// accountForSubtypes admits that a discriminator without a union leads to none of them.
func (r *Reader) accountForSubtypes(schemas ...*source.Node) {
	for _, schema := range schemas {
		if discriminator := schema.Get("discriminator"); discriminator != nil && !isUnion(schema) {
			part := unmapped(discriminator, nil)
			part.Plural, part.Why, part.IsRead = "subtypes that only a discriminator names", "are in no union", true
			r.result.Parts = append(r.result.Parts, part)
		}
	}
}

func isUnion(schema *source.Node) bool {
	return schema.Get("oneOf") != nil || schema.Get("anyOf") != nil
}
