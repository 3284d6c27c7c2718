package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/gate/report"
)

func newLintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [FILE...]",
		Short: "Find the faults of a contract or a tool list",
		Long: `Lint reports every fault of each FILE in one run.
FILE is toolprobe.yaml unless named, and - is standard input.`,
		Example: `  toolprobe lint
  toolprobe lint tools.json --target openai,gemini`,
	}
	flags := addGate(cmd)
	addTargets(cmd, "also check what these providers reject")
	cmd.RunE = func(_ *cobra.Command, files []string) error {
		if len(files) == 0 {
			files = []string{defaultFile}
		}
		return flags.run(func(opts gate.Options) (*report.Report, error) { return gate.Lint(opts, files...) })
	}
	return cmd
}
