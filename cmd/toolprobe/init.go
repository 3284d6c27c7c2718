package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/gate/report"
)

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [FILE]",
		Short:   "Write a starter contract, and the schema that editors use",
		Example: "  toolprobe init\n  toolprobe init agent/toolprobe.yaml",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			written, err := gate.Init(fileArg(args, 0))
			if err != nil {
				return err
			}
			message := "Wrote " + strings.Join(written, " and ") + ". Describe your tools, then run 'toolprobe lint'."
			return writeOutput(cmd, "", []byte(report.OneLine(message)+"\n"))
		},
	}
}
