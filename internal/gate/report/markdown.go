package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// commentBudget is in bytes. It leaves room under GitHub's 65,536 characters for a workflow's own lines.
const commentBudget = 60_000

// writeMarkdown writes a pull-request comment that also serves as a changelog.
func writeMarkdown(w io.Writer, r *Report) error {
	text := r.markdown(true)
	if len(text) > commentBudget {
		text = r.markdown(false)
	}
	if len(text) > commentBudget {
		kept := text[:strings.LastIndex(text[:commentBudget], "\n- ")+1]
		text = kept + fmt.Sprintf("\n**%d more entries do not fit in a comment.** `--format json` has them all.\n", strings.Count(text[len(kept)-1:], "\n- "))
	}
	_, err := io.WriteString(w, text)
	return err
}

// markdown leaves out the folded parts unless whole is set.
func (r *Report) markdown(whole bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n", prose(r.Title))
	counted := *r
	if counted.Verbose = true; len(r.Findings) == 0 {
		out.WriteString("No issues found.")
	} else {
		out.WriteString(counted.counts() + ".")
	}
	if r.Bump != "" {
		fmt.Fprintf(&out, " Version bump: **%s**.", r.Bump)
	}
	out.WriteString("\n")
	for _, note := range slices.Concat(r.Notes, r.Hints[:min(len(r.Hints), 20)]) {
		fmt.Fprintf(&out, "\n> %s\n", prose(note))
	}
	titles := map[string]string{"ERROR": "Breaking", "ACCEPTED": "Accepted", "WARN": "Worth a look", "INFO": "Compatible"}
	if r.Bump == "" {
		titles["ERROR"], titles["INFO"] = "Errors", "Notes"
	}
	sections := map[string][]diag.Finding{}
	for i, f := range r.Findings {
		title := titles[styleOf(f).label]
		if title == "Breaking" && i < r.Faults {
			title = "Errors"
		}
		sections[title] = append(sections[title], f)
	}
	for _, title := range []string{"Breaking", "Errors", "Accepted", "Worth a look", titles["INFO"]} {
		if sections[title] != nil {
			fmt.Fprintf(&out, "\n### %s\n", title)
			writeByTool(&out, grouped(sections[title]), whole)
		}
	}
	return out.String()
}

func writeByTool(out *strings.Builder, groups []group, whole bool) {
	var headings []string
	under := map[string][]group{}
	for _, g := range groups {
		heading := code(g.Tool)
		if g.repeats != nil {
			heading = "Several tools"
		} else if g.Tool == "" {
			heading = "The whole file"
		}
		if under[heading] == nil {
			headings = append(headings, heading)
		}
		under[heading] = append(under[heading], g)
	}
	for _, heading := range headings {
		fmt.Fprintf(out, "\n#### %s\n\n", heading)
		for _, g := range under[heading] {
			writeEntry(out, g, whole)
		}
	}
}

func writeEntry(out *strings.Builder, g group, whole bool) {
	out.WriteString("- ")
	if place := strings.TrimPrefix(withinTool(g.Finding), "."); place != "" {
		out.WriteString(code(place) + ": ")
	}
	fmt.Fprintf(out, "%s (%s, %s)\n", prose(g.Message), code(g.Code), code(fmt.Sprintf("%s:%d", g.File, g.Line)))
	for _, line := range slices.Concat(g.Details, acceptance(g.Finding)) {
		fmt.Fprintf(out, "  - %s\n", prose(line))
	}
	if g.repeats != nil {
		fmt.Fprintf(out, "  - in %s and %d more\n", code(g.Tool), len(g.repeats))
	}
	if !whole {
		return
	}
	if g.repeats != nil {
		writeFolded(out, "the others", "text", wrapped("in", g.elsewhere()))
	}
	if g.Witness != nil {
		writeFolded(out, witnessLead(g.Witness), "json", []string{Witness(g.Witness.Value)})
	}
	if g.Text != nil {
		writeFenced(out, "diff", textDiff(g.Text.Before, g.Text.After))
	}
}

func writeFolded(out *strings.Builder, summary, language string, lines []string) {
	fmt.Fprintf(out, "\n  <details><summary>%s</summary>\n", summary)
	writeFenced(out, language, lines)
	out.WriteString("  </details>\n\n")
}

func writeFenced(out *strings.Builder, language string, lines []string) {
	fence := fenceFor(strings.Join(lines, "\n"), 3)
	fmt.Fprintf(out, "\n  %s%s\n", fence, language)
	for _, line := range lines {
		fmt.Fprintf(out, "  %s\n", OneLine(line))
	}
	fmt.Fprintf(out, "  %s\n\n", fence)
}

// fenceFor returns more backquotes than text has in a row.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

const longestProse = 600

func code(text string) string {
	text = shorten(OneLine(text), longestProse)
	fence := fenceFor(text, 1)
	if strings.ContainsAny(text, "` ") {
		text = " " + text + " "
	}
	return fence + text + fence
}

// proseEscapes defuses markup. A zero-width space stops mentions, issue links, autolinks and emoji.
var proseEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "&#96;", `\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "|", `\|`, "$", `\$`,
	"@", "@&#8203;", "#", `\#&#8203;`, "www.", "www&#8203;.", "GH-", "GH&#8203;-",
)

// activeColon could be part of an address or an emoji. That of a position is left alone.
var activeColon = regexp.MustCompile(`:([/+A-Za-z-])`)

func prose(text string) string {
	text = activeColon.ReplaceAllString(proseEscapes.Replace(shorten(OneLine(text), longestProse)), ":&#8203;$1")
	if text != "" && strings.ContainsRune("+-= 0123456789", rune(text[0])) {
		return "&#8203;" + text // It could start a list.
	}
	return text
}

var sentence = regexp.MustCompile(`[^\n]+?(?:[.!?] |\n|$)`)

// textDiff compares by sentences, because a description is often one long line.
func textDiff(before, after string) (lines []string) {
	old, now := sentence.FindAllString(before, -1), sentence.FindAllString(after, -1)
	same := func(a string) func(string) bool {
		return func(b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	}
	add := func(mark string, sentences ...string) {
		for _, s := range sentences {
			lines = append(lines, mark+shorten(strings.TrimSpace(s), longestProse))
		}
	}
	for _, s := range old {
		if i := slices.IndexFunc(now, same(s)); i < 0 {
			add("- ", s)
		} else {
			add("+ ", now[:i]...)
			add("· ", s) // Not a blank, or a sentence could start a line of a CI log.
			now = now[i+1:]
		}
	}
	add("+ ", now...)
	return lines
}
