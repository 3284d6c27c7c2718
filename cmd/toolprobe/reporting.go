package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// reporting holds the flags of every command that reports findings.
type reporting struct {
	format, failOn *choice
	verbose        bool
}

func addReporting(cmd *cobra.Command) *reporting {
	r := &reporting{
		format: addFormat(cmd),
		failOn: addChoice(cmd, "fail-on", "the mildest `SEVERITY` that makes the exit status 1", "error", "warning", "info", "never"),
	}
	cmd.Flags().BoolVarP(&r.verbose, "verbose", "v", false, "show infos too")
	return r
}

func addFormat(cmd *cobra.Command) *choice {
	var formats []string
	for _, format := range report.Formats() {
		formats = append(formats, format.Name)
	}
	return addChoice(cmd, "format", "the report's `FORMAT`", formats...)
}

// threshold is empty for "never".
func (r *reporting) threshold() diag.Severity {
	return diag.Severity(strings.TrimSuffix(r.failOn.value, "never"))
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func isCapableTerminal(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }

func showsColour() bool { return isCapableTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" }

// finish writes a report, and returns the exit status that it calls for.
func (r *reporting) finish(cmd *cobra.Command, outcome *report.Report) error {
	// A run never fails for something that it does not show.
	outcome.Verbose = r.verbose || outcome.FailOn == diag.SeverityInfo
	outcome.Version = versionString()
	outcome.Colour, outcome.Excerpts = showsColour(), isTerminal(os.Stdout)
	if err := report.Formats()[slices.Index(r.format.allowed, r.format.value)].Write(cmd.OutOrStdout(), outcome); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	if outcome.Fails() {
		return exitFindings
	}
	return nil
}
