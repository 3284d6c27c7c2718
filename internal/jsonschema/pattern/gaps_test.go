package pattern_test

import (
	"strings"
	"testing"
)

// TestKnownGapsFromNode fails when a gap closes or changes, so that the list stays true.
func TestKnownGapsFromNode(t *testing.T) {
	needNode(t)
	const (
		refused  = "only Node takes it"
		accepted = "only Node refuses it"

		otherDialect = "Annex B reads the escape as plain text, which an author from another dialect never means"
		released     = "its meaning is plain, and contracts that hold it must still open"
	)
	gaps := []struct{ source, flags, text, want, reason string }{
		{`\Aa\Z`, "", "", refused, otherDialect},
		{`\pL`, "", "", refused, otherDialect},
		{`\x4`, "", "", refused, otherDialect},
		{`\k<n>`, "", "", refused, otherDialect},
		{`a\1`, "", "", refused, "Annex B reads an octal escape, but a group was most likely forgotten"},
		{`[\1]`, "", "", refused, "Annex B reads an octal escape, but a class holds no back-reference"},

		{`(a)\1`, "iu", "", refused, "regexp2 folds case in its own way, so it cannot be checked"},
		{`a{3000000000}`, "u", "", refused, "regexp2 counts in 32 bits, so it cannot be checked"},
		{`(((((((a?)+)+)+)+)+)+)+\7`, "u", "", refused, "each such loop doubles the translation"},
		{strings.Repeat("(", 201) + strings.Repeat(")", 201), "u", "", refused, "nesting is bounded"},
		{`(?<\u0061>a)`, "u", "", refused, "escapes are not read in the name of a group"},

		{`(?<=a)?b`, "", "", accepted, released},
		{`(?<n>a)(?<n>b)`, "", "", accepted, released},
		{`^*`, "m", "", accepted, released},
		{`\p{Other_Math}`, "u", "", accepted, released},
		{`^\p{L}\-$`, "", "é-", "Node says false", `Annex B's escapes and the "u" flag's hold together here`},
	}
	var trials []*trial
	for _, gap := range gaps {
		trials = append(trials, newTrial(gap.source, gap.flags, []string{gap.text}))
	}
	for i, node := range answersTo(t, trials) {
		gap := gaps[i]
		if got := trials[i].disagreement(node); !strings.Contains(got, gap.want) {
			t.Errorf("/%s/%s: want %q (%s), got %q", gap.source, gap.flags, gap.want, gap.reason, got)
		}
	}
}
