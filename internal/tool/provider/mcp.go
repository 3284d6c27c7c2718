package provider

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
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
		if arguments, _ := entry.Get("inputSchema"); w.mend != nil {
			entry.Set("inputSchema", canon.Rewrite(arguments.(jsonvalue.Object), w.mend.by(w)))
		}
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
			at := root.child(property, "properties", property.Key)
			c.rejectIn(at, "", "%s as the schema of a top-level property", property.Text).fault = noType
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

// noPythonGroups is for an output schema, which the TypeScript SDK compiles as it lists the tools.
func noPythonGroups(c *checker, root schemaAt) {
	for s := range root.all {
		if strings.Contains(s.Get("pattern").Str(), "(?P<") {
			c.rejectIn(s, "pattern", "a pattern with Python's (?P<name>…), in an output schema")
		}
	}
}

var httpToken = lazy.Regexp("^[!#$%&'*+.^_`|~0-9A-Za-z-]+$")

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
		case !httpToken().MatchString(name):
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

// fieldsHaveTypes passes over other formats, and the Python SDK's dumps in snake case, which no client is sent.
func fieldsHaveTypes(c *checker, tool *model.Definition) {
	if tool.Provider != "mcp" || tool.Source.Get("inputSchema") == nil {
		return
	}
	expect := func(holder *source.Node, kind source.Kind, keys ...string) {
		for _, key := range keys {
			if field := holder.Get(key); field != nil && field.Kind != kind {
				c.rejectField(holder, field, field.Kind.String(), kind.String())
			}
		}
	}
	expect(tool.Source, source.String, "title", "description")
	expect(tool.Source, source.Mapping, "outputSchema", "annotations", "execution", "_meta")
	expect(tool.Source, source.List, "icons")
	expect(tool.Annotations, source.String, "title")
	expect(tool.Annotations, source.Bool, hintKeys...)
	execution, modes := tool.Source.Get("execution"), []string{"forbidden", "optional", "required"}
	if mode := execution.Get("taskSupport"); mode != nil && !slices.Contains(modes, mode.Str()) {
		c.rejectField(execution, mode, jsonvalue.Brief(mode.Value()), "one of "+spell.QuoteAll(modes))
	}
	icons := tool.Source.Get("icons")
	if icons.Is(source.List) && slices.ContainsFunc(icons.Items(), isNoIcon) {
		c.reject(icons, "icons", "an icon that is no object with a string as 'src'")
	}
}

func isNoIcon(icon source.Node) bool { return !icon.Get("src").Is(source.String) }

func (c *checker) rejectField(holder, field *source.Node, found, wanted string) {
	r := c.reject(field, "", "%s as %s, which must be %s", found, spell.Quote(field.Key), prose{words: wanted})
	if holder != c.tool.Source {
		r.Path = r.Path.Key(holder.Key)
	}
	r.Path = r.Path.Key(field.Key)
}

const (
	mcpRepository  = "https://github.com/modelcontextprotocol/modelcontextprotocol/blob/b0f60ba/"
	removeDraft    = "remove $schema, or write the schema in 2020-12"
	write2020      = "write it as 2020-12 does"
	replaceTopBool = "give it a type; if it is false, leave the property out"
)

// mcpListLimits are those of a tool list's own schema. The TypeScript SDK refuses the whole list for one of them.
func mcpListLimits() []Limit {
	const schema = mcpRepository + "schema/2025-11-25/schema.ts"
	return []Limit{
		{TopicRoot, Documented, "2026-08", schema, `give it {"type": "object"}`, eachTool(hasInput)},
		{TopicRoot, Documented, "2026-08", schema, `set "type": "object", and wrap any other value in a property`,
			all(rootIsObject(input), rootIsObject(output))},
		{TopicKeyword, Documented, "2026-08", schema, replaceTopBool,
			all(eachRoot(input, noBooleanProperties), eachRoot(output, noBooleanProperties))},
		{TopicKeyword, Documented, "2026-08", schema,
			"mend the field, or leave it out; null does not stand for a missing one", eachTool(fieldsHaveTypes)},
		{TopicPattern, Reported, "2026-12", "https://github.com/anomalyco/opencode/pull/35662",
			"write the group as (?<name>…), or without its name",
			eachRoot(output, noPythonGroups)},
	}
}

// mcpLimits holds what any protocol version from 2025-06-18 on refuses.
func mcpLimits() []Limit {
	const tools = mcpRepository + "docs/specification/2026-07-28/server/tools.mdx"
	names := []Limit{
		{TopicName, Advised, "2026-08", tools, "rename the tool", namesMatch("[A-Za-z0-9_.-]+", upTo(128))},
	}
	return slices.Concat(names, mcpListLimits(), []Limit{
		{TopicKeyword, Documented, "2026-08",
			mcpRepository + "docs/specification/2026-07-28/basic/index.mdx", write2020,
			all(eachRoot(input, validWithoutDraft), eachRoot(output, validWithoutDraft))},
		{TopicKeyword, Reported, "2026-08", "https://github.com/perplexityai/modelcontextprotocol/issues/132",
			removeDraft, eachRoot(output, outputIs2020)},
		{TopicKeyword, Documented, "2026-08", tools, "mend or remove it; HTTP clients drop the tool",
			eachRoot(input, headersAreSound)},
	})
}
