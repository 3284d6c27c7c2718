package pattern_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
)

// A trial puts one pattern to this package and to Node.
type trial struct {
	question
	parsed *pattern.Pattern
	err    error
	// automata holds the generous one and the strict one, unless they are too much work.
	automata []approximation
	// gaveUp records that Match ran out of time, which is no wrong answer.
	gaveUp bool
}

// An approximation is what an automaton makes of the texts of a trial.
type approximation struct {
	generous, exact bool
	accepts         []bool
	// matching and others are the languages of the automaton and of its complement.
	matching, others languageSample
}

type languageSample struct {
	lengths []int
	texts   []string
}

// longestSample bounds the lengths that a language is asked about.
const longestSample = 40

// newTrial adds to texts those that the automata offer as witnesses, so that Node judges them too.
func newTrial(source, flags string, texts []string) *trial {
	tr := &trial{question: question{source, flags, slices.Clone(texts)}}
	// Node 20 has no (?i:…), but its flags mean the same for a whole pattern.
	if modifiers := strings.ReplaceAll(flags, "u", ""); modifiers != "" {
		source = "(?" + modifiers + ":" + source + ")"
	}
	tr.parsed, tr.err = pattern.Parse(source)
	if tr.err == nil {
		tr.runAutomata()
	}
	return tr
}

type tooMuchWork struct{}

func (tr *trial) runAutomata() {
	defer func() {
		if stop := recover(); stop != nil && stop != (tooMuchWork{}) {
			panic(stop)
		}
	}()
	steps := 0
	spend := func(n int) {
		steps += n
		if steps > 2e6 {
			panic(tooMuchWork{})
		}
	}
	var automata []*pattern.Automaton
	var results []approximation
	for _, generous := range []bool{true, false} {
		automaton := pattern.NewAutomaton(tr.parsed, generous, spend)
		alone := []*pattern.Automaton{automaton}
		result := approximation{
			generous: generous,
			exact:    automaton.Exact(),
			matching: sampleOf(pattern.NewLanguage(alone, nil, spend)),
			others:   sampleOf(pattern.NewLanguage(nil, alone, spend)),
		}
		tr.addTexts(slices.Concat(result.matching.texts, result.others.texts))
		automata = append(automata, automaton)
		results = append(results, result)
	}
	for i, automaton := range automata {
		for _, text := range tr.Texts {
			results[i].accepts = append(results[i].accepts, automaton.Accepts(text))
		}
	}
	tr.automata = results
}

func (tr *trial) addTexts(texts []string) {
	for _, text := range texts {
		if !slices.Contains(tr.Texts, text) {
			tr.Texts = append(tr.Texts, text)
		}
	}
}

// sampleOf takes a text of each of the shortest lengths. Longer ones would make the matchers backtrack for long.
func sampleOf(language *pattern.Language) languageSample {
	sample := languageSample{lengths: slices.Collect(language.Lengths(0, longestSample))}
	for i, length := range sample.lengths {
		if i == 3 || (i > 0 && length > 5) {
			break
		}
		for text := range language.Texts(length) {
			sample.texts = append(sample.texts, text)
			break
		}
	}
	return sample
}

// disagreement describes the first thing on which we differ from Node, or is empty.
func (tr *trial) disagreement(node answer) string {
	switch {
	case tr.err != nil && node.Valid:
		return "only Node takes it: " + tr.err.Error()
	case tr.err != nil:
		return ""
	case !node.Valid:
		return "only Node refuses it"
	}
	for i, text := range tr.Texts {
		matched, err := tr.parsed.Match(text)
		if err != nil {
			tr.gaveUp = true
			break
		}
		if fault := tr.faultOn(i, matched, node.Matches[i]); fault != "" {
			return fmt.Sprintf("on %+q Node says %t, but %s", text, node.Matches[i], fault)
		}
	}
	return ""
}

func (tr *trial) faultOn(i int, matched, want bool) string {
	text := tr.Texts[i]
	if matched != want {
		return "Match does not"
	}
	if factorsMatch(tr.parsed, text) != want {
		return "the factors do not"
	}
	for _, a := range tr.automata {
		if !a.exact && a.generous != want {
			continue // It may err in this direction.
		}
		own, opposite := a.matching, a.others
		if !want {
			own, opposite = opposite, own
		}
		length := utf8.RuneCountInString(text)
		switch {
		case a.accepts[i] != want:
			return "the automaton does not"
		case slices.Contains(opposite.texts, text):
			return "the opposite language yields it"
		case length <= longestSample && !slices.Contains(own.lengths, length):
			return "the language lacks that length"
		}
	}
	return ""
}

func factorsMatch(p *pattern.Pattern, text string) bool {
	matches := func(factor *pattern.Pattern) bool {
		matched, err := factor.Match(text)
		return matched && err == nil
	}
	match, avoid := p.Factors()
	return !slices.ContainsFunc(avoid, matches) && !slices.ContainsFunc(match, func(factor *pattern.Pattern) bool {
		return !matches(factor)
	})
}

func answersTo(t *testing.T, trials []*trial) []answer {
	t.Helper()
	questions := make([]question, len(trials))
	for i, tr := range trials {
		questions[i] = tr.question
	}
	return askNode(t, questions)
}

// compare also fails when the trials are too one-sided or too hard to show much.
func compare(t *testing.T, trials []*trial) {
	t.Helper()
	telling, unfinished, texts := 0, 0, 0
	for i, node := range answersTo(t, trials) {
		tr := trials[i]
		if fault := tr.disagreement(node); fault != "" {
			t.Errorf("/%s/%s: %s", tr.Source, tr.Flags, fault)
		}
		if tr.err == nil && (tr.gaveUp || tr.automata == nil) {
			unfinished++
		}
		if slices.Contains(node.Matches, true) && slices.Contains(node.Matches, false) {
			telling++
		}
		texts += len(node.Matches)
	}
	t.Logf("%d patterns, %d texts; %d tell texts apart, %d are too much work", len(trials), texts, telling, unfinished)
	if telling < len(trials)/3 || unfinished > len(trials)/100 {
		t.Error("too few patterns were put to a real test")
	}
}

func TestGeneratedPatternsAgreeWithNode(t *testing.T) {
	needNode(t)
	for _, family := range []struct {
		name    string
		grammar grammar
		flags   []string
		rounds  int
	}{
		{"structures", structures, []string{"u"}, 400},
		{"back-references", backReferences, []string{"u"}, 800},
		{"small captures", smallCaptures, []string{"u"}, 600},
		{"empty loops", emptyLoops, []string{"u"}, 400},
		{"characters", characters, []string{"u"}, 200},
		{"modifiers", characters, []string{"iu", "iu", "mu", "su", "imsu"}, 200},
		{"Annex B", annexB, []string{""}, 200},
	} {
		t.Run(family.name, func(t *testing.T) {
			var trials []*trial
			for seed := range schematest.Rounds(family.rounds) {
				r := rand.New(rand.NewPCG(uint64(seed), 0))
				source := family.grammar.pattern(r)
				trials = append(trials, newTrial(source, pick(r, family.flags), family.grammar.texts(r)))
			}
			compare(t, trials)
		})
	}
}

// mutations gives texts that lie close to an example, on both sides of the pattern's edge.
func mutations(r *rand.Rand, example string) []string {
	texts := []string{example, example + "\n", strings.ToUpper(example)}
	strays := []rune(example + "aZ09 .-_/:\né")
	for range schematest.Rounds(20) {
		text := []rune(example)
		at := r.IntN(len(text))
		switch r.IntN(3) {
		case 0:
			text[at] = pick(r, strays)
		case 1:
			text = slices.Insert(text, at, pick(r, strays))
		default:
			text = slices.Delete(text, at, at+1)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func TestEverydayPatternsAgreeWithNode(t *testing.T) {
	needNode(t)
	table, err := os.ReadFile("testdata/everyday.txt")
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(0, 0))
	var trials []*trial
	for line := range strings.Lines(string(table)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(fields) != 3 {
			t.Fatalf("want flags, a pattern and an example, between tabs: %q", line)
		}
		tr := newTrial(fields[1], strings.Trim(fields[0], "-"), mutations(r, fields[2]))
		if tr.err != nil || !factorsMatch(tr.parsed, fields[2]) {
			t.Errorf("%s is refused or misses its example: %v", tr.Source, tr.err)
		}
		trials = append(trials, tr)
	}
	compare(t, trials)
}

// TestValidityAgreesWithNode wants all that the "u" flag allows, and nothing that Annex B forbids too.
func TestValidityAgreesWithNode(t *testing.T) {
	needNode(t)
	var strict, lenient []*trial
	for seed := range schematest.Rounds(3000) {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		tr := newTrial(scrapPattern(r), "u", annexB.texts(r))
		withoutFlag := *tr
		withoutFlag.Flags = ""
		strict = append(strict, tr)
		lenient = append(lenient, &withoutFlag)
	}
	lenientAnswers := answersTo(t, lenient)
	for i, node := range answersTo(t, strict) {
		tr := strict[i]
		if tr.err == nil && pattern.IsLenient(tr.Source) == node.Valid && !namesGroupTwice.MatchString(tr.Source) {
			t.Errorf("/%s/: IsLenient is %v, and so is its validity under the flag", tr.Source, node.Valid)
		}
		if !node.Valid {
			node = lenientAnswers[i]
			if isDeliberate(tr, node) {
				continue
			}
		}
		if fault := tr.disagreement(node); fault != "" {
			t.Errorf("/%s/: %s", tr.Source, fault)
		}
	}
}

var (
	strayEscape       = regexp.MustCompile(`is not an ECMA-262 escape|names no group|needs a name in braces`)
	needsUnicodeFlag  = regexp.MustCompile(`\\[pu]\{`)
	repeatsLookbehind = regexp.MustCompile(`\(\?<=.*\)[*+?{]`)
	namesGroupTwice   = regexp.MustCompile(`\(\?<n>.*\(\?<n>|\(\?<é>.*\(\?<é>`)
)

// isDeliberate recognises the kinds of gap that [TestKnownGapsFromNode] lists,
// among patterns that the "u" flag forbids.
func isDeliberate(tr *trial, withoutFlag answer) bool {
	if tr.err != nil {
		return strayEscape.MatchString(tr.err.Error()) || errors.Is(tr.err, pattern.ErrUnsupported)
	}
	if needsUnicodeFlag.MatchString(tr.Source) {
		return true
	}
	return !withoutFlag.Valid && (repeatsLookbehind.MatchString(tr.Source) || namesGroupTwice.MatchString(tr.Source))
}
