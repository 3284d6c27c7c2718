package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// An operation has its method for the key of its node. path is the entry in "paths", and item what that stands for.
type operation struct{ node, item, path *source.Node }

func (op operation) route() string { return strings.ToUpper(op.node.Key) + " " + op.path.Key }

// A toolReader makes one operation into a tool.
type toolReader struct {
	*Reader
	operation
	parts []model.Part
}

func (r *Reader) tool(op operation, name string) (model.Definition, *Fault) {
	if op.node.Kind != source.Mapping {
		return model.Definition{}, faultf(op.node, "an operation must be a mapping, not %s", op.node.Kind)
	}
	t := toolReader{Reader: r, operation: op}
	t.accountForRoute(name)
	input, fault := t.input()
	if fault != nil {
		return model.Definition{}, fault
	}
	output, fault := t.output()
	if fault != nil {
		return model.Definition{}, fault
	}
	t.accountForFields()

	entry := mappingAt(op.node, op.node.Key, textAt(cmp.Or(op.node.Get("operationId"), op.node), "name", name))
	entry.Add(op.texts()...)
	entry.Add(op.hints(), input)
	if output != nil {
		entry.Add(*output)
	}
	if deprecated := op.node.Get("deprecated"); isTrue(deprecated) {
		entry.Add(*deprecated)
	}
	// With these, two entries are written alike only if nothing of the operation has changed.
	rest := listAt(op.node, "parts")
	for _, part := range t.parts {
		rest.Add(*part.Node)
	}
	entry.Add(rest)
	r.copied += size(&rest)
	return model.Definition{
		Index: r.result.count(), Name: name, Source: &entry, Entry: &entry,
		Input: entry.Get(input.Key), Output: entry.Get(outputKey), Annotations: entry.Get("annotations"),
		IsDeprecated: entry.Get("deprecated") != nil, Parts: t.parts,
	}, nil
}

// texts returns the tool's title and description. A summary alone is the description.
func (op operation) texts() []source.Node {
	for _, holder := range []*source.Node{op.node, op.item} {
		summary, description := holder.Get("summary"), holder.Get("description")
		switch hasSummary := strings.TrimSpace(summary.Str()) != ""; {
		case strings.TrimSpace(description.Str()) == "" && hasSummary:
			return []source.Node{summary.Renamed("description")}
		case hasSummary:
			return []source.Node{summary.Renamed("title"), *description}
		case description.Str() != "":
			return []source.Node{*description}
		}
	}
	return nil
}

// hints follows RFC 9110, 9.2, on safe and idempotent methods. A GPT action's flag overrides the method: it says
// whether the user must confirm each call (developers.openai.com/api/docs/actions/production).
func (op operation) hints() source.Node {
	method, flag := op.node.Key, op.node.Get("x-openai-isConsequential")
	isConsequential, isStated := flag.Boolean()
	hints := mappingAt(op.node, "annotations")
	add := func(at *source.Node, key string, value bool) {
		hints.Add(flagAt(at, key, value))
	}
	switch isSafe := slices.Contains([]string{"get", "head", "options", "trace"}, method); {
	case isSafe && !isConsequential:
		add(op.node, "readOnlyHint", true)
	case isStated:
		add(flag, "readOnlyHint", false)
		add(flag, "destructiveHint", isConsequential)
	case method == "delete":
		add(op.node, "destructiveHint", true)
	}
	if method == "put" || method == "delete" {
		add(op.node, "idempotentHint", true)
	}
	return hints
}

var httpPath = facts.Path{}.Key("http")

// accountForRoute records where a call goes. That is nothing to the model, but a contract is of more use with it.
func (t *toolReader) accountForRoute(name string) {
	method := textAt(t.node, "method", strings.ToUpper(t.node.Key))
	http := mappingAt(t.node, "http", method, textAt(t.path, "path", t.path.Key))
	if id := t.node.Get("operationId"); !id.Absent() && id.Str() != name {
		http.Add(*id)
	}
	t.parts = append(t.parts, leftover.Field(&http, nil))
}

func (t *toolReader) accountForFields() {
	for _, member := range t.node.Each {
		if member.Absent() {
			continue
		}
		switch member.Key {
		case "operationId", "parameters", "requestBody", "responses":
		case "summary", "description":
			if member.Kind != source.String {
				t.setAside(member, nil, "", "")
			}
		case "deprecated":
			if member.Flag() == nil {
				t.setAside(member, nil, "", "")
			}
		case "callbacks":
			t.setAside(member, nil, "callbacks", notCalledByModel)
		case "security":
			t.setAside(member, nil, credentials, onlyIf(member.Len() > 0, noArguments))
		case "servers", "externalDocs":
			t.setAside(member, nil, "", "")
		default:
			t.parts = append(t.parts, leftover.Of(member, nil))
		}
	}
}

// setAside records a member that no tool has a place for. With a reason, reports name it among what is left out.
func (t *toolReader) setAside(member *source.Node, holder facts.Path, plural, why string) {
	part := unmapped(member, holder)
	part.Plural, part.Why = plural, why
	t.parts = append(t.parts, part)
}

// accountForStrays finds what a parameter, a body, a response or a media type has at the wrong level,
// as in Swagger 2.0.
func (t *toolReader) accountForStrays(holder *source.Node, path facts.Path, isMedia bool) {
	for _, member := range holder.Each {
		part := leftover.Field(member, path)
		switch {
		case member.Absent() || (member.Key == "required" && member.Flag() != nil && !isMedia):
		case member.Key == "required" && member.Kind != source.List && !isMedia:
			part.Why = "must be true or false, so it has no effect"
		case restricts(member):
			part.Why = "belongs inside a schema, and has no effect where it is"
		case member.Key == "schema" && !isMedia && holder.Get("in") == nil:
			part.Why = "belongs under a media type in 'content', and has no effect where it is"
		case member.Key == "content" && !isMedia:
			for _, media := range member.Each {
				t.accountForStrays(media, path.Key(member.Key).Name(media.Key), true)
			}
		}
		if part.Why != "" {
			part.Kind = model.Unread
			t.parts = append(t.parts, part)
		}
	}
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
