package support

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sort"
)

// maxEncodingDepth turns a value that points at itself into an error.
const maxEncodingDepth = 10_000

type jsonEncoder struct {
	bytes.Buffer
	depth int
	err   error
}

// marshalValue encodes what pointer points at. A nil slice or map is empty, not null.
func marshalValue(pointer any) ([]byte, error) {
	var e jsonEncoder
	e.value(reflect.ValueOf(pointer).Elem())
	if e.err != nil {
		return nil, e.err
	}
	return e.Bytes(), nil
}

// value takes an addressable value.
func (e *jsonEncoder) value(v reflect.Value) {
	if e.depth++; e.depth > maxEncodingDepth {
		e.err = errors.New("the value contains itself")
	}
	defer func() { e.depth-- }()
	if e.err != nil {
		return
	}
	switch special := v.Addr().Interface().(type) {
	case tabled:
		e.table(special.jsonTable(), v.Type())
		return
	case nullableValue:
		v, _ = special.parts()
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			e.WriteString("null")
		} else {
			e.value(v.Elem())
		}
	case reflect.Slice:
		e.table(tupleOf().withRest(v.Addr().Interface()), v.Type())
	case reflect.Map:
		e.table(objectOf().withRest(v.Addr().Interface()), v.Type())
	case reflect.Struct:
		e.WriteString("null")
	default:
		e.leaf(v.Interface())
	}
}

func (e *jsonEncoder) leaf(v any) {
	encoder := json.NewEncoder(&e.Buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		e.err = err
		return
	}
	e.Truncate(e.Len() - 1) // The encoder's newline.
}

// separate writes a comma, unless a list or an object has just begun.
func (e *jsonEncoder) separate() {
	if last := e.Bytes()[e.Len()-1]; last != '[' && last != '{' {
		e.WriteByte(',')
	}
}

func (e *jsonEncoder) key(name string) {
	e.separate()
	e.leaf(name)
	e.WriteByte(':')
}

func (e *jsonEncoder) table(t jsonTable, owner reflect.Type) {
	switch t.kind {
	case objectKind:
		e.object(t, owner)
	case tupleKind:
		e.tuple(t, owner)
	case unionKind:
		var set []jsonMember
		for _, m := range t.members {
			if !m.isAbsent() {
				set = append(set, m)
			}
		}
		switch overlapping := t.overlapping(); {
		case len(set) == 1:
			e.value(set[0].value())
		case len(set) > 1 && len(overlapping) == len(set):
			e.object(joinTables(overlapping), owner)
		default:
			e.err = fmt.Errorf("%s must have exactly one field set, not %d", owner.Name(), len(set))
		}
	}
}

// joinTables makes one object of several. Of a property that two have, the first that is present counts.
func joinTables(tables []jsonTable) (all jsonTable) {
	for _, t := range tables {
		for _, m := range t.members {
			if (m.field == nil || !m.isAbsent()) && !all.declares(m.name) {
				all.members = append(all.members, m)
			}
		}
	}
	return all
}

func (e *jsonEncoder) object(t jsonTable, owner reflect.Type) {
	e.WriteByte('{')
	for _, m := range t.members {
		if m.field == nil {
			e.key(m.name)
			e.WriteString(m.tag)
		} else if !m.isAbsent() {
			e.key(m.name)
			e.value(m.value())
		}
	}
	if t.rest != nil {
		rest := reflect.ValueOf(t.rest).Elem()
		keys := rest.MapKeys()
		sort.Slice(keys, func(i, j int) bool { return keys[i].String() < keys[j].String() })
		for _, key := range keys {
			if t.declares(key.String()) {
				e.err = fmt.Errorf("%s has %q among its extra keys, but that is a field", owner.Name(), key.String())
			}
			value := reflect.New(rest.Type().Elem()).Elem()
			value.Set(rest.MapIndex(key))
			e.key(key.String())
			e.value(value)
		}
	}
	e.WriteByte('}')
}

func (e *jsonEncoder) tuple(t jsonTable, owner reflect.Type) {
	gap := ""
	item := func(v reflect.Value) {
		if gap != "" {
			e.err = fmt.Errorf("%s lacks %s, but has a later item", owner.Name(), gap)
		}
		e.separate()
		e.value(v)
	}
	e.WriteByte('[')
	for _, m := range t.members {
		if m.isAbsent() {
			gap = m.name
		} else {
			item(m.value())
		}
	}
	if t.rest != nil {
		rest := reflect.ValueOf(t.rest).Elem()
		for i := range rest.Len() {
			item(rest.Index(i))
		}
	}
	e.WriteByte(']')
}
