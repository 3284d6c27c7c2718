package main

import (
	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/schema"
)

func newSchemaCommand() *cobra.Command {
	var forConfig bool
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a contract, for editors",
		Long: `Schema prints the meta-schema of toolprobe.yaml. Save it beside the contract,
and start the contract with this line for completion, hover and checks:

  # yaml-language-server: $schema=./toolprobe.schema.json`,
		Example: "  toolprobe schema > toolprobe.schema.json\n  toolprobe schema --config > toolprobe.config.schema.json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if forConfig {
				return writeOutput(cmd, "", gate.ConfigSchema())
			}
			return writeOutput(cmd, "", schema.MetaSchema())
		},
	}
	cmd.Flags().BoolVar(&forConfig, "config", false, "print the schema of toolprobe.config.yaml instead")
	return cmd
}
