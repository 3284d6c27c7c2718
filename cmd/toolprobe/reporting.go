package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/report"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// reporting holds the flags of every command that reports findings.
type reporting struct {
	format, failOn *choice
	verbose        bool
}

func addReporting(cmd *cobra.Command) *reporting {
	var formats []string
	for _, format := range report.Formats() {
		formats = append(formats, format.Name)
	}
	r := &reporting{
		format: addChoice(cmd, "format", "how to write the report", formats...),
		failOn: addChoice(cmd, "fail-on", "the mildest finding that makes the exit status 1", "error", "warning", "info", "never"),
	}
	cmd.Flags().BoolVarP(&r.verbose, "verbose", "v", false, "show infos too")
	return r
}

// finish writes the report, and returns the exit status that it calls for.
func (r *reporting) finish(cmd *cobra.Command, outcome *report.Report) error {
	threshold := diag.Severity(r.failOn.value)
	// A run never fails for something that it does not show.
	outcome.Verbose = r.verbose || threshold == diag.SeverityInfo
	if err := report.Formats()[slices.Index(r.format.allowed, r.format.value)].Write(cmd.OutOrStdout(), outcome); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	if threshold != "never" && slices.ContainsFunc(outcome.Findings, func(f diag.Finding) bool { return f.Severity.AtLeast(threshold) }) {
		return exitFindings
	}
	return nil
}
