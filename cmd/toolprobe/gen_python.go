package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/write/gendir"
)

func newGenPythonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "python [FILE] -o DIR",
		Aliases: []string{"py"},
		Short:   "Generate a Python package: types, a handler, a client and a mock",
		Long: `Gen python writes a package into DIR, and removes its own stale files there.
It never overwrites a file that it did not generate.
The package needs jsonschema and typing-extensions from PyPI, and regex for patterns.`,
		Example: `  toolprobe gen python -o tools --adapter mcp
  toolprobe gen python -o tools --adapter openai-agents --target openai-strict`,
	}
	adapters := cmd.Flags().StringSlice("adapter", nil,
		"add a module for each SDK in `NAMES`: mcp, fastmcp, openai-agents, pydantic-ai")
	return generating(cmd, func(contract *compile.Contract, dir, target string) (*gendir.Folder, []gen.File, error) {
		folder, err := gendir.Open(dir, ".py", gen.PythonHeader)
		if err != nil {
			return nil, nil, err
		}
		if slices.Contains(*adapters, "mcp") || slices.Contains(*adapters, "fastmcp") {
			warnOfTasks(cmd, contract)
		}
		if name := filepath.Base(dir); strings.ContainsAny(name, "- ") {
			warn(cmd, fmt.Sprintf("Python's import statement cannot name the folder %q; use underscores", name))
		}
		opts := gen.PythonOptions{Adapters: *adapters, Previous: folder.Generated(), Target: target}
		files, err := gen.Python(contract, opts)
		return folder, files, err
	})
}
