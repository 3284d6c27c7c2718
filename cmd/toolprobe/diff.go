package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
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
  toolprobe diff origin/main... --accept "No client sends more than 6 seats"`,
		Args: takes(1, 2),
	}
	gate := addGate(cmd)
	targets := addTargets(cmd, "also report what these providers newly reject")
	logs := cmd.Flags().StringArray("calls", nil, "count the calls in this `LOG` that would fail")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		policy, err := gate.policyFor(fileArg(args, 1))
		if err != nil {
			return err
		}
		v, err := loadVersions(cmd, args)
		if err != nil {
			return err
		}
		outcome := &report.Report{Title: "ToolProbe diff against " + args[0]}
		if v.before == nil {
			reportNewFile(outcome, policy, v, policy.targets(targets))
		} else {
			err = reportChanges(outcome, policy, v, diff.Options{Targets: policy.targets(targets), Now: policy.now})
		}
		if err == nil && v.before != nil && *logs != nil {
			err = addImpact(cmd, outcome, v, *logs)
		}
		if err != nil {
			return err
		}
		return gate.finish(cmd, outcome, v.after)
	}
	return cmd
}

func reportNewFile(outcome *report.Report, policy *policy, v versions, targets []string) {
	policy.addFaults(outcome, lint.Check(v.after, lint.Options{Targets: targets}))
	if outcome.Summary().Errors == 0 {
		outcome.Notes = []string{v.newFileNote}
	}
}

func reportChanges(outcome *report.Report, policy *policy, v versions, opts diff.Options) error {
	policy.addFaults(outcome, lint.Check(v.after, lint.Options{}))
	lintErrors := outcome.Summary().Errors
	err := policy.addChanges(outcome, diff.Compare(v.before, v.after, opts))
	if v.hints != nil && outcome.Summary().Errors > lintErrors {
		outcome.Hints = append(v.hints(), outcome.Hints...)
	}
	return err
}
