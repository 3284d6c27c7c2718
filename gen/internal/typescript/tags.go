package typescript

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// gateBranches makes each branch of a tagged union fail on its tag alone. The validator would follow
// every branch to its end, which is exponential in the depth of a recursive value.
// A gate asks nothing that its branch does not, so no verdict changes.
func (t *schemaTable) gateBranches(schema jsonvalue.Object, _ []string) jsonvalue.Object {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		branches := member[[]any](schema, keyword)
		listed := map[string]valuesByBranch{}
		for i, branch := range branches {
			t.listProperties(branch, i, listed)
		}
		name, found := bestTag(listed)
		if !found {
			continue
		}
		for i, values := range listed[name] {
			tag := jsonvalue.Object{{Key: "enum", Value: values}, {Key: "x-tag", Value: true}}
			gate := jsonvalue.Object{{Key: "properties", Value: jsonvalue.Object{{Key: name, Value: tag}}}}
			branches[i] = jsonvalue.Object{{Key: "if", Value: gate}, {Key: "then", Value: branches[i]}, {Key: "else", Value: false}}
		}
	}
	return schema
}

// valuesByBranch holds the values that the branches of a union list for one property.
type valuesByBranch map[int][]any

func (t *schemaTable) listProperties(branch any, index int, listed map[string]valuesByBranch) {
	for _, part := range t.partsOf(branch, map[string]bool{}) {
		for _, property := range member[jsonvalue.Object](part, "properties") {
			values := t.valuesOf(property.Value)
			if len(values) == 0 {
				continue
			}
			if listed[property.Key] == nil {
				listed[property.Key] = valuesByBranch{}
			}
			if known := listed[property.Key][index]; known == nil || len(values) < len(known) {
				listed[property.Key][index] = values
			}
		}
	}
}

func (t *schemaTable) valuesOf(schema any) []any {
	for _, part := range t.partsOf(schema, map[string]bool{}) {
		if value, ok := part.Get("const"); ok {
			return []any{value}
		}
		if values := member[[]any](part, "enum"); values != nil {
			return values
		}
	}
	return nil
}

// partsOf lists a schema with all that it always applies to the same value.
func (t *schemaTable) partsOf(schema any, seen map[string]bool) []jsonvalue.Object {
	object, _ := schema.(jsonvalue.Object)
	parts := []jsonvalue.Object{object}
	if ref := member[string](object, "$ref"); ref != "" && !seen[ref] {
		seen[ref] = true
		index, _ := strconv.Atoi(ref)
		parts = append(parts, t.partsOf(t.entries[index], seen)...)
	}
	for _, part := range member[[]any](object, "allOf") {
		parts = append(parts, t.partsOf(part, seen)...)
	}
	return parts
}

// bestTag returns the property that tells the most branches apart.
func bestTag(listed map[string]valuesByBranch) (name string, found bool) {
	var mostLists, fewestValues int
	for _, candidate := range slices.Sorted(maps.Keys(listed)) {
		lists, values := map[string]bool{}, 0
		for _, list := range listed[candidate] {
			lists[jsonvalue.String(list)] = true
			values += len(list)
		}
		if len(lists) > 1 && cmp.Or(len(lists)-mostLists, fewestValues-values) > 0 {
			name, found, mostLists, fewestValues = candidate, true, len(lists), values
		}
	}
	return name, found
}
