package client

import (
	"net/url"
	"regexp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// PublicURL leaves out the parts of an address that may hold a secret.
func PublicURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "the server"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()
}

// AsBefore stands in a suggested command for a word that may be a secret.
const AsBefore = "..."

// PublicArguments words a server's arguments for a shell. It keeps the files, the modules to load,
// the names of options, and the subcommands before those, as in "uv run server.py".
func PublicArguments(args []string) (words []string) {
	option, subcommand := regexp.MustCompile(`^(-[a-z]|--[a-z][a-z-]*)$`), regexp.MustCompile(`^[a-z]{1,8}$`)
	mayBeSubcommand := true
	for i, arg := range args {
		isModule := i > 0 && slices.Contains([]string{"--import", "--loader", "--require", "-m"}, args[i-1])
		mayBeSubcommand = mayBeSubcommand && subcommand.MatchString(arg)
		if mayBeSubcommand || isModule || option.MatchString(arg) || source.Exists(arg) {
			words = append(words, spell.ShellWord(arg))
		} else {
			words = append(words, AsBefore)
		}
	}
	return words
}
