package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Comparison names two versions of a file.
type Comparison struct {
	// From is a git ref or range, or the older file.
	From, File string
	// IsFileNamed is false when File is only the default. From cannot then be a file.
	IsFileNamed bool
	// Logs hold calls, of which those that would fail are counted.
	Logs []string
	// ToolPrefixes are what a client puts before the names of tools there.
	ToolPrefixes []string
	// Code, when set, is the new version: File as an import from it would leave it.
	Code *Code
}

// Diff compares two versions, and lints the newer. Where no file is named and the configuration lists
// contracts, or did, it does so for all. It then returns the report with the error of those that do not load.
func Diff(ctx context.Context, opts Options, what Comparison) (*report.Report, error) {
	ctx, endGit := context.WithCancel(ctx)
	defer endGit()
	opts.interrupt = ctx
	c, err := opts.begin("diff", what.File)
	if err != nil {
		return nil, err
	}
	if !what.IsFileNamed {
		switch all, err := c.openRepository(ctx, what.From); {
		case err != nil:
			return nil, err
		case all != nil && (what.Code != nil || what.Logs != nil):
			return nil, UsageError("a server or --calls goes with one of the listed contracts; name it after the ref")
		case all != nil:
			return all.diff(ctx)
		}
	}
	if err := what.Code.refuse(what); err != nil {
		return nil, err
	}
	v, err := c.loadVersions(ctx, what.From, what.File, what.IsFileNamed)
	if err != nil {
		return nil, err
	}
	c.isSnapshot = v.before != nil && v.baseline.Commit == ""
	fromCode, err := c.importInMemory(&v, what.Code)
	if err != nil {
		return nil, err
	}
	outcome := &report.Report{Title: "ToolProbe diff against " + what.From, Coverage: c.judge(v)}
	fromCode.addTo(c, outcome.Coverage)
	if v.before == nil {
		if outcome, err = opts.conclude(outcome, c); err == nil && outcome.Summary().Errors == 0 {
			outcome.Notes = append(outcome.Notes, v.newFileNote)
		}
		return outcome, err
	}
	if what.Logs != nil {
		if err := opts.addImpact(outcome, c.own, v.allBefore(), v.after, what); err != nil {
			return nil, err
		}
	}
	if outcome, err = opts.conclude(outcome, c); err != nil {
		return nil, err
	}
	for _, moved := range v.moves {
		modelOf(moved.to.contract).AddTexts(outcome.Texts)
	}
	if old := modelOf(v.before); outcome.Texts[old.File] == "" {
		outcome.Texts[old.File] = old.Text
	}
	changes := outcome.Findings[outcome.Faults:]
	if v.hints != nil && slices.ContainsFunc(changes, isOpenError) {
		outcome.Hints = append(v.hints(), outcome.Hints...)
	}
	if modelOf(v.before).IsContract() && modelOf(v.after).IsContract() && couldBeFromOldVersion(changes) {
		outcome.Layout = report.OneByOne
	}
	return outcome, nil
}

// judge lints the newer of two versions, compares them if there is an older one, and says what that covered.
func (c *check) judge(v versions) (coverage *report.Coverage) {
	c.contract = v.after
	if v.before == nil {
		coverage = coverageOf(c.chosen(v.after))
		coverage.IsNew = true
		coverage.LeftOut = append(coverage.LeftOut, v.unseen...)
		c.faults = c.lint(c.targets())
		c.compareCosts(v)
		return coverage
	}
	c.faults = c.lint(nil)
	return c.judgeChanges(v)
}

func (c *check) judgeChanges(v versions) *report.Coverage {
	c.others = v.otherFiles
	c.compared(v.compare(cmp.Or(c.interrupt, context.Background()), c.diffOptions()))
	c.compareCosts(v)
	// Coverage comes last, when it is known which schemas need no second reading.
	coverage := coverageOfComparison(v.baseline, c.chosen(v.allBefore()), c.chosen(v.after))
	coverage.LeftOut = append(coverage.LeftOut, v.unseen...)
	for _, moved := range v.moves {
		addMove(coverage, moved)
	}
	return coverage
}

func isOpenError(f diag.Finding) bool { return f.Severity == diag.SeverityError && f.Accepted == nil }

// couldBeFromOldVersion holds when ToolProbe 0.1.0 had a line for each change, no cause spans several
// tools, and no edited line is reached twice. Scripts read those lines, so they then stay, and in its order.
func couldBeFromOldVersion(changes []diag.Finding) bool {
	type written struct {
		edit   string
		before diag.Position
	}
	toolOf, seen := map[string]string{}, map[written]bool{}
	for _, f := range changes {
		if f.Severity == diag.SeverityInfo {
			continue
		}
		line := written{finding.Facts(f).Edit.Key, f.Before}
		toolOf[f.Cause] = cmp.Or(toolOf[f.Cause], f.Tool)
		if !finding.Facts(f).IsInherited || toolOf[f.Cause] != f.Tool || seen[line] {
			return false
		}
		seen[line] = true
	}
	return true
}
