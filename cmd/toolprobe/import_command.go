package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// asBefore stands in a suggested command for a word that may be a secret.
const asBefore = "..."

// importCommand words the import that writes file from the source that cmd was given.
func importCommand(cmd *cobra.Command, file string, prune bool, sources, command []string) string {
	words := []string{"toolprobe", "import"}
	for _, name := range sources {
		words = append(words, shellWord(name))
	}
	if prune {
		words = append(words, "--prune")
	}
	words = append(words, "-o", shellWord(file))
	for _, flag := range flagsOfImport(cmd) {
		words = append(words, publicFlag(flag))
	}
	if len(command) > 0 {
		words = slices.Concat(words, []string{"--", shellWord(command[0])}, publicArguments(command[1:]))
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
		return name + " " + shellWord(value)
	case flag.Name == "url" && client.PublicURL(value) == value:
		return name + " " + shellWord(value)
	}
	return name + " " + asBefore
}

// publicArguments keeps the files, the modules to load, the names of options, and the subcommands
// before those, as in "uv run server.py".
func publicArguments(args []string) (words []string) {
	option, subcommand := regexp.MustCompile(`^(-[a-z]|--[a-z][a-z-]*)$`), regexp.MustCompile(`^[a-z]{1,8}$`)
	mayBeSubcommand := true
	for i, arg := range args {
		isModule := i > 0 && slices.Contains([]string{"--import", "--loader", "--require", "-m"}, args[i-1])
		mayBeSubcommand = mayBeSubcommand && subcommand.MatchString(arg)
		if mayBeSubcommand || isModule || option.MatchString(arg) || source.Exists(arg) {
			words = append(words, shellWord(arg))
		} else {
			words = append(words, asBefore)
		}
	}
	return words
}

func shellWord(word string) string {
	if regexp.MustCompile(`^[\w@%+=:,./-]+$`).MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
