package support

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync"
)

// A jsonKind is the way in which a Go type is read and written.
type jsonKind int

const (
	// foreignKind is left to encoding/json.
	foreignKind jsonKind = iota
	objectKind
	tupleKind
	unionKind
	listKind
	mapKind
	pointerKind
	nullableKind
	anyKind
	nullKind
	boolKind
	stringKind
	intKind
	uintKind
	floatKind
	decimalKind
)

// A jsonPlan is all that reflection and a table tell of a type, worked out once.
type jsonPlan struct {
	kind jsonKind
	// elem is what a list, a map, a pointer or a Nullable holds.
	elem   *jsonPlan
	isEnum bool

	fields []jsonField
	byName map[string]int
	tags   []jsonTag
	// rest has no plan where a struct has no such field.
	rest    jsonField
	partial bool
}

// A jsonField is a member with its place in the struct. A tag has no plan.
type jsonField struct {
	jsonMember
	index int
	plan  *jsonPlan
	// key is the name as JSON, with its colon.
	key string
}

func (f *jsonField) isAbsent(owner reflect.Value) bool {
	return !f.required && owner.Field(f.index).IsZero()
}

type knownValue interface{ Known() bool }

// jsonPlans holds a finished *jsonPlan for each reflect.Type.
var jsonPlans sync.Map

func jsonPlanOf(t reflect.Type) *jsonPlan {
	if known, ok := jsonPlans.Load(t); ok {
		return known.(*jsonPlan)
	}
	planner := jsonPlanner{}
	plan := planner.plan(t)
	for t, finished := range planner {
		jsonPlans.Store(t, finished)
	}
	return plan
}

// A jsonPlanner holds the plans being made, which may refer to one another.
type jsonPlanner map[reflect.Type]*jsonPlan

func (planner jsonPlanner) plan(t reflect.Type) *jsonPlan {
	if known, ok := jsonPlans.Load(t); ok {
		return known.(*jsonPlan)
	}
	if planner[t] != nil {
		return planner[t]
	}
	p, zero := &jsonPlan{}, reflect.New(t)
	planner[t] = p
	if hasEmbeddedField(t) {
		return p // It is the user's own, whatever methods it inherits.
	}
	switch special := zero.Interface().(type) {
	case tabled:
		planner.addTable(p, special.jsonTable(), zero.Elem())
	case nullableValue:
		value, _ := special.parts()
		p.kind, p.elem = nullableKind, planner.plan(value.Type())
	case json.Marshaler, json.Unmarshaler, encoding.TextMarshaler, encoding.TextUnmarshaler:
	default:
		p.kind = jsonKindOf(zero.Elem())
		if p.kind == listKind || p.kind == mapKind || p.kind == pointerKind {
			p.elem = planner.plan(t.Elem())
		}
		_, p.isEnum = special.(knownValue)
	}
	return p
}

func hasEmbeddedField(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if t.Field(i).Anonymous {
			return true
		}
	}
	return false
}

func jsonKindOf(v reflect.Value) jsonKind {
	switch t := v.Type(); {
	case t == reflect.TypeFor[json.Number]():
		return decimalKind
	case t == reflect.TypeFor[any]():
		return anyKind
	case t.Kind() == reflect.Struct && t.NumField() == 0:
		return nullKind
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		return listKind
	case t.Kind() == reflect.Map && t.Key() == reflect.TypeFor[string]():
		return mapKind
	case t.Kind() == reflect.Pointer:
		return pointerKind
	case t.Kind() == reflect.Bool:
		return boolKind
	case t.Kind() == reflect.String:
		return stringKind
	case t.Kind() == reflect.Float64:
		return floatKind
	case v.CanInt():
		return intKind
	case v.CanUint():
		return uintKind
	}
	return foreignKind
}

// addTable takes the table of owner, and finds each of its members there by address.
func (planner jsonPlanner) addTable(p *jsonPlan, table jsonTable, owner reflect.Value) {
	indexes := map[any]int{}
	for i := range owner.NumField() {
		indexes[owner.Field(i).Addr().Interface()] = i
	}
	place := func(m jsonMember) jsonField {
		f := jsonField{jsonMember: m, index: indexes[m.field], key: string(appendJSONString(nil, m.name)) + ":"}
		if m.field != nil {
			f.plan = planner.plan(reflect.TypeOf(m.field).Elem())
		}
		return f
	}
	p.kind, p.partial, p.byName = table.kind, table.partial, map[string]int{}
	for i, m := range table.members {
		p.fields, p.byName[m.name] = append(p.fields, place(m)), i
		if m.field == nil {
			p.tags = append(p.tags, m.tags...)
		}
	}
	p.rest = place(jsonMember{field: table.rest})
}
