package importer

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

func (d *definitions) root(s *canon.Schema) jsonvalue.Object {
	schema := d.encode(s, true)
	if len(schema) == 0 {
		schema.Add("type", "object")
	}
	return schema
}

// encode writes a schema so that a contract reads it as JSON Schema does.
func (d *definitions) encode(s *canon.Schema, isRoot bool) jsonvalue.Object {
	return canon.Rewrite(canon.EncodeApart(s, canon.Authored, d.address), func(schema jsonvalue.Object, pointer []string) jsonvalue.Object {
		unread, _ := schema.Take(canon.UnreadKeyword)
		for i, member := range schema {
			if !canon.IsKeyword(member.Key) && !strings.HasPrefix(member.Key, "x-") {
				schema[i].Key = "x-" + member.Key
			}
		}
		if isRoot && len(pointer) == 0 {
			if types, _ := schema.Get("type"); slices.Contains(typeNames(types), "object") {
				schema.Set("type", "object") // Calls and results are objects.
			}
		}
		shortenChildren(schema)
		schema = keepMeaning(schema, isInPlace(pointer), isRoot && len(pointer) == 0)
		malformed, _ := unread.(map[string]any)
		delete(malformed, canon.UnreadTargets)
		for _, member := range jsonvalue.Sorted(malformed) {
			if address, isText := member.Value.(string); isText && canon.IsReference(member.Key) {
				member.Value = canon.Unfollowed(address) // A server must not choose the files that are read.
			}
			schema.Set(member.Key, member.Value)
		}
		return schema
	})
}

func typeNames(types any) []string {
	listed, isList := types.([]any)
	if !isList && types != nil {
		listed = []any{types}
	}
	var names []string
	for _, name := range listed {
		names = append(names, name.(string))
	}
	return names
}

// isInPlace reports whether a pointer ends directly under a combinator or a condition, where no type is implied.
func isInPlace(pointer []string) (inPlace bool) {
	for i := 0; i < len(pointer); i++ {
		inPlace = canon.Edge{Keyword: pointer[i]}.InPlace()
		if canon.Holds(pointer[i]).Several() {
			i++
		}
	}
	return inPlace
}

// keepMeaning steers round what a contract reads differently: implied types, and 0.1.0's checks for contradictions.
func keepMeaning(schema jsonvalue.Object, inPlace, isRoot bool) jsonvalue.Object {
	written, _ := schema.Get("type")
	types := typeNames(written)
	var moved jsonvalue.Object
	for _, implying := range []struct{ keyword, implied string }{{"properties", "object"}, {"required", "object"}, {"items", "array"}} {
		if _, has := schema.Get(implying.keyword); has && types != nil && !slices.Contains(types, implying.implied) {
			schema.Take(implying.keyword) // It had no effect on that type.
		} else if has && types == nil && !inPlace && !isRoot {
			schema = append(jsonvalue.Object{{Key: "type", Value: []any{"object", "array", "string", "number", "boolean", "null"}}}, schema...)
			return keepMeaning(schema, inPlace, isRoot)
		}
	}
	properties, hasProperties := schema.Get("properties")
	required, _ := schema.Get("required")
	if names, _ := required.([]any); hasProperties && !inPlace && !declaresAll(properties.(jsonvalue.Object), names) {
		schema.Take("required")
		moved.Add("required", required)
		others, _ := schema.Get("allOf")
		members, _ := others.([]any)
		schema.Set("allOf", append(members, moved))
	}
	return schema
}

func declaresAll(properties jsonvalue.Object, names []any) bool {
	declared := make(map[any]bool, len(properties))
	for _, p := range properties {
		declared[p.Key] = true
	}
	return !slices.ContainsFunc(names, func(name any) bool { return !declared[name] })
}

// shortenChildren writes each subschema that is only a type as its name, under the keywords where that reads well.
func shortenChildren(schema jsonvalue.Object) {
	for i, member := range schema {
		switch member.Key {
		case "properties", "patternProperties":
			named := member.Value.(jsonvalue.Object)
			for j := range named {
				named[j].Value = shorthand(named[j].Value)
			}
		case "anyOf", "oneOf", "prefixItems":
			listed := member.Value.([]any)
			for j := range listed {
				listed[j] = shorthand(listed[j])
			}
		case "items", "additionalProperties":
			schema[i].Value = shorthand(member.Value)
		}
	}
}

func shorthand(v any) any {
	if schema, _ := v.(jsonvalue.Object); len(schema) == 1 && schema[0].Key == "type" {
		if name, ok := schema[0].Value.(string); ok {
			return name
		}
	}
	return v
}
