package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/write/gendir"
)

func newGenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "gen",
		Short:   "Generate typed bindings",
		Example: "  toolprobe gen go -o tools",
		Args:    cobra.ArbitraryArgs,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(newGenGoCommand())
	return cmd
}

func newGenGoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "go [FILE] -o DIR",
		Short: "Generate a Go package: types, a handler, a client and a mock",
		Long: `Gen go writes a package into DIR, and removes its own stale files there.
It never overwrites a file that it did not generate.`,
		Example: `  toolprobe gen go -o tools --mcp
  toolprobe gen go -o tools --mcp --check`,
		Args: takes(0, 1),
	}
	dir := cmd.Flags().StringP("output", "o", "", "the package's folder, `DIR`")
	name := cmd.Flags().String("package", "", "the package's `NAME`; by default that of DIR")
	withMCP := cmd.Flags().Bool("mcp", false, "add a sub-package for the official MCP Go SDK")
	check := cmd.Flags().Bool("check", false, "write nothing, and exit 1 if the files are stale")
	lintReport := &reporting{format: addFormat(cmd)}
	addConfig(cmd)
	addFormats(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *dir == "" {
			return usageError(cmd, "-o DIR is needed")
		}
		contract, err := loader(cmd).Load(fileArg(args, 0))
		if err != nil {
			return err
		}
		folder, err := gendir.Open(*dir)
		if err != nil {
			return err
		}
		opts, err := folder.Options(*name, *withMCP)
		if err != nil {
			return err
		}
		warnOfLosses(cmd, contract)
		if *withMCP {
			warnOfTasks(cmd, contract)
		}
		files, err := gen.Go(contract, opts)
		if refusal, ok := errors.AsType[*gen.LintError](err); ok {
			return lintReport.finish(cmd, refusalReport(refusal))
		}
		if err != nil {
			return err
		}
		if !*check {
			return folder.Replace(files)
		}
		stale := folder.Stale(files)
		for _, path := range stale {
			fmt.Fprintf(cmd.OutOrStdout(), "stale: %s\n", report.OneLine(path))
		}
		if stale == nil {
			return nil
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Run the same command without --check.")
		return exitFindings
	}
	return cmd
}
