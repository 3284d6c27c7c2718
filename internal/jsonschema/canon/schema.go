// Package canon holds the canonical form of a JSON Schema: one typed graph,
// whatever draft, dialect or shorthand it was written in.
//
// [Read] unifies the drafts into 2020-12, resolves every reference to a
// pointer, and keeps the source of each schema. [Encode] writes the graph back
// as standard JSON Schema. A schema is never changed after Read returns it.
package canon

import (
	"encoding/json"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A Schema has the meaning of its 2020-12 keywords. The zero Schema accepts
// everything. Every cycle in the graph passes through a Ref, and through a
// keyword that steps into a property or an item.
type Schema struct {
	// Source is what the user wrote. It is nil for a schema made by code.
	Source *source.Node
	// Name is the key of a definition.
	Name string

	// Never marks the schema false.
	Never       bool
	UniqueItems bool
	// IsConst says that Enum's one value was written as "const".
	IsConst bool
	// Types is zero when any type will do.
	Types Types
	// Enum is nil when any value will do.
	Enum    []any
	Limits  []Limit
	Pattern *pattern.Pattern
	// Format is set where "format" is a constraint, which only an [Assertion] makes it.
	Format *pattern.Pattern

	// Properties are in the order written.
	Properties            []Property
	PatternProperties     []PatternProperty
	AdditionalProperties  *Schema
	UnevaluatedProperties *Schema
	PropertyNames         *Schema
	Required              []string
	Dependents            []Dependent

	PrefixItems      []*Schema
	Items            *Schema
	UnevaluatedItems *Schema
	Contains         *Schema

	Ref                 *Schema
	AllOf, AnyOf, OneOf []*Schema
	Not                 *Schema
	If, Then, Else      *Schema

	// Notes are annotations and unknown keywords. They never affect validity.
	Notes         []Note
	ContentSchema *Schema
	// Unread are the keywords that could not be understood. While there are
	// any, what the schema accepts is not fully known.
	Unread []Note

	index *propertyIndex
}

// A Property is a name with its schema.
type Property struct {
	Name   string
	Schema *Schema
}

// RulesOut reports whether the property lists its values, and object has another.
func (p Property) RulesOut(object map[string]any) bool {
	if p.Schema.Enum == nil {
		return false
	}
	given, isGiven := object[p.Name]
	return isGiven && !jsonvalue.Contains(p.Schema.Enum, given)
}

// A PatternProperty governs the keys that match a pattern.
type PatternProperty struct {
	Pattern *pattern.Pattern
	Schema  *Schema
}

// A Dependent applies when an object has the property Name.
// It holds either Required or Schema.
type Dependent struct {
	Name     string
	Required []string
	Schema   *Schema
}

// A Note is a keyword with its value as written.
type Note struct {
	Keyword string
	Value   any
}

// A Limit is a keyword whose value is a number.
type Limit struct {
	Bound Bound
	Value json.Number
}

// Bound is the keyword of a [Limit].
type Bound string

// The bounds, in canonical order.
const (
	Minimum          Bound = "minimum"
	ExclusiveMinimum Bound = "exclusiveMinimum"
	Maximum          Bound = "maximum"
	ExclusiveMaximum Bound = "exclusiveMaximum"
	MultipleOf       Bound = "multipleOf"
	MinLength        Bound = "minLength"
	MaxLength        Bound = "maxLength"
	MinItems         Bound = "minItems"
	MaxItems         Bound = "maxItems"
	MinContains      Bound = "minContains"
	MaxContains      Bound = "maxContains"
	MinProperties    Bound = "minProperties"
	MaxProperties    Bound = "maxProperties"
)

var bounds = []Bound{
	Minimum, ExclusiveMinimum, Maximum, ExclusiveMaximum, MultipleOf, MinLength, MaxLength,
	MinItems, MaxItems, MinContains, MaxContains, MinProperties, MaxProperties,
}

// Governs returns the types that the bound says something about.
func (b Bound) Governs() Types {
	switch b {
	case MinLength, MaxLength:
		return String
	case MinItems, MaxItems, MinContains, MaxContains:
		return Array
	case MinProperties, MaxProperties:
		return Object
	}
	return Number
}

// Limit returns the value of a bound.
func (s *Schema) Limit(bound Bound) (json.Number, bool) {
	for _, limit := range s.Limits {
		if limit.Bound == bound {
			return limit.Value, true
		}
	}
	return "", false
}

// Property returns the schema that s itself gives a property, or nil.
func (s *Schema) Property(name string) *Schema {
	if s.index.covers(s.Properties) {
		return s.index.byName[name]
	}
	for _, property := range s.Properties {
		if property.Name == name {
			return property.Schema
		}
	}
	return nil
}

// Note returns the value of an annotation or an unknown keyword.
func (s *Schema) Note(keyword string) (any, bool) {
	for _, note := range s.Notes {
		if note.Keyword == keyword {
			return note.Value, true
		}
	}
	return nil, false
}

// Text returns an annotation that is a string, or "".
func (s *Schema) Text(keyword string) string {
	value, _ := s.Note(keyword)
	text, _ := value.(string)
	return text
}

// At returns where the user wrote a keyword, or else the schema itself.
func (s *Schema) At(keyword string) source.Span {
	return s.Source.SpanOf(keyword)
}

// IsAnything reports whether s has no keyword that could reject a value.
func (s *Schema) IsAnything() bool {
	return s.Types == 0 && s.IsOnlyType()
}

// IsOnlyRef reports whether s is a reference, with nothing beside it that could reject a value.
func (s *Schema) IsOnlyRef() bool {
	if s.Ref == nil {
		return false
	}
	rest := *s
	rest.Ref = nil
	return rest.IsAnything()
}

// Resolved follows references for as long as [Schema.IsOnlyRef] holds.
func (s *Schema) Resolved() *Schema {
	for s.IsOnlyRef() {
		s = s.Ref
	}
	return s
}

// IsOnlyType reports whether no keyword but "type" could reject a value.
func (s *Schema) IsOnlyType() bool {
	return !s.Combines() && !s.Constrains()
}

// Combines reports whether s has a reference, an allOf, an anyOf or a oneOf.
func (s *Schema) Combines() bool {
	return s.Ref != nil || s.AllOf != nil || s.AnyOf != nil || s.OneOf != nil
}

// Constrains reports whether s restricts values by other means than its type,
// its reference and its allOf, anyOf and oneOf.
func (s *Schema) Constrains() bool {
	return s.Never || s.UniqueItems || s.Enum != nil || s.Pattern != nil || s.Format != nil ||
		len(s.Limits)+len(s.Properties)+len(s.PatternProperties)+len(s.Required)+len(s.Dependents)+len(s.PrefixItems)+len(s.Unread) > 0 ||
		slices.ContainsFunc([]*Schema{
			s.AdditionalProperties, s.UnevaluatedProperties, s.PropertyNames, s.Items, s.UnevaluatedItems, s.Contains, s.Not, s.If,
		}, func(child *Schema) bool { return child != nil })
}

// IsNothing reports whether s is one of the usual spellings of false.
func (s *Schema) IsNothing() bool {
	return s.Never || (s.Not != nil && s.Not.IsAnything())
}

// Anything returns a schema that accepts every value.
func Anything() *Schema { return &Schema{} }

// Nothing returns a schema that accepts no value.
func Nothing() *Schema { return &Schema{Never: true} }

// All returns a schema that accepts what every one of schemas does.
func All(schemas ...*Schema) *Schema {
	if len(schemas) == 1 {
		return schemas[0]
	}
	return &Schema{AllOf: schemas}
}

// Not returns a schema that accepts what s rejects.
func Not(s *Schema) *Schema { return &Schema{Not: s} }

// Having returns a schema for the objects that have a property with such a value.
func Having(name string, value *Schema) *Schema {
	return &Schema{Types: Object, Required: []string{name}, Properties: []Property{{name, value}}}
}
