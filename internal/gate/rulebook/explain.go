package rulebook

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

type listing struct {
	caption string
	text    []byte
}

func (e Entry) listings() (all []listing) {
	example := e.Example
	if example.Run == "" { // Only the library reports the rule.
		return nil
	}
	for _, given := range example.Given {
		all = append(all, listing{"Given " + given.Name + ":", given.Data})
	}
	caption := "'toolprobe " + example.Run + "' reports this " + example.Failing.Name + ":"
	failing := listing{caption, example.Failing.Data}
	return append(all, failing, listing{"It does not report this one:", example.Mended.Data})
}

// Level is the rule's severity without a configuration, or "off".
func (e Entry) Level() string {
	if e.IsAdvice {
		return "off"
	}
	return string(e.Severity)
}

func (e Entry) options() (lines []string) {
	if e.IsAdvice {
		lines = append(lines, "This is advice, and is off until the configuration gives it a severity.")
	}
	for _, o := range e.Options {
		lines = append(lines, fmt.Sprintf("Option '%s': %s The default is %d.", o.Name, o.Meaning, o.Default))
	}
	return lines
}

// Text explains a rule for a terminal.
func (e Entry) Text() string {
	kind := e.Level()
	if e.Bump != "" {
		kind += ", " + e.Bump + " version bump"
	}
	paragraph := append([]string{e.Summary, e.Why, e.Remedy}, e.options()...)
	text := fmt.Sprintf("%s (%s)\n\n%s\n", e.Code, kind, strings.Join(paragraph, "\n"))
	for _, l := range e.listings() {
		text += "\n" + l.caption + "\n\n"
		for line := range strings.Lines(string(l.text)) {
			text += "    " + line
		}
	}
	return text
}

// Markdown explains a rule, without a heading.
func (e Entry) Markdown() string {
	text := fmt.Sprintf("%s\n\n- **Why it matters:** %s\n- **What to do:** %s\n", e.Summary, e.Why, e.Remedy)
	text = strings.ReplaceAll(text, "$", `\$`)
	for _, option := range e.options() {
		text += "\n" + strings.ReplaceAll(option, "'", "`") + "\n"
	}
	for _, l := range e.listings() {
		text += "\n" + strings.ReplaceAll(l.caption, "'", "`") + "\n\n```yaml\n" + string(l.text) + "```\n"
	}
	return text
}

// Reference returns the whole of docs/rules.md.
func Reference() string {
	var index, pages strings.Builder
	index.WriteString("<!-- Generated from the rules' txtar files by: go test ./cmd/toolprobe -update -->\n\n" +
		"# Rules\n\n" +
		"`toolprobe rules CODE` prints the same explanations. " +
		"[Configuration](gate.md#configuration) can change a rule's severity and options.\n\n" +
		"| Code | Command | Severity | Version bump |\n|---|---|---|---|\n")
	for _, e := range All() {
		fmt.Fprintf(&index, "| [%s](#%s) | %s | %s | %s |\n", e.Code, e.Code, e.Command, e.Level(), e.Bump)
		fmt.Fprintf(&pages, "\n## %s\n\n%s", e.Code, e.Markdown())
	}
	return index.String() + pages.String()
}

// Table gives each rule a line.
func Table() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, rule := range All() {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rule.Code, rule.Command, rule.Level(), rule.Summary)
	}
	_ = table.Flush() // A Builder takes all that it is given.
	return text.String()
}
