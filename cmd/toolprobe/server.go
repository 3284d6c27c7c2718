package main

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/live/mcpconfig"
	"github.com/toolprobe/toolprobe/internal/live/oauth"
	"github.com/toolprobe/toolprobe/internal/live/verify"
)

// serverFlags name a live MCP server.
type serverFlags struct {
	url     string
	headers []string
	timeout time.Duration
	isPlain bool
	// config is a client's file, and entry the name of a server in it.
	config, entry string
	signIn        oauth.Options
}

func addServerFlags(cmd *cobra.Command) *serverFlags {
	s := &serverFlags{}
	cmd.Flags().StringVar(&s.url, "url", "", "the `URL` of a server on Streamable HTTP")
	cmd.Flags().StringArrayVar(&s.headers, "header", nil,
		"a `'Name: value'` for --url; ${NAME} in it comes from the environment")
	cmd.Flags().DurationVar(&s.timeout, "timeout", 30*time.Second, "how long the server may take in all")
	cmd.Flags().BoolVar(&s.isPlain, "plain-client", false,
		"list the tools of a client without roots, sampling or elicitation")
	cmd.Flags().StringVar(&s.config, "mcp-config", "", "take the server from this `FILE` of Claude, Cursor or VS Code")
	cmd.Flags().StringVar(&s.entry, "server", "", "the `NAME` of the server in --mcp-config")
	addSignInFlags(cmd, &s.signIn)
	return s
}

// isNamed reports whether the flags, or the command after the dash, name a server.
func (s *serverFlags) isNamed(command []string) bool {
	return command != nil || s.url != "" || s.config != "" || s.entry != ""
}

// name is what a report calls the server. A command's arguments may hold a secret.
func (s *serverFlags) name(command []string) string {
	if s.config != "" {
		return s.entry
	}
	if s.url == "" && len(command) > 0 {
		return command[0]
	}
	return client.PublicURL(s.url)
}

// splitAtDash separates a command's own arguments from the server's command line.
func splitAtDash(cmd *cobra.Command, args []string) (own, command []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func untilInterrupted(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// guardArgument makes toolprobe the guard of a server that another toolprobe has started.
const guardArgument = "__guard"

func guardCommand() []string {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	return []string{self, guardArgument}
}

// capture returns the server's tools, compiled.
func (s *serverFlags) capture(cmd *cobra.Command, command []string) (*compile.Contract, error) {
	server, err := s.resolve(cmd, command)
	if err != nil {
		return nil, err
	}
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	progressOf(cmd).say("waiting for the server")
	captured, err := client.ListTools(ctx, server)
	progressOf(cmd).say("checking")
	if err != nil {
		return nil, err
	}
	for _, warning := range captured.Warnings {
		warn(cmd, warning)
	}
	return captured.Contract()
}

// resolve says how to reach the server that is named.
func (s *serverFlags) resolve(cmd *cobra.Command, command []string) (server client.Server, err error) {
	server = client.Server{Command: command, URL: s.url, Headers: http.Header{}, Variables: map[string]string{}}
	isDirect := s.url != "" || len(command) > 0
	switch {
	case s.config == "" && s.entry != "":
		return server, usageError(cmd, "--server goes with --mcp-config")
	case isDirect == (s.config != "") || (s.url != "" && len(command) > 0):
		return server, usageError(cmd, "name one server: --url URL, --mcp-config FILE --server NAME, or -- COMMAND")
	case s.config != "":
		var warnings []string
		if server, warnings, err = mcpconfig.Read(s.config, s.entry); err != nil {
			return server, err
		}
		for _, warning := range warnings {
			warn(cmd, warning)
		}
	}
	warnOfOwnFlags(cmd, command)
	server.Guard, server.Timeout = guardCommand(), s.timeout
	server.ClientVersion, server.AsPlainClient = versionString(), s.isPlain
	headers, variables, err := client.ParseHeaders(s.headers)
	if err != nil {
		return server, err
	}
	maps.Copy(server.Headers, headers)
	maps.Copy(server.Variables, variables)
	switch {
	case server.URL == "" && s.headers != nil:
		return server, usageError(cmd, "--header goes with --url")
	case server.URL == "" && hasSignInFlags(s.signIn):
		return server, usageError(cmd, "the --oauth options go with --url")
	case server.Headers.Get("Authorization") != "" && hasSignInFlags(s.signIn):
		return server, usageError(cmd, "the --oauth options do not go with an Authorization header")
	}
	s.signIn.ClientSecret, s.signIn.Terminal = os.Getenv(oauth.SecretVariable), terminalOf(cmd)
	server.OAuth = &s.signIn
	return server, nil
}

// warnOfOwnFlags is for one who adds a flag to the end of the last command, as a report suggests.
// It knows only the flags that a server is unlikely to have too, and whose loss would go unnoticed.
func warnOfOwnFlags(cmd *cobra.Command, command []string) {
	for _, name := range []string{"accept", "calls", "check", "dry-run", "fail-on", "prune"} {
		isGiven := func(word string) bool { return strings.HasPrefix(word+"=", "--"+name+"=") }
		if cmd.Flags().Lookup(name) != nil && !cmd.Flags().Changed(name) && slices.ContainsFunc(command, isGiven) {
			warn(cmd, "--"+name+" stands after --, so it goes to the server; toolprobe's own flags go before the --")
		}
	}
}

// takesNoServer tells one who names a server, as other commands allow, how to make a file of it.
func takesNoServer(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if _, command := splitAtDash(cmd, args); len(command) > 0 && !namesContract(command[0]) {
			if _, err := exec.LookPath(command[0]); err == nil {
				return usageError(cmd,
					"%s takes a file; 'toolprobe import -o FILE -- COMMAND' writes one from a server", cmd.Name())
			}
		}
		return check(cmd, args)
	}
}

// warnOfRefusals is for a command that has no report for them.
func warnOfRefusals(cmd *cobra.Command, offered *compile.Contract) {
	for _, refusal := range verify.Refusals(offered) {
		warn(cmd, fmt.Sprintf("%s %s: %s", refusal.Code, refusal.Path, refusal.Message))
	}
}
