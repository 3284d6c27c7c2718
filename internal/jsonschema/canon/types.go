package canon

import (
	"encoding/json"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Types is a set of JSON types.
type Types uint8

// The types. JSON Schema's "number" is the integers and the fractions together.
const (
	String Types = 1 << iota
	Integer
	Fraction
	Boolean
	Object
	Array
	Null

	Number  = Integer | Fraction
	AnyType = String | Number | Boolean | Object | Array | Null
)

var typeNames = []struct {
	name  string
	types Types
}{
	{"string", String}, {"number", Number}, {"integer", Integer}, {"boolean", Boolean},
	{"object", Object}, {"array", Array}, {"null", Null},
}

// JSONTypes lists JSON's six types, the most natural for an example first.
func JSONTypes() []Types {
	return []Types{String, Number, Boolean, Object, Array, Null}
}

// TypeNames lists the names that "type" may hold.
func TypeNames() []string {
	names := make([]string, len(typeNames))
	for i, t := range typeNames {
		names[i] = t.name
	}
	return names
}

// TypeNamed returns the type with this name, or zero.
func TypeNamed(name string) Types {
	for _, t := range typeNames {
		if t.name == name {
			return t.types
		}
	}
	return 0
}

// TypeOf returns the type of a JSON value.
func TypeOf(v any) Types {
	switch v := v.(type) {
	case string:
		return String
	case json.Number:
		if jsonvalue.IsInteger(v) {
			return Integer
		}
		return Fraction
	case bool:
		return Boolean
	case map[string]any:
		return Object
	case []any:
		return Array
	}
	return Null
}

// Has reports whether t and other share a type.
func (t Types) Has(other Types) bool { return t&other != 0 }

// OrAny reads a schema's Types, where zero stands for every type.
func (t Types) OrAny() Types {
	if t == 0 {
		return AnyType
	}
	return t
}

// Names spells t in canonical order. The fractions alone have no name but "number".
func (t Types) Names() []string {
	if t.Has(Fraction) {
		t |= Integer
	}
	var names []string
	for _, candidate := range typeNames {
		if t&candidate.types == candidate.types {
			names = append(names, candidate.name)
			t &^= candidate.types
		}
	}
	return names
}

// String returns, for example, "string or null".
func (t Types) String() string {
	switch t {
	case 0:
		return "nothing"
	case AnyType:
		return "any"
	}
	return strings.Join(t.Names(), " or ")
}
