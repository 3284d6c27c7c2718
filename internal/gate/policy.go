package gate

import (
	"cmp"
	"slices"
	"time"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A check is one command's run over one file, with that file's configuration.
type check struct {
	Options
	command, file string
	contract      *compile.Contract
	// own are the command's own findings. faults are lint's, in a comparison, and only lint can approve those.
	faults, own []diag.Finding
	// bump is set for a comparison.
	bump string
}

func (opts Options) begin(command, file string) (*check, error) {
	if err := opts.Accept.validate(opts.today()); err != nil {
		return nil, err
	}
	var err error
	opts.config, err = opts.configFor(file)
	return &check{Options: opts, command: command, file: file}, err
}

func (opts Options) today() string { return opts.Now.Format(time.DateOnly) }

func (c *check) targets() []string {
	if len(c.Targets) > 0 {
		return c.Targets
	}
	return c.config.Targets
}

func (c *check) diffOptions() diff.Options {
	return diff.Options{Targets: c.targets(), Now: c.Now, RuleOptions: c.config.RuleOptions}
}

func (c *check) compared(changes []diag.Finding) { c.own, c.bump = changes, diff.Bump(changes) }

// pending returns the findings that fail, or would if the run could.
func (c *check) pending(findings []diag.Finding) []diag.Finding {
	threshold := cmp.Or(c.FailOn, diag.SeverityError)
	return slices.DeleteFunc(c.config.ReviewAll(findings, c.today()), func(f diag.Finding) bool {
		return f.Severity == "" || f.Accepted != nil || !f.Severity.AtLeast(threshold)
	})
}

// conclude lets --accept have its say, and fills the report with the findings as the configuration then has them.
func (opts Options) conclude(outcome *report.Report, checks ...*check) (*report.Report, error) {
	outcome.FailOn, outcome.Texts = opts.FailOn, map[string]string{}
	if err := opts.Accept.checkSelectors(checks); err != nil {
		return nil, err
	}
	for _, c := range checks {
		if err := c.approve(outcome, checks); err != nil {
			return nil, err
		}
	}
	outcome.Coverage.LeftOut = append(outcome.Coverage.LeftOut, misnamedConfigs(checks)...)
	for _, c := range checks {
		c.addFindings(outcome, c.faults)
		if c.bump != "" {
			outcome.Faults, outcome.Bump, outcome.Layout = len(outcome.Findings), c.bump, report.WorstFirst
		}
		c.addFindings(outcome, c.own)
		changes := outcome.Findings[outcome.Faults:]
		if c.bump != "" && c.Accept == nil && slices.ContainsFunc(changes, outcome.IsFailing) {
			hint := `if this is intended, run the same command with --accept "the reason", and commit ` + c.config.Path
			outcome.Hints = append(outcome.Hints, hint)
		}
		// A new file was compared with nothing, and an approval may be of a tool that was not chosen.
		if (c.bump != "" || c.command != "diff") && c.Tools == nil {
			outcome.Hints = append(outcome.Hints, c.config.Stale(c.file, c.command, c.own)...)
		}
		modelOf(c.contract).AddTexts(outcome.Texts)
	}
	return outcome, nil
}

// addFindings keeps count of what the configuration hides, so that no setting leaves a report without a trace.
func (c *check) addFindings(outcome *report.Report, findings []diag.Finding) {
	for i, f := range c.config.ReviewAll(findings, c.today()) {
		setting := report.Setting{File: c.config.Path, Code: f.Code, Was: findings[i].Severity, Is: f.Severity}
		if setting.Is == "" || (setting.Is == diag.SeverityInfo && setting.Was != diag.SeverityInfo) {
			outcome.Muted = append(outcome.Muted, setting)
		}
		if f.Severity != "" {
			outcome.Findings = append(outcome.Findings, f)
		}
	}
}
