package support

// A jsonTable ties a struct to its JSON. Struct tags would not do: encoding/json
// matches them without regard to case, and they cannot spell every name.
type jsonTable struct {
	kind    jsonKind
	members []jsonMember
	// rest points at the map or slice that takes what no member does, or at a union's unknown variant.
	rest any
	// partial says that undeclared values need not fit rest.
	partial bool
}

// A jsonMember is a property, a tuple's item or a union's variant.
type jsonMember struct {
	name string
	// field points at the Go field. A tag has none.
	field    any
	required bool
	// tags are the one value of a property, or those by which a variant is known.
	tags []jsonTag
	// conditional says that a value of another type is an undeclared key, and no error.
	conditional bool
	// guard is the schema that tells a variant from others like it.
	guard *lazySchema
	// overlaps says that this variant may be set beside others that overlap.
	overlaps bool
}

// A jsonTag is a property that always has one value, given as JSON.
type jsonTag struct{ name, value string }

type tabled interface{ jsonTable() jsonTable }

func objectOf(members ...jsonMember) jsonTable { return jsonTable{kind: objectKind, members: members} }
func tupleOf(members ...jsonMember) jsonTable  { return jsonTable{kind: tupleKind, members: members} }
func unionOf(members ...jsonMember) jsonTable  { return jsonTable{kind: unionKind, members: members} }

func (t jsonTable) withRest(rest any) jsonTable {
	t.rest = rest
	return t
}

func (t jsonTable) withPartialRest(rest any) jsonTable {
	t.rest, t.partial = rest, true
	return t
}

func (t jsonTable) withUnknown(text *string) jsonTable { return t.withRest(text) }

func requiredField(name string, field any) jsonMember {
	return jsonMember{name: name, field: field, required: true}
}

func optionalField(name string, field any) jsonMember { return jsonMember{name: name, field: field} }

func conditionalField(name string, field any) jsonMember {
	return jsonMember{name: name, field: field, conditional: true}
}

func tagField(name, value string) jsonMember { return requiredField(name, nil).taggedBy(name, value) }

func variantField(name string, field any) jsonMember { return jsonMember{name: name, field: field} }

func overlappingField(name string, field any) jsonMember {
	return jsonMember{name: name, field: field, overlaps: true}
}

func (m jsonMember) guardedBy(guard *lazySchema) jsonMember {
	m.guard = guard
	return m
}

// taggedBy is for a variant whose type has no table here.
func (m jsonMember) taggedBy(name, value string) jsonMember {
	m.tags = append(m.tags, jsonTag{name, value})
	return m
}
