package pattern

import (
	"cmp"
	"slices"
	"sync"
	"unicode"
)

type runeRange struct{ first, last rune }

// A runeSet is sorted ranges that neither overlap nor touch.
type runeSet []runeRange

var (
	anyRune    = runeSet{{0, unicode.MaxRune}}
	digitRunes = runeSet{{'0', '9'}}
	wordRunes  = runeSet{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	lineEnds   = runeSet{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	surrogates = runeSet{{0xd800, 0xdfff}}
	spaceRunes = runeSet{
		{'\t', '\r'}, {' ', ' '}, {0xa0, 0xa0}, {0x1680, 0x1680}, {0x2000, 0x200a},
		{0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000}, {0xfeff, 0xfeff},
	}
)

func single(r rune) runeSet { return runeSet{{r, r}} }

func union(sets ...runeSet) runeSet {
	ranges := slices.Concat(sets...)
	slices.SortFunc(ranges, func(a, b runeRange) int { return cmp.Compare(a.first, b.first) })
	var merged runeSet
	for _, r := range ranges {
		if end := len(merged) - 1; end >= 0 && r.first <= merged[end].last+1 {
			merged[end].last = max(merged[end].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s runeSet) complement() runeSet {
	var rest runeSet
	next := rune(0)
	for _, r := range s {
		if r.first > next {
			rest = append(rest, runeRange{next, r.first - 1})
		}
		next = r.last + 1
	}
	if next <= unicode.MaxRune {
		rest = append(rest, runeRange{next, unicode.MaxRune})
	}
	return rest
}

func (s runeSet) contains(r rune) bool {
	i, _ := slices.BinarySearchFunc(s, r, func(span runeRange, r rune) int { return cmp.Compare(span.last, r) })
	return i < len(s) && s[i].first <= r
}

// casedRunes holds every rune that has another case. CaseRanges alone lacks those, like ß, that only fold.
var casedRunes = sync.OnceValue(func() runeSet {
	ranges := fromTables(unicode.Ll)
	for _, cased := range unicode.CaseRanges {
		ranges = append(ranges, runeRange{rune(cased.Lo), rune(cased.Hi)})
	}
	return union(ranges)
})

// caseless adds the other cases of every letter in s.
func (s runeSet) caseless() runeSet {
	var others runeSet
	for _, cased := range s.without(casedRunes().complement()) {
		for r := cased.first; r <= cased.last; r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				others = append(others, runeRange{other, other})
			}
		}
	}
	return union(s, others)
}

func (s runeSet) without(other runeSet) runeSet { return union(s.complement(), other).complement() }

func (s runeSet) within(other runeSet) bool {
	for _, r := range s {
		for len(other) > 0 && other[0].last < r.first {
			other = other[1:]
		}
		if len(other) == 0 || r.first < other[0].first || other[0].last < r.last {
			return false
		}
	}
	return true
}
