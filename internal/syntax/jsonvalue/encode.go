package jsonvalue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// An Object is a JSON object that is written in the order of its members.
type Object []Member

// A Member is one key of an [Object] with its value.
type Member struct {
	Key   string
	Value any
}

// Sorted returns the members of an object in the order of their keys.
func Sorted(object map[string]any) Object {
	sorted := make(Object, 0, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		sorted.Add(key, object[key])
	}
	return sorted
}

// Get returns the value of key.
func (o Object) Get(key string) (any, bool) {
	for _, member := range o {
		if member.Key == key {
			return member.Value, true
		}
	}
	return nil, false
}

// Field returns the value of a key, or the zero value when it is absent or of another type.
func Field[T any](o Object, key string) T {
	value, _ := o.Get(key)
	typed, _ := value.(T)
	return typed
}

// Add appends a member.
func (o *Object) Add(key string, value any) {
	*o = append(*o, Member{key, value})
}

// Set replaces the value of key, or appends a member.
func (o *Object) Set(key string, value any) {
	if i := slices.IndexFunc(*o, func(m Member) bool { return m.Key == key }); i >= 0 {
		(*o)[i].Value = value
	} else {
		o.Add(key, value)
	}
}

// Take removes a member, and returns its value.
func (o *Object) Take(key string) (any, bool) {
	value, found := o.Get(key)
	*o = slices.DeleteFunc(*o, func(m Member) bool { return m.Key == key })
	return value, found
}

// String returns v as compact JSON. Equal values give equal strings.
func String(v any) string {
	return string(Append(nil, v))
}

// Indent returns v as indented JSON with a final newline.
func Indent(v any) []byte {
	var out bytes.Buffer
	if err := json.Indent(&out, Append(nil, v), "", "  "); err != nil {
		// Only nesting deeper than encoding/json allows can fail.
		return append(Append(nil, v), '\n')
	}
	return append(out.Bytes(), '\n')
}

// Append adds v to out as compact JSON, with the keys of maps sorted.
func Append(out []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, v)
	case json.Number:
		return append(out, v...)
	case string:
		return appendString(out, v)
	case []any:
		return appendList(out, v, Append)
	case map[string]any:
		return appendObject(out, Sorted(v))
	case Object:
		return appendObject(out, v)
	}
	panic(fmt.Sprintf("jsonvalue: %T is not a JSON value", v))
}

func appendObject(out []byte, object Object) []byte {
	out = append(out, '{')
	for i, member := range object {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendString(out, member.Key), ':')
		out = Append(out, member.Value)
	}
	return append(out, '}')
}

// AppendStrings is [Append] for a list of texts.
func AppendStrings(out []byte, texts []string) []byte { return appendList(out, texts, appendString) }

func appendList[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendItem(out, item)
	}
	return append(out, ']')
}

// appendString leaves "<", ">" and "&" readable, unlike encoding/json, and
// escapes the controls that a terminal would obey.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	plainFrom := 0
	for i, r := range text {
		var escape string
		switch {
		case r == '"' || r == '\\':
			escape = `\` + string(r)
		case r == '\n':
			escape = `\n`
		case r == '\t':
			escape = `\t`
		case r < ' ' || (r >= 0x7f && r <= 0x9f) || r == 0x2028 || r == 0x2029 || r == 0xfeff:
			escape = fmt.Sprintf(`\u%04x`, r)
		default:
			continue
		}
		out = append(append(out, text[plainFrom:i]...), escape...)
		plainFrom = i + len(string(r))
	}
	return append(append(out, text[plainFrom:]...), '"')
}
