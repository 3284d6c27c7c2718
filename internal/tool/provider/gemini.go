package provider

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

var geminiJSONSchemaKeys = []string{"parametersJsonSchema", "parameters_json_schema"}

var geminiFormat = &Format{
	Format: model.Format{Name: "gemini"}, provider: "gemini", writesOutput: true,
	read: func(entry *source.Node) (model.Definition, bool) {
		rootType := entry.Get("parameters").Get("type").Str()
		if either(entry, geminiJSONSchemaKeys...) == nil && rootType != "OBJECT" {
			return model.Definition{}, false
		}
		return geminiDeclaration(entry), true
	},
	// parametersJsonSchema holds far more than parameters does.
	write: func(w *writer) jsonvalue.Object {
		entry := w.nameAndDescription()
		entry.Add("parametersJsonSchema", w.arguments())
		w.addOutput(&entry, "responseJsonSchema")
		return entry
	},
	wrap: func(entries []any) any {
		return inTools([]any{jsonvalue.Object{{Key: "functionDeclarations", Value: entries}}})
	},
}

func geminiDeclaration(entry *source.Node) model.Definition {
	d := model.Definition{
		Source: entry, Input: either(entry, geminiJSONSchemaKeys...),
		Output: either(entry, "responseJsonSchema", "response_json_schema"),
	}
	if d.Input == nil {
		d.Input = either(entry, "parameters")
	}
	if d.Output == nil {
		d.Output = either(entry, "response")
	}
	d.Standardise = func(n *source.Node) *source.Node {
		return standardGeminiSchema(n, n != nil && (n.Key == "parameters" || n.Key == "response"))
	}
	return d
}

// geminiKeyword returns JSON Schema's name for a field of Gemini's Schema message.
func geminiKeyword(field string) string {
	words := strings.Split(field, "_")
	for i := 1; i < len(words) && words[i] != ""; i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	for _, keyword := range []string{strings.Join(words, ""), "$" + field} {
		if slices.Contains(geminiFields, keyword) || keyword == "additionalProperties" || keyword == "$ref" ||
			keyword == "$defs" {
			return keyword
		}
	}
	return field
}

// standardGeminiSchema rewrites Gemini's spellings as JSON Schema, and keeps every position.
// Where the schema is no protocol buffer but JSON Schema already, only upper-case types are forgiven.
func standardGeminiSchema(n *source.Node, isProtobuf bool) *source.Node {
	if !n.Is(source.Mapping) {
		return n
	}
	standard := *n
	standard.SetItems(nil)
	for _, member := range n.Items() {
		if isProtobuf && !fromProtobuf(&member, n) {
			continue
		}
		switch holding := canon.Holds(member.Key); {
		case member.Key == "type":
			member.Text = strings.ToLower(member.Text)
		case holding == canon.OneSchema && member.Kind != source.List:
			member = *standardGeminiSchema(&member, isProtobuf)
		case holding != canon.NoSchema:
			member.SetItems(slices.Clone(member.Items()))
			for _, child := range member.Each {
				*child = *standardGeminiSchema(child, isProtobuf)
			}
		}
		standard.Add(member)
	}
	return &standard
}

// fromProtobuf rewrites one field of a Schema message, and reports whether it is set.
func fromProtobuf(field, message *source.Node) bool {
	switch field.Key = geminiKeyword(field.Key); {
	case field.Key == "$ref":
		field.Text = strings.Replace(field.Text, "#/defs/", "#/$defs/", 1)
	case field.Key == "enum":
		if s := (schemaAt{Node: message}); s.hasType("integer") || s.hasType("number") {
			field.SetItems(slices.Clone(field.Items()))
			for _, item := range field.Each {
				unquoteNumber(item)
			}
		}
	case canon.Bound(field.Key).Governs() != canon.Number:
		unquoteNumber(field) // Protocol buffers write 64-bit counts as strings.
	}
	return (field.Kind != source.Null || field.Key == "const") && field.Text != "TYPE_UNSPECIFIED"
}

func unquoteNumber(n *source.Node) {
	if parsed, err := source.Parse("number.json", []byte("["+n.Str()+"]")); err == nil && parsed.Len() == 1 && parsed.Items()[0].Kind == source.Number {
		n.Kind, n.Text = source.Number, parsed.Items()[0].Text
	}
}

var geminiFields = strings.Fields(`type format title description nullable enum items minItems maxItems properties required
	minProperties maxProperties minimum maximum minLength maxLength pattern example anyOf propertyOrdering default`)

// inParameters is true for a schema that Gemini would read as its Schema message, and not as JSON Schema.
func inParameters(tool *model.Definition) bool {
	return tool.Input != nil && !slices.Contains(geminiJSONSchemaKeys, tool.Input.Key) && !isForInteractions(tool)
}

// isForInteractions recognises the flat tool of the Interactions API, whose "parameters" is JSON Schema.
// That of OpenAI's Responses differs only in what it may have besides.
func isForInteractions(tool *model.Definition) bool {
	isFlat := tool.Source == tool.Entry && tool.Source.Get("type").Str() == "function"
	return isFlat && tool.Namespace == "" && tool.Source.Get("strict") == nil
}

func onlyGeminiFields(c *checker, s schemaAt) {
	for _, member := range s.Each {
		if member.Kind != source.Null && !slices.Contains(geminiFields, geminiKeyword(member.Key)) {
			c.rejectIn(s, member.Key, "%s in 'parameters'", spell.Quote(member.Key)).fault = spell.Quote(member.Key)
		}
	}
}

func oneType(c *checker, s schemaAt) {
	switch {
	case s.Get("type").Is(source.List):
		c.rejectIn(s, "type", "a list of types in 'parameters'").fault = typeList
	case either(s.Node, "type", "anyOf", "any_of", "$ref", "oneOf", "allOf") == nil:
		c.rejectIn(s, "type", "a schema without a type in 'parameters'").fault = noType
	case s.Get("items").Is(source.List):
		c.rejectIn(s, "items", "a list as 'items' in 'parameters'").fault = tuple
	}
	for _, property := range s.Get("properties").Each {
		if property.Kind == source.Bool {
			at := s.child(property, "properties", property.Key)
			c.rejectIn(at, "", "a schema without a type in 'parameters'").fault = noType
		}
	}
}

func stringEnums(c *checker, s schemaAt) {
	if slices.ContainsFunc(enumOf(s), func(value source.Node) bool { return value.Kind != source.String }) {
		c.rejectIn(s, "enum", "enum values that are not strings in 'parameters'")
	}
}

func enumsHaveStringType(c *checker, s schemaAt) {
	if enumOf(s) != nil && !s.hasType("string") && !s.hasType("integer") {
		c.rejectIn(s, "enum", "an enum on a type other than string in 'parameters'")
	}
}

func propertiesOnObjects(c *checker, s schemaAt) {
	if member := either(s.Node, "properties", "required"); member != nil && !s.hasType("object") {
		r := c.rejectIn(s, member.Key, "%s on a type other than object in 'parameters'", spell.Quote(member.Key))
		r.fault = "'properties' or 'required' on a type other than object"
	}
}

func nothingBesideAnyOf(c *checker, s schemaAt) {
	union := either(s.Node, "anyOf", "any_of")
	if union != nil && slices.ContainsFunc(s.Items(), func(member source.Node) bool { return member.Key != union.Key && member.Kind != source.Null }) {
		c.rejectIn(s, union.Key, "other fields beside 'anyOf' in 'parameters', on Vertex AI")
	}
}

func objectsHaveProperties(c *checker, s schemaAt) {
	if s.hasType("object") && len(s.Get("properties").Keys()) == 0 {
		c.rejectIn(s, "properties", "an object without properties in 'parameters'")
	}
}

func oneParameterField(c *checker, tool *model.Definition) {
	if both := either(tool.Source, "parameters"); both != nil && either(tool.Source, geminiJSONSchemaKeys...) != nil {
		c.reject(both, "args", "a tool with both 'parameters' and 'parametersJsonSchema'")
	}
}

func hasDescription(c *checker, tool *model.Definition) {
	if tool.Source.Get("description").Str() == "" {
		c.reject(tool.Source, "description", "a tool without a description")
	}
}

const (
	geminiSDK      = "https://github.com/googleapis/python-genai/blob/6680718/google/genai/types.py"
	otherWay       = ", or send the schema as parametersJsonSchema"
	objectOrRemove = "set the type to object, or remove 'properties' and 'required'" + otherWay
	removeField    = "remove it and keep a type" + otherWay
)

func geminiLimits() []Limit {
	const (
		sdk       = geminiSDK
		proto     = "https://github.com/googleapis/googleapis/blob/f8291d2/google/ai/generativelanguage/v1beta/content.proto"
		nameRunes = "[A-Za-z_][A-Za-z0-9_.:-]*"
	)
	parameters := func(look func(*checker, schemaAt)) check { return only(inParameters, eachSchema(look)) }
	return []Limit{
		{TopicName, Documented, "2026-08", sdk, "rename the tool", namesMatch(nameRunes, upTo(128))},
		{TopicName, Uncertain, "2026-08", proto, "rename the tool", namesMatch(nameRunes, upTo(64))},
		{TopicRoot, Documented, "2026-08", sdk, "keep one of the two", eachTool(oneParameterField)},
		{TopicRoot, Documented, "2026-08", sdk, `set "type": "object"`,
			only(func(d *model.Definition) bool { return !inParameters(d) }, rootIsObject(input))},
		{TopicSize, Documented, "2026-08", sdk, sendFewer, atMostInRequest(512, "tools", once)},
		{TopicDescription, Uncertain, "2026-08", proto, "write one", eachTool(hasDescription)},
		{TopicKeyword, Documented, "2026-08", proto, removeField, parameters(onlyGeminiFields)},
		{TopicKeyword, Documented, "2026-08", proto, "give one type, with nullable or anyOf for others" + otherWay,
			parameters(oneType)},
		{TopicKeyword, Documented, "2026-08", proto, "quote the values" + otherWay, parameters(stringEnums)},
		{TopicKeyword, Reported, "2026-08", "https://github.com/decolua/9router/pull/380",
			"make it a string" + otherWay, parameters(enumsHaveStringType)},
		{TopicKeyword, Reported, "2026-08", "https://github.com/kkrishnan90/gemini-desktop/pull/7",
			"say what the items are" + otherWay, parameters(arraysHaveItems)},
		{TopicKeyword, Reported, "2026-08", "https://github.com/anomalyco/opencode/issues/11889", objectOrRemove,
			parameters(propertiesOnObjects)},
		{TopicKeyword, Reported, "2026-12", "https://github.com/probelabs/probe/issues/569", declareNames + otherWay,
			parameters(requiredAreDeclared)},
		{TopicKeyword, Reported, "2026-12", "https://github.com/BerriAI/litellm/pull/14155",
			"take that value out, and let the property be left out instead",
			only(inParameters, enumsLack(prose{"empty", "an empty string in 'enum'"}, func(value any) bool {
				return value == ""
			}))},
		{TopicName, Uncertain, "2026-08", sdk, "rename the argument",
			only(inParameters, keysMatch("[A-Za-z_][A-Za-z0-9_]{0,63}", isRoot))},
		// Reported, but for Vertex AI alone: the Developer API takes it.
		{TopicKeyword, Uncertain, "2026-08", "https://github.com/patlux/pi-commandcode-provider/pull/103",
			"move them into each branch" + otherWay, parameters(nothingBesideAnyOf)},
		{TopicObject, Uncertain, "2026-08", "https://github.com/CherryHQ/cherry-studio/issues/3270",
			"declare its properties" + otherWay, parameters(objectsHaveProperties)},
		{TopicKeyword, Uncertain, "2026-08", "https://github.com/punkpeye/mcp-remote/issues/118",
			"remove it" + otherWay, only(inParameters, formatsAmong("enum", "date-time"))},
	}
}
