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
