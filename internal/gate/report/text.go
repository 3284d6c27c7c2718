package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// longestWitness is how much of a witness is shown to people. JSON has all of it.
const longestWitness = 400

// A style is how a kind of finding is announced, with its ANSI colour.
type style struct{ label, colour string }

func styleOf(f diag.Finding) style {
	if f.Accepted != nil {
		return style{"ACCEPTED", "32"}
	}
	return map[diag.Severity]style{diag.SeverityError: {"ERROR", "1;31"}, diag.SeverityWarning: {"WARN", "1;33"}, diag.SeverityInfo: {"INFO", "36"}}[f.Severity]
}

func (r *Report) paint(colour, text string) string {
	if !r.Colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// WriteText keeps the unindented lines of ToolProbe 0.1.0, which scripts read. All that is new is indented.
func WriteText(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	title, shown := OneLine(r.Title), r.shown()
	fmt.Fprintf(out, "%s\n%s\n", r.paint("1", title), strings.Repeat("=", utf8.RuneCountInString(title)))
	for _, g := range grouped(shown) {
		style := styleOf(g.Finding)
		fmt.Fprintf(out, "%s %s %s: %s\n", r.paint(style.colour, style.label), g.Code, r.paint("1", OneLine(g.Path)), OneLine(g.Message))
		fmt.Fprintf(out, "  %s\n", r.paint("2", "at "+OneLine(g.Position.String())))
		if r.SourceLine != nil {
			if code, indent := excerpt(r.SourceLine(g.Position), g.Column); code != "" {
				fmt.Fprintf(out, "  | %s\n  | %s%s\n", code, indent, r.paint(style.colour, "^"))
			}
		}
		lines := explanation(g.Finding)
		if g.repeats != nil {
			lines = append(lines, wrapped(fmt.Sprintf("and %d more like it, in", len(g.repeats)), g.elsewhere())...)
		}
		for _, line := range lines {
			fmt.Fprintf(out, "  %s\n", OneLine(line))
		}
	}
	if len(shown) == 0 {
		fmt.Fprintln(out, r.paint("32", "OK")+": no issues found")
	} else {
		fmt.Fprintf(out, "\nSummary: %s\n", r.counts())
	}
	for _, hint := range r.Hints {
		fmt.Fprintf(out, "  %s\n", OneLine(hint))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(out, "Note: %s\n", OneLine(note))
	}
	return out.Flush()
}

func (r *Report) counts() string {
	s := r.Summary()
	text := fmt.Sprintf("%d error(s), %d warning(s)", s.Errors, s.Warnings)
	if r.Verbose {
		text += fmt.Sprintf(", %d info(s)", s.Infos)
	}
	if s.Accepted > 0 {
		text += fmt.Sprintf(", %d accepted", s.Accepted)
	}
	return text
}

// excerpt returns the part of a line around a column, and the blanks that lead up to it.
func excerpt(line string, column int) (code, indent string) {
	const reach = 60
	runes := []rune(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " "))
	at := min(max(column-1, 0), len(runes))
	before, after := OneLine(string(runes[max(at-reach, 0):at])), OneLine(string(runes[at:min(at+reach, len(runes))]))
	for _, r := range before {
		if indent += " "; unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			indent += " " // These take two cells.
		}
	}
	return before + after, indent
}

// explanation returns the lines that go under a finding's message.
func explanation(f diag.Finding) []string {
	lines := append([]string{}, f.Details...)
	if f.Witness != nil {
		lines = append(lines, witnessLead(f.Witness)+": "+Witness(f.Witness.Value))
	}
	return append(lines, acceptance(f)...)
}

func acceptance(f diag.Finding) []string {
	switch {
	case f.Accepted == nil:
		return nil
	case f.Accepted.Expires != "":
		return []string{"accepted until " + f.Accepted.Expires + ": " + f.Accepted.Reason}
	}
	return []string{"accepted: " + f.Accepted.Reason}
}

// describe returns a finding's message and explanation, for formats that have one field for both.
func describe(f diag.Finding) string {
	lines := append([]string{f.Path + ": " + f.Message}, explanation(f)...)
	for i, line := range lines {
		lines[i] = OneLine(line)
	}
	return strings.Join(lines, "\n")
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

// OneLine spells out whatever in text could end a line, steer a terminal or a CI runner, or reorder what is shown.
func OneLine(text string) string {
	var out strings.Builder
	for _, r := range text {
		// Invisible text could steer a model unseen. Joiners stay, since scripts and emoji need them.
		if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) {
			out.WriteString(spell.Escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return logCommands.Replace(out.String())
}

// logCommands are obeyed by CI runners anywhere in a line.
var logCommands = strings.NewReplacer("##[", `##\x5b`, "##vso[", `##vso\x5b`)
