package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/write/importer"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE | --url URL | -- COMMAND...",
		Short: "Write a contract from tool definitions or a live MCP server",
		Long: `Import writes a contract from the tool definitions of MCP, OpenAI, Anthropic,
Gemini, Bedrock, Cohere or the Docker registry. When -o names a contract that
exists, its schemas are updated, and its triggers, mocks and comments stay.`,
		Example: `  toolprobe import tools.json -o toolprobe.yaml
  toolprobe import -o toolprobe.yaml -- ./my-server --stdio`,
	}
	output := cmd.Flags().StringP("output", "o", "", "write or update this `FILE`, not standard output")
	server := addServerFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if strings.HasPrefix(filepath.Ext(*output), ".json") {
			return usageError(cmd, "import writes YAML, so name a .yaml file")
		}
		var list *compile.Contract
		var err error
		switch files, command := splitAtDash(cmd, args); {
		case len(files) == 1 && !server.isNamed(command):
			list, err = loader(cmd).Load(files[0])
		case len(files) == 0 && server.isNamed(command):
			list, err = server.capture(cmd, command)
		default:
			err = usageError(cmd, "name one source: a FILE, --url URL, or -- COMMAND")
		}
		if err != nil {
			return err
		}
		return importList(cmd, list, *output)
	}
	return cmd
}

func importList(cmd *cobra.Command, list *compile.Contract, output string) error {
	var existing []byte
	if info, err := os.Stat(output); err == nil && info.Mode().IsRegular() {
		if existing, err = source.ReadFile(output); err != nil {
			return err
		}
	}
	result, err := importer.Import(list, output, existing)
	if err != nil {
		return err
	}
	if err := writeOutput(cmd, output, result.Contract); err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		warn(cmd, warning)
	}
	warnOfLosses(cmd, list)
	faults := slices.DeleteFunc(lint.Check(list, lint.Options{}), func(f diag.Finding) bool {
		return f.Severity != diag.SeverityError
	})
	if len(faults) == 0 {
		return nil
	}
	outcome := &report.Report{Title: "ToolProbe lint", Findings: faults, Hints: []string{"the contract was written, but these faults came with the tools"}}
	if err := report.WriteText(cmd.ErrOrStderr(), outcome); err != nil {
		return err
	}
	return exitFindings
}
