package replay

import (
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// span reads an OpenTelemetry GenAI span, with attributes as OTLP has them or as a plain object.
func (x *extractor) span(n *source.Node) bool {
	attributes := n.Get("attributes")
	if attributes.Is(source.List) {
		attributes = fromKeyValues(attributes)
	}
	name, operation := attributes.Get("gen_ai.tool.name").Str(), attributes.Get("gen_ai.operation.name").Str()
	if name == "" || (operation != "execute_tool" && operation != "") {
		return false
	}
	id := idOf(attributes, "gen_ai.tool.call.id")
	args, result, failure := attributes.Get("gen_ai.tool.call.arguments"), attributes.Get("gen_ai.tool.call.result"), attributes.Get("error.type")
	x.add(n, event{kind: called, id: id, name: name, value: args, unrecorded: args == nil})
	x.add(n, event{kind: answered, id: id, name: name, value: result, unrecorded: result == nil, isError: failure != nil, text: failure.Str()})
	return true
}

func fromKeyValues(list *source.Node) *source.Node {
	object := &source.Node{Kind: source.Mapping}
	for _, pair := range list.Each {
		member := fromAnyValue(pair.Get("value"))
		member.Key = pair.Get("key").Str()
		object.Items = append(object.Items, member)
	}
	return object
}

func fromAnyValue(value *source.Node) source.Node {
	if !value.Is(source.Mapping) || len(value.Items) == 0 {
		return source.Node{}
	}
	switch typed := value.Items[0]; typed.Key {
	case "kvlistValue":
		return *fromKeyValues(typed.Get("values"))
	case "arrayValue":
		list := source.Node{Kind: source.List}
		for _, item := range typed.Get("values").Each {
			list.Items = append(list.Items, fromAnyValue(item))
		}
		return list
	case "intValue": // It is written as a string.
		if number, err := source.ParseJSON("", typed.Text); err == nil && number.Kind == source.Number {
			return *number
		}
		return typed
	default:
		return typed
	}
}
