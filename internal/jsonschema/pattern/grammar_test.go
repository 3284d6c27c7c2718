package pattern_test

import (
	"math/rand/v2"
	"strings"
)

// A grammar makes random patterns, and texts that they have a fair chance to match.
type grammar struct {
	// atoms may take a quantifier, and assertions may not.
	atoms, assertions []string
	openings          []string
	quantifiers       []string
	runes             string
	// groups is the least number of capturing groups, for the back-references among the atoms.
	groups int
}

var (
	anchors     = strings.Fields(`^ $ \b \B`)
	allOpenings = strings.Fields(`( ( (?: (?: (?= (?! (?<= (?<!`)
	quantifiers = strings.Fields(`* + ? {2} {0,2} {1,2} {2,} {0} *? +? ?? {1,2}?`)

	// structures has few letters, so that the nesting decides.
	structures = grammar{
		atoms:      strings.Fields(`a a b - . [ab] [^a] [] [^]`),
		assertions: anchors, openings: allOpenings, quantifiers: quantifiers,
		runes: "aab-",
	}
	backReferences = grammar{
		atoms:      strings.Fields(`a a b . \1 \1 \2`),
		assertions: []string{"^", "$"}, openings: strings.Fields(`( ( ( ( (?: (?= (?! (?<=`), quantifiers: quantifiers,
		runes: "aab", groups: 2,
	}
	// smallCaptures has groups with few texts, whose back-references the automaton writes out.
	smallCaptures = grammar{
		atoms:      strings.Fields(`a b ([ab]) ([ab]) (a|bb) (a?) ([ab]b?) \1 \1 \2`),
		assertions: []string{"^", "$"}, openings: strings.Fields(`( (?: (?= (?! (?<=`), quantifiers: strings.Fields(`? ? * {2}`),
		runes: "aab", groups: 2,
	}
	// emptyLoops repeats what can match nothing, where backtracking matchers have rules of their own.
	emptyLoops = grammar{
		atoms:      strings.Fields(`a b (?:) (?:a|) (?:|b) (a*) (?:b??) (?:^|a) (?:(?=a)) (?:(?<!b))`),
		assertions: anchors, openings: allOpenings, quantifiers: quantifiers,
		runes: "ab",
	}
	characters = grammar{
		atoms: strings.Fields(`a A k s S ß ẞ σ é 😀 . \d \D \w \W \s \S \n \r \cJ \x41 \u017f \u{1F600}
			\ud83d\ude00 \ud83d \u{d83d}\ude00 \. \p{L} \P{Lu} \p{Ll} \p{sc=Greek} [a-z] [^a-z] [^\W] [\s\d] [^\S\n]
			[\b] [😀-😎] [^\p{Lu}] [\0-\x20] [Aa] [Kk] [\ud800-\udfff]`),
		assertions: anchors, openings: allOpenings, quantifiers: quantifiers,
		runes: "aAkK\u212asSſßẞσςΣé😀😁1_. \n\r\u2028\u00a0\b\ufffd",
	}
	// annexB is for Node without the "u" flag, so it stays within 16 bits.
	annexB = grammar{
		atoms: strings.Fields(`a - ] } {a {,2} \- \_ \: \é \01 \08
			[\w-.] [.-\d] [\d-\s] [a\-z] [--a] [+-\d-a] [^]]`),
		assertions: anchors, openings: strings.Fields(`( (?: (?= (?!`), quantifiers: quantifiers,
		runes: "a-]}{,28_:é.+ \x00\x01",
	}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (g grammar) pattern(r *rand.Rand) string {
	source := g.alternatives(r, 2)
	for strings.Count(source, "(")-strings.Count(source, "(?") < g.groups {
		source = g.alternatives(r, 2)
	}
	if r.IntN(2) == 0 { // Or most patterns would match somewhere in most texts.
		return "^" + source + "$"
	}
	return source
}

func (g grammar) alternatives(r *rand.Rand, depth int) string {
	var source strings.Builder
	for range 1 + r.IntN(3) {
		source.WriteString(g.term(r, depth))
	}
	switch r.IntN(12) {
	case 0:
		return source.String() + "|"
	case 1:
		return "|" + source.String()
	case 2, 3:
		return source.String() + "|" + g.term(r, depth)
	}
	return source.String()
}

func (g grammar) term(r *rand.Rand, depth int) string {
	term := pick(r, g.atoms)
	switch n := r.IntN(10); {
	case n == 0:
		return pick(r, g.assertions)
	case n < 5 && depth > 0:
		opening := pick(r, g.openings)
		term = opening + g.alternatives(r, depth-1) + ")"
		if strings.ContainsAny(opening, "=!") {
			return term
		}
	}
	if r.IntN(2) == 0 {
		return term + pick(r, g.quantifiers)
	}
	return term
}

func (g grammar) texts(r *rand.Rand) []string {
	runes := []rune(g.runes)
	texts := []string{""}
	for range 20 {
		text := make([]rune, 1+r.IntN(4))
		for i := range text {
			text[i] = pick(r, runes)
		}
		texts = append(texts, string(text))
	}
	return texts
}

var scraps = strings.Fields(`a b 0 1 , - ^ $ . | * + ? ( ( ) ) ) [ [^ ] ] { } {1} {1,} {2,1} (?: (?= (?! (?<= (?<n> (?
	(?<é> < > \ \\ \b \B \d \w \- \/ \0 \1 \k \k<n> \c \cA \x \x4 \x41 \u \u0041 \u{41} \u{110000} \p \p{L} \a \n`)

// scrapPattern is more often malformed than not.
func scrapPattern(r *rand.Rand) string {
	var source strings.Builder
	for range 1 + r.IntN(6) {
		source.WriteString(pick(r, scraps))
	}
	return source.String()
}
