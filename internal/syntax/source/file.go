package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HasDataExtension reports whether a file is named as YAML or JSON.
func HasDataExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".jsonl"}, strings.ToLower(filepath.Ext(name)))
}

// Exists also holds for a symbolic link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
