package spell

import (
	"strings"
	"unicode"
)

// Words splits a name or a sentence into words in lower case: "getHTTPLog_v2" is get, http, log, v2.
func Words(text string) []string {
	var spaced strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && startsWord(runes[i-1], runes[i+1:]) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// startsWord judges a capital by its neighbours. The s of "URLs" makes no word of "Ls".
func startsWord(previous rune, rest []rune) bool {
	if !unicode.IsUpper(previous) {
		return true
	}
	isLower := func(i int) bool { return i < len(rest) && unicode.IsLower(rest[i]) }
	return isLower(0) && (rest[0] != 's' || isLower(1))
}
