package mock

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A taskList is a tool list with the field that the SDK lacks.
type taskList struct {
	*sdk.ListToolsResult
	Tools []taskTool `json:"tools"`
}

type taskTool struct {
	*sdk.Tool
	Execution map[string]string `json:"execution,omitempty"`
}

// listingTasks lists each tool that takes tasks as "optional", which keeps the contract and allows a plain call.
// No client sends a task, since the server lacks that capability (MCP 2025-11-25, "Tasks").
func listingTasks(tools map[string]*model.Tool) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			result, err := next(ctx, method, request)
			plain, isList := result.(*sdk.ListToolsResult)
			if !isList || err != nil {
				return result, err
			}
			list := &taskList{plain, make([]taskTool, len(plain.Tools))}
			for i, tool := range plain.Tools {
				list.Tools[i].Tool = tool
				if tools[tool.Name].TakesTasks() {
					list.Tools[i].Execution = map[string]string{"taskSupport": "optional"}
				}
			}
			return list, nil
		}
	}
}
