package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// The limits on input, each far above real use.
const (
	// MaxBytes bounds the size of a file.
	MaxBytes = 64 << 20
	// MaxValues bounds how many values a file has, since each takes memory however short it is.
	MaxValues = 5_000_000
	// MaxDepth bounds how deeply lists and mappings nest.
	MaxDepth = 1000
	// MaxAliasedValues bounds how many values YAML aliases may add to a document.
	MaxAliasedValues = 1_000_000
)

// ReadAll reads r to its end, or just far enough for [Parse] to refuse it as too large.
func ReadAll(r io.Reader) ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, likelySize(r)+bytes.MinRead))
	_, err := data.ReadFrom(io.LimitReader(r, MaxBytes+1))
	return data.Bytes(), err
}

// likelySize is zero for a stream.
func likelySize(r io.Reader) int {
	switch r := r.(type) {
	case *bytes.Reader:
		return min(r.Len(), MaxBytes)
	case *os.File:
		if info, err := r.Stat(); err == nil {
			return int(min(info.Size(), MaxBytes))
		}
	}
	return 0
}

// ReadFile is [ReadAll] on a named file. Its errors are of type *diag.Error.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, FileError(path, err)
	}
	defer file.Close()
	data, err := ReadAll(file)
	if err != nil {
		return nil, FileError(path, err)
	}
	return data, nil
}

// FileError words an error of the operating system as "FILE: cause".
func FileError(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return Errorf(path, Pos{}, "%v", err)
}

// Parse reads one YAML or JSON document. The file's name is used in errors,
// which are of type *diag.Error, and a ".json" file must be strict JSON.
func Parse(file string, data []byte) (*Node, error) {
	text, err := Text(file, data)
	if err != nil {
		return nil, err
	}
	return ParseText(file, text)
}

// ParseOptional is [Parse] for a file that may be blank or hold only comments, and then returns nil.
func ParseOptional(file string, data []byte) (*Node, error) {
	text, err := Text(file, data)
	if err != nil {
		return nil, err
	}
	return parseAny(file, text)
}

// ParseText is [Parse] on what [Text] returned. In JSON, a mapping under one of the keys
// foldUnder is checked like the rest, but takes memory only while it is in use. Its nodes may not be changed.
func ParseText(file, text string, foldUnder ...string) (*Node, error) {
	root, err := parseAny(file, text, foldUnder...)
	if root == nil && err == nil {
		return nil, Errorf(file, Pos{1, 1}, "the file is empty")
	}
	return root, err
}

func parseAny(file, text string, foldUnder ...string) (*Node, error) {
	start := strings.TrimLeft(text, " \t\r\n")
	opensWith := func(opener string) bool { return strings.HasPrefix(start, opener) }
	if !slices.ContainsFunc([]string{"{", "[", "//", "/*"}, opensWith) {
		return parseYAML(file, text)
	}
	root, why, err := parseJSON(file, text, new(0), foldUnder...)
	if why.notJSON && !HasJSONExtension(file) {
		return parseYAML(file, text)
	}
	return root, err
}

// ParseJSON reads strict JSON.
func ParseJSON(file, text string) (*Node, error) {
	root, _, err := parseJSON(file, text, new(0))
	return root, err
}

var valueLimit = "there are more values than the limit of " + spell.Thousands(MaxValues)

var depthLimit = fmt.Sprintf("values nest deeper than the limit of %d levels", MaxDepth)

func tooDeep(file string, at Pos) error {
	return Errorf(file, at, "%s", depthLimit)
}
