package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/gate/report"
)

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff REF [FILE] | OLD_FILE NEW_FILE",
		Short: "Find breaking changes, each with a call that proves it",
		Long: `Diff lints the new version of FILE, then compares it with the old one.
Old calls must still fit the new arguments, and new results the old output.

  REF      the file at REF against the working tree
  A..B     the file at A against the file at B
  A...B    the same, from the commit where B left A
  A...     from the commit where HEAD left A, against the working tree

FILE is toolprobe.yaml unless named.`,
		Example: `  toolprobe diff HEAD~1
  toolprobe diff origin/main... agent/toolprobe.yaml
  toolprobe diff old.json new.json --format markdown
  toolprobe diff origin/main... --accept "No client sends more than 6 seats" --only tools.book.args.seats`,
		Args: takes(1, 2),
	}
	flags := addGate(cmd)
	addTargets(cmd, "also report what these providers newly reject")
	logs := cmd.Flags().StringArray("calls", nil, "count the calls in this `LOG` that would fail")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		comparison := gate.Comparison{From: args[0], File: fileArg(args, 1), IsFileNamed: len(args) > 1, Logs: *logs}
		return flags.run(func(opts gate.Options) (*report.Report, error) {
			return gate.Diff(cmd.Context(), opts, comparison)
		})
	}
	return cmd
}
