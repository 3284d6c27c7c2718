package spell

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Quote sets off a user's text inside a message. It follows Python's repr,
// because scripts match on the messages of ToolProbe 0.1.0.
func Quote(text string) string {
	quote := '\''
	if strings.ContainsRune(text, '\'') && !strings.ContainsRune(text, '"') {
		quote = '"'
	}
	var out strings.Builder
	out.WriteRune(quote)
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(Escape(r))
		}
	}
	out.WriteRune(quote)
	return out.String()
}

// Escape spells out a character that would not show as itself.
func Escape(r rune) string {
	switch {
	case r == '\n' || r == '\r' || r == '\t':
		return strings.Trim(strconv.QuoteRune(r), "'")
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

// QuoteAll quotes each text and joins them with commas.
func QuoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return strings.Join(quoted, ", ")
}

// ShellWord quotes a word for a POSIX shell, where that is needed.
func ShellWord(word string) string {
	if regexp.MustCompile(`^[\w@%+=:,./-]+$`).MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
