package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/diff/rules"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func written(t *testing.T, format Format, r *Report) string {
	t.Helper()
	var out strings.Builder
	if err := format.Write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// removals returns a finding in each of many tools, with the cause that cause gives.
func removals(tools int, cause func(i int) string) (findings []diag.Finding) {
	rule := (&finding.Book{Files: rules.Files}).Rule("removed-arg")
	for i := range tools {
		d := finding.Draft{Rule: rule, Message: cause(i), Cause: cause(i)}
		d.Path = facts.OfTool(fmt.Sprint("t", i)).Key("args").Name("a")
		findings = append(findings, finding.New(&d))
	}
	return findings
}

func TestOneCauseIsSaidOnce(t *testing.T) {
	r := &Report{Findings: removals(400, func(int) string { return "gone" })}
	text := written(t, Formats()[0], r)
	if !strings.Contains(text, "\nERROR gone in 400 tools\n") || !strings.Contains(text, "400 error(s)") || strings.Count(text, "\n") > 8 {
		t.Errorf("got\n%s", text)
	}
	r.Verbose = true
	if text := written(t, Formats()[0], r); strings.Count(text, "\nERROR ") != 1 || !strings.Contains(text, "tools.t399.args.a") {
		t.Errorf("--verbose gives\n%s", text)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	r := &Report{Bump: "major", Findings: removals(5000, func(i int) string { return fmt.Sprint("gone ", i) })}
	text := written(t, Format{Write: writeMarkdown}, r)
	left := fmt.Sprintf("**%d more entries", 5000-strings.Count(text, "\n- "))
	if len(text) > 65_536 || !strings.Contains(text, left) || !strings.Contains(text, "5000 error(s)") {
		t.Errorf("%d bytes, ending in %s", len(text), text[len(text)-200:])
	}
}

func TestTerminalShowsTheLine(t *testing.T) {
	r := &Report{Colour: true, Findings: removals(1, func(int) string { return "gone" }), Excerpts: true, Texts: map[string]string{"": "a\u2028\r\nb\r城: \x1b {a: 1}\r"}}
	r.Findings[0].Line, r.Findings[0].Column = 3, 7
	want := "  | 城: \\x1b {a: 1}\n  |           \x1b[1;31m^\x1b[0m\n"
	if text := written(t, Formats()[0], r); !strings.Contains(text, want) {
		t.Errorf("got %q", text)
	}
}

func TestNoFormatPassesAnEscapeThrough(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\u200b\U000e0041\n::error::x"
	d := finding.Draft{
		Rule: (&finding.Book{Files: rules.Files}).Rule("removed-arg"), Cause: "c", Message: hostile, Details: []string{"d " + hostile},
		Span: diag.Span{Position: diag.Position{File: hostile, Line: 1}}, Text: &diag.TextChange{Before: hostile, After: hostile + "."},
		Proof: &diag.Witness{Value: []byte("{}")},
	}
	d.Witness = hostile
	var findings []diag.Finding
	for i := range 4 { // The first stands alone, as accepted. The others make lists.
		d.Path = facts.OfTool(fmt.Sprint(hostile, i)).Name(hostile)
		d.Edit = facts.Edit{Key: fmt.Sprint(i), Subject: hostile, Into: hostile, Item: "::error::x" + strings.Repeat("y", 50*i)}
		findings = append(findings, finding.New(&d))
	}
	findings[0].Accepted = &diag.Acceptance{Reason: hostile}
	for _, format := range Formats() {
		r := &Report{Title: hostile, Findings: findings, Notes: []string{hostile}, Muted: []Setting{{File: hostile}}, Verbose: true}
		r.Coverage = &Coverage{Baseline: &Baseline{File: hostile}, LeftOut: []Omission{{What: hostile}}}
		text := written(t, format, r)
		for line := range strings.Lines(text) {
			hides := (format.Name == "text" || format.Name == "markdown") && strings.ContainsAny(line, "\u200b\U000e0041")
			if hides || strings.ContainsAny(line, "\x1b\u009b\u202e") || strings.HasPrefix(strings.TrimSpace(line), "::error::x") {
				t.Errorf("%s writes %q", format.Name, line)
			}
		}
	}
}
