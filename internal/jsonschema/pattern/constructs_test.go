package pattern_test

import (
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
)

func TestConstructsOf(t *testing.T) {
	for want, sources := range map[pattern.Constructs]string{
		0: `^[a-z]{1,999}$ \(?=a\) [(?=] [\b] \\b \\1 [{1000}] \{1000} a{0999} \\p{L} \u0041 \0 (?m:^a$) (?P<n>a)
			[\w-] [-\w] [\w\-.] [a-z\w] \w-. [\\w-z] [^]] [^]*x[^]* []a] \Aa\Z`,
		pattern.Lookaround:      `(?=a) (?!a) (?<=a) (?<!a)`,
		pattern.BackReference:   `(a)\1 (a+)+\1`,
		pattern.WordBoundary:    `\b a\B (?i:\b)`,
		pattern.LargeCount:      `a{1000} a{1000,} a{1,1000}? a{99999999999999999999}`,
		pattern.PropertyClass:   `\p{L} [^a\P{Lu}] \p{Emoji} \pL [\p{L}-z]`,
		pattern.NamedGroup:      `(?<n>a) (?<1>a)`,
		pattern.NonPythonEscape: `\cA [a\cA] \u{41} [\u{41}-z] \h \e`,
		pattern.RangeFromClass:  `[\w-.] [^a\d-z] [\s-\d]`,
		pattern.RangeToClass:    `[.-\w] [a-z_-\s]`,
		pattern.LoneEmptyClass:  `[^] [] ^[a][^]*\]$`,

		pattern.NamedGroup | pattern.BackReference | pattern.NonPythonEscape: `(?<n>a)\k<n>`,
		// What follows a fault counts too.
		pattern.Lookaround | pattern.WordBoundary: `(?P<n>a)(?=b)\b (?i)\b(?!a) \A(?=a)\b\Z a)(?=b)\b a++\b(?=b)
			[z-a](?=b)\b (?(?=a)\b) (?=\b [[(?=a)\b`,
		pattern.PropertyClass | pattern.LargeCount: `\p{Emoji}a{1000} \p{L}|{1000}`,
	} {
		for source := range strings.FieldsSeq(sources) {
			if got := pattern.ConstructsOf(source); got != want {
				t.Errorf("%s: got %010b, want %010b", source, got, want)
			}
		}
	}
}
