package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/report"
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
	reporting := addReporting(cmd)
	targets := addTargets(cmd, "also check what these providers reject")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		outcome := &report.Report{Title: "ToolProbe lint"}
		for i := range max(len(files), 1) {
			contract, err := compileInput(cmd, fileArg(files, i))
			if err != nil {
				return err
			}
			outcome.Findings = append(outcome.Findings, lint.Check(contract, lint.Options{Targets: *targets})...)
		}
		return reporting.finish(cmd, outcome)
	}
	return cmd
}
