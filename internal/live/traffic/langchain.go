package traffic

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// langChain reads a message as it lives, as it is serialised (under "kwargs"), and as it is stored (under "data").
func (r *Reader) langChain(n *source.Node, kind string) bool {
	fields := cmp.Or(first(n, "data"), n)
	if class := n.Get("id"); kind == "constructor" && class.Is(source.List) {
		kind, fields = class.Step(strconv.Itoa(class.Len()-1)).Str(), n.Get("kwargs")
	}
	if fields.Get("content") == nil {
		return kind == "not_implemented" // It has the repr of something other than a message.
	}
	from := len(r.events)
	switch kind {
	case "human", "system", "HumanMessage", "SystemMessage":
		r.parts(n, "user", fields.Get("content"))
		return true
	case "tool", "ToolMessage", "ToolMessageChunk":
		r.messageOf(fields, "tool")
	case "ai", "AIMessage", "AIMessageChunk":
		if r.areChunksWhole || (kind != "AIMessageChunk" && fields.Get("tool_call_chunks") == nil) {
			r.aiMessage(fields)
		} else {
			r.aiChunk(fields)
		}
	default:
		return false
	}
	for i := from; i < len(r.events); i++ { // A graph's updates are lists of the new messages alone.
		r.events[i].Continues, r.events[i].MayRepeat = true, true
	}
	return true
}

// aiMessage passes over the provider's own form of the calls, in "content" and "additional_kwargs", if it can.
func (r *Reader) aiMessage(fields *source.Node) {
	r.say(fields, "assistant", langChainText(fields))
	valid, invalid := fields.Get("tool_calls"), fields.Get("invalid_tool_calls")
	if valid.Step("0") == nil && invalid.Step("0") == nil {
		r.walk(fields.Get("additional_kwargs"))
	}
	for _, list := range []*source.Node{valid, invalid} {
		for _, call := range list.Each {
			r.add(call, Event{
				Kind: Called, ID: scalar(call, "id"), Name: call.Get("name").Str(), node: first(call, "args"),
			})
		}
	}
}

func (r *Reader) aiChunk(fields *source.Node) {
	s := r.looseStream(fields, "langchain "+scalar(fields, "id"))
	r.write(&s.text, langChainText(fields))
	for _, call := range fields.Get("tool_call_chunks").Each {
		r.addCallPiece(s, call, call.Get("name").Str(), call.Get("args").Str())
	}
}

// mcpArtifact returns the structuredContent that the adapters for MCP keep beside a tool message's text, or nil.
func mcpArtifact(message *source.Node) *source.Node {
	artifact := message.Get("artifact")
	for _, item := range artifact.Each {
		if item.Get("type").Str() == "mcp_structured_content" {
			return first(item, "data")
		}
	}
	return first(artifact, "structured_content")
}

func langChainText(fields *source.Node) string {
	var text strings.Builder
	text.WriteString(fields.Get("content").Str())
	for _, part := range fields.Get("content").Each {
		said, _ := textOf(part)
		text.WriteString(said)
	}
	return text.String()
}

// langChainRun reads an event of streamEvents. What ends a run has all that was streamed in it.
func (r *Reader) langChainRun(n *source.Node) bool {
	event := n.Get("event").Str()
	if !strings.HasPrefix(event, "on_") || n.Get("run_id") == nil {
		return false
	}
	switch event {
	case "on_chat_model_start":
		r.add(n, Event{Kind: HistoryStarts})
		r.wholeMessages(n.Get("data").Get("input"))
	case "on_chat_model_end", "on_chain_end":
		r.wholeMessages(n.Get("data").Get("output"))
	case "on_tool_end":
		if output := n.Get("data").Get("output"); output.Is(source.Mapping) {
			r.wholeMessages(output)
		}
	}
	return true
}

// wholeMessages walks where a chunk is the sum of all its pieces.
func (r *Reader) wholeMessages(n *source.Node) {
	outer := r.areChunksWhole
	r.areChunksWhole = true
	r.repeated(n)
	r.areChunksWhole = outer
}
