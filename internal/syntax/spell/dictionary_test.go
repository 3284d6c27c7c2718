package spell_test

import (
	"math/rand/v2"
	"testing"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

func TestDictionaryAnswersAsClosestDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(0, 0))
	runes := []rune("aaaabbbA_éè")
	word := func() string {
		letters := make([]rune, r.IntN(14))
		for i := range letters {
			letters[i] = runes[r.IntN(len(runes))]
		}
		return string(letters)
	}
	const rounds, questions = 100, 100
	answered := 0
	for range rounds {
		known := make([]string, r.IntN(200))
		for i := range known {
			known[i] = word()
		}
		dictionary := spell.NewDictionary(known)
		for range questions {
			typed := word()
			want, ok := spell.Closest(typed, known)
			if got, _ := dictionary.Closest(typed); got != want {
				t.Fatalf("%q among %q: got %q, want %q", typed, known, got, want)
			}
			if ok {
				answered++
			}
		}
	}
	if answered < rounds*questions/10 {
		t.Errorf("only %d words were close to another", answered)
	}
}
