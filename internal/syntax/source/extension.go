package source

import (
	"path/filepath"
	"slices"
	"strings"
)

// HasDataExtension reports whether a file is named as YAML or JSON.
func HasDataExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".jsonl"}, strings.ToLower(filepath.Ext(name)))
}
