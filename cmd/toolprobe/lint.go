package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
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
	gate := addGate(cmd)
	targets := addTargets(cmd, "also check what these providers reject")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		outcome := &report.Report{Title: "ToolProbe lint"}
		var contracts []*compile.Contract
		for i := range max(len(files), 1) {
			contract, err := compileInput(cmd, fileArg(files, i))
			if err != nil {
				return err
			}
			contracts = append(contracts, contract)
		}
		for i, contract := range contracts {
			policy, err := gate.policyFor(fileArg(files, i))
			if err == nil {
				err = policy.judge(outcome, lint.Check(contract, lint.Options{Targets: policy.targets(targets)}))
			}
			if err != nil {
				return err
			}
		}
		return gate.finish(cmd, outcome, contracts...)
	}
	return cmd
}
