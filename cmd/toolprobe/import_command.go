package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// importCommand words the import that writes file from the source that cmd was given.
func importCommand(cmd *cobra.Command, file string, prune bool, sources, command []string) string {
	words := []string{"toolprobe", "import"}
	for _, name := range sources {
		words = append(words, spell.ShellWord(name))
	}
	if prune {
		words = append(words, "--prune")
	}
	words = append(words, "-o", spell.ShellWord(file))
	for _, flag := range flagsOfImport(cmd) {
		words = append(words, publicFlag(flag))
	}
	if len(command) > 0 {
		words = slices.Concat(words, []string{"--", spell.ShellWord(command[0])}, client.PublicArguments(command[1:]))
	}
	return strings.Join(words, " ")
}

// flagsOfImport returns the flags that were given to choose a server and its tools.
func flagsOfImport(cmd *cobra.Command) (given []*pflag.Flag) {
	choosing := new(cobra.Command)
	addServerFlags(choosing)
	addToolChoice(choosing, "")
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if choosing.Flags().Lookup(flag.Name) != nil || flag.Name == "tag" {
			given = append(given, flag)
		}
	})
	return given
}

func publicFlag(flag *pflag.Flag) string {
	name, value := "--"+flag.Name, flag.Value.String()
	switch {
	case flag.Value.Type() == "bool":
		return strings.TrimSuffix(name+"="+value, "=true")
	case slices.Contains([]string{"tool", "tag", "timeout", "mcp-config", "server"}, flag.Name):
		return name + " " + spell.ShellWord(value)
	case flag.Name == "url" && client.PublicURL(value) == value:
		return name + " " + spell.ShellWord(value)
	}
	return name + " " + client.AsBefore
}
