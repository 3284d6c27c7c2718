package traffic

import (
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

const anthropicStream = "anthropic"

func (r *Reader) anthropic(n *source.Node, kind string) bool {
	switch kind {
	case "tool_use":
		r.add(n, toolUse(n))
	case "tool_result":
		id := scalar(n, "tool_use_id", "call_id")
		r.add(n, Event{
			Kind: Answered, ID: id, node: first(n, "content", "output", "result"), IsError: isSet(n, "is_error"),
		})
	case "message_start":
		r.restartStream(n, anthropicStream)
		r.walk(n.Get("message").Get("content")) // A call that code made arrives whole.
	case "content_block_start":
		s, block := r.stream(n, anthropicStream), n.Get("content_block")
		r.write(&s.text, block.Get("text").Str())
		switch {
		case block.Get("type").Str() != "tool_use":
		case block.Get("input").Is(source.Mapping) && block.Get("input").Len() > 0:
			r.walk(block)
		default:
			call := toolUse(block)
			call.node = nil
			r.startCall(s, n, scalar(n, "index"), call)
		}
	case "content_block_delta":
		s, delta := r.stream(n, anthropicStream), n.Get("delta")
		r.write(&s.text, delta.Get("text").Str())
		r.addArgs(s, scalar(n, "index"), delta.Get("partial_json").Str())
	case "message_delta", "message_stop":
		r.finish(r.findStream(anthropicStream))
		r.repeated(n.Get("message"))
	case "server_tool_use", "mcp_tool_use", "content_block_stop", "input_json", "thinking":
	case "text":
		return n.Get("text").Is(source.String) && n.Get("role") == nil
	default:
		return strings.HasSuffix(kind, "_tool_result")
	}
	return true
}

func toolUse(n *source.Node) Event {
	return Event{
		Kind: Called, ID: scalar(n, "id"), Name: n.Get("name").Str(), node: first(n, "input", "arguments"),
		BuiltIn: first(n, "toolset_name") != nil,
	}
}

// tools learns which of a request's tools are Anthropic's own, whose calls look like any other.
// Their types end in a date, as "bash_20250124" does.
func (r *Reader) tools(list *source.Node) {
	const mostNames, longestName, dateDigits = 100, 128, 8
	if list.Get("messages") != nil { // LangGraph has a node of this name.
		r.walk(list)
		return
	}
	for _, tool := range list.Each {
		kind, name := tool.Get("type").Str(), tool.Get("name").Str()
		isDated := len(kind)-len(strings.TrimRight(kind, "0123456789")) == dateDigits
		if isDated && name != "" && len(name) <= longestName && len(r.builtIns) < mostNames {
			if r.builtIns == nil {
				r.builtIns = map[string]bool{}
			}
			r.builtIns[strings.Clone(name)] = true
		}
	}
}
