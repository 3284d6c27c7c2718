package canon

import (
	"math"
	"slices"
	"strconv"
)

// An Edge leads from a schema to one of its subschemas.
type Edge struct {
	Keyword string
	// Key is the name, pattern or index under Keyword, where it holds several schemas.
	Key   string
	Keyed bool
}

// InPlace reports whether the subschema judges the same value as its parent.
func (e Edge) InPlace() bool { return keywords[e.Keyword].inPlace }

// Children yields the subschemas of s, with the target of its reference.
func (s *Schema) Children(yield func(Edge, *Schema) bool) {
	going := true
	s.slots(func(edge Edge, slot **Schema) {
		going = going && yield(edge, *slot)
	})
}

// slots visits every field that holds a subschema.
func (s *Schema) slots(visit func(Edge, **Schema)) {
	one := func(keyword string, slot **Schema) {
		if *slot != nil {
			visit(Edge{Keyword: keyword}, slot)
		}
	}
	list := func(keyword string, schemas []*Schema) {
		for i := range schemas {
			visit(Edge{keyword, strconv.Itoa(i), true}, &schemas[i])
		}
	}
	one("$ref", &s.Ref)
	for i := range s.Properties {
		visit(Edge{"properties", s.Properties[i].Name, true}, &s.Properties[i].Schema)
	}
	for i := range s.PatternProperties {
		visit(Edge{"patternProperties", s.PatternProperties[i].Pattern.Source, true}, &s.PatternProperties[i].Schema)
	}
	one("additionalProperties", &s.AdditionalProperties)
	one("unevaluatedProperties", &s.UnevaluatedProperties)
	one("propertyNames", &s.PropertyNames)
	for i := range s.Dependents {
		if s.Dependents[i].Schema != nil {
			visit(Edge{"dependentSchemas", s.Dependents[i].Name, true}, &s.Dependents[i].Schema)
		}
	}
	list("prefixItems", s.PrefixItems)
	one("items", &s.Items)
	one("unevaluatedItems", &s.UnevaluatedItems)
	one("contains", &s.Contains)
	list("allOf", s.AllOf)
	list("anyOf", s.AnyOf)
	list("oneOf", s.OneOf)
	one("not", &s.Not)
	one("if", &s.If)
	one("then", &s.Then)
	one("else", &s.Else)
	one("contentSchema", &s.ContentSchema)
}

// WithChildren returns a copy of s in which replace has chosen each subschema.
func (s *Schema) WithChildren(replace func(Edge, *Schema) *Schema) Schema {
	copied := *s
	copied.Properties = slices.Clone(s.Properties)
	copied.PatternProperties = slices.Clone(s.PatternProperties)
	copied.Dependents = slices.Clone(s.Dependents)
	copied.PrefixItems = slices.Clone(s.PrefixItems)
	copied.AllOf = slices.Clone(s.AllOf)
	copied.AnyOf = slices.Clone(s.AnyOf)
	copied.OneOf = slices.Clone(s.OneOf)
	copied.slots(func(edge Edge, slot **Schema) { *slot = replace(edge, *slot) })
	return copied
}

// Reachable returns s and every schema below it, each once.
func (s *Schema) Reachable() []*Schema {
	seen := map[*Schema]bool{s: true}
	found := []*Schema{s}
	for i := 0; i < len(found); i++ {
		for _, child := range found[i].Children {
			if !seen[child] {
				seen[child] = true
				found = append(found, child)
			}
		}
	}
	return found
}

// Recursive returns those of the schemas in and below roots that lead back to themselves.
func Recursive(roots ...*Schema) map[*Schema]bool {
	// These are Tarjan's strongly connected components.
	const closed = math.MaxInt
	recursive, order := map[*Schema]bool{}, map[*Schema]int{}
	var open []*Schema
	var visit func(*Schema) int
	visit = func(s *Schema) (earliest int) {
		if known, ok := order[s]; ok {
			return known
		}
		own := len(open)
		order[s], open, earliest = own, append(open, s), closed
		for _, child := range s.Children {
			earliest = min(earliest, visit(child))
		}
		if earliest <= own {
			recursive[s] = true
		}
		if earliest < own {
			return earliest
		}
		for _, member := range open[own:] {
			order[member] = closed
		}
		open = open[:own]
		return closed
	}
	for _, root := range roots {
		visit(root)
	}
	return recursive
}
