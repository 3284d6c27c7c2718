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

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  toolprobe version",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return writeOutput(cmd, "", fmt.Appendf(nil, "toolprobe %s (%s, %s/%s)\n", versionString(), runtime.Version(), runtime.GOOS, runtime.GOARCH))
		},
	}
}
