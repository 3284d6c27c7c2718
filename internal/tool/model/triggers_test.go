package model_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/toolprobe/toolprobe/internal/tool/model"
)

func TestPlaceholdersFollowTheirGrammar(t *testing.T) {
	grammar := regexp.MustCompile(`\{([\pL_][\pL\pN_-]*(?:\.[\pL_][\pL\pN_-]*)*)\}`)
	pieces := []string{"{", "{", "}", "}", "a", "é", "_", "1", "²", "-", ".", " ", "\xff", "{a}"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := ""
		for range 8 {
			text += pieces[random.IntN(len(pieces))]
		}
		var got, want []int
		for start, path := range model.Placeholders(text) {
			got = append(got, start, start+len(path))
		}
		for _, match := range grammar.FindAllStringSubmatchIndex(text, -1) {
			want = append(want, match[2:]...)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}
