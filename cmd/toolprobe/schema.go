package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/schema"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a contract, for editors",
		Long: `Schema prints the meta-schema of toolprobe.yaml. Save it beside the contract,
and start the contract with this line for completion, hover and checks:

  # yaml-language-server: $schema=./toolprobe.schema.json`,
		Example: "  toolprobe schema > toolprobe.schema.json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return writeOutput(cmd, "", schema.MetaSchema())
		},
	}
}
