package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// How much of a list an entry shows. --verbose and JSON have it all.
const (
	lineWidth    = 120
	mostItemRows = 3
	mostToolRows = 2
	// fewEdits of one thing are said in one sentence.
	fewEdits     = 3
	mostEdits    = 10
	mostSubjects = 4
)

// A summary words an entry of several findings: a headline, and the lists that go under it.
type summary struct {
	headline string
	// edits, when set, give each edit with its details.
	edits, lines []string
}

func (e *entry) summary() (s summary) {
	edits, tools, first := e.edits(), e.tools(), finding.Facts(e.leads[0])
	items := e.distinct(func(_ diag.Finding, known facts.Facts) string { return known.Edit.Item })
	several := e.distinct(func(_ diag.Finding, known facts.Facts) string { return cmp.Or(known.Edit.Several, "changes") })
	_, inside := first.Path.Split()
	areTools := len(inside) == 0 && (first.Edit.Several != "" || first.Edit.Item != "")

	s.headline = edits[0].edit()
	isSentence := len(edits) == 1
	if !isSentence && len(edits) <= fewEdits && several[0] == "changes" && e.areAlongside(edits) {
		isSentence = true
		for _, edit := range edits[1:] {
			s.headline += "; " + finding.Facts(edit.leads[0]).Edit.Text
		}
	}
	if !isSentence {
		s.headline = fmt.Sprintf("%d %s", len(edits), several[0])
		if len(several) > 1 {
			s.headline = fmt.Sprintf("%d changes", len(edits))
		}
	}
	switch {
	case areTools:
	case len(tools) == 1:
		s.headline = tools[0] + ": " + s.headline
		if places := e.places(); isSentence && len(places) > max(len(e.subjects()), 1) {
			s.headline += fmt.Sprintf(", at %d places", len(places))
			s.lines = wrapped("", places, mostItemRows)
		}
	case len(tools) > 1:
		s.headline += e.extent(edits)
	}
	switch {
	case isSentence:
	case len(items) == len(edits):
		s.addList(items, wrapped("", items, mostItemRows))
	default:
		s.addEdits(edits, len(tools) > 1 && !areTools)
	}
	if len(tools) > 1 && !areTools {
		if rows := toolRows(tools); isSentence {
			s.addList(tools, rows)
		} else {
			s.lines = append(s.lines, rows...)
		}
	}
	if line := e.folding(); line != "" {
		s.lines = append(s.lines, line)
	}
	return s
}

func (e *entry) subjects() []string {
	return e.distinct(func(_ diag.Finding, known facts.Facts) string { return known.Edit.Subject })
}

// areAlongside reports whether each of edits was made at every place of the entry.
func (e *entry) areAlongside(edits []*entry) bool {
	path := func(f diag.Finding, _ facts.Facts) string { return f.Path }
	count := len(e.distinct(path))
	return !slices.ContainsFunc(edits, func(edit *entry) bool { return len(edit.distinct(path)) != count })
}

// places returns where in its one tool an entry's edit was made.
func (e *entry) places() []string {
	return e.distinct(func(_ diag.Finding, known facts.Facts) string {
		_, inside := known.Path.Split()
		return strings.TrimSpace(inside.String() + " " + known.Qualifier)
	})
}

// toolRows names all tools if a few rows can, and else only enough to give an idea.
func toolRows(tools []string) []string {
	if rows := wrapped("in ", tools, mostToolRows+1); len(rows) <= mostToolRows {
		return rows
	}
	return wrapped("in ", tools, 1)
}

// edit words the one edit of an entry.
func (e *entry) edit() string {
	text := finding.Facts(e.leads[0]).Edit.Text
	subjects := e.subjects()
	if len(subjects) == 0 {
		return text
	}
	if extra := len(subjects) - mostSubjects; extra > 0 {
		return fmt.Sprintf("%s and %d more: %s", strings.Join(subjects[:mostSubjects], ", "), extra, text)
	}
	return strings.Join(subjects, ", ") + ": " + text
}

// extent says in how many tools the edits were made.
func (e *entry) extent(edits []*entry) string {
	first, count := e.leads[0], len(e.tools())
	preposition, same := " in ", ""
	if known := finding.Facts(first); known.Gone && known.Edit.Item != "" && known.Path.Field() != "forbidden_args" {
		preposition = " from "
	}
	if len(edits) > 1 && !slices.ContainsFunc(edits, func(edit *entry) bool { return len(edit.tools()) != count }) {
		same = "the same "
	}
	return fmt.Sprintf("%s%s%d tools", preposition, same, count)
}

// folding names the tools that have taken over several removed ones.
func (e *entry) folding() string {
	targets := e.distinct(func(_ diag.Finding, known facts.Facts) string { return known.Edit.Into })
	folded := len(slices.DeleteFunc(slices.Clone(e.leads), func(f diag.Finding) bool { return finding.Facts(f).Edit.Into == "" }))
	switch folded {
	case 0:
		return ""
	case len(e.leads):
		return "they seem to be folded into " + strings.Join(targets, ", ")
	}
	return fmt.Sprintf("%d of them seem to be folded into %s", folded, strings.Join(targets, ", "))
}

// addList ends the headline with items if they fit there, and else adds their rows.
func (s *summary) addList(items, rows []string) {
	if list := strings.Join(items, ", "); len(s.headline)+len(list) <= lineWidth {
		s.headline += ": " + list
	} else {
		s.lines = append(s.lines, rows...)
	}
}

func (s *summary) addEdits(edits []*entry, withTools bool) {
	for _, edit := range edits[:min(len(edits), mostEdits)] {
		line := edit.edit()
		if tools := edit.tools(); withTools && len(tools) == 1 {
			line += ", in " + tools[0]
		}
		if notes := edit.sharedDetails(); len(notes) > 0 {
			line += " (" + strings.Join(notes, "; ") + ")"
		}
		s.edits = append(s.edits, line)
	}
	if len(edits) > mostEdits {
		s.edits = append(s.edits, fmt.Sprintf("and %d more (--verbose lists them)", len(edits)-mostEdits))
	}
}

// sharedDetails returns the details that every lead has, and that its edit's words do not say.
func (e *entry) sharedDetails() []string {
	return slices.DeleteFunc(unsaid(e.leads[0]), func(line string) bool {
		return slices.ContainsFunc(e.leads, func(f diag.Finding) bool { return !slices.Contains(f.Details, line) })
	})
}

func unsaid(f diag.Finding) []string {
	said := finding.Facts(f).Edit.Said
	return slices.DeleteFunc(slices.Clone(f.Details), func(line string) bool { return slices.Contains(said, line) })
}

// continuation starts the later rows of a list. No user's text may start a line, or it could be a command to CI.
const continuation = "  | "

// wrapped joins items with commas into a few lines, and counts those that do not fit.
func wrapped(lead string, items []string, mostRows int) []string {
	lines := []string{lead + items[0]}
	for i, item := range items[1:] {
		last := len(lines) - 1
		switch {
		case len(lines[last])+len(item) < lineWidth:
			lines[last] += ", " + item
		case len(lines) < mostRows:
			lines[last] += ","
			lines = append(lines, continuation+item)
		default:
			lines[last] += fmt.Sprintf(" and %d more (--verbose lists them)", len(items)-1-i)
			return lines
		}
	}
	return lines
}
