package support

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"reflect"
	"strconv"
	"strings"
)

// maxNumberSize bounds digits and exponents, since exact arithmetic on 1e999999999 would never end.
const maxNumberSize = 1000

// parseJSON reads one value, with its numbers exact.
func parseJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the value")
	}
	return v, checkNumberSizes(v)
}

func checkNumberSizes(v any) (err error) {
	switch v := v.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
		if n, _ := strconv.Atoi(exponent); len(v) > maxNumberSize || n > maxNumberSize || n < -maxNumberSize {
			return errors.New("a number is too large")
		}
	case []any:
		for _, item := range v {
			if err = checkNumberSizes(item); err != nil {
				break
			}
		}
	case map[string]any:
		for _, value := range v {
			if err = checkNumberSizes(value); err != nil {
				break
			}
		}
	}
	return err
}

func unmarshalValue(data []byte, pointer any) error {
	v, err := parseJSON(data)
	if err != nil {
		return err
	}
	return new(jsonDecoder).into(pointer, v)
}

// decodeDefault reads a default that was checked when this file was generated.
func decodeDefault[T any](text string) (value T) {
	_ = unmarshalValue([]byte(text), &value)
	return value
}

type jsonDecoder struct {
	// tolerant leaves a union empty when no variant fits, for results of a newer server.
	tolerant bool
	// misfits counts what was dropped, missing or unknown. A union takes the variant with the fewest.
	misfits int
}

func (d *jsonDecoder) into(pointer, v any) error {
	return d.value(reflect.ValueOf(pointer).Elem(), v, "")
}

func decodingError(path, problem string) error {
	return errors.New(describePlace(path) + ": " + problem)
}

func (d *jsonDecoder) value(target reflect.Value, v any, path string) error {
	target.SetZero()
	switch special := target.Addr().Interface().(type) {
	case tabled:
		return d.table(special.jsonTable(), v, path)
	case nullableValue:
		var null *bool
		target, null = special.parts()
		*null = v == nil
	}
	switch target.Kind() {
	case reflect.Pointer:
		if v == nil {
			return nil
		}
		target.Set(reflect.New(target.Type().Elem()))
		return d.value(target.Elem(), v, path)
	case reflect.Interface:
		if v != nil {
			target.Set(reflect.ValueOf(v))
		}
		return nil
	case reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), 0, 0))
		return d.table(tupleOf().withRest(target.Addr().Interface()), v, path)
	case reflect.Map:
		target.Set(reflect.MakeMap(target.Type()))
		return d.table(objectOf().withRest(target.Addr().Interface()), v, path)
	}
	if problem := setScalar(target, v); problem != "" {
		return decodingError(path, problem)
	}
	if enum, ok := target.Interface().(interface{ Known() bool }); ok && !enum.Known() {
		d.misfits++
	}
	return nil
}

func setScalar(target reflect.Value, v any) (problem string) {
	wantsNumber := target.CanInt() || target.CanUint() || target.CanFloat() || target.Type() == reflect.TypeFor[json.Number]()
	switch v := v.(type) {
	case json.Number:
		if wantsNumber {
			return setNumber(target, v)
		}
	case string, bool:
		if value := reflect.ValueOf(v); !wantsNumber && value.Kind() == target.Kind() {
			target.Set(value.Convert(target.Type()))
			return ""
		}
	case nil:
		if target.Kind() == reflect.Struct {
			return ""
		}
	}
	return "has the wrong type"
}

func setNumber(target reflect.Value, number json.Number) (problem string) {
	exact, _ := new(big.Rat).SetString(string(number))
	switch {
	case target.CanFloat():
		// Decimals are rounded as usual, but a whole number may be an id, which must not change.
		rounded, err := number.Float64()
		if kept, ok := new(big.Rat).SetString(strconv.FormatFloat(rounded, 'g', -1, 64)); err != nil || !ok || (exact.IsInt() && kept.Cmp(exact) != 0) {
			return "is too large to be held exactly"
		}
		target.SetFloat(rounded)
	case !exact.IsInt():
		return "must be a whole number"
	case target.CanInt() && exact.Num().IsInt64():
		target.SetInt(exact.Num().Int64())
	case target.CanUint() && exact.Num().IsUint64():
		target.SetUint(exact.Num().Uint64())
	case target.Kind() == reflect.String:
		target.SetString(exact.Num().String())
	default:
		return "is out of the range of 64 bits"
	}
	return ""
}

func (d *jsonDecoder) table(t jsonTable, v any, path string) error {
	object, isObject := v.(map[string]any)
	list, isList := v.([]any)
	switch {
	case t.kind == unionKind:
		return d.union(t, v, path)
	case t.kind == objectKind && isObject:
		return d.object(t, object, path)
	case t.kind == tupleKind && isList:
		return d.tuple(t, list, path)
	}
	return decodingError(path, "has the wrong type")
}

func (d *jsonDecoder) object(t jsonTable, object map[string]any, path string) error {
	for _, m := range t.members {
		if m.field != nil {
			continue
		}
		if tag, _ := parseJSON([]byte(m.tag)); !sameScalar(tag, object[m.name]) {
			return decodingError(path+"/"+m.name, "must be "+m.tag)
		}
	}
	for _, m := range t.members {
		if v, present := object[m.name]; present && m.field != nil {
			if err := d.member(m, v, path+"/"+m.name); err != nil {
				return err
			}
		} else if !present && m.required {
			d.misfits++
		}
	}
	for key, v := range object {
		if t.declares(key) {
			continue
		}
		if err := d.extra(t, key, v, path); err != nil {
			return err
		}
	}
	return nil
}

// member counts a null that an optional field cannot keep, since it then reads as absent.
func (d *jsonDecoder) member(m jsonMember, v any, path string) error {
	if _, keepsNull := m.field.(nullableValue); v == nil && !m.required && !keepsNull {
		d.misfits++
		return nil
	}
	err := d.value(m.value(), v, path)
	if err != nil && m.conditional {
		m.value().SetZero()
		return nil
	}
	return err
}

func (d *jsonDecoder) extra(t jsonTable, key string, v any, path string) error {
	if t.rest == nil {
		d.misfits++
		return nil
	}
	rest := reflect.ValueOf(t.rest).Elem()
	value := reflect.New(rest.Type().Elem()).Elem()
	if err := d.value(value, v, path+"/"+key); err != nil {
		if d.misfits++; !t.partial {
			return err
		}
	} else {
		if rest.IsNil() {
			rest.Set(reflect.MakeMap(rest.Type()))
		}
		rest.SetMapIndex(reflect.ValueOf(key), value)
	}
	return nil
}

func sameScalar(a, b any) bool {
	x, isNumber := a.(json.Number)
	y, isNumberToo := b.(json.Number)
	if !isNumber || !isNumberToo {
		return a == b
	}
	exactX, _ := new(big.Rat).SetString(string(x))
	exactY, _ := new(big.Rat).SetString(string(y))
	return exactX.Cmp(exactY) == 0
}

func (d *jsonDecoder) tuple(t jsonTable, list []any, path string) error {
	for i, v := range list {
		var err error
		switch at := fmt.Sprintf("%s/%d", path, i); {
		case i < len(t.members):
			err = d.member(t.members[i], v, at)
		case t.rest == nil:
			d.misfits++
		default:
			rest := reflect.ValueOf(t.rest).Elem()
			rest.Set(reflect.Append(rest, reflect.Zero(rest.Type().Elem())))
			err = d.value(rest.Index(rest.Len()-1), v, at)
		}
		if err != nil {
			return err
		}
	}
	if len(list) < len(t.members) && t.members[len(list)].required {
		d.misfits++
	}
	return nil
}
