// Package report writes findings in each output format.
// Text from a contract stays text in all of them.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Report is the outcome of one command.
type Report struct {
	Title    string
	Findings []diag.Finding
	// Faults counts the first Findings of a comparison, which are lint's and no changes.
	Faults int
	// Notes close a report, such as that a file is new.
	Notes []string
	// Hints suggest what to do about the errors.
	Hints []string
	// Verbose shows infos in the formats that otherwise hide them: all but JSON and Markdown.
	Verbose bool
	// FailOn is the mildest severity that fails the run, or empty when none does.
	FailOn diag.Severity
	// Bump is the version bump that a diff calls for, or empty.
	Bump string
	// Version is toolprobe's, and Help explains a rule. SARIF carries both.
	Version string
	Help    func(code string) RuleHelp
	// SourceLine returns the line of a position. It is set for a terminal, as Colour may be.
	SourceLine func(diag.Position) string
	Colour     bool
}

// RuleHelp explains a rule.
type RuleHelp struct {
	diag.Rule
	Text, Markdown string
}

// shown returns the findings that formats for people and CI list.
func (r *Report) shown() []diag.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f diag.Finding) bool { return f.Severity == diag.SeverityInfo && !r.Verbose })
}

// Summary counts findings by severity.
type Summary struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
	// Accepted findings are counted here alone.
	Accepted int `json:"accepted,omitempty"`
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
		{"text", WriteText}, {"json", writeJSON}, {"github", writeGitHub}, {"sarif", writeSARIF},
		{"junit", writeJUnit}, {"gitlab", writeGitLab}, {"markdown", writeMarkdown},
	}
}

func writeJSON(w io.Writer, r *Report) error {
	return EncodeJSON(w, struct {
		Findings []diag.Finding `json:"findings"`
		Summary  Summary        `json:"summary"`
		Bump     string         `json:"bump,omitempty"`
		Notes    []string       `json:"notes,omitempty"`
	}{append([]diag.Finding{}, r.Findings...), r.Summary(), r.Bump, slices.Concat(r.Notes, r.Hints)})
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
	_, err := w.Write(steering.ReplaceAllFunc(text.Bytes(), func(match []byte) []byte {
		last, size := utf8.DecodeLastRune(match)
		return fmt.Appendf(slices.Clip(match[:len(match)-size]), `\u%04x`, last)
	}))
	return err
}

var steering = regexp.MustCompile(`[\x7f-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]|##(vso)?\[`)
