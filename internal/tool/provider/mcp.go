package provider

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

var mcpFormat = &Format{
	Format: model.Format{Name: "mcp", HoldsOutput: true, HoldsHints: true, HoldsTasks: true}, provider: "mcp",
	writesOutput: true,
	read: func(entry *source.Node) (model.Definition, bool) {
		d := model.Definition{Source: entry, NeedsInput: true, Annotations: entry.Get("annotations")}
		d.Input, d.Output = entry.Get("inputSchema"), either(entry, "outputSchema", "output_schema")
		if d.Input == nil && (entry.Get("annotations") != nil || entry.Get("output_schema") != nil) {
			d.Input = entry.Get("input_schema") // As the Python SDK dumps it.
		}
		return d, d.Input != nil
	},
	write: func(w *writer) jsonvalue.Object {
		entry := MCPDefinition(w.tool)
		if output := w.tool.Output(); output != nil && !new(shape.Views).Of(output).MeantAsObject() {
			entry.Take("outputSchema")
			w.lose(nil, "the output schema, since clients before 2026-07-28 need it to be an object")
		}
		for key, extra := range MCPExtras(w.tool) {
			entry.Add(key, extra.Ordered())
			w.carried = append(w.carried, extra)
		}
		return entry
	},
	wrap: inTools,
}

// MCPExtras yields the fields of MCP that the model lacks. Import keeps them under x- keys.
func MCPExtras(tool *model.Tool) iter.Seq2[string, *source.Node] {
	return func(yield func(string, *source.Node) bool) {
		for _, key := range []string{"icons", "execution", "_meta"} {
			if extra := either(tool.Source, key, "x-"+model.BareKey(key)); extra != nil && !yield(key, extra) {
				return
			}
		}
	}
}

// MCPDefinition writes a tool as an entry of MCP's tools/list, name first, with its exact schemas.
func MCPDefinition(tool *model.Tool) jsonvalue.Object {
	definition := jsonvalue.Object{{Key: "name", Value: tool.Name}}
	addText(&definition, "title", tool.Title)
	addText(&definition, "description", tool.Description)
	definition.Add("inputSchema", mcpSchema(ObjectRoot(tool.Args())))
	if output := tool.Output(); output != nil {
		if new(shape.Views).Of(output).MeantAsObject() {
			output = ObjectRoot(output)
		}
		definition.Add("outputSchema", mcpSchema(output))
	}
	if annotations := Annotations(tool); len(annotations) > 0 {
		definition.Add("annotations", annotations)
	}
	return definition
}

var hintKeys = []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}

// Annotations returns the hints that a tool states.
func Annotations(tool *model.Tool) (stated jsonvalue.Object) {
	hints := tool.Annotations
	addText(&stated, "title", hints.Title)
	for i, hint := range []*bool{hints.ReadOnlyHint, hints.DestructiveHint, hints.IdempotentHint, hints.OpenWorldHint} {
		if hint != nil {
			stated.Add(hintKeys[i], *hint)
		}
	}
	return stated
}

// mcpSchema spells a false property as an object, which clients before 2026-07-28 insist on.
func mcpSchema(s *canon.Schema) jsonvalue.Object {
	schema := shown(s)
	listed, _ := schema.Get("properties")
	properties, _ := listed.(jsonvalue.Object)
	for i := range properties {
		if properties[i].Value == false {
			properties[i].Value = canon.Encode(canon.Nothing(), canon.Authored)
		}
	}
	return schema
}

func noBooleanProperties(c *checker, root schemaAt) {
	for _, property := range root.Get("properties").Each {
		if property.Kind == source.Bool {
			c.rejectIn(root.child(property, "properties", property.Key), "", "%s as the schema of a top-level property", property.Text)
		}
	}
}

func validWithoutDraft(c *checker, root schemaAt) {
	for s := range root.all {
		if root.Get("$schema") == nil {
			oldSpellings(c, s)
		}
	}
}

func outputIs2020(c *checker, root schemaAt) {
	if draft := root.Get("$schema").Str(); strings.Contains(draft, "draft-0") {
		c.rejectIn(root, "$schema", "an output schema that declares an old draft, in clients that know only 2020-12")
	}
}

var httpToken = regexp.MustCompile("^[!#$%&'*+.^_`|~0-9A-Za-z-]+$")

func headersAreSound(c *checker, root schemaAt) {
	const keyword = "x-mcp-header"
	var seen []string
	for s := range root.all {
		header := s.Get(keyword)
		if header == nil {
			continue
		}
		throughProperties := !isRoot(s)
		for at := s; !isRoot(at); at = *at.parent {
			throughProperties = throughProperties && at.tokens[0] == "properties"
		}
		switch name := strings.ToLower(header.Str()); {
		case !httpToken.MatchString(name):
			c.rejectIn(s, keyword, "an %s that is not an HTTP token", keyword)
		case slices.Contains(seen, name):
			c.rejectIn(s, keyword, "a second %s %s", keyword, spell.Quote(header.Text))
		case !throughProperties:
			c.rejectIn(s, keyword, "an %s that is not reached through 'properties' alone", keyword)
		case !slices.Contains([]string{"string", "integer", "boolean"}, s.Get("type").Str()):
			c.rejectIn(s, keyword, "an %s on a type other than string, integer or boolean", keyword)
		}
		seen = append(seen, strings.ToLower(header.Str()))
	}
}

// mcpLimits holds what any protocol version from 2025-06-18 on refuses.
func mcpLimits() []Limit {
	const (
		repository = "https://github.com/modelcontextprotocol/modelcontextprotocol/blob/b0f60ba/"
		schema     = repository + "schema/2025-11-25/schema.ts"
		tools      = repository + "docs/specification/2026-07-28/server/tools.mdx"
	)
	return []Limit{
		{TopicName, Advised, "2026-08", tools, "rename the tool", namesMatch("[A-Za-z0-9_.-]+", upTo(128))},
		{TopicRoot, Documented, "2026-08", schema, `give it {"type": "object"}`, eachTool(hasInput)},
		{TopicRoot, Documented, "2026-08", schema, `set "type": "object", and wrap any other value in a property`, all(rootIsObject(input), rootIsObject(output))},
		{TopicKeyword, Documented, "2026-08", schema, `write {} for true, and {"not": {}} for false`,
			all(eachRoot(input, noBooleanProperties), eachRoot(output, noBooleanProperties))},
		{TopicKeyword, Documented, "2026-08", repository + "docs/specification/2026-07-28/basic/index.mdx", "use the 2020-12 spelling, or name the draft in $schema",
			all(eachRoot(input, validWithoutDraft), eachRoot(output, validWithoutDraft))},
		{TopicKeyword, Reported, "2026-08", "https://github.com/perplexityai/modelcontextprotocol/issues/132", "remove $schema, or write the schema in 2020-12", eachRoot(output, outputIs2020)},
		{TopicKeyword, Documented, "2026-08", tools, "mend or remove it; HTTP clients drop the tool", eachRoot(input, headersAreSound)},
	}
}
