package provider

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/openapi"
)

// Shapes says, for an error message, what [Read] recognises.
const Shapes = "tool definitions of MCP, OpenAI, Anthropic, Gemini, Bedrock, Cohere or the Docker registry: " +
	"a list, one tool, a request, a JSON-RPC reply or JSON Lines; " +
	"or an OpenAPI description, a VS Code extension's package.json or an MCPB manifest"

// A List is the tool definitions found in a file.
type List struct {
	Format      model.Format
	Definitions []model.Definition
	Skipped     []model.Skipped
	// Parts are all else that the file holds, but for the harmless fields of a request.
	Parts []model.Part
	// Shared is the "$defs" that OpenAPI's operations refer to, or nil.
	Shared *source.Node
	// Holder is the member that has the tools, in a file that is mostly about other things, or nil.
	Holder *source.Node
	// IsIncomplete is set when the file says that there are further tools.
	IsIncomplete bool
	// Refusal is set for a file of a known kind that cannot be read.
	Refusal *openapi.Fault
}

// The keys under which requests, replies and batch files hold their tools.
var (
	declarationKeys = []string{"functionDeclarations", "function_declarations"}
	listKeys        = append([]string{"tools", "functions"}, declarationKeys...)
	// envelopeKeys mark a document by themselves. The innerKeys do so only when they lead to tools.
	envelopeKeys = []string{"result", "toolConfig", "tool_config", "body", "params", "request", "config"}
	innerKeys    = strings.Fields("session response setup requests input actionGroups action_groups agentActionGroup")
)

// SchemaKeys are those under which the common formats have a tool's schemas, which [Read] seldom looks into.
var SchemaKeys = []string{"inputSchema", "outputSchema", "input_schema", "parameters"}

// harmlessKeys are the fields of a request or a reply that say nothing of its tools.
var harmlessKeys = strings.Fields(`jsonrpc id method url custom_id key event_id type role model modelId model_id
	messages message input contents prompt system systemInstruction system_instruction chat_history preamble
	temperature top_p top_k seed stop stop_sequences max_tokens max_completion_tokens max_output_tokens inferenceConfig
	stream stream_options user metadata store resultType ttlMs cacheScope`)

type listReader struct {
	List
	entries int
	// sawList is set by a list of tools, even an empty one.
	sawList bool
	// earlier holds the tools by namespace and name, since the requests of one file repeat them.
	earlier map[[2]string]sighting
	// cursor is that of the last page, if it has one.
	cursor       *source.Node
	descriptions *openapi.Reader
}

type sighting struct{ document, entry *source.Node }

// A listContext is what an entry's surroundings say of it. Each field may be nil.
type listContext struct {
	document, namespace *source.Node
	format              *Format
}

// Read finds the tools in a document. With lenient set, it takes an empty list,
// or entries that have only names, for tools too.
func Read(root *source.Node, lenient bool) (List, bool) { return ReadAmong(nil, root, lenient) }

const (
	aDescription = "an OpenAPI description"
	anExtension  = "a VS Code extension's package.json"
	aManifest    = "an MCPB manifest"
	aTemplate    = "a CloudFormation template"
)

// WholeKind names a document that is read only when it is the whole input. It is empty for any other.
func WholeKind(root *source.Node) string {
	switch isList := either(root, listKeys...).Is(source.List); {
	case !isList && openapi.Is(root):
		return aDescription
	case !isList && isExtension(root):
		return anExtension
	case isManifest(root):
		return aManifest
	case !isList && isTemplate(root):
		return aTemplate
	}
	return ""
}

// ReadAmong is [Read] for a document that may be an OpenAPI description, with the files that it may refer to.
func ReadAmong(set *files.Set, root *source.Node, lenient bool) (List, bool) {
	r := listReader{earlier: map[[2]string]sighting{}, descriptions: openapi.NewReader(set)}
	switch kind := WholeKind(root); {
	case kind == aDescription:
		r.Holder, r.Refusal = root.Get("paths"), r.description(root, nil, nil)
	case kind == anExtension:
		r.extension(root)
	case kind == aManifest:
		r.manifest(root)
	case kind == aTemplate:
		r.template(root)
	case root.Is(source.List) &&
		!slices.ContainsFunc(root.Items(), func(item source.Node) bool { return isDocument(&item) }):
		r.list(root, nil, listContext{})
	case root.Is(source.List):
		for _, document := range root.Each {
			r.documentOrEntry(document)
		}
	case root.Is(source.Mapping):
		r.documentOrEntry(root)
	}
	if r.cursor != nil {
		r.Parts = append(r.Parts, model.Part{
			Kind: model.Missing, Path: facts.Path{}.Key("nextCursor"), Node: r.cursor, Name: "the list's next page",
			Why: "is not in this file; add the later replies as JSON Lines, or import from the server",
		})
	}
	r.Shared = r.descriptions.Shared()
	r.qualifyClashingNames()
	if r.Format == dockerFormat.Format || r.Format == cohereFormat.Format {
		for i := range r.Definitions { // These leave out an empty list of arguments.
			r.Definitions[i].NeedsInput = r.Definitions[i].NeedsInput && r.Definitions[i].Provider != ""
		}
	}
	if r.Format != (model.Format{}) {
		return r.List, true
	}
	r.Format = mcpFormat.Format
	hasOwnTools := slices.ContainsFunc(r.Definitions, func(d model.Definition) bool {
		return d.Source.Get("description") != nil
	})
	onlyBuiltIn := !slices.ContainsFunc(r.Skipped, func(s model.Skipped) bool { return !s.BuiltIn }) &&
		len(r.Definitions) == 0
	return r.List, lenient && r.sawList && (hasOwnTools || (onlyBuiltIn && (r.entries == 0 || !root.Is(source.List))))
}

// isDocument tells a request or a JSON-RPC message from an entry of a tool list.
func isDocument(n *source.Node) bool {
	switch {
	case n.Get("jsonrpc") != nil || isActionGroup(n):
		return true
	case either(n, "inputSchema", "input_schema", "function", "toolSpec") != nil || n.Get("type").Str() == "namespace":
		return false
	case either(n, "tools", "functions") != nil:
		return n.Get("type") == nil || leftover.HoldsTools(n)
	case slices.ContainsFunc(n.Items(), func(member source.Node) bool { return leadsToTools(&member) }):
		return true
	}
	isBare := n.Get("type") == nil && n.Get("name") == nil
	return isBare && (either(n, envelopeKeys...).Is(source.Mapping) || either(n, "messages") != nil)
}

// leadsToTools holds for a member of a document that is, or lists, another one with tools.
func leadsToTools(member *source.Node) bool {
	switch {
	case member.Key == "definition": // As AWS's samples keep the functions of an agent.
		return member.Is(source.List) && leftover.HoldsTools(member)
	case !slices.Contains(envelopeKeys, member.Key) && !slices.Contains(innerKeys, member.Key):
		return false
	case member.Is(source.List):
		return slices.ContainsFunc(member.Items(), func(item source.Node) bool { return offersTools(&item, member) })
	}
	return offersTools(member, nil)
}

// offersTools takes a document, and the list that it is in, if any.
func offersTools(n, list *source.Node) bool {
	if list != nil && list.Key == "input" { // Other items tell what a search or a remote server answered.
		return n.Get("type").Str() == "additional_tools"
	}
	return either(n, listKeys...) != nil || isActionGroup(n) ||
		slices.ContainsFunc(n.Items(), func(member source.Node) bool { return leadsToTools(&member) })
}

func (r *listReader) documentOrEntry(n *source.Node) {
	switch {
	case isDocument(n):
		r.document(n, nil)
	case n.Is(source.Mapping):
		r.entry(n, listContext{document: n})
	default:
		r.skipMalformed(n, "a request or a tool must be an object, not "+n.Kind.String())
	}
}

func (r *listReader) document(n *source.Node, path facts.Path) {
	if isActionGroup(n) {
		r.actionGroup(n, path)
		return
	}
	if n.Get("tools").Is(source.List) {
		r.cursor = nil
	}
	for _, member := range n.Each {
		switch {
		case member.Absent():
		case slices.Contains(listKeys, member.Key) || (member.Key == "definition" && leadsToTools(member)):
			r.list(member, path, contextOf(member, listContext{document: n}))
		case leadsToTools(member) && member.Kind == source.List:
			r.documents(member, path)
		case leadsToTools(member) || (slices.Contains(envelopeKeys, member.Key) && isDocument(member)):
			r.document(member, path.Key(member.Key))
		case (member.Key == "nextCursor" || member.Key == "next_cursor") && member.Str() != "":
			r.cursor = member
		default:
			r.other(member, path)
		}
	}
}

// documents reads the requests of a batch, or the items of an input.
func (r *listReader) documents(list *source.Node, path facts.Path) {
	for _, item := range list.Each {
		if offersTools(item, list) {
			r.document(item, path.Key(list.Key))
		} else {
			unnamed := *item
			unnamed.Key = list.Key
			r.other(&unnamed, path)
		}
	}
}

// other accounts for a member that leads to no tools that can be read.
func (r *listReader) other(member *source.Node, path facts.Path) {
	switch {
	case !slices.Contains(harmlessKeys, member.Key):
		r.Parts = append(r.Parts, leftover.OfRequest(member, path))
	case member.Kind == source.List:
		for _, item := range member.Each { // Of a conversation, only the turns that define tools matter.
			if leftover.HoldsTools(item) {
				part := leftover.Tools(member, path)
				part.Node = item
				r.Parts = append(r.Parts, part)
			}
		}
	case leftover.HoldsTools(member):
		r.Parts = append(r.Parts, leftover.Tools(member, path))
	}
}

func contextOf(list *source.Node, outer listContext) listContext {
	switch {
	case list.Key == "functions":
		outer.format = openAIChatFormat
	case slices.Contains(declarationKeys, list.Key):
		outer.format = geminiFormat
	}
	return outer
}

func (r *listReader) list(n *source.Node, holder facts.Path, in listContext) {
	switch {
	case n.Absent():
	case n.Is(source.List):
		r.sawList = true
		r.Definitions = slices.Grow(r.Definitions, n.Len())
		for _, entry := range n.Each {
			r.entry(entry, in)
		}
	case either(n, declarationKeys...) != nil: // Gemini takes one tool in place of a list.
		r.entry(n, in)
	case n.Len() > 0 || n.Text != "":
		part := leftover.Tools(n, holder)
		part.Why = "must be a list, not " + n.Kind.String() + ", so no tool in it is read"
		r.Parts = append(r.Parts, part)
	}
}

func (r *listReader) qualifyClashingNames() {
	if !slices.ContainsFunc(r.Definitions, func(d model.Definition) bool { return d.Namespace != "" }) {
		return
	}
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
