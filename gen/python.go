package gen

import (
	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen/internal/python"
)

// PythonHeader is the first line of every file that [Python] generates.
const PythonHeader = python.Header

// PythonOptions adjust [Python].
type PythonOptions struct {
	// Adapters adds a module for each SDK that it names: "mcp", "fastmcp", "openai-agents" or "pydantic-ai".
	Adapters []string
	// Previous is the last output, if any, with all of its files.
	// Its identifiers are kept when a new name collides with one.
	Previous []File
	// Target, such as "openai-strict", makes the definitions those that [Definitions] writes for it.
	Target string
}

// Python generates a package of typed bindings. A contract with lint errors gives a *[LintError].
// [Losses] names what the bindings lack.
func Python(contract *compile.Contract, opts PythonOptions) ([]File, error) {
	if err := checkAdapters(opts.Adapters, python.Adapters()); err != nil {
		return nil, err
	}
	types, err := typesOf(contract, opts.Target)
	if err != nil {
		return nil, err
	}
	files, err := python.Emit(types, opts.Adapters, contentsOf(opts.Previous))
	if err != nil {
		return nil, err
	}
	return sortedFiles(files), nil
}
