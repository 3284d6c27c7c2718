package model

import "strings"

// SteersGo reports whether a key of a schema is meant for generated Go, and so for no model.
func SteersGo(key string) bool { return strings.HasPrefix(key, "x-go-") }
