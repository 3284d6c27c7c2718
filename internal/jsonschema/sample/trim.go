package sample

import (
	"maps"
	"slices"
)

// shortList is the longest list to drop items from. A longer one is long because it must be.
const shortList = 8

// Trim returns v without the properties and items that it can fit without, so that a
// witness shows one break and no other.
func (t *Tailor) Trim(v any) any {
	defer func() { t.fittings = 0 }()
	return t.trim(v, func(part any) any { return part })
}

func (t *Tailor) trim(v any, whole func(part any) any) any {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if t.fittings++; t.fittings > maxFittings {
				break
			}
			smaller := maps.Clone(v)
			if delete(smaller, key); !t.Fits(whole(smaller)) {
				smaller[key] = t.trim(v[key], func(part any) any { return whole(withKey(v, key, part)) })
			}
			v = smaller
		}
		return v
	case []any:
		for i := len(v) - 1; i >= 0 && len(v) <= shortList && t.fittings < maxFittings; i-- {
			t.fittings++
			if shorter := slices.Delete(slices.Clone(v), i, i+1); t.Fits(whole(shorter)) {
				v = shorter
			}
		}
		for i := range min(len(v), maxFittings) {
			v = withItem(v, i, t.trim(v[i], func(part any) any { return whole(withItem(v, i, part)) }))
		}
		return v
	}
	return v
}

func withKey(object map[string]any, key string, value any) map[string]any {
	changed := maps.Clone(object)
	changed[key] = value
	return changed
}

func withItem(array []any, index int, value any) []any {
	changed := slices.Clone(array)
	changed[index] = value
	return changed
}
