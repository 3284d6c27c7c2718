package canon

import (
	"fmt"
	"maps"
	"slices"
)

// maxSpecialisations bounds the copies made for dynamic references, whose number can grow exponentially.
const maxSpecialisations = 100_000

// A specialiser turns dynamic references into plain ones, by copying each
// schema once for every dynamic scope in which it is reached.
type specialiser struct {
	*reader
	resourceOf map[*Schema]*resource
	written    map[*Schema]reference
	followed   map[string]bool
	copies     map[specialisation]*Schema
}

type specialisation struct {
	schema *Schema
	scope  string
}

// A dynamicScope gives, for each anchor, the outermost schema that bound it.
type dynamicScope struct {
	bound map[string]*Schema
	key   string
}

func (r *reader) specialiseDynamicReferences() {
	if !slices.ContainsFunc(r.references, func(ref reference) bool { return ref.isDynamic }) {
		return
	}
	sp := specialiser{r, map[*Schema]*resource{}, map[*Schema]reference{}, map[string]bool{}, map[specialisation]*Schema{}}
	for _, entry := range r.read {
		sp.resourceOf[entry.schema] = entry.scope.resource
	}
	for _, ref := range r.references {
		sp.written[ref.from] = ref
		if ref.isDynamic {
			sp.followed[ref.anchor] = true
		}
	}
	r.doc.Root = sp.copy(r.doc.Root, dynamicScope{})
}

func (sp *specialiser) copy(s *Schema, in dynamicScope) *Schema {
	in = sp.enter(in, sp.resourceOf[s])
	key := specialisation{s, in.key}
	if copied, ok := sp.copies[key]; ok {
		return copied
	}
	copied := &Schema{}
	sp.copies[key] = copied
	ref, isReference := sp.written[s]
	overLimit := isReference && len(sp.copies) > maxSpecialisations
	*copied = s.WithChildren(func(edge Edge, child *Schema) *Schema {
		if edge.Keyword == "$ref" && overLimit {
			return nil
		}
		if edge.Keyword == "$ref" && ref.isDynamic && in.bound[ref.anchor] != nil {
			child = in.bound[ref.anchor]
		}
		return sp.copy(child, in)
	})
	if isReference {
		ref.from = copied
		sp.references = append(sp.references, ref)
	}
	if overLimit {
		sp.cut(ref, fmt.Sprintf("needs more than the limit of %d copies for its dynamic scopes", maxSpecialisations))
	}
	return copied
}

func (sp *specialiser) enter(in dynamicScope, entered *resource) dynamicScope {
	if entered == nil {
		return in
	}
	for _, name := range slices.Sorted(maps.Keys(entered.dynamic)) {
		if in.bound[name] == nil && sp.followed[name] {
			bound := map[string]*Schema{name: entered.dynamic[name]}
			maps.Copy(bound, in.bound)
			in = dynamicScope{bound, fmt.Sprintf("%s %q=%p", in.key, name, entered)}
		}
	}
	return in
}
