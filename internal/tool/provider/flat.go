package provider

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// These formats list their arguments one by one, in place of a schema. They are read, and never written.

// A function of Bedrock's agents maps names to botocore's ParameterDetail: a type, a description and "required".
// The same map in OpenAI's wrapper is a mistake, and is not read.
var bedrockAgentFormat = &Format{
	Format: model.Format{Name: "bedrock-agent"}, provider: "bedrock",
	read: func(entry *source.Node) (model.Definition, bool) {
		d := agentFunction(entry)
		isMarked := entry.Get("requireConfirmation") != nil && listsParameters(d.Input)
		return d, entry.Get("type") == nil && (isParameterMap(d.Input) || isMarked)
	},
}

func agentFunction(entry *source.Node) model.Definition {
	return model.Definition{Source: entry, Input: entry.Get("parameters"), Standardise: schemaOfParameters}
}

// listsParameters is enough where a function is known to be an agent's. Bedrock's console also shows them as a list.
func listsParameters(n *source.Node) bool {
	return (n.Is(source.Mapping) || isArgumentList(n)) && !slices.ContainsFunc(n.Items(), isUntyped)
}

func isUntyped(parameter source.Node) bool { return !parameter.Get("type").Is(source.String) }

// Cohere's first API has the same map, with Python's types (ToolParameterDefinitionsValue in its SDK).
var cohereFormat = &Format{
	Format: model.Format{Name: "cohere"},
	read: func(entry *source.Node) (model.Definition, bool) {
		parameters := either(entry, "parameter_definitions", "parameterDefinitions")
		if !parameters.Is(source.Mapping) || either(entry, "parameters") != nil {
			return model.Definition{}, false
		}
		return model.Definition{Source: entry, Input: schemaOfArguments(parameters, cohereArgument)}, true
	},
}

// The Docker registry lists its ToolArgument (internal/mcp/types.go), which is required unless it is "optional".
var dockerFormat = &Format{
	Format: model.Format{Name: "docker", HoldsHints: true},
	read: func(entry *source.Node) (model.Definition, bool) {
		arguments := entry.Get("arguments")
		if !isArgumentList(arguments) || either(entry, "parameters") != nil {
			return model.Definition{}, false
		}
		input := schemaOfArguments(arguments, dockerArgument)
		return model.Definition{Source: entry, Input: input, Annotations: entry.Get("annotations")}, true
	},
}

// isParameterMap tells {"city": {"type": "string"}} from a schema such as {"additionalProperties": {"type": "string"}}.
func isParameterMap(n *source.Node) bool {
	isNoSubschema := func(parameter source.Node) bool {
		return canon.Holds(parameter.Key) == canon.NoSchema || parameter.Get("required").Is(source.Bool)
	}
	return n.Is(source.Mapping) && !slices.ContainsFunc(n.Items(), isUntyped) &&
		slices.ContainsFunc(n.Items(), isNoSubschema)
}

// isArgumentList holds when each argument has a name of its own.
func isArgumentList(n *source.Node) bool {
	names := map[string]bool{"": true}
	for _, argument := range n.Each {
		names[argument.Get("name").Str()] = true
	}
	return n.Is(source.List) && len(names) == n.Len()+1
}

// An argumentReader returns an argument's schema, with its name for the key.
type argumentReader func(written *source.Node) (schema source.Node, isRequired bool)

// schemaOfArguments returns the object schema that a list or a map of arguments stands for, with their positions.
func schemaOfArguments(arguments *source.Node, read argumentReader) *source.Node {
	properties, required := arguments.StandIn("properties", source.Mapping), arguments.StandIn("required", source.List)
	for _, written := range arguments.Each {
		schema, isRequired := read(written)
		properties.Add(schema)
		if isRequired {
			name := source.Node{Kind: source.String, Pos: schema.Span().Pos, Text: schema.Key}
			required.Add(name)
		}
	}
	root := arguments.StandIn(arguments.Key, source.Mapping)
	root.SetItems([]source.Node{typeAt(arguments, "object"), properties})
	if required.Items() != nil {
		root.Add(required)
	}
	return &root
}

func typeAt(written *source.Node, name string) source.Node {
	member := written.StandIn("type", source.String)
	member.Text = name
	return member
}

// takeFlag removes a boolean member. One of another kind stays, as a keyword for lint to judge.
func takeFlag(schema *source.Node, key string) (value, isStated bool) {
	flag := schema.Get(key)
	value, isStated = flag.Boolean()
	if isStated || flag.Is(source.Null) {
		drop(schema, key)
	}
	return value, isStated
}

func drop(schema *source.Node, key string) {
	schema.Remove(func(member source.Node) bool { return member.Key == key })
}

func schemaOfParameters(parameters *source.Node) *source.Node {
	if parameters == nil {
		return nil
	}
	return schemaOfArguments(parameters, agentArgument)
}

// agentArgument also takes what Bedrock's console and CloudFormation write: "True" in quotes, and "String".
func agentArgument(written *source.Node) (source.Node, bool) {
	schema := *written
	if written.Key == "" && written.Get("name") != nil {
		schema = namedArgument(written)
		drop(&schema, "tableIndex")
	}
	schema.SetItems(slices.Clone(schema.Items()))
	for _, member := range schema.Each {
		switch lower := strings.ToLower(member.Str()); {
		case member.Key == "required" && (lower == "true" || lower == "false"):
			member.Kind, member.Text = source.Bool, lower
		case member.Key == "type" && canon.TypeNamed(lower) != 0:
			member.Text = lower
		}
	}
	return mappedArgument(&schema)
}

// mappedArgument is optional unless it says otherwise.
func mappedArgument(written *source.Node) (source.Node, bool) {
	schema := *written
	isRequired, _ := takeFlag(&schema, "required")
	return schema, isRequired
}

func cohereArgument(written *source.Node) (source.Node, bool) {
	schema, isRequired := mappedArgument(written)
	if python := schema.Get("type"); python.Is(source.String) {
		drop(&schema, "type")
		stated := slices.DeleteFunc(pythonType(python, python.Text, 0), func(keyword source.Node) bool {
			return schema.Get(keyword.Key) != nil
		})
		schema.SetItems(append(stated, schema.Items()...))
	}
	return schema, isRequired
}

// namedArgument returns an item of a list as a member of a map.
func namedArgument(written *source.Node) source.Node {
	schema, name := *written, written.Get("name")
	drop(&schema, "name")
	schema.Key, schema.KeyPos, schema.KeyWidth = name.Text, name.Pos, uint16(len(name.Text))
	return schema
}

func dockerArgument(written *source.Node) (source.Node, bool) {
	schema := namedArgument(written)
	if schema.Get("description") == nil && schema.Get("desc") != nil {
		schema.Get("desc").Key = "description" // On the copy that drop made.
	}
	if schema.Get("description").Is(source.String) && schema.Get("description").Text == "" {
		drop(&schema, "description")
	}
	// Lists that people write often say "required", as MCP's prompts do.
	if isRequired, isStated := takeFlag(&schema, "required"); isStated {
		return schema, isRequired
	}
	isOptional, _ := takeFlag(&schema, "optional")
	return schema, !isOptional
}

var pythonTypes = map[string]string{
	"str": "string", "int": "integer", "float": "number", "bool": "boolean", "none": "null",
	"list": "array", "dict": "object", "string": "string", "integer": "integer", "number": "number",
	"boolean": "boolean", "array": "array", "object": "object",
}

// pythonType returns the keywords for a type such as List[str] (docs.cohere.com/v1/docs/parameter-types-in-tool-use).
// Any other, such as the name of a class, stays as it is: an unknown type, which lint names and diff cannot pass.
func pythonType(at *source.Node, text string, depth int) []source.Node {
	const deepest = 32
	unknown := []source.Node{typeAt(at, text)}
	name, inside, isGeneric := strings.Cut(strings.TrimSpace(text), "[")
	name = strings.ToLower(name)
	inside, isClosed := strings.CutSuffix(inside, "]")
	holding := func(keyword, text string) source.Node {
		schema := at.StandIn(keyword, source.Mapping)
		schema.SetItems(pythonType(at, text, depth+1))
		return schema
	}
	keys, values, _ := strings.Cut(inside, ",")
	switch {
	case !isGeneric && name == "any":
		return nil
	case !isGeneric && pythonTypes[name] != "":
		return []source.Node{typeAt(at, pythonTypes[name])}
	case !isClosed || depth > deepest:
		return unknown
	case name == "list":
		return []source.Node{typeAt(at, "array"), holding("items", inside)}
	case name == "dict" && strings.TrimSpace(keys) == "str":
		return []source.Node{typeAt(at, "object"), holding("additionalProperties", values)}
	case name == "optional":
		union := at.StandIn("anyOf", source.List)
		union.SetItems([]source.Node{holding("", inside), holding("", "None")})
		return []source.Node{union}
	}
	return unknown
}
