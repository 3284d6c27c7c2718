package pattern_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
)

// counters has the loops whose counts the search joins and compares.
var counters = grammar{
	atoms:      strings.Fields(`a a b 0 [ab] [a0] [^a] . (?:a|) (?:ab|a)`),
	assertions: anchors, openings: strings.Fields(`( (?: (?: (?: (?= (?! (?<=`),
	quantifiers: strings.Fields(`* + ? {2} {3} {0,2} {1,2} {1,3} {2,3} {2,4} {2,} {3,}`),
}

var editable = regexp.MustCompile(`\{[\d,]+\}|\(\?[:=!<]=?|\[\^?\w+\]|\\.|.`)

// edited makes one everyday change, so that the two patterns share most of their form.
func (g grammar) edited(r *rand.Rand, source string) string {
	for {
		tokens := editable.FindAllString(source, -1)
		at := r.IntN(len(tokens))
		replacement := pick(r, [][]string{g.atoms, g.quantifiers, g.quantifiers, {"", "|", "(?!", "(?="}})
		tokens[at] = pick(r, []string{"", tokens[at]}) + pick(r, replacement)
		if _, err := pattern.Parse(strings.Join(tokens, "")); err == nil {
			return strings.Join(tokens, "")
		}
	}
}

func mustParse(tb testing.TB, source string) *pattern.Pattern {
	tb.Helper()
	p, err := pattern.Parse(source)
	if err != nil {
		tb.Fatalf("%s: %v", source, err)
	}
	return p
}

// escaping is the texts that inner matches and outer does not, or more where an automaton is not exact.
func escaping(inner, outer *pattern.Pattern, spend func(int)) (language *pattern.Language, exact bool) {
	accept, reject := pattern.NewAutomaton(inner, true, spend), pattern.NewAutomaton(outer, false, spend)
	return pattern.NewLanguage([]*pattern.Automaton{accept}, []*pattern.Automaton{reject}, spend), accept.Exact() && reject.Exact()
}

// TestDifferencesAgreeWithNode has Node try every short text on a pattern and on an edit of it.
// The search must give just the texts that tell the two apart, whatever it proved or pruned on the way.
func TestDifferencesAgreeWithNode(t *testing.T) {
	needNode(t)
	const longest, runes = 5, "ab0"
	texts := []string{""}
	for i := 0; len(texts[i]) < longest; i++ {
		for _, r := range runes {
			texts = append(texts, texts[i]+string(r))
		}
	}
	var questions []question
	for seed := range schematest.Rounds(600) {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		g := pick(r, []grammar{counters, counters, counters, emptyLoops, smallCaptures})
		source := g.pattern(r)
		for _, version := range []string{source, g.edited(r, source)} {
			// The lookahead keeps the languages to the runes that Node is asked about.
			questions = append(questions, question{"^(?=[" + runes + "]*$)[^]*?(?:" + version + ")", "u", texts})
		}
	}
	answers, compared, differing := askNode(t, questions), 0, 0
	for i, q := range questions {
		other := i ^ 1
		language, exact := escaping(mustParse(t, q.Source), mustParse(t, questions[other].Source), free)
		if !exact || !answers[i].Valid || !answers[other].Valid {
			continue
		}
		least := i / 2 % longest
		var want, got []string
		for j, text := range texts {
			if len(text) >= least && answers[i].Matches[j] && !answers[other].Matches[j] {
				want = append(want, text)
			}
		}
		for length := range language.Lengths(least, longest) {
			ofLength := slices.Collect(language.Texts(length))
			if len(ofLength) == 0 {
				t.Errorf("%s less %s has no text of its length %d", q.Source, questions[other].Source, length)
			}
			got = append(got, ofLength...)
		}
		firstIsFirst := len(want) == 0 || (len(got) > 0 && got[0] == want[0])
		if !firstIsFirst || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s less %s, from length %d:\ngot  %q\nwant %q", q.Source, questions[other].Source, least, got, want)
		}
		compared++
		differing += min(len(want), 1)
	}
	t.Logf("%d differences, of which %d have a text", compared, differing)
	if compared < len(questions)/2 || differing < compared/10 {
		t.Error("too few patterns were put to a real test")
	}
}

// widenings holds patterns with a place for an edit, and two fillings of which the second allows more.
var widenings = []struct{ name, format, narrow, wide string }{
	{"url", `^%s:\/\/(www\.)?[-\w@:%%.+~#=]{1,256}\.[a-zA-Z0-9()]{1,6}\b([-\w()@:%%+.~#?&\/=]*)$`, `https`, `https?`},
	{"url host", `https?:\/\/[-\w@:.]{2,%s}\.[a-z]{2,6}\b[-\w@:.?&\/=]*`, `255`, `256`},
	{"email user", `^[^@]{1,%s}@.{1,255}\..{2,63}$`, `64`, `128`},
	{"email host", `^[^@]{1,64}@.{1,%s}\..{2,63}$`, `254`, `255`},
	{"email end", `^[^@]{1,64}@.{1,255}\..{2,%s}$`, `62`, `63`},
	{"hostname", `^(?=.{1,253}$)([a-z0-9]([a-z0-9-]{0,%s}[a-z0-9])?\.)+[a-z]{2,63}$`, `30`, `61`},
	{"image", `^([a-z0-9.-]{1,253}(:\d{1,5})?/)?[%s]{1,255}(:\w[\w.-]{0,127})?$`, `a-z0-9./-`, `a-z0-9._/-`},
	{"token", `[\w-]{20,64}\.[\w-]{%s,200}\.[\w-]{27,100}`, `7`, `6`},
	{"password", `^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)%s.{8,128}$`, `(?=.*\W)`, ``},
	{"emoji", `^(\p{Extended_Pictographic}%s)+$`, ``, `|\p{Emoji_Component}`},
	{"separator", `^\d{4}([%s])\d\d\1\d\d$`, `-/`, `-/.`},
	{"long text", `^[^<>]{1,%s}$`, `9999`, `10000`},
}

// firstEscape also returns the steps that the search took.
func firstEscape(inner, outer *pattern.Pattern) (text string, found bool, steps int) {
	language, _ := escaping(inner, outer, func(n int) { steps += n })
	for length := range language.Lengths(0, 1<<20) {
		for text := range language.Texts(length) {
			return text, true, steps
		}
	}
	return "", false, steps
}

func TestEverydayEditsTakeFewSteps(t *testing.T) {
	const mostSteps = 1_000_000 // A fifth of what the engine allows.
	for _, c := range widenings {
		narrow, wide := mustParse(t, fmt.Sprintf(c.format, c.narrow)), mustParse(t, fmt.Sprintf(c.format, c.wide))
		if text, found, steps := firstEscape(narrow, wide); found || steps > mostSteps {
			t.Errorf("%s: want a quick proof, got %q after %d steps", c.name, text, steps)
		}
		text, _, steps := firstEscape(wide, narrow)
		inWide, _ := wide.Match(text)
		inNarrow, err := narrow.Match(text)
		if !inWide || inNarrow || err != nil || steps > mostSteps {
			t.Errorf("%s: want a quick witness, got %q after %d steps (%v)", c.name, text, steps, err)
		}
	}
}

func BenchmarkEverydayEdits(b *testing.B) {
	for _, c := range widenings {
		narrow, wide := mustParse(b, fmt.Sprintf(c.format, c.narrow)), mustParse(b, fmt.Sprintf(c.format, c.wide))
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				firstEscape(narrow, wide)
				firstEscape(wide, narrow)
			}
		})
	}
}

func TestLongTextsRepeatTheirLayers(t *testing.T) {
	steps := 0
	language, _ := escaping(mustParse(t, `^x(ab|cde)+y$`), mustParse(t, `ec`), func(n int) { steps += n })
	const length = 1_000_001
	if lengths := slices.Collect(language.Lengths(length, length+1)); len(lengths) != 2 || steps > 10_000 {
		t.Fatalf("got the lengths %v after %d steps", lengths, steps)
	}
	for text := range language.Texts(length) {
		if want := "x" + strings.Repeat("ab", (length-5)/2) + "cdey"; text != want {
			t.Errorf("got %s…%s", text[:10], text[length-10:])
		}
		break
	}
}
