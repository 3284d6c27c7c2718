package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
	"github.com/toolprobe/toolprobe/internal/gate/config"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/write/importer"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// An Approval asks for failing findings to be approved.
type Approval struct {
	diag.Acceptance
	// Only limits it to the findings that one of these names, as a path, a code, an id or a cause.
	Only []string
}

func (a *Approval) validate(today string) error {
	if a == nil {
		return nil
	}
	if strings.TrimSpace(a.Reason) == "" {
		return UsageError("--accept needs a reason")
	}
	if _, err := time.Parse(time.DateOnly, a.Expires); a.Expires != "" && (err != nil || a.Expires < today) {
		return UsageError("--expires takes a date that has not passed, such as 2030-01-31")
	}
	return nil
}

// selecting returns the test for one value of --only.
func selecting(name string) func(diag.Finding) bool {
	pattern := facts.NewPattern(name)
	return func(f diag.Finding) bool {
		isNamed := slices.Contains([]string{f.Code, f.ID, f.Fingerprint, f.Cause}, name)
		return isNamed || pattern.Covers(finding.Facts(f).Path)
	}
}

// checkSelectors refuses a value of --only that names nothing, before anything is written.
func (a *Approval) checkSelectors(checks []*check) error {
	if a == nil {
		return nil
	}
	var findings []diag.Finding
	var known []string
	for _, c := range checks {
		findings = slices.Concat(findings, c.faults, c.own)
	}
	for _, f := range findings {
		known = append(known, f.Path, f.Code)
	}
	for _, name := range a.Only {
		if !slices.ContainsFunc(findings, selecting(name)) {
			return fmt.Errorf("--only %s is no path, code or id of a finding, so nothing was accepted%s",
				spell.Quote(name), spell.Hint(name, known))
		}
	}
	return nil
}

func (a *Approval) selected(findings []diag.Finding) []diag.Finding {
	if len(a.Only) == 0 {
		return findings
	}
	var tests []func(diag.Finding) bool
	for _, name := range a.Only {
		tests = append(tests, selecting(name))
	}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool {
		return !slices.ContainsFunc(tests, func(selects func(diag.Finding) bool) bool { return selects(f) })
	})
}

// approve writes the approvals of one of the checks, and gives the result to all that share its configuration.
func (c *check) approve(outcome *report.Report, checks []*check) error {
	if c.Accept == nil {
		return nil
	}
	if len(c.Accept.selected(slices.DeleteFunc(c.pending(c.faults), importer.IsStale))) > 0 {
		outcome.Hints = append(outcome.Hints, "a fault of the file is no change, so it was not accepted; mend it, or use 'toolprobe lint --accept'")
	}
	chosen := c.Accept.selected(c.pending(c.own))
	if len(chosen) == 0 {
		atomicfile.Sweep(c.config.Path) // A killed run may have left nothing to write.
		if len(c.Accept.Only) > 0 && len(checks) == 1 {
			outcome.Hints = append(outcome.Hints, "nothing was accepted: --only names no finding that fails")
		}
		return nil
	}
	updated, err := config.Accept(c.config.Path, c.file, c.command, chosen, c.Accept.Acceptance)
	if err != nil {
		return err
	}
	for _, other := range checks {
		if other.config.Path == updated.Path {
			other.config = updated
		}
	}
	hint := fmt.Sprintf("%d finding(s) accepted in %s; commit that file with the change", len(chosen), updated.Path)
	outcome.Hints = append(outcome.Hints, hint)
	return nil
}
