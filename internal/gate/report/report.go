// Package report writes findings in each output format.
//
// Text and Markdown are for people, and say each cause once (entry.go, headline.go).
// The other formats are for programs, and have every finding.
// Text from a contract stays text in all of them.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/live/eval"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Report is the outcome of one command.
type Report struct {
	Title    string
	Findings []diag.Finding
	// Faults counts the first Findings of a comparison, which are lint's and no changes.
	Faults int
	// Contracts are those that were checked, in their newer version.
	Contracts []*compile.Contract
	// Notes close a report, such as that a file is new.
	Notes []string
	// Coverage is nil for a report that is about no check of tools.
	Coverage *Coverage
	// Scores is nil unless a model was asked.
	Scores *eval.Scores
	// Hints suggest what to do about the errors.
	Hints []string
	// Verbose shows infos in the formats that otherwise hide them: all but JSON and Markdown.
	Verbose bool
	// FailOn is the mildest severity that fails the run, or empty when none does.
	FailOn diag.Severity
	// Bump is the version bump that a diff calls for, or empty.
	Bump string
	// Costs are set where a diff has counted tokens.
	Costs []CostChange
	// Muted has an entry for each finding that the configuration turned off, or lowered to an info.
	Muted  []Setting
	Layout Layout
	// Version is toolprobe's, for SARIF.
	Version string
	// Texts are the checked files, by name. Excerpts shows their lines in a terminal, as Colour paints it.
	Texts            map[string]string
	Excerpts, Colour bool
}

// A Layout says how text orders and groups findings.
type Layout uint8

// The layouts.
const (
	InOrder    Layout = iota // by cause, as they were found
	WorstFirst               // by cause, the gravest and widest first
	OneByOne                 // each with its own line, as they were found
)

// A Setting is what a configuration did to one finding. Is is empty for one that it turned off.
type Setting struct {
	File, Code string
	Was, Is    diag.Severity
}

// IsFailing reports whether a finding makes the run fail.
func (r *Report) IsFailing(f diag.Finding) bool {
	return r.FailOn != "" && f.Accepted == nil && f.Severity.AtLeast(r.FailOn)
}

// Fails reports whether any finding does.
func (r *Report) Fails() bool { return slices.ContainsFunc(r.Findings, r.IsFailing) }

// muted returns those of Muted that a reader of the report misses.
func (r *Report) muted(withInfos bool) []Setting {
	return slices.DeleteFunc(slices.Clone(r.Muted), func(s Setting) bool {
		if withInfos {
			return s.Is != ""
		}
		return s.Was == diag.SeverityInfo
	})
}

// mutedLines counts the muted findings by rule.
func (r *Report) mutedLines(withInfos bool) (lines []string) {
	counts := map[Setting]int{}
	for _, s := range r.muted(withInfos) {
		s.Was = ""
		counts[s]++
	}
	for s, count := range counts {
		fate := "turned off"
		if s.Is != "" {
			fate = "lowered to info"
		}
		lines = append(lines, fmt.Sprintf("%s: %d finding(s) %s by %s", s.Code, count, fate, s.File))
	}
	slices.Sort(lines)
	return lines
}

func (r *Report) hints(withInfos bool) []string { return append(r.mutedLines(withInfos), r.Hints...) }

// shown returns the findings that formats for people and CI list.
func (r *Report) shown() []diag.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f diag.Finding) bool {
		return f.Severity == diag.SeverityInfo && !r.Verbose
	})
}

// Summary counts findings by severity.
type Summary struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
	// Accepted findings are counted here alone.
	Accepted int `json:"accepted,omitempty"`
	// Off counts the findings that the configuration turned off, and that the report does not have.
	Off int `json:"off,omitempty"`
}

// Summary counts the report's findings.
func (r *Report) Summary() (s Summary) {
	for _, f := range r.Findings {
		switch {
		case f.Accepted != nil:
			s.Accepted++
		case f.Severity == diag.SeverityError:
			s.Errors++
		case f.Severity == diag.SeverityWarning:
			s.Warnings++
		default:
			s.Infos++
		}
	}
	for _, setting := range r.Muted {
		if setting.Is == "" {
			s.Off++
		}
	}
	return s
}

// A Format is one way to write a report.
type Format struct {
	Name  string
	Write func(io.Writer, *Report) error
}

// Formats lists the formats, the default first.
func Formats() []Format {
	return []Format{
		{"text", WriteText}, {"json", writeJSON}, {"github", forCI(writeGitHub)}, {"sarif", forCI(writeSARIF)},
		{"junit", writeJUnit}, {"gitlab", forCI(writeGitLab)}, {"markdown", writeMarkdown},
	}
}

func writeJSON(w io.Writer, r *Report) error {
	return EncodeJSON(w, struct {
		Findings []diag.Finding `json:"findings"`
		Summary  Summary        `json:"summary"`
		Bump     string         `json:"bump,omitempty"`
		Tokens   []CostChange   `json:"tokens,omitempty"`
		Notes    []string       `json:"notes,omitempty"`
		Coverage *Coverage      `json:"coverage,omitempty"`
		Scores   *eval.Scores   `json:"scores,omitempty"`
	}{append([]diag.Finding{}, r.Findings...), r.Summary(), r.Bump, r.Costs, slices.Concat(r.Notes, r.hints(true)), r.Coverage, r.Scores})
}

// EncodeJSON writes a document of any Go type as indented JSON.
func EncodeJSON[Document any](w io.Writer, document Document) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// These can only stand inside strings, where an escape means the same and steers nothing.
	escaped := []byte(spell.EscapeHidden(text.String(), escapeInJSON))
	_, err := w.Write(steering().ReplaceAllFunc(escaped, func(match []byte) []byte {
		last, size := utf8.DecodeLastRune(match)
		return fmt.Appendf(slices.Clip(match[:len(match)-size]), `\u%04x`, last)
	}))
	return err
}

func escapeInJSON(r rune) (escape string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		escape += fmt.Sprintf(`\u%04x`, unit)
	}
	return escape
}

var steering = lazy.Regexp(`[\x7f-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]|##(vso)?\[`)
