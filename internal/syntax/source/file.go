package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HasDataExtension reports whether a file is named as YAML or JSON.
func HasDataExtension(name string) bool {
	return HasJSONExtension(name) || slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// HasJSONExtension holds for ".json" and its kin, such as ".jsonl".
func HasJSONExtension(name string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Ext(name)), ".json")
}

// Exists also holds for a symbolic link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder follows symbolic links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
