package traffic

import (
	"cmp"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// vercel reads the parts of the AI SDK: those of model messages, steps and UI messages, and of both its streams.
func (r *Reader) vercel(n *source.Node, kind string) bool {
	switch kind {
	case "text-delta":
		r.write(&r.looseStream(n, "vercel "+scalar(n, "id")).text, first(n, "delta", "text", "textDelta").Str())
		return true
	case "text-end":
		r.finish(r.loose)
		return true
	case "start-step", "finish-step", "reasoning-delta", "tool-input-start", "tool-input-delta",
		"tool-approval-request":
		return true
	}
	if !strings.HasPrefix(kind, "tool-") && kind != "dynamic-tool" {
		return false
	}
	n = cmp.Or(n.Get("toolInvocation"), n)
	id := scalar(n, "toolCallId")
	if id == "" {
		return false
	}
	call := Event{Kind: Called, ID: id, Name: n.Get("toolName").Str(), BuiltIn: isSet(n, "providerExecuted")}
	result := call
	call.node = first(n, "input", "args", "rawInput")
	result.Kind, result.node = Answered, first(n, "output", "result")
	state := n.Get("state").Str()
	if state != "" { // A part of a UI message, which is saved again as it grows.
		call.Name = cmp.Or(call.Name, strings.TrimPrefix(kind, "tool-"))
		call.Unrecorded = state == "input-streaming" || state == "partial-call" || call.node == nil
		kind = "tool-" + state
	}
	if state != "" || kind == "tool-call" || kind == "tool-input-available" || kind == "tool-input-error" {
		r.repeatedly(func() { r.add(n, call) })
	}
	switch kind {
	case "tool-result", "tool-output-available":
		result.IsError = isSet(n, "isError")
		if !isSet(n, "preliminary") {
			r.add(n, result)
		}
	case "tool-error", "tool-output-error", "tool-input-error", "tool-output-denied":
		result.IsError, result.node = true, first(n, "errorText", "error")
		// JSON.stringify writes an Error as {}.
		result.HidesCause = result.node.Is(source.Mapping) && result.node.Len() == 0
		r.add(n, result)
	}
	return true
}

// vercelStep reads one step, or a result with its steps. Each has the same things in several forms.
func (r *Reader) vercelStep(n *source.Node) bool {
	if n.Get("finishReason") == nil && n.Get("toolResults") == nil {
		return false
	}
	content, steps := n.Get("content"), n.Get("steps")
	if !content.Is(source.List) && first(n, "steps", "toolCalls", "toolResults", "text") == nil {
		return false
	}
	r.history(first(n, "messages", "responseMessages")) // A logger may add them.
	switch {
	case steps.Step("0") != nil:
		r.walk(steps)
		return true
	case content.Is(source.List):
		r.parts(n, "assistant", content)
	default:
		r.say(n, "assistant", n.Get("text").Str())
		if calls := n.Get("toolCalls"); calls != nil {
			r.repeatedly(func() { r.chatCalls(calls) })
		}
		r.walk(n.Get("toolResults"))
	}
	r.history(n.Get("response").Get("messages")) // They alone have the words of a failure.
	return true
}
