// Package jsonvalue compares and writes JSON values.
//
// A value is nil, a bool, a string, a json.Number spelt by [Number], an []any
// or a map[string]any. Values are shared, so nobody changes one in place.
// For output alone, an [Object] keeps its keys in order.
package jsonvalue

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Equal reports whether a and b are the same JSON value.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	}
	return a == b
}

// Contains reports whether v is among values.
func Contains(values []any, v any) bool {
	return slices.ContainsFunc(values, func(member any) bool { return Equal(member, v) })
}

// Among returns [Contains] for one list and many values.
func Among(values []any) func(v any) bool {
	const short = 16
	if len(values) <= short {
		return func(v any) bool { return Contains(values, v) }
	}
	keys := make(map[any]bool, len(values))
	for _, v := range values {
		keys[mapKey(v)] = true
	}
	return func(v any) bool { return keys[mapKey(v)] }
}

// Distinct removes, in place, each value that repeats an earlier one.
func Distinct(values []any) []any {
	seen := make(map[any]bool, len(values))
	return slices.DeleteFunc(values, func(v any) bool {
		key := mapKey(v)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// mapKey returns a comparable stand-in for a value.
func mapKey(v any) any {
	type container string
	switch v.(type) {
	case []any, map[string]any:
		return container(String(v))
	}
	return v
}

// Brief returns v as JSON, cut to a length that suits a message.
func Brief(v any) string {
	const longest = 80
	whole := String(v)
	text := []rune(whole[:min(len(whole), (longest+1)*utf8.UTFMax)])
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// BriefList returns the first few values for a message, and counts the rest.
func BriefList(values []any) string {
	const most = 8
	shown := make([]string, 0, most)
	for _, v := range values[:min(len(values), most)] {
		shown = append(shown, Brief(v))
	}
	text := strings.Join(shown, ", ")
	if len(values) > most {
		text += " and " + string(Int(len(values)-most)) + " more"
	}
	return text
}

// Strings returns texts as a JSON array.
func Strings(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}
