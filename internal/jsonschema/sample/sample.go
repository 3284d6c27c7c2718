// Package sample makes the engine's bare values look like real ones.
package sample

import (
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
)

// maxFittings bounds how many replacements are tried, since each checks the whole value.
const maxFittings = 100

// byFormat holds a typical value for each common format, then others for when
// a new pattern has let that one through. Addresses are from the ranges reserved for examples.
var byFormat = map[string][]string{
	"date":      {"2030-01-31", "1999-12-31"},
	"date-time": {"2030-01-31T09:00:00Z", "2030-01-31T09:00:00+02:00", "2030-01-31T09:00:00.5Z", "1999-12-31T09:00:00Z"},
	"time":      {"09:00:00Z", "09:00:00+02:00"}, "duration": {"PT1H", "P1D"},
	"email": {"user@example.com", "first.last+tag@mail.example.org"}, "hostname": {"example.com", "localhost"},
	"ipv4": {"192.0.2.1"}, "ipv6": {"2001:db8::1"},
	"uri": addresses, "url": addresses, "uri-reference": addresses,
	"uuid": {"123e4567-e89b-42d3-a456-426614174000", "123E4567-E89B-12D3-A456-426614174000"},
}

var addresses = []string{"https://example.com", "http://example.com", "ftp://example.org/file?a=1"}

// A Tailor replaces the leaves of a value with mocks, examples and defaults, wherever the whole still fits.
type Tailor struct {
	// Fits judges a whole value.
	Fits func(whole any) bool
	// Mocks are whole values to borrow from.
	Mocks     []any
	Validator *validate.Validator

	fittings int
}

// Dress returns v, which lives at place, with its leaves replaced. It leaves v itself as it is.
func (t *Tailor) Dress(v any, place *shape.Place) any {
	return t.dress(v, place, t.Mocks, func(part any) any { return part })
}

// dress takes, in whole, a way to put a new part into the value around it.
func (t *Tailor) dress(v any, place *shape.Place, mocks []any, whole func(part any) any) any {
	if t.fittings >= maxFittings {
		return v
	}
	fitting := place.Fitting(v, t.Validator)
	if len(fitting) == 0 {
		return v
	}
	switch v := v.(type) {
	case map[string]any:
		return t.dressObject(v, fitting[0], mocks, whole)
	case []any:
		if len(v) > 0 {
			return t.dressArray(v, fitting[0], mocks, whole)
		}
	}
	for _, candidate := range candidates(fitting[0], mocks) {
		// Null and "" fit often, and show nothing.
		if canon.TypeOf(candidate) != canon.TypeOf(v) || candidate == nil || candidate == "" {
			continue
		}
		if t.fittings++; t.Fits(whole(candidate)) {
			return candidate
		}
	}
	return v
}

func candidates(variant *shape.Variant, mocks []any) []any {
	found := slices.DeleteFunc(slices.Clone(mocks), func(v any) bool { return canon.TypeOf(v) == canon.Array })
	for _, part := range variant.Parts {
		found = append(found, part.Examples()...)
	}
	for _, part := range variant.Parts {
		for _, typical := range byFormat[part.Text("format")] {
			found = append(found, typical)
		}
	}
	return found
}

func (t *Tailor) dressObject(object map[string]any, variant *shape.Variant, mocks []any, whole func(any) any) any {
	object, mocks = maps.Clone(object), candidates(variant, mocks)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		var inner []any
		for _, mock := range mocks {
			if fields, ok := mock.(map[string]any); ok && fields[key] != nil {
				inner = append(inner, fields[key])
			}
		}
		object[key] = t.dress(object[key], variant.Property(key), inner, func(part any) any { return whole(withKey(object, key, part)) })
	}
	return object
}

func (t *Tailor) dressArray(array []any, variant *shape.Variant, mocks []any, whole func(any) any) any {
	array, mocks = slices.Clone(array), slices.Concat(mocks, candidates(variant, nil))
	for i := range min(len(array), maxFittings) {
		var inner []any
		for _, mock := range mocks {
			if items, ok := mock.([]any); ok && len(items) > 0 {
				inner = append(inner, items[i%len(items)])
			}
		}
		array[i] = t.dress(array[i], variant.Item(i), inner, func(part any) any { return whole(withItem(array, i, part)) })
	}
	return array
}
