package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/gate/report"
)

func newPreCommitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pre-commit REF FILE...",
		Short: "Diff each file that a commit changes; for git hooks",
		Long: `Pre-commit runs diff against REF for each FILE, with a report for each.
A configuration file stands for every tracked toolprobe.yaml in and below its folder.
Before the first commit, the files are only linted.`,
		Example: "  toolprobe pre-commit HEAD billing/toolprobe.yaml search/toolprobe.yaml",
		Args:    takes(2, math.MaxInt),
	}
	flags := addGate(cmd)
	addTargets(cmd, "also report what these providers newly reject")
	logs := cmd.Flags().StringArray("calls", nil, "count the calls in this `LOG` that would fail")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files, err := gate.ContractsAffectedBy(cmd.Context(), args[1:])
		if err != nil {
			return err
		}
		if len(files) == 0 {
			return usageError(cmd, "git tracks no toolprobe.yaml in or below the folder of %s; name the contract", args[1])
		}
		var verdict error
		for _, file := range files {
			err := flags.run(func(opts gate.Options) (*report.Report, error) {
				comparison := gate.Comparison{From: args[0], File: file, IsFileNamed: true, Logs: *logs}
				return gate.DiffBeforeCommit(cmd.Context(), opts, comparison)
			})
			if errors.Is(err, exitFindings) {
				verdict = err
			} else if err != nil {
				return err
			}
		}
		return verdict
	}
	return cmd
}
