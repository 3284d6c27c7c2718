package report

import (
	"fmt"
	"strings"
	"testing"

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

func removals(tools int, message func(i int) string) (findings []diag.Finding) {
	for i := range tools {
		tool := fmt.Sprint("t", i)
		findings = append(findings, diag.Finding{Severity: diag.SeverityError, Code: "removed-arg", Tool: tool, Path: "tools." + tool + ".args.a", Message: message(i)})
	}
	return findings
}

func TestTheSameChangeIsSaidOnce(t *testing.T) {
	same := func(int) string { return "gone" }
	for tools, lines := range map[int]int{fewestGrouped - 1: fewestGrouped - 1, 40: 1} {
		text := written(t, Formats()[0], &Report{Findings: removals(tools, same)})
		if strings.Count(text, "\nERROR ") != lines || !strings.Contains(text, fmt.Sprint("t", tools-1)) || !strings.Contains(text, fmt.Sprint(tools, " error(s)")) {
			t.Errorf("%d tools give\n%s", tools, text)
		}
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
	r := &Report{Colour: true, Findings: removals(1, func(int) string { return "gone" }), SourceLine: func(diag.Position) string { return "城: \x1b {a: 1}\r" }}
	r.Findings[0].Column = 7
	want := "  | 城: \\x1b {a: 1}\n  |           \x1b[1;31m^\x1b[0m\n"
	if text := written(t, Formats()[0], r); !strings.Contains(text, want) {
		t.Errorf("got %q", text)
	}
}

func TestNoFormatPassesAnEscapeThrough(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\u200b\U000e0041\n::error::x"
	f := diag.Finding{
		Severity: diag.SeverityError, Code: "c", Tool: hostile, Path: hostile, Message: hostile, Details: []string{"d " + hostile},
		Position: diag.Position{File: hostile, Line: 1}, Text: &diag.TextChange{Before: hostile, After: hostile + "."}, Accepted: &diag.Acceptance{Reason: hostile},
	}
	for _, format := range Formats() {
		text := written(t, format, &Report{Title: hostile, Findings: []diag.Finding{f}, Notes: []string{hostile}, Help: func(string) RuleHelp { return RuleHelp{} }})
		for line := range strings.Lines(text) {
			hides := (format.Name == "text" || format.Name == "markdown") && strings.ContainsAny(line, "\u200b\U000e0041")
			if hides || strings.ContainsAny(line, "\x1b\u009b\u202e") || strings.HasPrefix(strings.TrimSpace(line), "::error::x") {
				t.Errorf("%s writes %q", format.Name, line)
			}
		}
	}
}
