package openapi

import (
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A side is named by the keyword of the properties that it lacks.
type side string

const (
	request  side = "readOnly"
	response side = "writeOnly"
)

// sides holds what is known of each schema that a reference names.
type sides map[*source.Node]*sidedness

type sidedness struct {
	// hides has the sides that lack a property of the schema's own.
	hides map[side]bool
	// differs is set when it, or anything that it leads to, has such a property.
	differs bool
	users   []*sidedness
}

func (r *Reader) isHidden(property *source.Node, on side) bool {
	if property.Get("$ref") == nil && property.Get("allOf") == nil {
		return isTrue(property.Get(string(on)))
	}
	parts, _ := r.conjuncts(property)
	return slices.ContainsFunc(parts, func(part *source.Node) bool { return isTrue(part.Get(string(on))) })
}

// hiddenNames returns the properties of schemas that a side lacks.
func (r *Reader) hiddenNames(schemas []*source.Node, on side) (hidden map[string]bool) {
	for _, schema := range schemas {
		for _, property := range schema.Get("properties").Each {
			if !r.isHidden(property, on) {
				continue
			}
			if hidden == nil {
				hidden = map[string]bool{}
			}
			hidden[property.Key] = true
		}
	}
	return hidden
}

// hiddenIn adds a schema's hidden properties to those around it. One part of an allOf may require another's.
func (r *Reader) hiddenIn(schema *source.Node, on side, around map[string]bool) map[string]bool {
	if schema.Get("properties") == nil && schema.Get("required") == nil && schema.Get("allOf") == nil {
		return around
	}
	parts, _ := r.conjuncts(schema)
	for _, part := range parts[min(1, len(parts)):] {
		if properties := part.Get("properties"); properties != nil {
			r.copied += properties.Len()
		}
	}
	hidden := r.hiddenNames(parts, on)
	if hidden == nil {
		return around
	}
	maps.Copy(hidden, around)
	return hidden
}

// showsAny reports whether a schema would still declare or require a name that those around it hide.
func (r *Reader) showsAny(schema *source.Node, on side, hidden map[string]bool) bool {
	if len(hidden) == 0 {
		return false
	}
	parts, isWhole := r.conjuncts(schema)
	own := r.hiddenNames(parts, on)
	return isWhole && slices.ContainsFunc(parts, func(part *source.Node) bool {
		names := part.Get("properties").Keys()
		for _, name := range part.Get("required").Each {
			names = append(names, name.Text)
		}
		return slices.ContainsFunc(names, func(name string) bool { return hidden[name] && !own[name] })
	})
}

// differsBySide looks at each schema once, however many lead to it.
func (r *Reader) differsBySide(schema *source.Node) bool {
	if known := r.sides[schema]; known != nil {
		return known.differs
	}
	r.sides[schema] = &sidedness{}
	var differing []*sidedness
	for unseen := []*source.Node{schema}; len(unseen) > 0; unseen = unseen[1:] {
		own := r.sides[unseen[0]]
		own.hides = map[side]bool{}
		eachSchema(unseen[0], func(n *source.Node) {
			for _, on := range []side{request, response} {
				if r.hiddenNames([]*source.Node{n}, on) != nil {
					own.hides[on], differing = true, append(differing, own)
				}
			}
			target := r.referent(n)
			if target == nil {
				return
			}
			if r.sides[target] == nil {
				r.sides[target], unseen = &sidedness{}, append(unseen, target)
			}
			r.sides[target].users = append(r.sides[target].users, own)
			if r.sides[target].differs {
				differing = append(differing, own)
			}
		})
	}
	for ; len(differing) > 0; differing = differing[1:] {
		if next := differing[0]; !next.differs {
			next.differs, differing = true, append(differing, next.users...)
		}
	}
	return r.sides[schema].differs
}

// eachSchema visits a schema and those written inside it.
func eachSchema(schema *source.Node, visit func(*source.Node)) {
	visit(schema)
	for _, member := range schema.Each {
		for _, inner := range subschemas(member) {
			eachSchema(inner, visit)
		}
	}
}

// noteRead records that a side has taken a schema. It is read in full once no property of it is left.
func (r *Reader) noteRead(schema *source.Node, on side) {
	r.differsBySide(schema)
	known := r.sides[schema]
	other := map[side]side{request: response, response: request}[on]
	delete(known.hides, other) // This side has what the other lacks.
	r.isRead[schema] = !known.hides[on]
}
