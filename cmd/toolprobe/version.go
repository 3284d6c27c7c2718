package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker for a release.
var version string

// versionString falls back on what the go command recorded: a tag, or a commit with its time.
func versionString() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

func versionLine() string {
	return fmt.Sprintf("toolprobe %s (%s, %s/%s)\n", versionString(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// addVersionFlag does without cobra's own, which would also take -v, the other commands' --verbose.
func addVersionFlag(root *cobra.Command) {
	isAsked := root.Flags().Bool("version", false, "print the version")
	otherwise := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *isAsked {
			return writeOutput(cmd, "", []byte(versionLine()))
		}
		return otherwise(cmd, args)
	}
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  toolprobe version",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return writeOutput(cmd, "", []byte(versionLine()))
		},
	}
}
