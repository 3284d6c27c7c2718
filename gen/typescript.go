package gen

import (
	"cmp"
	"fmt"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen/internal/typescript"
)

// TypeScriptHeader is the first line of every file that [TypeScript] generates.
const TypeScriptHeader = typescript.Header

// TypeScriptOptions adjust [TypeScript].
type TypeScriptOptions struct {
	// Adapters each add a module for an SDK: "mcp", "ai" or "openai-agents".
	Adapters []string
	// ImportExtension is how the modules name each other: "js", which is the default, "ts" or "none".
	ImportExtension string
	// Previous is the last output, if any, with all of its files.
	// Its identifiers are kept when a new name collides with one.
	Previous []File
	// Target, such as "openai-strict", makes the definitions those that [Definitions] writes for it.
	Target string
}

// TypeScript generates typed bindings. A contract with lint errors gives a *[LintError].
// [Losses] names what the bindings lack.
func TypeScript(contract *compile.Contract, opts TypeScriptOptions) ([]File, error) {
	if err := checkAdapters(opts.Adapters, typescript.Adapters()); err != nil {
		return nil, err
	}
	suffix, isKnown := map[string]string{"js": ".js", "ts": ".ts", "none": ""}[cmp.Or(opts.ImportExtension, "js")]
	if !isKnown {
		return nil, fmt.Errorf("unknown import extension %q; the choices are js, ts, none", opts.ImportExtension)
	}
	types, err := typesOf(contract, opts.Target)
	if err != nil {
		return nil, err
	}
	files, err := typescript.Emit(types, opts.Adapters, suffix, contentsOf(opts.Previous))
	if err != nil {
		return nil, err
	}
	return sortedFiles(files), nil
}
