package provider

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// codexKeeps reports whether Codex's own type for a schema has a field for a keyword.
func codexKeeps(keyword string) bool {
	switch keyword {
	case "$ref", "type", "description", "enum", "const", "items", "minItems", "properties", "required",
		"additionalProperties", "anyOf", "oneOf", "allOf", "$defs", "definitions":
		return true
	}
	return false
}

// codexSize is the length of what Codex keeps of a schema, as compact JSON, with the definitions that it reaches.
// It leaves out the few bytes that Codex adds, such as a missing type.
func (c *checker) codexSize(root schemaAt) int {
	reached := map[*source.Node]bool{}
	var definitions jsonvalue.Object
	var kept func(n *source.Node) any
	kept = func(n *source.Node) any {
		if !n.Is(source.Mapping) {
			return n.Ordered()
		}
		reference := n.Get("$ref").Str()
		isDefinition := strings.HasPrefix(reference, "#/$defs/") || strings.HasPrefix(reference, "#/definitions/")
		if target := c.refTarget(root, schemaAt{Node: n}); isDefinition && target != nil && !reached[target] {
			reached[target] = true
			definition := kept(target)
			definitions.Add(target.Key, definition)
		}
		schema := jsonvalue.Object{}
		for _, member := range n.Each {
			if codexKeeps(member.Key) && !canon.HoldsDefinitions(member.Key) {
				schema.Add(member.Key, mapSchemas(member, kept))
			}
		}
		return schema
	}
	schema := kept(root.Node).(jsonvalue.Object)
	if definitions != nil {
		schema.Add("$defs", definitions)
	}
	return len(jsonvalue.Append(nil, schema))
}

// mapSchemas returns the value of a keyword, with what change makes of each schema in it.
func mapSchemas(member *source.Node, change func(*source.Node) any) any {
	switch canon.Holds(member.Key) {
	case canon.OneSchema:
		return change(member)
	case canon.SchemaMap:
		named := jsonvalue.Object{}
		for _, schema := range member.Each {
			named.Add(schema.Key, change(schema))
		}
		return named
	case canon.SchemaList:
		var listed []any
		for _, schema := range member.Each {
			listed = append(listed, change(schema))
		}
		return listed
	}
	return member.Ordered()
}

func fitsCodex(c *checker, root schemaAt) {
	const most = 5000
	if size := c.codexSize(root); size > most {
		const format = "a schema of %s bytes to %s: first its descriptions go, then its definitions, then its deep levels"
		c.rejectIn(root, "", format, count(size), count(most)).fault = largeSchema
	}
}

func codexShowsTypes(c *checker, s schemaAt) {
	if s.hasType("array") && s.Get("items") == nil {
		c.rejectIn(s, "type", bareArray+", as one of strings").fault = bareArray
	}
	for child := range s.booleans {
		if child.standsUnder(valueKeywords...) {
			c.rejectIn(child, "", "%s as a schema, as a string", child.Text).fault = noType
		}
	}
}

func codexKeepsText(c *checker, s schemaAt) {
	hints := strings.Fields(`properties required additionalProperties items prefixItems format
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf`)
	if s.Get("description") != nil && isUntypedValue(s) && either(s.Node, hints...) == nil {
		c.rejectIn(s, "description", noType+", with its description").fault = noType
	}
}

// boundsAreTold takes any description to state the bounds beside it.
func boundsAreTold(c *checker, s schemaAt) {
	bounds := []string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxLength", "maxItems", "pattern",
	}
	for at := s; at.Get("description") == nil; at = *at.parent {
		if at.standsUnder("items", "anyOf", "oneOf", "allOf") {
			continue
		}
		if i := slices.IndexFunc(s.Items(), func(member source.Node) bool { return slices.Contains(bounds, member.Key) }); i >= 0 {
			const fault = "a bound that no description states"
			c.rejectIn(s, s.Items()[i].Key, fault+": %s", spell.Quote(s.Items()[i].Key)).fault = fault
		}
		return
	}
}

func containersShowTypes(c *checker, s schemaAt) {
	if s.standsUnder("properties", "items") && c.hidesItsType(s, "object", "array") {
		const format = "an object or an array behind a reference or a union, as %s"
		c.rejectIn(s, "type", format, prose{"hidden", "a string"}).fault = hiddenType
	}
}

func codexLimits() []Limit {
	const (
		repository = "https://github.com/openai/codex/"
		schemas    = repository + "blob/339e981/codex-rs/tools/src/json_schema"
		names      = repository + "blob/00a35b1/codex-rs/codex-mcp/src/tools.rs"
	)
	return []Limit{
		{TopicKeyword, Documented, "2026-12", schemas + "/types.rs", oneItemType, eachSchema(noTuples)},
		{TopicRewrite, Uncertain, "2026-12", names, shortenName + "; newer versions are said to keep 128",
			does("cut", prefixedUpTo(64, doubleUnderscores))},
		{TopicRewrite, Documented, "2026-12", names, "rename the tool", does("change", nameCharacters("A-Za-z0-9_-"))},
		{TopicRewrite, Documented, "2026-12", schemas + "/compaction.rs",
			"make the schema smaller, or move text to the tool's description",
			does("cut", eachRoot(input, fitsCodex))},
		{TopicRewrite, Documented, "2026-12", schemas + ".rs", "give each value a type", all(
			does("misread", eachSchema(codexShowsTypes)), does("drop", eachSchema(codexKeepsText)))},
		{TopicRewrite, Documented, "2026-12", schemas + "/types.rs",
			"state it in a description, which the model is shown",
			does("drop", eachSchema(boundsAreTold))},
		{TopicRewrite, Uncertain, "2026-12", repository + "issues/13768",
			"write it in place, with its type; version 0.111 needed that, and newer ones do not",
			does("misread", eachSchema(containersShowTypes))},
	}
}
