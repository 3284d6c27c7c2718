package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/live/replay"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func newReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay LOG...",
		Short: "Check recorded calls and results against a contract",
		Long: `Replay reads JSON or JSON Lines from MCP, OpenAI, Anthropic, Gemini, Bedrock and
OpenTelemetry. Logs hold private data, so it shows no value unless asked.`,
		Example: `  toolprobe replay calls.jsonl
  zcat traffic.jsonl.gz | toolprobe replay - --contract agent/toolprobe.yaml`,
		Args: takes(1, math.MaxInt),
	}
	gate := addGate(cmd)
	file := cmd.Flags().String("contract", defaultFile, "the contract or tool list, `FILE`")
	showValues := cmd.Flags().Bool("show-values", false, "quote the first faulty value of each finding")
	cmd.RunE = func(cmd *cobra.Command, logs []string) error {
		policy, err := gate.policyFor(*file)
		if err != nil {
			return err
		}
		contract, err := compileInput(cmd, *file)
		if err != nil {
			return err
		}
		if fault, found := firstError(policy.Apply(lint.Check(contract, lint.Options{}), policy.today())); found {
			return fmt.Errorf("%s: %s; run 'toolprobe lint' and mend its errors first", fault.Position, fault.Message)
		}
		checker := replay.NewChecker(modelOf(contract), *showValues)
		if err := readLogs(cmd, logs, checker, &checker.Progress); err != nil {
			return err
		}
		outcome := &report.Report{Title: "ToolProbe replay", Hints: []string{replay.Thousands(checker.Calls()) + " call(s) checked"}}
		if err := policy.judge(outcome, checker.Findings()); err != nil {
			return err
		}
		var unexercised []string
		for _, f := range outcome.Findings {
			if strings.HasPrefix(f.Code, "unexercised-") {
				unexercised = append(unexercised, strings.TrimPrefix(f.Path, "tools."))
			}
		}
		if unexercised != nil {
			outcome.Hints = append(outcome.Hints, "never exercised: "+strings.Join(unexercised, ", "))
		}
		return gate.finish(cmd, outcome, contract)
	}
	return cmd
}

type logReader interface {
	Read(file string, log io.Reader) error
	Calls() int
}

// readLogs fails when there is no call at all, which is more likely a wrong file than a clean one.
func readLogs(cmd *cobra.Command, files []string, reader logReader, progress *func(calls int)) error {
	if isTerminal(os.Stderr) {
		last := time.Now()
		*progress = func(calls int) {
			if time.Since(last) > 200*time.Millisecond {
				fmt.Fprintf(os.Stderr, "\r%s calls read", replay.Thousands(calls))
				last = time.Now()
			}
		}
		defer fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	for _, file := range files {
		if err := readLog(cmd, file, reader); err != nil {
			return err
		}
	}
	if reader.Calls() == 0 {
		return fmt.Errorf("%s: no tool call found; expected JSON or JSON Lines from MCP, OpenAI, Anthropic, Gemini, Bedrock or OpenTelemetry", strings.Join(files, ", "))
	}
	return nil
}

func readLog(cmd *cobra.Command, file string, reader logReader) error {
	if file == stdinName {
		return reader.Read("<stdin>", cmd.InOrStdin())
	}
	log, err := os.Open(file)
	if err != nil {
		return source.FileError(file, err)
	}
	defer log.Close()
	return reader.Read(file, log)
}

// addImpact tells how many recorded calls a diff would break: in all, and under each tool's first error.
func addImpact(cmd *cobra.Command, outcome *report.Report, v versions, logs []string) error {
	impact := replay.NewImpact(modelOf(v.before), modelOf(v.after))
	if err := readLogs(cmd, logs, impact, &impact.Progress); err != nil {
		return err
	}
	total, told := 0, map[string]bool{}
	for _, n := range impact.Failing {
		total += n
	}
	for i, f := range outcome.Findings {
		part, isChange := strings.CutPrefix(f.Path, "tools."+f.Tool)
		onCalls := f.Code == "removed-tool" || strings.HasPrefix(part, ".args") || part == ".required_args" || part == ".forbidden_args"
		if onCalls && isChange && f.Severity != diag.SeverityInfo && !told[f.Tool] {
			told[f.Tool] = true
			outcome.Findings[i].Details = append(slices.Clip(f.Details), fmt.Sprintf("%s of this tool's %s recorded calls would fail",
				replay.Thousands(impact.Failing[f.Tool]), replay.Thousands(impact.Recorded[f.Tool])))
		}
	}
	summary := fmt.Sprintf("%s of %s recorded calls would fail", replay.Thousands(total), replay.Thousands(impact.Calls()))
	if impact.Unchecked > 0 {
		summary += "; " + replay.Thousands(impact.Unchecked) + " could not be checked within the limits"
	}
	if impact.Damaged > 0 {
		summary += fmt.Sprintf("; %d damaged line(s) were passed over", impact.Damaged)
	}
	outcome.Hints = append([]string{summary}, outcome.Hints...)
	return nil
}
