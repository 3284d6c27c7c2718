package traffic

import (
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

const interactionStream = "interaction"

// geminiPart also reads the function_call of OpenAI's older Chat messages.
func (r *Reader) geminiPart(n *source.Node) bool {
	switch n.Key {
	case "functionCall", "function_call":
		isChoice := n.Key == "function_call" && first(n, "args", "arguments", "id") == nil // Of a request.
		if n.Get("name").Str() != "" && !isChoice {
			r.add(n, Event{
				Kind: Called, ID: scalar(n, "id"), Name: n.Get("name").Str(), node: first(n, "args", "arguments"),
				Unrecorded: isSet(n, "willContinue", "will_continue") || first(n, "partialArgs", "partial_args") != nil,
			})
		}
	case "functionResponse", "function_response":
		if response := n.Get("response"); n.Kind == source.Mapping {
			r.add(n, Event{
				Kind: Answered, ID: scalar(n, "id"), Name: n.Get("name").Str(), node: response,
				IsError: first(response, "error") != nil, isGemini: true,
			})
		}
	default:
		return false
	}
	return true
}

// geminiResponse reads a whole response and a chunk alike.
func (r *Reader) geminiResponse(n *source.Node) bool {
	candidates := n.Get("candidates")
	if first(candidates.Step("0"), "content", "finishReason", "finish_reason") == nil {
		return false
	}
	if earlier := first(n, "automatic_function_calling_history", "automaticFunctionCallingHistory"); earlier.Step("0") != nil {
		r.history(earlier)
	}
	for _, candidate := range candidates.Each {
		r.parts(candidate, "model", candidate.Get("content").Get("parts"))
		if first(candidate, "finishReason", "finish_reason") != nil {
			r.finish(r.loose)
		}
	}
	return true
}

// interactionStep reads the steps of the Interactions API, but for function_call, which is as OpenAI's.
func (r *Reader) interactionStep(n *source.Node, kind string) bool {
	switch kind {
	case "function_result":
		r.add(n, Event{
			Kind: Answered, ID: scalar(n, "call_id"), Name: n.Get("name").Str(), node: first(n, "result"),
			IsError: isSet(n, "is_error"),
		})
	case "model_output":
		r.parts(n, "assistant", n.Get("content"))
	case "user_input":
		r.parts(n, "user", n.Get("content"))
	default:
		return false
	}
	return true
}

func (r *Reader) interactionEvent(n *source.Node) bool {
	switch n.Get("event_type").Str() {
	case "step.start":
		r.restartStream(n, interactionStream+scalar(n, "index"))
		s, step := r.stream(n, interactionStream+scalar(n, "index")), n.Get("step")
		switch kind, args := step.Get("type").Str(), step.Get("arguments"); {
		case kind == "function_call" && (!args.Is(source.Mapping) || args.Len() == 0):
			r.startCall(s, n, "", Event{ID: scalar(step, "id"), Name: step.Get("name").Str()})
		case kind == "model_output":
			for _, part := range step.Get("content").Each {
				r.write(&s.text, part.Get("text").Str())
			}
		default:
			r.walk(step)
		}
	case "step.delta":
		s, delta := r.stream(n, interactionStream+scalar(n, "index")), n.Get("delta")
		r.write(&s.text, delta.Get("text").Str())
		r.addArgs(s, "", delta.Get("arguments").Str())
	case "step.stop":
		r.finish(r.findStream(interactionStream + scalar(n, "index")))
	default:
		return false
	}
	return true
}
