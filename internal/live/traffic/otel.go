package traffic

import (
	"cmp"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// telemetry reads a span, an event or a log record of OpenTelemetry, as OTLP or a console exporter has it.
func (r *Reader) telemetry(n *source.Node) (isRead bool) {
	attributes := n.Get("attributes")
	if attributes == nil && first(n, "eventName", "event_name") == nil {
		return false
	}
	if attributes.Step("0").Get("key") != nil {
		*attributes = source.NewMapping(source.Pos{}, fromPairs(attributes.Items())...).Renamed(attributes.Key)
	}
	outer := r.inTrace
	r.inTrace = true
	r.repeatedly(func() {
		isRead = r.toolSpan(n, attributes) || r.modelSpan(n, attributes) || r.messageEvent(n, attributes)
	})
	r.inTrace = outer
	return isRead
}

// toolSpan knows the GenAI conventions, and those of the AI SDK, OpenInference and Traceloop.
func (r *Reader) toolSpan(n, attributes *source.Node) bool {
	call := Event{
		ID:   scalar(attributes, "gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call.id"),
		Name: scalar(attributes, "gen_ai.tool.name", "ai.toolCall.name"),
		node: first(attributes, "gen_ai.tool.call.arguments", "ai.toolCall.args", "ai.toolCall.input",
			"tool_arguments"),
	}
	result := Event{
		Text: attributes.Get("error.type").Str(),
		node: first(attributes, "gen_ai.tool.call.result", "ai.toolCall.result", "ai.toolCall.output", "tool_response"),
	}
	if attributes.Get("openinference.span.kind").Str() == "TOOL" {
		call.Name = cmp.Or(call.Name, scalar(attributes, "tool.name"))
		call.node = cmp.Or(call.node, first(attributes, "input.value"))
		result.node = cmp.Or(result.node, first(attributes, "output.value"))
	}
	if attributes.Get("traceloop.span.kind").Str() == "tool" {
		r.traceloop(attributes, &call, &result)
	}
	operation := attributes.Get("gen_ai.operation.name").Str()
	if call.Name == "" || (operation != "execute_tool" && operation != "") {
		return false
	}
	status := n.Get("status")
	code := scalar(status, "code", "status_code")
	result.IsError = result.Text != "" || code == "2" || strings.HasSuffix(code, "ERROR")
	if result.IsError {
		result.node = cmp.Or(result.node, first(status, "message", "description"))
	}
	r.execution(n, call, result)
	return true
}

// execution adds a call and its result as a tracer saw them. It may have cut them short, or kept a bare argument.
func (r *Reader) execution(at *source.Node, call, result Event) {
	call.Kind, call.Executed, call.Unrecorded = Called, true, call.node == nil
	result.Kind, result.Executed, result.Unrecorded = Answered, true, result.node == nil
	result.ID, result.Name = call.ID, call.Name
	r.add(at, call)
	r.add(at, result)
}

func (r *Reader) modelSpan(n, attributes *source.Node) bool {
	input := cmp.Or(first(attributes, "gen_ai.input.messages", "ai.prompt.messages", "pydantic_ai.all_messages"),
		indexed(attributes, "gen_ai.prompt."), indexed(attributes, "llm.input_messages."))
	output := cmp.Or(first(attributes, "gen_ai.output.messages"),
		indexed(attributes, "gen_ai.completion."), indexed(attributes, "llm.output_messages."))
	text, calls := attributes.Get("ai.response.text"), attributes.Get("ai.response.toolCalls")
	if cmp.Or(input, output, text, calls) == nil {
		// A chain's values repeat its models' messages.
		return first(attributes, "openinference.span.kind", "traceloop.span.kind") != nil
	}
	r.add(n, Event{Kind: HistoryStarts}) // The spans of many runs are mixed, so only its own input leads to a reply.
	r.within(input, r.walk)
	r.within(output, r.walk)
	if output == nil {
		r.say(n, "assistant", text.Str())
		r.within(calls, func(list *source.Node) {
			list.Key = "toolCalls"
			r.chatCalls(list)
		})
	}
	return true
}

// genAIPart reads a part of gen_ai.input.messages or gen_ai.output.messages. LangChain writes a call alike.
func (r *Reader) genAIPart(n *source.Node, kind string) bool {
	e := Event{ID: scalar(n, "id"), Name: n.Get("name").Str()}
	switch {
	case kind == "tool_call" && e.Name != "":
		e.Kind, e.node = Called, first(n, "arguments", "args")
	case kind == "tool_call_response":
		e.Kind, e.node = Answered, first(n, "response", "result")
	default:
		return false
	}
	e.BuiltIn = isSet(n, "builtin")
	r.repeatedly(func() { r.add(n, e) })
	return true
}

// messageEvent reads the older conventions, which have an event for each message.
func (r *Reader) messageEvent(n, attributes *source.Node) bool {
	name := cmp.Or(scalar(attributes, "event.name"), scalar(n, "eventName", "event_name", "name"))
	role, isMessage := strings.CutSuffix(strings.TrimPrefix(name, "gen_ai."), ".message")
	if !strings.HasPrefix(name, "gen_ai.") || (!isMessage && role != "choice") {
		return false
	}
	body := cmp.Or(first(n, "body"), first(attributes, "gen_ai.event.content"), attributes)
	if first(body, "kvlistValue", "stringValue") != nil {
		body = new(fromAnyValue(body))
	}
	r.within(body, func(message *source.Node) {
		switch role {
		case "tool":
			r.add(n, Event{Kind: Answered, ID: scalar(message, "id", "tool_call_id"), node: first(message, "content")})
		case "assistant", "choice":
			r.messageOf(cmp.Or(first(message, "message"), message), "assistant")
		default:
			r.add(n, Event{Kind: HistoryStarts})
			r.say(n, role, message.Get("content").Str())
		}
	})
	return true
}
