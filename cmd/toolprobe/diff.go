package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/report"
	"github.com/toolprobe/toolprobe/schema/diag"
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
  toolprobe diff old.json new.json --format json`,
		Args: takes(1, 2),
	}
	reporting := addReporting(cmd)
	targets := addTargets(cmd, "also report what these providers newly reject")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		v, err := loadVersions(cmd, args)
		if err != nil {
			return err
		}
		var linting lint.Options
		if v.before == nil {
			linting.Targets = *targets // Every tool is new.
		}
		outcome := &report.Report{Title: "ToolProbe diff against " + args[0], Findings: lint.Check(v.after, linting)}
		if v.before == nil {
			if outcome.Summary().Errors == 0 {
				outcome.Notes = []string{v.newFileNote}
			}
			return reporting.finish(cmd, outcome)
		}
		changes := diff.Compare(v.before, v.after, diff.Options{Targets: *targets})
		outcome.Findings = append(outcome.Findings, changes...)
		if v.hints != nil && slices.ContainsFunc(changes, func(f diag.Finding) bool { return f.Severity == diag.SeverityError }) {
			outcome.Hints = v.hints()
		}
		return reporting.finish(cmd, outcome)
	}
	return cmd
}
