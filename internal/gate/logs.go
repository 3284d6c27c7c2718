package gate

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/gate/sound"
	"github.com/toolprobe/toolprobe/internal/live/replay"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Replaying says which logs to hold to which contracts.
type Replaying struct {
	Files, Logs []string
	// ShowValues lets findings quote a log.
	ShowValues bool
	// IsStrict says that the model ran in OpenAI's strict mode.
	IsStrict bool
	// ToolPrefixes are what a client puts before the names of tools.
	ToolPrefixes []string
}

// Replay holds recorded traffic to contracts.
func Replay(opts Options, what Replaying) (*report.Report, error) {
	checks, owners, err := opts.beginReplay(what.Files)
	if err != nil {
		return nil, err
	}
	var contracts []*compile.Contract
	var models []*model.Contract
	for _, c := range checks {
		contracts, models = append(contracts, c.contract), append(models, modelOf(c.contract))
	}
	how := replay.Options{ShowValues: what.ShowValues, IsStrict: what.IsStrict, Prefixes: what.ToolPrefixes}
	checker := replay.NewChecker(how, models...)
	checker.Progress = opts.Progress
	if err := opts.readLogs(what.Logs, checker); err != nil {
		return nil, err
	}
	for _, f := range checker.Findings() {
		owner := cmp.Or(owners[f.Tool], checks[0])
		owner.own = append(owner.own, f)
	}
	var unexercised []string
	for _, c := range checks {
		unexercised = append(unexercised, c.addUnexercised(checker)...)
	}
	if len(checks) > 1 {
		attribute(checks)
	}
	outcome := &report.Report{Title: "ToolProbe replay", Coverage: coverageOf(contracts...)}
	outcome.Coverage.LeftOut = append(outcome.Coverage.LeftOut, passedOver(checker.Damaged())...)
	outcome.AddReplayed(checker.Counts())
	outcome.Hints = append(outcome.Hints, prefixHints(checker.LikelyPrefixes())...)
	if checker.LooksStrict() {
		outcome.Hints = append(outcome.Hints,
			"an optional argument is null; if your code drops the nulls of strict mode, try --strict")
	}
	if outcome, err = opts.conclude(outcome, checks...); err != nil {
		return nil, err
	}
	if unexercised != nil {
		outcome.Hints = append(outcome.Hints, "never exercised: "+strings.Join(unexercised, ", "))
	}
	return outcome, nil
}

// beginReplay also returns the check that has each tool, by its name.
func (opts Options) beginReplay(files []string) (checks []*check, owners map[string]*check, _ error) {
	owners = map[string]*check{}
	for _, file := range files {
		if slices.ContainsFunc(checks, func(c *check) bool { return filepath.Clean(c.file) == filepath.Clean(file) }) {
			continue
		}
		c, err := opts.beginLoaded("replay", file)
		if err != nil {
			return nil, nil, err
		}
		if err := refuseUnsound(c.contract, sound.Judging); err != nil {
			return nil, nil, err
		}
		for _, tool := range modelOf(c.contract).Tools {
			if other := owners[tool.Name]; other != nil && other != c {
				const format = "tool %s is in %s too, so a call could be of either; replay each contract by itself"
				return nil, nil, modelOf(c.contract).Errorf(tool.Source.SpanOf("name"), format,
					spell.Quote(tool.Name), other.file)
			}
			owners[tool.Name] = c
		}
		checks = append(checks, c)
	}
	return checks, owners, nil
}

// addUnexercised returns the names of those that the configuration has not turned off.
func (c *check) addUnexercised(checker *replay.Checker) (names []string) {
	unexercised := checker.Unexercised(modelOf(c.contract))
	c.own = append(c.own, unexercised...)
	for _, f := range c.scope().ReviewAll(unexercised, c.today()) {
		if f.Severity != "" {
			names = append(names, finding.Facts(f).Path[1:].String())
		}
	}
	return names
}

func prefixHints(prefixes []string) (hints []string) {
	for _, prefix := range prefixes {
		hints = append(hints, "unknown names are those of tools after a prefix; try --tool-prefix "+spell.Quote(prefix))
	}
	return hints
}

func passedOver(damaged int) []report.Omission {
	if damaged == 0 {
		return nil
	}
	return []report.Omission{{What: spell.Thousands(damaged) + " part(s) of the logs, damaged or past a limit"}}
}

type logReader interface {
	Read(file string, log io.Reader) error
	Calls() int
	FirstDamage() error
}

// readLogs fails when there is no call at all, which is more likely a wrong file than a clean one.
func (opts Options) readLogs(files []string, reader logReader) error {
	for _, file := range files {
		if err := opts.readLog(file, reader); err != nil {
			return err
		}
	}
	if reader.Calls() > 0 {
		return nil
	}
	const expected = "JSON, JSON Lines or server-sent events from MCP, a provider, an agent framework or a tracer, " +
		"as plain text or as gzip in a file named *.gz"
	if damage := reader.FirstDamage(); damage != nil {
		return fmt.Errorf("%w; no tool call found; expected %s", damage, expected)
	}
	return fmt.Errorf("%s: no tool call found; expected %s", strings.Join(files, ", "), expected)
}

func (opts Options) readLog(file string, reader logReader) error {
	opened, err := opts.Open(file)
	if err != nil {
		return source.FileError(file, err)
	}
	defer opened.Close()
	log := bufio.NewReader(opened)
	start, _ := log.Peek(len(source.PointerStart)) // Reading on meets the error again.
	if err := source.RefusePointer(shownName(file), string(start)); err != nil {
		return err
	}
	if !strings.EqualFold(filepath.Ext(file), ".gz") {
		return reader.Read(shownName(file), log)
	}
	unpacked, err := gzip.NewReader(log)
	if err != nil {
		return source.FileError(file, fmt.Errorf("the file is named *.gz, but does not start as gzip: %w", err))
	}
	return reader.Read(file, unpacked)
}

// addImpact tells, under each tool's first break, how many recorded calls would fail.
// The report gets the line that sums them up.
func (opts Options) addImpact(
	outcome *report.Report, changes []diag.Finding, before, after *compile.Contract, what Comparison,
) error {
	impact := replay.NewImpact(modelOf(before), modelOf(after), what.ToolPrefixes)
	impact.Progress = opts.Progress
	if err := opts.readLogs(what.Logs, impact); err != nil {
		return err
	}
	total, matched, told := 0, 0, map[string]bool{}
	for tool, n := range impact.Recorded {
		total, matched = total+impact.Failing[tool], matched+n
	}
	for i, f := range changes {
		known := finding.Facts(f)
		if known.OnCalls && !known.Edit.Follows && f.Severity != diag.SeverityInfo && !told[f.Tool] {
			told[f.Tool] = true
			detail := fmt.Sprintf("%s of this tool's %s recorded calls would fail",
				spell.Thousands(impact.Failing[f.Tool]), spell.Thousands(impact.Recorded[f.Tool]))
			if impact.Recorded[f.Tool] == 0 {
				detail = "the logs have no call of this tool to compare"
			}
			changes[i].Details = append(slices.Clip(f.Details), detail)
		}
	}
	summary := spell.Thousands(total) + " of " + spell.Thousands(matched) + " recorded calls would fail"
	if matched == 0 {
		summary = "none of the " + spell.Thousands(impact.Calls()) + " recorded calls could be compared"
	}
	if impact.Unmatched > 0 {
		unmatched := spell.Thousands(impact.Unmatched) + " call(s) of tools that the old contract lacks"
		if opts.Tools != nil && what.Code == nil {
			unmatched += " or --tool does not name"
		}
		summary += "; " + unmatched + " were not counted"
		outcome.Coverage.LeftOut = append(outcome.Coverage.LeftOut, report.Omission{What: unmatched})
	}
	if n := impact.Counts().Calls.Unchecked; n > 0 {
		unrecorded := spell.Thousands(n) + " call(s) whose arguments are not in the logs"
		summary += "; " + unrecorded + " were not counted"
		outcome.Coverage.LeftOut = append(outcome.Coverage.LeftOut, report.Omission{What: unrecorded})
	}
	if impact.Unchecked > 0 {
		summary += "; " + spell.Thousands(impact.Unchecked) + " could not be checked within the limits"
	}
	if impact.Damaged > 0 {
		summary += fmt.Sprintf("; %d damaged line(s) were passed over", impact.Damaged)
	}
	outcome.Hints = append(outcome.Hints, summary)
	outcome.Hints = append(outcome.Hints, prefixHints(impact.LikelyPrefixes())...)
	outcome.Coverage.LeftOut = append(outcome.Coverage.LeftOut, passedOver(impact.Damaged)...)
	return nil
}
