// Package rulebook explains every rule, with an example that fails and one that
// is mended. The rules command, SARIF's help and docs/rules.md all come from
// here, and a test runs each example.
package rulebook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/live/replay"
	"github.com/toolprobe/toolprobe/internal/live/verify"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// An Entry is a rule with its explanation.
type Entry struct {
	diag.Rule
	// Command is the one that reports it, such as "lint".
	Command string
	Example
}

// An Example shows a rule at work.
type Example struct {
	Remedy string
	// Args are toolprobe's arguments.
	Args string
	// Given is a file that both runs share, named GivenFile. It may be empty.
	GivenFile, Given string
	// Failing and Mended are two contents of File.
	File, Failing, Mended string
}

// All returns every rule, by command.
func All() (entries []Entry) {
	add := func(command string, rules []diag.Rule, examples map[string]Example) {
		for _, rule := range rules {
			entries = append(entries, Entry{rule, command, examples[rule.Code]})
		}
	}
	add("lint", lint.Rules(), lintExamples())
	add("diff", diff.Rules(), diffExamples())
	add("verify", verify.Rules(), verifyExamples())
	add("replay", replay.Rules(), replayExamples())
	return entries
}

// Codes returns the code of every rule.
func Codes() (codes []string) {
	for _, entry := range All() {
		codes = append(codes, entry.Code)
	}
	return codes
}

// Find returns the rule with a code.
func Find(code string) (Entry, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(e Entry) bool { return e.Code == code }); i >= 0 {
		return all[i], true
	}
	return Entry{}, false
}

// contract wraps the lines of one tool, which are separated by "; ".
func contract(lines string) string {
	if strings.HasPrefix(lines, "contract:") || strings.HasPrefix(lines, "[") {
		return lines + "\n"
	}
	if !strings.HasPrefix(lines, "description: ") {
		lines = "description: Book seats.; " + lines
	}
	return "contract: v1\ntools:\n  - name: book\n    " + strings.ReplaceAll(lines, "; ", "\n    ") + "\n"
}

type listing struct{ caption, text string }

func (e Entry) listings() (all []listing) {
	if e.Given != "" {
		all = append(all, listing{"Given " + e.GivenFile + ":", e.Given})
	}
	return append(all, listing{"'toolprobe " + e.Args + "' reports this " + e.File + ":", e.Failing}, listing{"It does not report this one:", e.Mended})
}

// Text explains a rule for a terminal.
func (e Entry) Text() string {
	text := fmt.Sprintf("%s (%s)\n\n%s\n%s\n", e.Code, e.Severity, e.Summary, e.Remedy)
	for _, l := range e.listings() {
		text += "\n" + l.caption + "\n\n"
		for line := range strings.Lines(l.text) {
			text += "    " + line
		}
	}
	return text
}

// Markdown explains a rule, without a heading.
func (e Entry) Markdown() string {
	text := strings.ReplaceAll(e.Summary+" "+e.Remedy, "$", `\$`) + "\n"
	for _, l := range e.listings() {
		text += "\n" + strings.ReplaceAll(l.caption, "'", "`") + "\n\n```yaml\n" + l.text + "```\n"
	}
	return text
}

// Reference returns the whole of docs/rules.md.
func Reference() string {
	var index, pages strings.Builder
	index.WriteString("<!-- Generated from internal/gate/rulebook by: go test ./cmd/toolprobe -update -->\n\n# Rules\n\n" +
		"`toolprobe rules CODE` prints the same explanations. [Configuration](gate.md#configuration) can change a rule's severity.\n\n" +
		"| Code | Command | Severity |\n|---|---|---|\n")
	for _, e := range All() {
		fmt.Fprintf(&index, "| [%s](#%s) | %s | %s |\n", e.Code, e.Code, e.Command, e.Severity)
		fmt.Fprintf(&pages, "\n## %s\n\n%s", e.Code, e.Markdown())
	}
	return index.String() + pages.String()
}
