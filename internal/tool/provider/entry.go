package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

var toolsPath = facts.Path{}.Key("tools")

func (r *listReader) entry(entry *source.Node, in listContext) {
	if in.format == bedrockAgentFormat || hasCapitalisedParameters(entry) {
		entry = uncapitalisedFunction(entry)
	}
	if entry.Kind != source.Mapping {
		r.skipMalformed(entry, "a tool must be an object, not "+entry.Kind.String())
		return
	}
	if r.group(entry, in) {
		return
	}
	kind := entry.Get("type").Str()
	hasSchema := either(entry, "input_schema", "inputSchema") != nil
	d, format := customTool(entry)
	if hasSchema || format == nil {
		if (kind != "" && kind != "function" && !hasSchema) || isBareBuiltIn(entry) {
			r.skipBuiltIn(entry, cmp.Or(entry.Get("name").Str(), kind, firstKey(entry)))
			return
		}
		d, format = recognise(entry, in.format)
	}
	if format != nil {
		r.Format = cmp.Or(r.Format, format.Format)
		d.Provider = format.provider
	}
	d.Name = d.Source.Get("name").Str()
	if strings.TrimSpace(d.Name) == "" {
		r.skipMalformed(entry, "the tool has no name")
		return
	}
	d.Index, d.Entry, d.Namespace = r.entries, entry, in.namespace.Str()
	r.entries++
	if !r.isRepeated(&d, in.document) {
		d.Parts = partsOf(&d, in.namespace)
		r.Definitions = append(r.Definitions, d)
	}
}

// isRepeated holds for a tool that an earlier request of the file has too.
func (r *listReader) isRepeated(d *model.Definition, document *source.Node) bool {
	if document == nil {
		return false
	}
	name := [2]string{d.Namespace, d.Name}
	same, seen := r.earlier[name]
	if seen && same.document != document && jsonvalue.Equal(same.entry.Value(), d.Entry.Value()) {
		return true
	}
	r.earlier[name] = sighting{document, d.Entry}
	return false
}

func (r *listReader) skipMalformed(entry *source.Node, reason string) {
	r.Skipped = append(r.Skipped, model.Skipped{Index: r.entries, Entry: entry, Reason: reason})
	r.Parts = append(r.Parts, model.Part{
		Kind: model.Opaque, Path: toolsPath, Node: entry, Name: "an entry that is no tool",
	})
	r.entries++
}

// skipBuiltIn does not take an unknown type's word for it, when the entry looks like a tool of the user's.
func (r *listReader) skipBuiltIn(entry *source.Node, name string) {
	quoted := spell.Quote(name)
	part := model.Part{
		Kind: model.BuiltIn, Path: toolsPath.Name(name), Node: entry, Name: "the built-in tool " + quoted,
	}
	if leftover.HoldsTools(entry) {
		part.Kind, part.Name = model.Unread, "the entry "+quoted
		part.Why = "looks like a tool of your own, but its type or its wrapper is unknown"
	} else {
		reason := quoted + " is the provider's own kind of tool, with no schema to check"
		r.Skipped = append(r.Skipped, model.Skipped{Index: r.entries, Entry: entry, BuiltIn: true, Reason: reason})
		if leftover.HoldsSchema(entry) { // As OpenAI's tool_search does, when the client runs it.
			part.Kind = model.Opaque
		}
	}
	r.Parts = append(r.Parts, part)
	r.entries++
}

// group reads an entry that holds other tools: OpenAI's namespace, or Gemini's declarations.
func (r *listReader) group(entry *source.Node, in listContext) bool {
	if entry.Get("type").Str() == "namespace" {
		name := entry.Get("name")
		path := toolsPath.Name(name.Str())
		r.list(entry.Get("tools"), path, listContext{in.document, name, openAIResponsesFormat})
		r.Parts = append(r.Parts, leftover.Members(entry, path, func(member *source.Node) bool {
			return member.Key == "type" || member.Key == "tools" || member == name
		})...)
		return true
	}
	if either(entry, declarationKeys...) == nil {
		return false
	}
	r.Format = cmp.Or(r.Format, geminiFormat.Format)
	for _, member := range entry.Each {
		switch {
		case slices.Contains(declarationKeys, member.Key):
			r.list(member, toolsPath, contextOf(member, in))
		case member.Kind == source.Mapping:
			r.skipBuiltIn(member, member.Key)
		case !member.Absent():
			r.Parts = append(r.Parts, leftover.OfRequest(member, toolsPath))
		}
	}
	return true
}

func firstKey(entry *source.Node) string {
	return either(entry, entry.Keys()...).Key
}

// isBareBuiltIn recognises entries such as {"googleSearch": {}} and {"cachePoint": {…}}.
func isBareBuiltIn(entry *source.Node) bool {
	ownKeys := []string{
		"name", "description", "function", "toolSpec", "tool_spec", "inputSchema", "input_schema", "parameters",
	}
	return either(entry, entry.Keys()...) != nil && !slices.ContainsFunc(entry.Items(), func(member source.Node) bool {
		return slices.Contains(ownKeys, member.Key) || (member.Kind != source.Mapping && member.Kind != source.Null)
	})
}

// recognise returns a nil format for an entry that has no sign of one.
func recognise(entry *source.Node, expected *Format) (model.Definition, *Format) {
	switch expected {
	case geminiFormat:
		return geminiDeclaration(entry), expected
	case vsCodeFormat, mcpbFormat:
		d, _ := expected.read(entry)
		return d, expected
	case bedrockAgentFormat:
		if listsParameters(entry.Get("parameters")) {
			return agentFunction(entry), expected
		}
	}
	for _, format := range formats() {
		if d, ok := format.read(entry); ok {
			return d, format
		}
	}
	if expected != nil || entry.Get("parameters") != nil {
		return openAIFunction(entry), cmp.Or(expected, openAIChatFormat)
	}
	return model.Definition{Source: entry, NeedsInput: true, Annotations: entry.Get("annotations")}, nil
}

// partsOf accounts for all that an entry holds beside the fields of its definition.
func partsOf(d *model.Definition, namespace *source.Node) (parts []model.Part) {
	// Some formats make their schema anew, in the place of what was written.
	is := func(member, read *source.Node) bool {
		return read != nil && member.Key == read.Key && member.KeyPos == read.KeyPos
	}
	var account func(n *source.Node)
	account = func(n *source.Node) {
		found := leftover.Members(n, nil, func(member *source.Node) bool {
			switch {
			case is(member, d.Input) || is(member, d.Output):
			case d.TakesText && member == d.Source.Get("format"):
			case member == d.Source || (d.Input != nil && member.Get("json") == d.Input):
				account(member)
			case member == d.Annotations && member.Kind == source.Mapping:
				parts = append(parts, HintParts(member)...)
			default:
				return isPlainField(member, n == d.Source) || isCopy(member, d.Input) || isCopy(member, d.Output)
			}
			return true
		})
		parts = append(parts, found...)
	}
	account(d.Entry)
	if d.Input.Absent() && !d.TakesText {
		leftover.SeekSchema(parts)
	}
	return append(parts, namespaceParts(namespace)...)
}

func namespaceParts(namespace *source.Node) []model.Part {
	if namespace.Absent() {
		return nil
	}
	return []model.Part{{Path: facts.Path{}.Key("namespace"), Node: namespace, Name: "the namespace"}}
}

// isPlainField holds for the texts of a tool, and for a type that only says that it is one.
func isPlainField(member *source.Node, isInTool bool) bool {
	switch member.Key {
	case "name", "title", "description":
		return isInTool && member.Kind == source.String
	case "type":
		return member.Str() == "function" || member.Str() == "custom"
	}
	return false
}

// isCopy holds where a framework writes one schema under two keys.
func isCopy(member, schema *source.Node) bool {
	return schema.Is(source.Mapping) && schema.Len() > 0 && member.WrittenLike(schema)
}

// HintParts accounts for a tool's annotations.
func HintParts(annotations *source.Node) []model.Part {
	return leftover.Members(annotations, facts.Path{}.Key("annotations"), func(member *source.Node) bool {
		if member.Key == "title" {
			return member.Kind == source.String
		}
		return slices.Contains(hintKeys, member.Key) && member.Flag() != nil
	})
}
