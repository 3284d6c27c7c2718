package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// commentBudget is in bytes. It leaves room under GitHub's 65,536 characters for a workflow's own lines.
const commentBudget = 60_000

// writeMarkdown writes a pull-request comment that also serves as a changelog.
func writeMarkdown(w io.Writer, r *Report) error {
	text, costs := r.markdown(true), r.costText(code, "\n\n", "- ")
	room := commentBudget - len(costs)
	if len(text) > room {
		text = r.markdown(false)
	}
	if len(text) > room {
		kept := text[:strings.LastIndex(text[:room], "\n- ")+1]
		text = kept + fmt.Sprintf("\n**%d more entries do not fit in a comment.** `--format json` has them all.\n",
			strings.Count(text[len(kept)-1:], "\n- "))
	}
	if costs != "" {
		text = strings.TrimRight(text, "\n") + "\n\n" + costs
	}
	brief := *r
	brief.Verbose = false // One line, which always fits.
	for _, line := range brief.coverageLines() {
		text = strings.TrimRight(text, "\n") + "\n\n> " + prose(line) + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}

// markdown leaves out the folded parts unless whole is set.
func (r *Report) markdown(whole bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n", prose(r.Title))
	if len(r.Findings)+len(r.Muted) == 0 {
		out.WriteString("No issues found.")
	} else {
		out.WriteString(r.counts(true) + ".")
	}
	if r.Bump != "" {
		fmt.Fprintf(&out, " Version bump: **%s**.", r.Bump)
	}
	out.WriteString("\n")
	hints := r.hints(true)
	for _, note := range slices.Concat(r.Notes, hints[:min(len(hints), 20)]) {
		fmt.Fprintf(&out, "\n> %s\n", prose(note))
	}
	titles := map[string]string{
		"ERROR": "Breaking", "ACCEPTED": "Accepted", "WARN": "Worth a look", "INFO": "Compatible",
	}
	if r.Bump == "" {
		titles["ERROR"], titles["INFO"] = "Errors", "Notes"
	}
	sections := map[string][]*entry{}
	for _, e := range r.entries(true, min(r.Layout, WorstFirst)) {
		title := titles[styleOf(e.leads[0]).label]
		if title == "Breaking" && e.isFault {
			title = "Errors"
		}
		sections[title] = append(sections[title], e)
	}
	for _, title := range []string{"Breaking", "Errors", "Worth a look", "Accepted", titles["INFO"]} {
		if sections[title] != nil {
			fmt.Fprintf(&out, "\n### %s\n\n", title)
		}
		for _, e := range sections[title] {
			writeItem(&out, e, whole)
		}
	}
	return out.String() + r.scoresInMarkdown()
}

func writeItem(out *strings.Builder, e *entry, whole bool) {
	shown, proved := e.example()
	head, lines, tool := placeInWords(shown)+prose(shown.Message), shown.Details, ""
	if !e.isSingle() {
		s := e.summary()
		head, lines = prose(s.headline), append(s.bullets(), s.detailsOf(shown)...)
	}
	place := code(shown.File)
	if shown.Line > 0 {
		place = code(fmt.Sprintf("%s:%d", shown.File, shown.Line))
	}
	if owner(shown) != "" && len(e.contracts()) == 1 {
		place += ", in " + code(shown.Contract)
	}
	fmt.Fprintf(out, "- %s (%s, %s)\n", head, code(shown.Code), place)
	for _, line := range slices.Concat(lines, acceptance(shown)) {
		fmt.Fprintf(out, "  - %s\n", prose(line))
	}
	if !whole {
		return
	}
	if proved != nil {
		if len(e.tools()) > 1 {
			tool = jsonvalue.String(proved.Tool) + ": "
		}
		writeFolded(out, witnessLead(*proved), "json", []string{tool + abridged(*proved)})
	}
	if shown.Text != nil {
		writeFenced(out, "diff", textDiff(shown.Text.Before, shown.Text.After))
	}
}

// bullets returns the lines under a headline. A page has room for longer lists than a terminal.
func (s summary) bullets() []string {
	const mostEdits, mostNames = 50, 100
	lines := spell.FirstLines(s.edits, mostEdits)
	if s.items != nil {
		lines = append(lines, "namely "+spell.FirstOf(s.items, mostNames))
	}
	if names := slices.Concat(s.tools, s.contracts); names != nil {
		lines = append(lines, "in "+spell.FirstOf(names, mostNames))
	}
	if s.folding != "" {
		lines = append(lines, s.folding)
	}
	return lines
}

// placeInWords returns a finding's tool and its path inside that, ready for the message to follow.
func placeInWords(f diag.Finding) string {
	tool, inside := finding.Facts(f).Path.Split()
	var parts []string
	for _, part := range []string{tool, inside.String()} {
		if part != "" {
			parts = append(parts, code(part))
		}
	}
	return strings.Join(parts, " ") + ": "
}

func writeFolded(out *strings.Builder, summary, language string, lines []string) {
	fmt.Fprintf(out, "\n  <details><summary>%s</summary>\n", summary)
	writeFenced(out, language, lines)
	out.WriteString("  </details>\n\n")
}

func writeFenced(out *strings.Builder, language string, lines []string) {
	fence := Fence(strings.Join(lines, "\n"), 3)
	fmt.Fprintf(out, "\n  %s%s\n", fence, language)
	for _, line := range lines {
		fmt.Fprintf(out, "  %s\n", OneLine(line))
	}
	fmt.Fprintf(out, "  %s\n\n", fence)
}

// Fence returns more backquotes than text has in a row, and no fewer than least.
func Fence(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

const longestProse = 3000

func code(text string) string {
	text = shorten(OneLine(text), longestProse)
	fence := Fence(text, 1)
	if strings.ContainsAny(text, "` ") {
		text = " " + text + " "
	}
	return fence + text + fence
}

// proseEscapes defuses markup. A zero-width space stops mentions, issue links, autolinks and emoji.
var proseEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "&#96;", `\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
	"~", `\~`, "|", `\|`, "$", `\$`,
	"@", "@&#8203;", "#", `\#&#8203;`, "www.", "www&#8203;.", "GH-", "GH&#8203;-",
)

// activeColon could be part of an address or an emoji. That of a position is left alone.
var activeColon = lazy.Regexp(`:([/+A-Za-z-])`)

func prose(text string) string {
	text = activeColon().ReplaceAllString(proseEscapes.Replace(shorten(OneLine(text), longestProse)), ":&#8203;$1")
	if text != "" && strings.ContainsRune("+-= 0123456789", rune(text[0])) {
		return "&#8203;" + text // It could start a list.
	}
	return text
}

var sentence = lazy.Regexp(`[^\n]+?(?:[.!?] |\n|$)`)

// textDiff compares by sentences, because a description is often one long line.
func textDiff(before, after string) (lines []string) {
	old, now := sentence().FindAllString(before, -1), sentence().FindAllString(after, -1)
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
