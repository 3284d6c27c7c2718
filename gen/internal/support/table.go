package support

import "reflect"

// A jsonTable ties a struct to its JSON. Struct tags would not do: encoding/json
// matches them without regard to case, and they cannot spell every name.
type jsonTable struct {
	kind    jsonTableKind
	members []jsonMember
	// rest points at the map or slice that takes what no member does.
	rest any
	// partial says that undeclared values need not fit rest.
	partial bool
}

type jsonTableKind int

const (
	objectKind jsonTableKind = iota
	tupleKind
	unionKind
)

// A jsonMember is a property, a tuple's item or a union's variant.
type jsonMember struct {
	name string
	// field points at the Go field. A tag has none.
	field    any
	required bool
	tag      string
	// conditional says that a value of another type is an undeclared key, and no error.
	conditional bool
	// guard is the schema that tells a variant from others like it.
	guard *lazySchema
	// overlaps says that this variant may be set beside others that overlap.
	overlaps bool
}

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

func requiredField(name string, field any) jsonMember {
	return jsonMember{name: name, field: field, required: true}
}

func optionalField(name string, field any) jsonMember { return jsonMember{name: name, field: field} }

func conditionalField(name string, field any) jsonMember {
	return jsonMember{name: name, field: field, conditional: true}
}

// tagField is a property that always has one value, given as JSON.
func tagField(name, value string) jsonMember {
	return jsonMember{name: name, tag: value, required: true}
}

func variantField(name string, field any) jsonMember { return jsonMember{name: name, field: field} }

func overlappingField(name string, field any) jsonMember {
	return jsonMember{name: name, field: field, overlaps: true}
}

func (m jsonMember) guardedBy(guard *lazySchema) jsonMember {
	m.guard = guard
	return m
}

func (m jsonMember) value() reflect.Value { return reflect.ValueOf(m.field).Elem() }

func (m jsonMember) isAbsent() bool { return !m.required && m.value().IsZero() }

// overlapping returns the tables of the overlapping variants that are set.
func (t jsonTable) overlapping() (tables []jsonTable) {
	for _, m := range t.members {
		if !m.overlaps || m.isAbsent() {
			continue
		}
		if object, ok := m.value().Interface().(tabled); ok {
			tables = append(tables, object.jsonTable())
		}
	}
	return tables
}

func anyDeclares(tables []jsonTable, name string) bool {
	for _, t := range tables {
		if t.declares(name) {
			return true
		}
	}
	return false
}

func (t jsonTable) declares(name string) bool {
	for _, m := range t.members {
		if m.name == name {
			return true
		}
	}
	return false
}
