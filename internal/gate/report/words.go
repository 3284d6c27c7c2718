package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// longestWitness is how much of a witness is shown to people. JSON has all of it.
const longestWitness = 400

// explanation returns the lines that go under a finding's message, before its witness.
func explanation(f diag.Finding) []string {
	if finding.Facts(f).Gone && f.Before.Line > 0 {
		return append([]string{position(f)}, f.Details...)
	}
	return f.Details
}

// owner returns a finding's contract where its position does not name that.
func owner(f diag.Finding) string {
	if f.Contract == f.File {
		return ""
	}
	return f.Contract
}

// abridged returns as much of a finding's witness as people want to read.
func abridged(f diag.Finding) string {
	return cmp.Or(finding.Facts(f).Witness, Witness(f.Witness.Value))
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

// Describe returns a finding's message and explanation, for formats that have one field for both.
func Describe(f diag.Finding) string {
	lines := append([]string{f.Path + ": " + f.Message}, explanation(f)...)
	if owner := owner(f); owner != "" {
		lines = slices.Insert(lines, 1, "in the contract "+owner)
	}
	if f.Witness != nil {
		lines = append(lines, witnessLead(f)+": "+abridged(f))
	}
	lines = append(lines, acceptance(f)...)
	for i, line := range lines {
		lines[i] = OneLine(line)
	}
	return strings.Join(lines, "\n")
}

func witnessLead(f diag.Finding) string {
	if finding.Facts(f).WasSent {
		return "this call shows it"
	}
	if f.Witness.Side == diag.SideArgs {
		return "this call used to work"
	}
	return "old readers reject this result"
}

// Witness shortens a value of which no part is known to matter more than another.
func Witness(value []byte) string { return shorten(string(value), longestWitness) }

// shorten cuts the middle out of a long text.
func shorten(text string, longest int) string {
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	return fmt.Sprintf("%s…(%d more characters)…%s",
		string(runes[:longest*3/4]), len(runes)-longest, string(runes[len(runes)-longest/4:]))
}

// OneLine spells out whatever in text could end a line, steer a terminal or a CI runner, or reorder what is shown.
func OneLine(text string) string {
	var out strings.Builder
	for _, r := range spell.EscapeHidden(text, spell.Escape) {
		// Invisible text could steer a model unseen. Joiners stay where scripts and emoji need them.
		if (r < ' ' || r > '~') && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) {
			out.WriteString(spell.Escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return logCommands.Replace(out.String())
}

// logCommands are obeyed by CI runners anywhere in a line.
var logCommands = strings.NewReplacer("##[", `##\x5b`, "##vso[", `##vso\x5b`)
