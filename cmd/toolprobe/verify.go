package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/live/verify"
)

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [FILE] --url URL | -- COMMAND...",
		Short: "Compare a contract with a live MCP server",
		Long: `Verify is a diff from the contract to what the server offers now. It never calls a tool.
With --fail-on info, it pins a server: a changed description fails too.`,
		Example: `  toolprobe verify -- ./my-server --stdio
  toolprobe verify --url http://localhost:3000/mcp --header 'Authorization: Bearer ${TOKEN}'`,
	}
	gate, server := addGate(cmd), addServerFlags(cmd)
	targets := addTargets(cmd, "also report what these providers newly reject")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, command := splitAtDash(cmd, args)
		if err := takes(0, 1)(cmd, args); err != nil {
			return err
		}
		policy, err := gate.policyFor(fileArg(args, 0))
		if err != nil {
			return err
		}
		contract, err := compileInput(cmd, fileArg(args, 0))
		if err != nil {
			return err
		}
		offered, err := server.capture(cmd, command)
		if err != nil {
			return err
		}
		name := client.PublicURL(server.url)
		if server.url == "" {
			name = command[0] // Its arguments may hold a secret.
		}
		own := modelOf(contract)
		faults, changes := verify.Check(contract, offered, own.Source.PlaceOf("tools").In(own.File), diff.Options{Targets: policy.targets(targets), Now: policy.now})
		outcome := &report.Report{Title: "ToolProbe verify against " + name}
		policy.addFaults(outcome, faults)
		if err := policy.addChanges(outcome, changes); err != nil {
			return err
		}
		return gate.finish(cmd, outcome, contract)
	}
	return cmd
}
