// Package report writes findings in each output format.
// Text from a contract stays text in all of them.
package report

import (
	"encoding/json"
	"io"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Report is the outcome of one command.
type Report struct {
	Title    string
	Findings []diag.Finding
	// Notes close a report, such as that a file is new.
	Notes []string
	// Hints suggest what to do about the errors.
	Hints []string
	// Verbose shows infos in the text format, which otherwise hides them.
	Verbose bool
}

// Summary counts findings by severity.
type Summary struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
}

// Summary counts the report's findings.
func (r *Report) Summary() (s Summary) {
	for _, f := range r.Findings {
		switch f.Severity {
		case diag.SeverityError:
			s.Errors++
		case diag.SeverityWarning:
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
	return []Format{{"text", writeText}, {"json", writeJSON}}
}

func writeJSON(w io.Writer, r *Report) error {
	return EncodeJSON(w, struct {
		Findings []diag.Finding `json:"findings"`
		Summary  Summary        `json:"summary"`
		Notes    []string       `json:"notes,omitempty"`
	}{append([]diag.Finding{}, r.Findings...), r.Summary(), append(r.Notes, r.Hints...)})
}

// EncodeJSON writes a document of any Go type as indented JSON.
func EncodeJSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
