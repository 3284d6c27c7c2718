package jsonvalue

import "strings"

var (
	tokenEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	tokenUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// EscapeToken spells a key as a token of a JSON Pointer.
func EscapeToken(key string) string { return tokenEscaper.Replace(key) }

// UnescapeToken is the inverse of [EscapeToken].
func UnescapeToken(token string) string { return tokenUnescaper.Replace(token) }

// Tokens returns the keys and indexes of a JSON Pointer. It passes over anything before the first slash.
func Tokens(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		tokens[i] = UnescapeToken(token)
	}
	return tokens
}
