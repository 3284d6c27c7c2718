package leftover

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// HoldsSchema reports whether n, or anything inside it, looks like a schema.
func HoldsSchema(n *source.Node) bool { return anyWithin(n, isSchema) }

// HoldsTools reports whether n, or anything inside it, looks like the definition of a tool.
func HoldsTools(n *source.Node) bool {
	return anyWithin(n, func(inner *source.Node) bool { return isTool(inner) || isToolList(inner) })
}

func anyWithin(n *source.Node, matches func(*source.Node) bool) bool {
	return n != nil && (matches(n) || anyItem(n, func(item *source.Node) bool { return anyWithin(item, matches) }))
}

func anyItem(n *source.Node, matches func(*source.Node) bool) bool {
	for _, item := range n.Each {
		if matches(item) {
			return true
		}
	}
	return false
}

// isFreeForm names the keys that hold their author's own data, whatever that looks like.
func isFreeForm(key string) bool {
	return strings.HasPrefix(key, "x-") || key == "_meta" || key == "meta" || isExample(key)
}

func isExample(key string) bool { return strings.Contains(strings.ToLower(key), "example") }

var typeNames = strings.Fields("object array string number integer boolean dict list str int float bool")

func isTypeName(n *source.Node) bool {
	return slices.ContainsFunc(typeNames, func(name string) bool { return strings.EqualFold(n.Str(), name) })
}

func isSchema(n *source.Node) bool {
	if n.Is(source.String) {
		return isJSONWith(n, `"properties"`)
	}
	return n.Is(source.Mapping) && anyItem(n, func(member *source.Node) bool {
		switch member.Key {
		case "type":
			return isTypeName(member) || anyItem(member, isTypeName)
		case "properties":
			return anyItem(member, func(p *source.Node) bool { return p.Is(source.Mapping) || isTypeName(p) })
		case "anyOf", "oneOf", "allOf", "enum":
			return member.Is(source.List)
		}
		return member.Key == "$ref" || member.Key == "$schema"
	})
}

// hasOnlyKeywords recognises a schema without a type, such as one that is only a description.
func hasOnlyKeywords(n *source.Node) bool {
	return n.Is(source.Mapping) && n.Len() > 0 &&
		!anyItem(n, func(member *source.Node) bool { return !canon.IsKeyword(member.Key) })
}

// typeServed has the keywords that declare or demand the contents of a value, with the type that has such contents.
var typeServed = map[string]string{
	"properties": "object", "required": "object", "additionalProperties": "object", "patternProperties": "object",
	"propertyNames": "object", "unevaluatedProperties": "object",
	"dependentRequired": "object", "dependentSchemas": "object", "dependencies": "object",
	"items": "array", "prefixItems": "array", "contains": "array", "unevaluatedItems": "array",
}

// isRuledOut holds for such a keyword beside a valid type that it does not serve.
func isRuledOut(member, types *source.Node) bool {
	served := typeServed[member.Key]
	if served == "" || member.Len() == 0 || types.Absent() {
		return false
	}
	if member.Is(source.List) != (member.Key == "required" || member.Key == "prefixItems") && member.Key != "items" {
		return false // It is malformed, and reported as that.
	}
	mayServe := func(n *source.Node) bool {
		name := strings.ToLower(n.Str())
		return name == served ||
			!slices.Contains(strings.Fields("object array string number integer boolean null"), name)
	}
	if types.Is(source.List) {
		return !anyItem(types, mayServe)
	}
	return !mayServe(types)
}

// isJSONWith recognises JSON inside a string, by a piece of its text.
func isJSONWith(n *source.Node, piece string) bool {
	text := strings.TrimSpace(n.Str())
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && strings.Contains(text, piece)
}

// isAmong also takes a slip for one of keys, and another case or separator.
func isAmong(key string, keys ...string) bool {
	_, isClose := spell.Closest(key, keys)
	return isClose || slices.Contains(keys, key)
}

// isOfSchema recognises a keyword that restricts a call only from inside its schema.
func isOfSchema(member *source.Node) bool {
	if member.Kind == source.Bool {
		return member.Key == "additionalProperties"
	}
	return member.Len() > 0 && (namesRequired(member.Key) || isAmong(member.Key, "required", "properties",
		"additionalProperties", "$defs", "required_args", "forbidden", "forbidden_args"))
}

// namesRequired takes "requiredParameters" and "mandatory_fields", but not "requiredScopes".
func namesRequired(key string) bool {
	words := spell.Words(key)
	rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return word == "required" || word == "mandatory"
	})
	return len(rest) < len(words) && !slices.ContainsFunc(rest, func(word string) bool {
		return !slices.Contains(argumentWords, strings.TrimSuffix(word, "s"))
	})
}

var argumentWords = strings.Fields("parameter param argument arg field propertie property prop input key name list")

// namesSchema goes by the key, for any value that has content.
func namesSchema(member *source.Node) bool {
	if member.Len() == 0 && !isJSONWith(member, `"`) {
		return false
	}
	return strings.HasSuffix(strings.ToLower(member.Key), "schema") ||
		isAmong(member.Key, "input_schema", "output_schema",
			"parameters", "params", "arguments", "args", "parameter_definitions", "input", "output", "returns")
}

// isTool tells a definition from a call or a reference, which have a name too, and from the format of an answer.
func isTool(n *source.Node) bool {
	if n.Get("name").Str() == "" || n.Key == "json_schema" || n.Key == "format" || n.Key == "jsonSchema" {
		return false
	}
	isDescribed := n.Get("description") != nil
	return (isDescribed && (n.Get("type").Str() == "function" || n.Get("type").Str() == "custom")) ||
		anyItem(n, func(member *source.Node) bool {
			if isDescribed {
				return namesSchema(member) && HoldsSchema(member)
			}
			return slices.Contains([]string{"inputSchema", "input_schema", "parameters"}, member.Key) &&
				isSchema(member)
		})
}

// isToolList goes by the key, and so takes entries that have only a description or a schema.
func isToolList(n *source.Node) bool {
	if n.Len() == 0 && !isJSONWith(n, `"name"`) {
		return false
	}
	key := strings.ToLower(n.Key)
	if !strings.HasSuffix(key, "tools") && !strings.HasSuffix(key, "functions") &&
		!strings.HasSuffix(key, "declarations") {
		return false
	}
	return n.Is(source.String) || anyItem(n, func(entry *source.Node) bool {
		return entry.Get("description") != nil || entry.Get("function").Get("description") != nil ||
			anyItem(entry, func(member *source.Node) bool { return namesSchema(member) && isSchema(member) })
	})
}
