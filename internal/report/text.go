package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// longestWitness is how much of a witness is shown to people. JSON has all of it.
const longestWitness = 400

var labels = map[diag.Severity]string{diag.SeverityError: "ERROR", diag.SeverityWarning: "WARN", diag.SeverityInfo: "INFO"}

// writeText keeps the unindented lines of ToolProbe 0.1.0, which scripts read. All that is new is indented.
func writeText(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	title := OneLine(r.Title)
	fmt.Fprintf(out, "%s\n%s\n", title, strings.Repeat("=", utf8.RuneCountInString(title)))
	for _, g := range grouped(r.Findings) {
		f := g.Finding
		if f.Severity == diag.SeverityInfo && !r.Verbose {
			continue
		}
		fmt.Fprintf(out, "%s %s %s: %s\n", labels[f.Severity], f.Code, OneLine(f.Path), OneLine(f.Message))
		lines := append([]string{fmt.Sprint("at ", f.Position)}, explanation(f)...)
		if g.repeats != nil {
			lines = append(lines, wrapped(fmt.Sprintf("and %d more like it, in", len(g.repeats)), g.elsewhere())...)
		}
		for _, line := range lines {
			fmt.Fprintf(out, "  %s\n", OneLine(line))
		}
	}
	switch s := r.Summary(); {
	case s.Errors+s.Warnings == 0 && (s.Infos == 0 || !r.Verbose):
		fmt.Fprintln(out, "OK: no issues found")
	case r.Verbose:
		fmt.Fprintf(out, "\nSummary: %d error(s), %d warning(s), %d info(s)\n", s.Errors, s.Warnings, s.Infos)
	default:
		fmt.Fprintf(out, "\nSummary: %d error(s), %d warning(s)\n", s.Errors, s.Warnings)
	}
	for _, hint := range r.Hints {
		fmt.Fprintf(out, "  %s\n", OneLine(hint))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(out, "Note: %s\n", OneLine(note))
	}
	return out.Flush()
}

// explanation returns the lines that go under a finding's message.
func explanation(f diag.Finding) []string {
	lines := append([]string{}, f.Details...)
	if f.Witness != nil {
		lines = append(lines, witnessLead(f.Witness)+": "+Witness(f.Witness.Value))
	}
	return lines
}

func witnessLead(w *diag.Witness) string {
	if w.Side == diag.SideArgs {
		return "this call used to work"
	}
	return "old readers reject this result"
}

// Witness returns as much of a value as people want to read.
func Witness(value []byte) string { return shorten(string(value), longestWitness) }

// shorten cuts the middle out of a long text.
func shorten(text string, longest int) string {
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	return fmt.Sprintf("%s…(%d more characters)…%s", string(runes[:longest*3/4]), len(runes)-longest, string(runes[len(runes)-longest/4:]))
}

// OneLine spells out whatever in text could end a line, steer a terminal or reorder what it shows.
func OneLine(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			out.WriteString(spell.Escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
