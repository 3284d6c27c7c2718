package pattern_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
)

func free(int) {}

func TestMatchesAsECMA262(t *testing.T) {
	for _, c := range []struct {
		source  string
		yes, no []string
	}{
		{`^a$`, []string{"a"}, []string{"a\n", "ba"}},
		{`^.$`, []string{"😀", "\t"}, []string{"\r", "\u2028"}},
		{`^\s$`, []string{"\u00a0", "\v", "\ufeff"}, []string{"\u0085"}},
		{`^\w\d$`, []string{"_7"}, []string{"é7", "a٣"}},
		{`^\u0041\u{1F600}\ud83d\ude00\x41\cJ\0$`, []string{"A😀😀A\n\x00"}, []string{"A"}},
		{`^\p{Letter}\P{Lu}\p{Script=Greek}$`, []string{"éaλ"}, []string{"éAλ", "éab"}},
		{`^[\w-.]+[^]$`, []string{"a-.\n"}, []string{"a,b"}},
		{`a{,2}]|[]`, []string{"a{,2}]"}, []string{"aa"}},
		{`^a{1,2000}$`, []string{strings.Repeat("a", 2000)}, []string{strings.Repeat("a", 2001)}},
		{`^(?!\.)(?!.*\.\.)[a-z.]+(?<!\.)$`, []string{"a.b"}, []string{".a", "a..b", "a."}},
		{`\bcat\B`, []string{"a cats", "écats"}, []string{"cat", "scats"}},
		{`^(?<q>['"])a\k<q>(b)?\2$`, []string{`'a'`, `"a"bb`}, []string{`'a"`, `'a'b`}},
		{`^(?i:k[^b])a$`, []string{"KCa"}, []string{"KBa", "kcA"}},
		{`^(?i:\W)$`, []string{"-"}, []string{"s", "K"}},
		{`^(?:(a)b)+\1$`, []string{"ababa"}, []string{"abab"}},
		{`^(x\1){2}$`, []string{"xx"}, []string{"xxx"}},
		{`^(?:\1y(x))+$`, []string{"yxyx"}, []string{"yxxyx"}},
		{`^(?:(a)|b)*\1$`, []string{"ab", "baa"}, []string{"aba"}},
		{`^(x?)+\1$`, []string{"", "xx"}, []string{"x"}},
		{`^(?=((?:|a)*))\1$`, []string{"aa"}, []string{"ab"}},
		{`(?<=^\1(?:(a)|b)*)c`, []string{"bac", "aabc"}, []string{"abc"}},
		{`(?=(a+))\1b`, []string{"caab"}, []string{"b"}},
		{`^(?i:ß)$`, []string{"ẞ"}, []string{"ss"}},
		{`(?i:a\b)`, []string{"Aé"}, []string{"aſ"}},
		{`^\u{d83d}\ude00$`, nil, []string{"😀"}},
		{`^(?<नाम>a)\k<नाम>$`, []string{"aa"}, []string{"a"}},
		{`(?m:^b$)`, []string{"a\nb\nc"}, []string{"ab\n"}},
	} {
		p, err := pattern.Parse(c.source)
		if err != nil {
			t.Fatalf("%s: %v", c.source, err)
		}
		for _, text := range slices.Concat(c.yes, c.no) {
			if got, err := p.Match(text); err != nil || got != slices.Contains(c.yes, text) {
				t.Errorf("%s on %.20q: got %t, %v", c.source, text, got, err)
			}
			checkAutomata(t, p, text)
		}
	}
}

func TestRefusesWhatIsNotECMA262(t *testing.T) {
	for _, source := range []string{`(`, `a)`, `[a`, `*a`, `a**`, `a{2,1}`, `[z-a]`, `\`, `\Aa\Z`, `a(?i)a`, `(?P<n>a)`, `\1`, `\k<n>`, `\u{110000}`, `^*`} {
		if _, err := pattern.Parse(source); err == nil || errors.Is(err, pattern.ErrUnsupported) {
			t.Errorf("%s: got %v", source, err)
		}
	}
	deepLoops := strings.Repeat("(", 40) + "a?" + strings.Repeat(")+", 40) + `\40`
	for _, source := range []string{deepLoops, `\p{RGI_Emoji}`, `(?:(?<q>a)|(?<q>b))\k<q>`} {
		if _, err := pattern.Parse(source); !errors.Is(err, pattern.ErrUnsupported) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

// checkAutomata holds both approximations against the matcher, which shares only the parser with them.
func checkAutomata(t *testing.T, p *pattern.Pattern, text string) {
	t.Helper()
	want, err := p.Match(text)
	for _, generous := range []bool{true, false} {
		steps := 0
		a := pattern.NewAutomaton(p, generous, func(n int) {
			if steps += n; steps > 1e6 {
				t.Skip("too much work")
			}
		})
		if got := a.Accepts(text); err == nil && got != want && (a.Exact() || got != generous) {
			t.Fatalf("%s on %q: the automaton says %t, the matcher %t", p.Source, text, got, want)
		}
	}
}

func randomPattern(r *rand.Rand, depth int) string {
	var source strings.Builder
	for range 1 + r.IntN(3) {
		switch n := r.IntN(10); {
		case n < 2:
			source.WriteString([]string{"^", "$", `\b`, `\B`}[r.IntN(4)])
			continue
		case n < 7 || depth == 0:
			source.WriteString([]string{"a", "b", "-", ".", "[ab]", "[^a]"}[r.IntN(6)])
		default:
			opening := []string{"(", "(?:", "(?=", "(?!", "(?<=", "(?<!"}[r.IntN(6)]
			source.WriteString(opening + randomPattern(r, depth-1) + []string{"", "|" + randomPattern(r, depth-1)}[r.IntN(2)] + ")")
		}
		source.WriteString([]string{"", "", "", "*", "+", "?", "{2}", "{0,2}"}[r.IntN(8)])
	}
	return source.String()
}

func TestLanguagesAgreeWithTheMatcher(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 3; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"b", texts[i]+"-")
	}
	for seed := range schematest.Rounds(200) {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		p, err := pattern.Parse(randomPattern(r, 2))
		if err != nil {
			t.Fatal(err)
		}
		automaton := pattern.NewAutomaton(p, true, free)
		language := pattern.NewLanguage([]*pattern.Automaton{automaton}, nil, free)
		lengths := slices.Collect(language.Lengths(0, 3))
		for _, text := range texts {
			checkAutomata(t, p, text)
			if matched, _ := p.Match(text); matched && !slices.Contains(lengths, len(text)) {
				t.Fatalf("%s matches %q, but has only lengths %v", p.Source, text, lengths)
			}
		}
		for _, length := range lengths {
			for text := range language.Texts(length) {
				if !automaton.Accepts(text) || len([]rune(text)) != length {
					t.Fatalf("%s yields %q for length %d", p.Source, text, length)
				}
				break
			}
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`^(?!a)[\w.-]{2,}(?<!b)$`, "c.d")
	f.Add(`(a|b*)\1\u0041`, "aaA")
	f.Fuzz(func(t *testing.T, source, text string) {
		pattern.ConstructsOf(source)
		if p, err := pattern.Parse(source); err == nil && len(source) < 100 {
			checkAutomata(t, p, strings.ToValidUTF8(text, ""))
		}
	})
}

func TestLeadingFlagsHoldForEveryAlternative(t *testing.T) {
	for source, want := range map[string]bool{`(?is)x|^a.b$`: true, `(?i)x|^a.b$`: false, `(?s)x|^a.b$`: false, `(?im)^b$`: true} {
		p, err := pattern.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := p.Match("A\nB"); got != want || err != nil {
			t.Errorf("%s: got %t, %v", source, got, err)
		}
	}
}
