// Command trainserver is an MCP server, over stdio, for the contract in the folder above.
package main

import (
	"context"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/examples/trainserver/tools"
	"github.com/toolprobe/toolprobe/examples/trainserver/tools/toolsmcp"
)

//go:generate go run ../../cmd/toolprobe gen go ../toolprobe.yaml -o tools --mcp

type timetable struct{}

func (timetable) FindTrain(_ context.Context, args tools.FindTrainArgs) (tools.FindTrainResult, error) {
	if args.From == args.To {
		return tools.FindTrainResult{}, &tools.ToolError{Message: "from and to must be different stations"}
	}
	if args.GetSeats() > 4 {
		return tools.FindTrainResult{Departs: "11:14"}, nil
	}
	return tools.FindTrainResult{Departs: "09:14", Minutes: new(52.0)}, nil
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "trainserver", Version: "1.0.0"}, nil)
	toolsmcp.Register(server, timetable{})
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
