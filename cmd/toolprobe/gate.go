package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
	"github.com/toolprobe/toolprobe/internal/gate/config"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/gate/rulebook"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A gate holds the flags of a command whose findings a configuration file can adjust and approve.
type gate struct {
	*reporting
	cmd        *cobra.Command
	configPath string
	approval   diag.Acceptance
}

func addGate(cmd *cobra.Command) *gate {
	g := &gate{reporting: addReporting(cmd), cmd: cmd}
	cmd.Flags().StringVar(&g.configPath, "config", "", "the configuration `FILE`; by default "+config.FileName+" beside the contract, or else here")
	cmd.Flags().StringVar(&g.approval.Reason, "accept", "", "approve what fails now, for this `REASON`, in the configuration file")
	cmd.Flags().StringVar(&g.approval.Expires, "expires", "", "with --accept, the last `DATE` of the approval, as YYYY-MM-DD")
	return g
}

// now honours SOURCE_DATE_EPOCH, so that a run can be repeated.
func now() (time.Time, error) {
	setting := os.Getenv("SOURCE_DATE_EPOCH")
	if setting == "" {
		return time.Now().UTC(), nil
	}
	seconds, err := strconv.ParseInt(setting, 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH must be a number of seconds, not %q", setting)
	}
	return time.Unix(seconds, 0).UTC(), nil
}

// A policy is a gate with the configuration of one checked file.
type policy struct {
	*gate
	*config.File
	checked string
	now     time.Time
}

func (g *gate) policyFor(file string) (*policy, error) {
	p := &policy{gate: g, checked: file}
	var err error
	if p.now, err = now(); err != nil {
		return nil, err
	}
	accepting := g.cmd.Flags().Changed("accept")
	switch _, dateErr := time.Parse(time.DateOnly, g.approval.Expires); {
	case accepting && strings.TrimSpace(g.approval.Reason) == "":
		return nil, usageError(g.cmd, "--accept needs a reason")
	case g.approval.Expires != "" && (!accepting || dateErr != nil || g.approval.Expires < p.today()):
		return nil, usageError(g.cmd, "--expires goes with --accept, and takes a date that has not passed, such as 2030-01-31")
	}
	path := g.configPath
	if path == "" {
		beside := filepath.Join(filepath.Dir(file), config.FileName)
		if path = beside; !exists(beside) && (exists(config.FileName) || !exists(file)) {
			path = config.FileName
		}
	}
	if !exists(path) && (g.configPath == "" || accepting) {
		p.File = &config.File{Path: path}
		return p, nil
	}
	content, err := source.ReadFile(path)
	if err == nil {
		p.File, err = config.Parse(path, content, rulebook.Codes())
	}
	return p, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (p *policy) today() string { return p.now.Format(time.DateOnly) }

// targets prefers the flag to the configuration.
func (p *policy) targets(flag *targetList) []string {
	if len(*flag) > 0 {
		return *flag
	}
	return p.Targets
}

// pending returns the findings that --accept would approve.
func (p *policy) pending(findings []diag.Finding) []diag.Finding {
	threshold := cmp.Or(p.threshold(), diag.SeverityError)
	return slices.DeleteFunc(p.Apply(findings, p.today()), func(f diag.Finding) bool { return f.Accepted != nil || !f.Severity.AtLeast(threshold) })
}

// addFaults starts the report of a comparison with lint's findings, which only lint can accept.
func (p *policy) addFaults(outcome *report.Report, faults []diag.Finding) {
	if p.approval.Reason != "" && len(p.pending(faults)) > 0 {
		outcome.Hints = append(outcome.Hints, "a fault of the file is no change, so it was not accepted; mend it, or use 'toolprobe lint --accept'")
	}
	outcome.Findings = p.Apply(faults, p.today())
	outcome.Faults = len(outcome.Findings)
}

// addChanges is judge for a comparison, where a failure may well be intended.
func (p *policy) addChanges(outcome *report.Report, changes []diag.Finding) error {
	if p.approval.Reason == "" && slices.ContainsFunc(p.pending(changes), p.fails) {
		outcome.Hints = append(outcome.Hints, `if this is intended, run the same command with --accept "the reason", and commit `+p.Path)
	}
	outcome.Bump = diff.Bump(changes)
	return p.judge(outcome, changes)
}

// judge adds the command's own findings to the report as the configuration has them, after --accept has had its say.
func (p *policy) judge(outcome *report.Report, findings []diag.Finding) error {
	if p.approval.Reason != "" {
		if err := p.accept(outcome, p.pending(findings)); err != nil {
			return err
		}
	}
	outcome.Findings = append(outcome.Findings, p.Apply(findings, p.today())...)
	outcome.Hints = append(outcome.Hints, p.Stale(p.checked, p.cmd.Name(), findings)...)
	return nil
}

func (p *policy) accept(outcome *report.Report, pending []diag.Finding) error {
	if len(pending) == 0 {
		return nil
	}
	content, err := p.Accept(p.checked, p.cmd.Name(), pending, p.approval)
	if err != nil {
		return err
	}
	if p.File, err = config.Parse(p.Path, content, rulebook.Codes()); err != nil {
		return err
	}
	outcome.Hints = append(outcome.Hints, fmt.Sprintf("%d finding(s) accepted in %s; commit that file with the change", len(pending), p.Path))
	return atomicfile.Write(p.Path, content)
}
