package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/atomicfile"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [FILE] --as FORMAT",
		Short: "Write the tools as JSON Schemas",
		Long: `With --as jsonschema, -o DIR gets TOOL.args.schema.json and TOOL.output.schema.json
for each tool. Standard output, or a PATH that ends in .json or .yaml, gets one bundle.`,
		Example: `  toolprobe export --as jsonschema -o schemas`,
		Args:    takes(0, 1),
	}
	format := addChoice(cmd, "as", "the format to write", "jsonschema")
	format.value = ""
	cmd.Flags().Lookup("as").DefValue = ""
	output := cmd.Flags().StringP("output", "o", "", "write to this `PATH`, not to standard output")
	asYAML := cmd.Flags().Bool("yaml", false, "write YAML, not JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if format.value == "" {
			return usageError(cmd, "--as is needed: one of %s", format.Type())
		}
		contract, err := compileInput(cmd, fileArg(args, 0))
		if err != nil {
			return err
		}
		// Standard output is for the export alone.
		return reportLintError(cmd.ErrOrStderr(), exportSchemas(cmd, contract, *output, gen.SchemaOptions{YAML: *asYAML}))
	}
	return cmd
}

func exportSchemas(cmd *cobra.Command, contract *compile.Contract, output string, opts gen.SchemaOptions) error {
	if output == "" || output == stdinName || hasDataExtension(output) {
		bundle, err := gen.SchemaBundle(contract, opts)
		if err != nil {
			return err
		}
		return writeOutput(cmd, output, bundle)
	}
	files, err := gen.Schemas(contract, opts)
	if err != nil {
		return err
	}
	return atomicfile.Apply(inFolder(output, files), nil)
}

func inFolder(dir string, files []gen.File) map[string][]byte {
	byPath := map[string][]byte{}
	for _, file := range files {
		byPath[filepath.Join(dir, filepath.FromSlash(file.Path))] = file.Content
	}
	return byPath
}
