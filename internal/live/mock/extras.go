package mock

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
)

// A fullList is a tool list with the fields that the SDK lacks, or would not repeat exactly.
type fullList struct {
	*sdk.ListToolsResult
	Tools []fullTool `json:"tools"`
}

type fullTool struct {
	*sdk.Tool
	Icons     json.RawMessage `json:"icons,omitempty"`
	Execution json.RawMessage `json:"execution,omitempty"`
	Meta      json.RawMessage `json:"_meta,omitempty"`
}

func listingExtras(tools map[string]*model.Tool) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			result, err := next(ctx, method, request)
			plain, isList := result.(*sdk.ListToolsResult)
			if !isList || err != nil {
				return result, err
			}
			list := &fullList{plain, make([]fullTool, len(plain.Tools))}
			for i, tool := range plain.Tools {
				list.Tools[i] = withExtras(tool, tools[tool.Name])
			}
			return list, nil
		}
	}
}

// withExtras leaves out a field of the wrong shape, for which a client would refuse the whole list.
func withExtras(served *sdk.Tool, tool *model.Tool) fullTool {
	full := fullTool{Tool: served}
	for key, extra := range provider.MCPExtras(tool) {
		switch raw := json.RawMessage(jsonvalue.Append(nil, extra.Ordered())); {
		case key == "icons" && json.Unmarshal(raw, new([]sdk.Icon)) == nil:
			full.Icons = raw
		case key == "_meta" && json.Unmarshal(raw, new(sdk.Meta)) == nil:
			full.Meta = raw
		}
	}
	// "required" would make clients refuse a plain call, and "optional" keeps the contract. No client sends a task,
	// since the server lacks that capability (MCP 2025-11-25, "Tasks").
	if tool.TakesTasks() {
		full.Execution = json.RawMessage(`{"taskSupport":"optional"}`)
	} else if tool.TaskSupport().Str() == "forbidden" {
		full.Execution = json.RawMessage(`{"taskSupport":"forbidden"}`)
	}
	return full
}
