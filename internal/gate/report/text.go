package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A style is how a kind of finding is announced, with its ANSI colour and its place in the order.
type style struct {
	label, colour string
	rank          int
}

func styleOf(f diag.Finding) style {
	switch {
	case f.Accepted != nil:
		return style{"ACCEPTED", "32", 2}
	case f.Severity == diag.SeverityError:
		return style{"ERROR", "1;31", 0}
	case f.Severity == diag.SeverityWarning:
		return style{"WARN", "1;33", 1}
	}
	return style{"INFO", "36", 3}
}

func (r *Report) paint(colour, text string) string {
	if !r.Colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// WriteText starts a line at the margin for the title, each entry and the summary, as ToolProbe 0.1.0 did.
func WriteText(w io.Writer, r *Report) error {
	out := textWriter{Writer: bufio.NewWriter(w), Report: r, lines: map[string][]string{}}
	title, entries := OneLine(r.Title), r.entries(r.Verbose, r.Layout)
	fmt.Fprintf(out, "%s\n%s\n", r.paint("1", title), strings.Repeat("=", utf8.RuneCountInString(title)))
	for _, e := range entries {
		out.writeEntry(e)
	}
	switch {
	case len(entries) == 0 && len(r.muted(r.Verbose)) == 0 && !r.lacksLoggedValues():
		fmt.Fprintln(out, r.paint("32", "OK")+": no issues found")
	case len(entries) < len(r.shown()):
		fmt.Fprintf(out, "\nSummary: %s, from %d cause(s)\n", r.counts(r.Verbose), len(entries))
	default:
		fmt.Fprintf(out, "\nSummary: %s\n", r.counts(r.Verbose))
	}
	out.indent(r.hints(r.Verbose)...)
	fmt.Fprint(out, r.costText(func(text string) string { return OneLine(spell.Quote(text)) }, "\n", "  "))
	for _, note := range r.Notes {
		fmt.Fprintf(out, "Note: %s\n", OneLine(note))
	}
	if r.Scores != nil {
		fmt.Fprintln(out, scoresHeading+":")
		out.indent(r.scoreLines()...)
	}
	out.indent(r.coverageLines()...)
	return out.Flush()
}

type textWriter struct {
	*bufio.Writer
	*Report
	// lines holds the Texts that have been split.
	lines map[string][]string
	// margin sets off the findings that are listed under a headline.
	margin string
}

func (out textWriter) indent(lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(out, "%s  %s\n", out.margin, OneLine(line))
	}
}

func (out textWriter) writeEntry(e *entry) {
	shown, proved := e.example()
	style := styleOf(shown)
	switch {
	case out.Verbose && len(e.leads)+len(e.followers) > 1:
		fmt.Fprintf(out, "%s %s\n", out.paint(style.colour, style.label), out.paint("1", OneLine(e.summary().headline)))
		out.indent("cause " + shown.Cause)
		out.margin = "  "
		for _, f := range e.all() {
			out.writeFinding(f, &f)
		}
	case e.isSingle() || out.Verbose || out.Layout == OneByOne:
		out.writeFinding(shown, proved)
	default:
		s, tool := e.summary(), ""
		fmt.Fprintf(out, "%s %s\n", out.paint(style.colour, style.label), out.paint("1", OneLine(s.headline)))
		out.indent(s.rows()...)
		out.writePlace(shown, whereToLook(shown),
			fmt.Sprintf("%s (%s %s%s)", position(shown), shown.Code, shown.Path, ownerAfter(" in ", shown)))
		out.indent(withTexts(s.detailsOf(shown), shown.Text)...)
		if proved != nil && len(e.tools()) > 1 {
			tool = proved.Tool + " "
		}
		out.writeWitness(proved, tool)
		out.indent(acceptance(shown)...)
	}
}

// writeFinding gives one finding in full, with the witness of proved.
func (out textWriter) writeFinding(f diag.Finding, proved *diag.Finding) {
	style, at := styleOf(f), "at "+f.Position.String()
	label := out.paint(style.colour, style.label)
	fmt.Fprintf(out, "%s%s %s %s: %s\n", out.margin, label, f.Code, out.paint("1", OneLine(f.Path)), OneLine(f.Message))
	if old := position(f); old != at {
		at += "; " + old
	}
	at += ownerAfter("; in ", f)
	if out.Verbose && f.Severity != diag.SeverityInfo {
		at += "; id " + f.ID
	}
	out.writePlace(f, f.Position, at)
	out.indent(withTexts(f.Details, f.Text)...)
	out.writeWitness(proved, "")
	out.indent(acceptance(f)...)
}

func ownerAfter(words string, f diag.Finding) string {
	if owner(f) == "" {
		return ""
	}
	return words + owner(f)
}

// withTexts adds both versions of a changed text, in full, since an instruction can hide anywhere in one.
func withTexts(details []string, text *diag.TextChange) []string {
	var lines []string
	if text != nil && text.Before != "" {
		lines = append(lines, "it was:    "+text.Before)
	}
	if text != nil && text.After != "" {
		lines = append(lines, "it is now: "+text.After)
	}
	isRepeated := func(detail string) bool { return slices.Contains(lines, detail) }
	return append(slices.DeleteFunc(slices.Clone(details), isRepeated), lines...)
}

func (out textWriter) writePlace(f diag.Finding, at diag.Position, words string) {
	fmt.Fprintf(out, "%s  %s\n", out.margin, out.paint("2", OneLine(words)))
	if code, indent := excerpt(out.sourceLine(at), at.Column); code != "" {
		fmt.Fprintf(out, "%s  | %s\n%[1]s  | %[3]s%s\n", out.margin, code, indent, out.paint(styleOf(f).colour, "^"))
	}
}

func (out textWriter) writeWitness(f *diag.Finding, tool string) {
	if f != nil && f.Witness != nil {
		out.indent(witnessLead(*f) + ": " + tool + abridged(*f))
	}
}

// isGone holds for something that only the old file has.
func isGone(f diag.Finding) bool { return finding.Facts(f).Gone && f.Before.Line > 0 }

func whereToLook(f diag.Finding) diag.Position {
	if isGone(f) {
		return f.Before
	}
	return f.Position
}

// position words [whereToLook].
func position(f diag.Finding) string {
	if isGone(f) {
		return "it was at " + f.Before.String()
	}
	return "at " + f.Position.String()
}

// rows returns the lines under a headline. None starts with a user's text, which could be a command to CI.
func (s summary) rows() (rows []string) {
	const mostEdits, mostItemRows, mostToolRows = 10, 3, 2
	for _, edit := range s.edits[:min(len(s.edits), mostEdits)] {
		rows = append(rows, "- "+edit)
	}
	if len(s.edits) > mostEdits {
		rows = append(rows, "-"+andMore(len(s.edits)-mostEdits))
	}
	// Tools are named if a few rows can name them all. Otherwise one row gives an idea.
	tools := wrapped("in ", s.tools, mostToolRows+1)
	if len(tools) > mostToolRows {
		tools = wrapped("in ", s.tools, 1)
	}
	rows = slices.Concat(rows, wrapped("| ", s.items, mostItemRows), tools, wrapped("in ", s.contracts, mostToolRows))
	if s.folding != "" {
		rows = append(rows, s.folding)
	}
	return rows
}

func andMore(count int) string { return " " + spell.AndMore(count) + " (--verbose lists them)" }

// wrapped joins items with commas into a few rows, and counts those that do not fit.
func wrapped(lead string, items []string, mostRows int) (rows []string) {
	for i, item := range items {
		switch last := len(rows) - 1; {
		case i == 0:
			rows = []string{lead + item}
		case len(rows[last])+len(item) < lineWidth:
			rows[last] += ", " + item
		case len(rows) < mostRows:
			rows[last] += ","
			rows = append(rows, "| "+item)
		default:
			rows[last] += andMore(len(items) - i)
			return rows
		}
	}
	return rows
}

func (out textWriter) sourceLine(at diag.Position) string {
	if !out.Excerpts {
		return ""
	}
	if out.lines[at.File] == nil {
		out.lines[at.File] = slices.Collect(source.EachLine(out.Texts[at.File]))
	}
	if at.Line < 1 || at.Line > len(out.lines[at.File]) {
		return ""
	}
	return out.lines[at.File][at.Line-1]
}

func (r *Report) counts(withInfos bool) string {
	s := r.Summary()
	text := fmt.Sprintf("%d error(s), %d warning(s)", s.Errors, s.Warnings)
	if withInfos {
		text += fmt.Sprintf(", %d info(s)", s.Infos)
	}
	if s.Accepted > 0 {
		text += fmt.Sprintf(", %d accepted", s.Accepted)
	}
	if off := len(slices.DeleteFunc(r.muted(withInfos), func(s Setting) bool { return s.Is != "" })); off > 0 {
		text += fmt.Sprintf(", %d turned off", off)
	}
	return text
}

// excerpt returns the part of a line around a column, and the blanks that lead up to it.
func excerpt(line string, column int) (code, indent string) {
	const reach = 60
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	at := min(max(column-1, 0), len(runes))
	before, after := OneLine(string(runes[max(at-reach, 0):at])), OneLine(string(runes[at:min(at+reach, len(runes))]))
	for _, r := range before {
		indent += " "
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			indent += " " // These take two cells.
		}
	}
	return before + after, indent
}
