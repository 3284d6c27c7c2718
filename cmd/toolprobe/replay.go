package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/gate/report"
)

func newReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay LOG...",
		Short: "Check recorded calls and results against a contract",
		Long: `Replay reads JSON or JSON Lines from MCP, OpenAI, Anthropic, Gemini, Bedrock and
OpenTelemetry. Logs hold private data, so it shows no value unless asked.`,
		Example: `  toolprobe replay calls.jsonl
  zcat traffic.jsonl.gz | toolprobe replay - --contract agent/toolprobe.yaml`,
		Args: takes(1, math.MaxInt),
	}
	flags := addGate(cmd)
	file := cmd.Flags().String("contract", defaultFile, "the contract or tool list, `FILE`")
	showValues := cmd.Flags().Bool("show-values", false, "quote the first faulty value of each finding")
	cmd.RunE = func(_ *cobra.Command, logs []string) error {
		return flags.run(func(opts gate.Options) (*report.Report, error) {
			return gate.Replay(opts, *file, logs, *showValues)
		})
	}
	return cmd
}
