// Package gen makes files from a compiled contract, in memory: typed Go
// bindings, JSON Schemas, and tool definitions for providers.
// The same contract always gives the same bytes.
package gen

import (
	"fmt"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A File is one generated file.
type File struct {
	// Path is relative to the output folder, with forward slashes, and never leaves it.
	Path    string
	Content []byte
}

// A LintError says that nothing was generated, because the contract has lint errors.
type LintError struct {
	// Findings hold the errors, and perhaps milder findings beside them.
	Findings []diag.Finding
}

func (e *LintError) Error() string {
	if first := slices.IndexFunc(e.Findings, isError); first >= 0 {
		return fmt.Sprintf("the contract has lint errors; the first is %s", e.Findings[first])
	}
	return "the contract has lint errors"
}

func isError(f diag.Finding) bool { return f.Severity == diag.SeverityError }

// checked opens a contract that has no lint errors.
func checked(contract *compile.Contract) (*model.Contract, error) {
	if findings := lint.Check(contract, lint.Options{}); slices.ContainsFunc(findings, isError) {
		return nil, &LintError{findings}
	}
	return opaque.Open(*contract), nil
}

func sortedFiles(byPath map[string][]byte) (files []File) {
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		files = append(files, File{path, byPath[path]})
	}
	return files
}
