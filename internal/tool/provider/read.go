package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// Shapes says, for an error message, what [Read] recognises.
const Shapes = "tool definitions of MCP, OpenAI, Anthropic, Gemini or Bedrock: a list, one tool, a request, a JSON-RPC reply or JSON Lines"

// A List is the tool definitions found in a file.
type List struct {
	Format      model.Format
	Definitions []model.Definition
	Skipped     []model.Skipped
}

// The keys under which requests, replies and batch files hold their tools.
var (
	listKeys     = []string{"tools", "functions", "functionDeclarations", "function_declarations"}
	envelopeKeys = []string{"result", "toolConfig", "tool_config", "body", "params", "request", "config"}
)

type listReader struct {
	List
	entries int
	// sawList is set by a list of tools, even an empty one.
	sawList bool
	// earlier holds the definitions of earlier documents, since JSON Lines of requests repeat them.
	earlier map[string]*source.Node
}

// A listContext is what an entry's surroundings say of it.
type listContext struct {
	namespace string
	format    *Format
}

// Read finds the tools in a document. With lenient set, it takes an empty list,
// or entries that have only names, for tools too.
func Read(root *source.Node, lenient bool) (List, bool) {
	r := listReader{earlier: map[string]*source.Node{}}
	switch {
	case root.Is(source.List) && !slices.ContainsFunc(root.Items, func(item source.Node) bool { return isDocument(&item) }):
		r.list(root, listContext{})
	case root.Is(source.List):
		for _, document := range root.Each {
			r.documentOnce(document)
		}
	default:
		r.document(root)
	}
	r.qualifyClashingNames()
	if r.Format != (model.Format{}) {
		return r.List, true
	}
	r.Format = mcpFormat.Format
	hasOwnTools := slices.ContainsFunc(r.Definitions, func(d model.Definition) bool { return d.Source.Get("description") != nil })
	onlyBuiltIn := !slices.ContainsFunc(r.Skipped, func(s model.Skipped) bool { return !s.BuiltIn }) && len(r.Definitions) == 0
	return r.List, lenient && r.sawList && (hasOwnTools || (onlyBuiltIn && (r.entries == 0 || !root.Is(source.List))))
}

// isDocument tells a request or a JSON-RPC message from an entry of a tool list.
func isDocument(n *source.Node) bool {
	return n.Get("jsonrpc") != nil || (n.Get("type") == nil && n.Get("inputSchema") == nil &&
		(either(n, envelopeKeys...).Is(source.Mapping) || either(n, "tools", "functions", "messages") != nil))
}

func (r *listReader) documentOnce(n *source.Node) {
	first := len(r.Definitions)
	r.document(n)
	added := slices.DeleteFunc(r.Definitions[first:], func(d model.Definition) bool {
		same := r.earlier[d.Name]
		return same != nil && jsonvalue.Equal(same.Value(), d.Source.Value())
	})
	for _, d := range added {
		r.earlier[d.Name] = d.Source
	}
	r.Definitions = r.Definitions[:first+len(added)]
}

func (r *listReader) document(n *source.Node) {
	if !isDocument(n) {
		if n.Is(source.Mapping) {
			r.entry(n, listContext{})
		}
		return
	}
	for _, member := range n.Each {
		switch {
		case slices.Contains(envelopeKeys, member.Key) && (isDocument(member) || either(member, listKeys...) != nil):
			r.document(member)
		case slices.Contains(listKeys, member.Key):
			r.list(member, contextOf(member, listContext{}))
		}
	}
}

func contextOf(list *source.Node, outer listContext) listContext {
	switch {
	case list.Key == "functions":
		outer.format = openAIChatFormat
	case strings.HasPrefix(list.Key, "function"):
		outer.format = geminiFormat
	}
	return outer
}

func (r *listReader) list(n *source.Node, in listContext) {
	if n.Is(source.Mapping) && either(n, listKeys[2:]...) != nil { // Gemini takes one tool in place of a list.
		r.entry(n, in)
	} else if n.Is(source.List) {
		r.sawList = true
		for _, entry := range n.Each {
			r.entry(entry, in)
		}
	}
}

func (r *listReader) skip(entry *source.Node, builtIn bool, reason string) {
	r.Skipped = append(r.Skipped, model.Skipped{Index: r.entries, Entry: entry, BuiltIn: builtIn, Reason: reason})
	r.entries++
}

func (r *listReader) skipBuiltIn(entry *source.Node, name string) {
	r.skip(entry, true, spell.Quote(name)+" is the provider's own kind of tool, with no schema to check")
	r.Skipped[len(r.Skipped)-1].Name = name
}

func (r *listReader) entry(entry *source.Node, in listContext) {
	if entry.Kind != source.Mapping {
		r.skip(entry, false, "a tool must be an object, not "+entry.Kind.String())
		return
	}
	if r.group(entry, in) {
		return
	}
	kind := entry.Get("type").Str()
	if (kind != "" && kind != "function" && either(entry, "input_schema", "inputSchema") == nil) || isBareBuiltIn(entry) {
		r.skipBuiltIn(entry, cmp.Or(entry.Get("name").Str(), kind, firstKey(entry)))
		return
	}
	d, format := recognise(entry, in.format)
	if format != nil {
		r.Format = cmp.Or(r.Format, format.Format)
		d.Provider = format.provider
	}
	if d.Name = d.Source.Get("name").Str(); strings.TrimSpace(d.Name) == "" {
		r.skip(entry, false, "the tool has no name")
		return
	}
	d.Index, d.Namespace = r.entries, in.namespace
	r.Definitions = append(r.Definitions, d)
	r.entries++
}

// group reads an entry that holds other tools: OpenAI's namespace, or Gemini's declarations.
func (r *listReader) group(entry *source.Node, in listContext) bool {
	if entry.Get("type").Str() == "namespace" {
		r.list(entry.Get("tools"), listContext{entry.Get("name").Str(), openAIResponsesFormat})
		return true
	}
	declarations := either(entry, listKeys[2:]...)
	if declarations == nil {
		return false
	}
	r.Format = cmp.Or(r.Format, geminiFormat.Format)
	for _, member := range entry.Each {
		if member == declarations {
			r.list(member, contextOf(member, in))
		} else if member.Kind == source.Mapping {
			r.skipBuiltIn(member, member.Key)
		}
	}
	return true
}

func firstKey(entry *source.Node) string {
	return either(entry, entry.Keys()...).Key
}

// isBareBuiltIn recognises entries such as {"googleSearch": {}} and {"cachePoint": {…}}.
func isBareBuiltIn(entry *source.Node) bool {
	ownKeys := []string{"name", "description", "function", "toolSpec", "tool_spec", "inputSchema", "input_schema", "parameters"}
	return either(entry, entry.Keys()...) != nil && !slices.ContainsFunc(entry.Items, func(member source.Node) bool {
		return slices.Contains(ownKeys, member.Key) || (member.Kind != source.Mapping && member.Kind != source.Null)
	})
}

// recognise returns a nil format for an entry that has no sign of one.
func recognise(entry *source.Node, expected *Format) (model.Definition, *Format) {
	if expected == geminiFormat {
		return geminiDeclaration(entry), expected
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

func (r *listReader) qualifyClashingNames() {
	uses := map[string]int{}
	for _, d := range r.Definitions {
		uses[d.Name]++
	}
	for i, d := range r.Definitions {
		if d.Namespace != "" && uses[d.Name] > 1 {
			r.Definitions[i].Name = d.Namespace + "." + d.Name
		}
	}
}
