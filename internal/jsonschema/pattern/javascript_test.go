package pattern_test

import (
	"math/rand/v2"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
)

func TestJavaScriptTranslationsAgree(t *testing.T) {
	needNode(t)
	var patterns []*pattern.Pattern
	var questions []question
	ask := func(p *pattern.Pattern, texts ...string) {
		patterns = append(patterns, p)
		questions = append(questions, question{Source: p.JavaScript(), Flags: "gu", Texts: texts})
	}
	for _, g := range []grammar{structures, backReferences, smallCaptures, emptyLoops, characters, annexB} {
		for seed := range schematest.Rounds(200) {
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			if p, err := pattern.Parse(pick(r, []string{"", "", "(?i)", "(?ms)"}) + g.pattern(r)); err == nil {
				ask(p, append(g.texts(r), "a😀a")...)
			}
		}
	}
	for _, name := range pattern.Formats() {
		ask(pattern.OfFormat(name), "2024-02-29", "23:59:60Z", "P1D", "a@b.c", "::1", "1.2.3.4", "a:b", "a-b", "")
	}
	for i, node := range askNode(t, questions) {
		if !node.Valid {
			t.Errorf("/%s/: RegExp refuses %s", patterns[i].Source, questions[i].Source)
			continue
		}
		for j, text := range questions[i].Texts {
			if want, err := patterns[i].Match(text); err == nil && node.Matches[j] != want {
				t.Errorf("/%s/ on %q: RegExp says %v of %s", patterns[i].Source, text, !want, questions[i].Source)
				break
			}
		}
	}
}
