package canon

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// foreignTypeNames maps what other languages call a type to its JSON Schema name.
var foreignTypeNames = map[string]string{
	"str": "string", "text": "string", "date": "string", "datetime": "string",
	"int": "integer", "long": "integer", "int32": "integer", "int64": "integer",
	"float": "number", "double": "number", "decimal": "number", "num": "number",
	"bool": "boolean", "dict": "object", "map": "object", "list": "array", "tuple": "array",
	"none": "null", "nil": "null",
}

// assertion reads one keyword that restricts values.
func (r *reader) assertion(s *Schema, member *source.Node, in scope) {
	if member.Kind == source.Null && member.Key != "const" && member.Key != "type" {
		// Encoders write null for a field that was never set, so nothing is in doubt.
		r.fault(r.nullKeywordFault(member.Key), member, "%s is null; give it a value or remove it", member.Key)
		return
	}
	switch member.Key {
	case "$ref", "$dynamicRef", "$recursiveRef":
		r.reference(s, member, in)
	case "type":
		r.types(s, member)
	case "enum", "const":
		r.values(s, member)
	case "pattern":
		if member.Kind != source.String {
			r.unread(s, member, "pattern must be a string, not %s", member.Kind)
		} else if s.Pattern = r.pattern(member.Text, member); s.Pattern == nil {
			s.Unread = append(s.Unread, Note{member.Key, member.Text})
		}
	case "uniqueItems":
		var ok bool
		if s.UniqueItems, ok = member.Boolean(); !ok {
			r.unread(s, member, "uniqueItems must be true or false")
		}
	case "required":
		s.Required = r.names(s, member)
	case "properties", "patternProperties", "dependencies", "dependentRequired", "dependentSchemas":
		r.keyed(s, member, in)
	case "items", "additionalItems":
		r.items(s, member, in)
	default:
		r.applicatorOrLimit(s, member, in)
	}
}

// nullKeywordFault spares the contracts in which 0.1.0 never looked at the keyword.
func (r *reader) nullKeywordFault(keyword string) FaultKind {
	if r.Dialect == Contract && keyword != "properties" && keyword != "required" && keyword != "items" {
		return Ignored
	}
	return Invalid
}

func (r *reader) applicatorOrLimit(s *Schema, member *source.Node, in scope) {
	switch member.Key {
	case "allOf":
		s.AllOf = append(s.AllOf, r.list(s, member, in)...)
	case "anyOf":
		s.AnyOf = r.list(s, member, in)
	case "oneOf":
		s.OneOf = r.list(s, member, in)
	case "prefixItems":
		s.PrefixItems = r.list(s, member, in)
	case "not":
		s.Not = r.child(member, in, member.Key)
	case "if":
		s.If = r.child(member, in, member.Key)
	case "then":
		s.Then = r.child(member, in, member.Key)
	case "else":
		s.Else = r.child(member, in, member.Key)
	case "additionalProperties":
		s.AdditionalProperties = r.child(member, in, member.Key)
	case "unevaluatedProperties":
		s.UnevaluatedProperties = r.child(member, in, member.Key)
	case "propertyNames":
		s.PropertyNames = r.child(member, in, member.Key)
	case "unevaluatedItems":
		s.UnevaluatedItems = r.child(member, in, member.Key)
	case "contains":
		s.Contains = r.child(member, in, member.Key)
	default:
		r.limit(s, member, in)
	}
}

func (r *reader) types(s *Schema, member *source.Node) {
	understood := true
	add := func(name *source.Node) {
		t := r.typeName(name)
		s.Types, understood = s.Types|t, understood && t != 0
	}
	switch {
	case member.Kind != source.List:
		add(member)
	case member.Len() == 0:
		r.unread(s, member, "type must name at least one type")
	default:
		for _, name := range member.Each {
			add(name)
		}
	}
	if !understood {
		s.Types = 0
		s.Unread = append(s.Unread, Note{"type", member.Value()})
	}
}

func (r *reader) typeName(n *source.Node) Types {
	if n.Kind == source.Null && n.Text == "null" && n.Key == "" && r.Dialect == Contract {
		return Null // In [string, null], the quotes that YAML wants are easy to forget.
	}
	if n.Kind != source.String {
		r.faultInValue(n, `a type must be a name such as "string" or "null", not %s`, n.Kind)
		return 0
	}
	t := TypeNamed(n.Text)
	if t != 0 {
		return t
	}
	slip := typeSlip(n)
	hint := cmp.Or(slip.Hint(), "; the types are "+strings.Join(TypeNames(), ", "))
	r.faultInValue(n, "unknown type %s%s", spell.Quote(n.Text), hint).Slip = slip
	return 0
}

// typeSlip is not sure of a name that says more than the type near it, such as "date", "strings" or "number?".
func typeSlip(n *source.Node) *Slip {
	slip, name := &Slip{Guess: spell.GuessAt(n.Text, TypeNames()), Node: n}, strings.ToLower(n.Text)
	if meant, ok := foreignTypeNames[name]; ok {
		slip.Near = []string{meant}
		slip.IsSure = !slices.Contains([]string{"date", "datetime", "decimal", "tuple"}, name)
	} else {
		slip.IsSure = slip.IsClear() && name != slip.Near[0]+"s" && !strings.ContainsAny(name, "?*+!|[]")
	}
	return slip
}

func (r *reader) values(s *Schema, member *source.Node) {
	values := []any{member.Value()}
	if member.Key == "enum" {
		if member.Kind != source.List {
			r.unread(s, member, "enum must be a list, not %s", member.Kind)
			return
		}
		values = jsonvalue.Distinct(values[0].([]any))
	}
	if s.Enum != nil { // Both enum and const.
		values = slices.DeleteFunc(values, func(v any) bool { return !jsonvalue.Contains(s.Enum, v) })
	}
	s.Enum = values
	s.IsConst = (s.IsConst || member.Key == "const") && len(values) == 1
	r.noticeYesNo(s, member)
}

func (r *reader) pattern(text string, at *source.Node) *pattern.Pattern {
	parsed, err := r.Patterns.Parse(text)
	if errors.Is(err, pattern.ErrUnsupported) {
		r.fault(Ignored, at, "pattern %s cannot be checked: %v", jsonvalue.Brief(text), err)
	} else if err != nil {
		r.fault(Invalid, at, "pattern %s is invalid: %v", jsonvalue.Brief(text), err)
	}
	return parsed
}

func (r *reader) limit(s *Schema, member *source.Node, in scope) {
	bound, value := Bound(member.Key), json.Number(member.Text)
	if _, isFlag := member.Boolean(); isFlag && (bound == ExclusiveMinimum || bound == ExclusiveMaximum) {
		if in.draft > draft4 {
			r.fault(Invalid, member, "%s must be a number in %s; true and false are draft-04", bound, in.draft)
		}
		return
	}
	switch {
	case member.Kind != source.Number:
		r.unread(s, member, "%s must be a number, not %s", bound, member.Kind)
	case bound == MultipleOf && jsonvalue.Rat(value).Sign() <= 0:
		r.unread(s, member, "multipleOf must be greater than 0")
	case bound.Governs() != Number && (!jsonvalue.IsInteger(value) || value[0] == '-'):
		r.unread(s, member, "%s must be a whole number, 0 or more", bound)
	default:
		s.Limits = append(s.Limits, Limit{draft4Exclusive(s.Source, bound), value})
	}
}

// draft4Exclusive applies a boolean exclusiveMinimum or exclusiveMaximum to its bound.
func draft4Exclusive(schema *source.Node, bound Bound) Bound {
	exclusive := ExclusiveMinimum
	if bound == Maximum {
		exclusive = ExclusiveMaximum
	} else if bound != Minimum {
		return bound
	}
	if flag, _ := schema.Get(string(exclusive)).Boolean(); flag {
		return exclusive
	}
	return bound
}

func (r *reader) names(s *Schema, member *source.Node) []string {
	if member.Kind != source.List || slices.ContainsFunc(member.Items(), func(n source.Node) bool { return n.Kind != source.String }) {
		hint := ""
		if member.Kind == source.Bool && member.Key == "required" {
			hint = "; to require this value, list its name in its parent"
		}
		r.unread(s, member, "%s must be a list of property names%s", member.Key, hint)
		return nil
	}
	names := slices.Grow([]string(nil), member.Len())
	seen := map[string]bool{}
	for _, item := range member.Each {
		if !seen[item.Text] {
			seen[item.Text] = true
			names = append(names, item.Text)
		}
	}
	return names
}

// keyed reads a keyword that maps names or patterns to schemas or to required names.
func (r *reader) keyed(s *Schema, member *source.Node, in scope) {
	if member.Kind != source.Mapping {
		r.unread(s, member, "%s must be a mapping, not %s", member.Key, member.Kind)
		return
	}
	if member.Key == "properties" {
		s.Properties = make([]Property, 0, member.Len())
		r.indexMapping(member)
	}
	for _, entry := range member.Each {
		if member.Key == "dependentRequired" || (member.Key == "dependencies" && entry.Kind == source.List) {
			s.Dependents = append(s.Dependents, Dependent{Name: entry.Key, Required: r.names(s, entry)})
			continue
		}
		child := r.child(entry, in, member.Key, entry.Key)
		switch member.Key {
		case "properties":
			s.Properties = append(s.Properties, Property{entry.Key, child})
		case "patternProperties":
			if keys := r.pattern(entry.Key, entry); keys != nil {
				s.PatternProperties = append(s.PatternProperties, PatternProperty{keys, child})
			} else {
				s.Unread = append(s.Unread, Note{member.Key, member.Value()})
			}
		default:
			s.Dependents = append(s.Dependents, Dependent{Name: entry.Key, Schema: child})
		}
	}
}

// items reads "items", and the older pair of a list of items with "additionalItems".
func (r *reader) items(s *Schema, member *source.Node, in scope) {
	isTuple := s.Source.Get("items").Is(source.List)
	switch {
	case member.Key == "additionalItems":
		if rest := r.child(member, in, member.Key); isTuple {
			s.Items = rest
		}
	case !isTuple:
		s.Items = r.child(member, in, member.Key)
	case s.Source.Get("prefixItems") != nil && keywords["prefixItems"].existsIn(in.draft):
		r.unread(s, member, "items must be one schema when prefixItems is given")
	default:
		if in.draft == draft2020 {
			r.fault(Invalid, member, "items must be one schema in 2020-12; a list belongs in prefixItems")
		}
		s.PrefixItems = r.list(s, member, in)
	}
}
