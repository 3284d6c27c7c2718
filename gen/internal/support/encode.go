package support

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type jsonEncoder struct {
	out   []byte
	depth int
	err   error
}

// jsonEncoders keeps buffers that have grown.
var jsonEncoders = sync.Pool{New: func() any { return new(jsonEncoder) }}

// marshalValue encodes what pointer points at. A nil slice or map is empty, not null.
func marshalValue(pointer any) ([]byte, error) {
	e := jsonEncoders.Get().(*jsonEncoder)
	defer jsonEncoders.Put(e)
	*e = jsonEncoder{out: e.out[:0]}
	v := reflect.ValueOf(pointer).Elem()
	e.encode(jsonPlanOf(v.Type()), v)
	if e.err != nil {
		return nil, e.err
	}
	return bytes.Clone(e.out), nil
}

// encode takes an addressable value.
func (e *jsonEncoder) encode(p *jsonPlan, v reflect.Value) {
	switch p.kind {
	case stringKind:
		e.out = appendJSONString(e.out, v.String())
	case boolKind:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case intKind:
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case uintKind:
		e.out = strconv.AppendUint(e.out, v.Uint(), 10)
	case floatKind:
		e.float(v.Float())
	case nullKind:
		e.out = append(e.out, "null"...)
	case foreignKind, anyKind, decimalKind:
		e.foreign(v)
	default:
		e.depth++
		if e.depth > maxJSONDepth {
			e.err = errors.New("the value contains itself")
		}
		if e.err == nil {
			e.compound(p, v)
		}
		e.depth--
	}
}

func (e *jsonEncoder) compound(p *jsonPlan, v reflect.Value) {
	switch p.kind {
	case nullableKind:
		value, _ := v.Addr().Interface().(nullableValue).parts()
		e.encode(p.elem, value)
	case pointerKind:
		if v.IsNil() {
			e.out = append(e.out, "null"...)
		} else {
			e.encode(p.elem, v.Elem())
		}
	case listKind:
		e.out = append(e.out, '[')
		e.items(p.elem, v)
		e.end(']')
	case mapKind:
		e.out = append(e.out, '{')
		e.entries(p, p.elem, v, v.Type())
		e.end('}')
	case objectKind:
		e.object(p, v)
	case tupleKind:
		e.tuple(p, v)
	case unionKind:
		e.union(p, v)
	}
}

// float leaves to encoding/json the numbers that it would refuse, or write with an exponent.
func (e *jsonEncoder) float(f float64) {
	if size := math.Abs(f); size == 0 || (size >= 1e-6 && size < 1e21) {
		e.out = strconv.AppendFloat(e.out, f, 'f', -1, 64)
	} else {
		e.leaf(f)
	}
}

func (e *jsonEncoder) foreign(v reflect.Value) {
	if v.Type() == reflect.TypeFor[[]byte]() && v.IsNil() {
		e.out = append(e.out, `""`...)
	} else {
		e.leaf(v.Addr().Interface())
	}
}

func (e *jsonEncoder) leaf(v any) {
	buffer := bytes.NewBuffer(e.out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		e.err = err
		return
	}
	e.out = bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// part writes an item or a property's value, with a comma that end takes back after the last.
func (e *jsonEncoder) part(p *jsonPlan, v reflect.Value) {
	e.encode(p, v)
	e.out = append(e.out, ',')
}

func (e *jsonEncoder) end(closing byte) {
	if last := len(e.out) - 1; e.out[last] == ',' {
		e.out[last] = closing
	} else {
		e.out = append(e.out, closing)
	}
}

func (e *jsonEncoder) object(p *jsonPlan, v reflect.Value) {
	e.out = append(e.out, '{')
	for i := range p.fields {
		switch f := &p.fields[i]; {
		case f.plan == nil:
			e.out = append(append(append(e.out, f.key...), f.tags[0].value...), ',')
		case !f.isAbsent(v):
			e.out = append(e.out, f.key...)
			e.part(f.plan, v.Field(f.index))
		}
	}
	if p.rest.plan != nil {
		e.entries(p, p.rest.plan.elem, v.Field(p.rest.index), v.Type())
	}
	e.end('}')
}

func (e *jsonEncoder) entries(owner, elem *jsonPlan, v reflect.Value, ownerType reflect.Type) {
	if v.Len() == 0 {
		return
	}
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	value := reflect.New(v.Type().Elem()).Elem()
	for _, key := range keys {
		if _, isField := owner.byName[key.String()]; isField {
			e.err = fmt.Errorf("%s has %q among its extra keys, but that is a field", ownerType.Name(), key.String())
		}
		value.Set(v.MapIndex(key))
		e.out = append(appendJSONString(e.out, key.String()), ':')
		e.part(elem, value)
	}
}

func (e *jsonEncoder) tuple(p *jsonPlan, v reflect.Value) {
	e.out = append(e.out, '[')
	gap, gapAt := "", 0
	for i := range p.fields {
		switch f := &p.fields[i]; {
		case !f.isAbsent(v):
			e.part(f.plan, v.Field(f.index))
		case gap == "":
			gap, gapAt = f.name, len(e.out)
		}
	}
	if p.rest.plan != nil {
		e.items(p.rest.plan.elem, v.Field(p.rest.index))
	}
	if gap != "" && len(e.out) > gapAt {
		e.err = fmt.Errorf("%s lacks %s, but has a later item", v.Type().Name(), gap)
	}
	e.end(']')
}

func (e *jsonEncoder) items(elem *jsonPlan, v reflect.Value) {
	for i := range v.Len() {
		e.part(elem, v.Index(i))
	}
}
