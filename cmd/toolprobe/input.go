package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

const (
	defaultFile = "toolprobe.yaml"
	stdinName   = "-"
)

// fileArg returns the argument at index, or the default file.
func fileArg(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return defaultFile
}

// readInput returns a file's content, and the name that findings give it.
func readInput(cmd *cobra.Command, file string) (name string, data []byte, err error) {
	if file != stdinName {
		data, err = source.ReadFile(file)
		return file, data, err
	}
	data, err = source.ReadAll(cmd.InOrStdin())
	return "<stdin>", data, err
}

func compileInput(cmd *cobra.Command, file string) (*compile.Contract, error) {
	name, data, err := readInput(cmd, file)
	if err != nil {
		return nil, err
	}
	return compile.Bytes(name, data)
}

// firstError returns the first error that is not approved.
func firstError(findings []diag.Finding) (diag.Finding, bool) {
	for _, f := range findings {
		if f.Severity == diag.SeverityError && f.Accepted == nil {
			return f, true
		}
	}
	return diag.Finding{}, false
}
