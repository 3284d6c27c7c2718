package gate

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/gate/sound"
	"github.com/toolprobe/toolprobe/internal/live/replay"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Replay holds recorded traffic to the contract in file. Its findings quote a log only if showValues is set.
func Replay(opts Options, file string, logs []string, showValues bool) (*report.Report, error) {
	c, err := opts.begin("replay", file)
	if err != nil {
		return nil, err
	}
	if c.contract, err = c.Load(file); err != nil {
		return nil, err
	}
	if err := refuseUnsound(c.contract, sound.Judging); err != nil {
		return nil, err
	}
	checker := replay.NewChecker(modelOf(c.contract), showValues)
	checker.Progress = opts.Progress
	if err := opts.readLogs(logs, checker); err != nil {
		return nil, err
	}
	unexercised := checker.Unexercised()
	c.own = append(checker.Findings(), unexercised...)
	checked := spell.Thousands(checker.Calls()) + " call(s) checked"
	outcome := &report.Report{Title: "ToolProbe replay", Hints: []string{checked}, Coverage: coverageOf(c.contract)}
	outcome.Coverage.LeftOut = append(outcome.Coverage.LeftOut, passedOver(checker.Damaged())...)
	if outcome, err = opts.conclude(outcome, c); err != nil {
		return nil, err
	}
	var names []string
	for _, f := range c.scope().ReviewAll(unexercised, c.today()) {
		if f.Severity != "" {
			names = append(names, finding.Facts(f).Path[1:].String())
		}
	}
	if names != nil {
		outcome.Hints = append(outcome.Hints, "never exercised: "+strings.Join(names, ", "))
	}
	return outcome, nil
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
}

// readLogs fails when there is no call at all, which is more likely a wrong file than a clean one.
func (opts Options) readLogs(files []string, reader logReader) error {
	for _, file := range files {
		if err := opts.readLog(file, reader); err != nil {
			return err
		}
	}
	if reader.Calls() == 0 {
		const expected = "JSON or JSON Lines from MCP, OpenAI, Anthropic, Gemini, Bedrock or OpenTelemetry, " +
			"as plain text or as gzip in a file named *.gz"
		return fmt.Errorf("%s: no tool call found; expected %s", strings.Join(files, ", "), expected)
	}
	return nil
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
func (opts Options) addImpact(outcome *report.Report, changes []diag.Finding, v versions, logs []string) error {
	impact := replay.NewImpact(modelOf(v.allBefore()), modelOf(v.after))
	impact.Progress = opts.Progress
	if err := opts.readLogs(logs, impact); err != nil {
		return err
	}
	total, told := 0, map[string]bool{}
	for _, n := range impact.Failing {
		total += n
	}
	for i, f := range changes {
		known := finding.Facts(f)
		if known.OnCalls && !known.Edit.Follows && f.Severity != diag.SeverityInfo && !told[f.Tool] {
			told[f.Tool] = true
			detail := fmt.Sprintf("%s of this tool's %s recorded calls would fail",
				spell.Thousands(impact.Failing[f.Tool]), spell.Thousands(impact.Recorded[f.Tool]))
			changes[i].Details = append(slices.Clip(f.Details), detail)
		}
	}
	summary := spell.Thousands(total) + " of " + spell.Thousands(impact.Calls()) + " recorded calls would fail"
	if impact.Unchecked > 0 {
		summary += "; " + spell.Thousands(impact.Unchecked) + " could not be checked within the limits"
	}
	if impact.Damaged > 0 {
		summary += fmt.Sprintf("; %d damaged line(s) were passed over", impact.Damaged)
	}
	outcome.Hints = append(outcome.Hints, summary)
	outcome.Coverage.LeftOut = append(outcome.Coverage.LeftOut, passedOver(impact.Damaged)...)
	return nil
}
