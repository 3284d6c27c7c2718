// Package leftover sorts what a reader did not understand by how much it may matter.
//
// A reader names the members that it has read, and all others become parts. The looks of
// a part only decide whether a change to it fails or is told, so a wrong guess hides nothing.
package leftover

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

const (
	likeSchema = "looks like a schema, but none is read under that key"
	likeTools  = "looks like tools, but none are read in that place or form"
	wrongLevel = "belongs inside the argument schema, and has no effect where it is"
)

// Members returns a part for each member of a mapping that is set, and that isRead does not claim.
func Members(n *source.Node, holder facts.Path, isRead func(member *source.Node) bool) (parts []model.Part) {
	if !n.Is(source.Mapping) {
		return nil
	}
	for _, member := range n.Each {
		if !isRead(member) && !member.Absent() {
			parts = append(parts, Of(member, holder))
		}
	}
	return parts
}

// Of returns the part for a member of a tool, or of a contract.
func Of(member *source.Node, holder facts.Path) model.Part {
	part := Field(member, holder)
	switch {
	case isFreeForm(member.Key):
	case isOfSchema(member):
		part.Kind, part.Why = model.Unread, wrongLevel
	case namesSchema(member):
		part.Kind, part.Why = model.Unread, likeSchema
	case HoldsTools(member):
		part.Kind, part.Why = model.Unread, likeTools
	case HoldsSchema(member):
		part.Kind, part.Why = model.Unread, likeSchema
	}
	return part
}

// SeekSchema is for the parts of a tool that has no argument schema. Its author's own data may then be that.
func SeekSchema(parts []model.Part) {
	for i, part := range parts {
		if isFreeForm(part.Node.Key) && !isExample(part.Node.Key) && HoldsSchema(part.Node) {
			parts[i].Kind, parts[i].Why = model.Unread, likeSchema
		}
	}
}

// OfRequest is [Of] for a member of a request, which may well hold the schema of the model's own answer.
func OfRequest(member *source.Node, holder facts.Path) model.Part {
	if HoldsTools(member) {
		return Tools(member, holder)
	}
	isOfAnswer := slices.ContainsFunc(spell.Words(member.Key), func(word string) bool {
		return slices.Contains([]string{"response", "output", "format", "text", "config", "guided"}, word)
	})
	if !isOfAnswer && (isOfSchema(member) || isSchema(member) || (namesSchema(member) && HoldsSchema(member))) {
		return Of(member, holder)
	}
	return Field(member, holder)
}

// Field returns a part that has no known bearing on calls.
func Field(member *source.Node, holder facts.Path) model.Part {
	return model.Part{Path: holder.Key(member.Key), Node: member, Name: spell.Quote(member.Key)}
}

// Tools returns the part for tools that are not read.
func Tools(member *source.Node, holder facts.Path) model.Part {
	part := Field(member, holder)
	part.Kind, part.Why = model.Unread, likeTools
	return part
}

// InSchema returns the schemas that stand under unknown keywords, as properties do without
// "properties", or a schema that is wrapped twice. path names a place by its JSON Pointer.
func InSchema(root *source.Node, path func(pointer []string) facts.Path) []model.Part {
	w := schemaWalk{root: root, path: path, pointer: make([]string, 0, 8)}
	w.visit(root)
	return w.parts
}

// InSchemas is [InSchema] for both schemas of a tool. Either may be nil.
func InSchemas(input, output *source.Node) []model.Part {
	inOutput := func(pointer []string) facts.Path { return facts.Path{}.Key("output_schema").Pointer(pointer) }
	return append(InSchema(input, facts.Path{}.Argument), InSchema(output, inOutput)...)
}

type schemaWalk struct {
	root    *source.Node
	path    func(pointer []string) facts.Path
	pointer []string
	parts   []model.Part
	// referred holds the tokens of all references, once they are needed.
	referred map[string]bool
}

func (w *schemaWalk) visit(schema *source.Node) {
	if !schema.Is(source.Mapping) {
		return
	}
	hasKeyword := anyItem(schema, func(member *source.Node) bool { return canon.IsKeyword(member.Key) })
	for _, member := range schema.Each {
		if member.Items() == nil && hasKeyword && !isJSONWith(member, `"`) {
			continue // Most members are such plain values.
		}
		w.pointer = append(w.pointer, member.Key)
		switch holding := canon.Holds(member.Key); {
		case isRuledOut(member, schema.Get("type")):
			w.add(member, "applies only to an "+typeServed[member.Key]+", and has no effect beside this 'type'")
		case holding == canon.NoSchema:
			w.judge(member, !hasKeyword && len(w.pointer) == 1)
		case holding == canon.OneSchema && member.Kind != source.List:
			w.visit(member)
		default:
			w.visitEach(member)
		}
		w.pointer = w.pointer[:len(w.pointer)-1]
	}
}

func (w *schemaWalk) visitEach(schemas *source.Node) {
	for i, schema := range schemas.Each {
		token := schema.Key
		if schemas.Kind == source.List {
			token = strconv.Itoa(i)
		}
		w.pointer = append(w.pointer, token)
		w.visit(schema)
		w.pointer = w.pointer[:len(w.pointer)-1]
	}
}

// judge is told whether the whole schema has no keyword, and so is more likely a flat map of arguments.
func (w *schemaWalk) judge(member *source.Node, isInFlatMap bool) {
	// These keywords take text, and are common names of arguments.
	takesText := member.Key == "description" || member.Key == "title" || member.Key == "format"
	isKeyword := canon.IsKeyword(member.Key) && (!takesText || member.Kind == source.String)
	if isKeyword || isFreeForm(member.Key) {
		return
	}
	isLikeSchema := isTypeName(member) || HoldsSchema(member) || isOfSchema(member) || hasOnlyKeywords(member)
	if (isLikeSchema || isInFlatMap) && !w.isReferredTo(member.Key) {
		w.add(member, "is no keyword that holds a schema, so it has no effect; an object's fields go under 'properties'")
	}
}

func (w *schemaWalk) add(member *source.Node, why string) {
	w.parts = append(w.parts, model.Part{
		Kind: model.Unread, Path: w.path(w.pointer), Node: member, Name: spell.Quote(member.Key),
		InSchema: true, Why: why,
	})
}

// isReferredTo holds for a keyword such as OpenAPI's "components", whose schemas are read through references.
func (w *schemaWalk) isReferredTo(key string) bool {
	if w.referred == nil {
		w.referred = map[string]bool{}
		anyWithin(w.root, func(n *source.Node) bool {
			if n.Key == "$ref" {
				for token := range strings.SplitSeq(n.Text, "/") {
					w.referred[token] = true
				}
			}
			return false
		})
	}
	return w.referred[key]
}
