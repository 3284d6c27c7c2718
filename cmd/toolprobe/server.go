package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/live/client"
)

// serverFlags name a live MCP server.
type serverFlags struct {
	url     string
	headers []string
	timeout time.Duration
	isPlain bool
}

func addServerFlags(cmd *cobra.Command) *serverFlags {
	s := &serverFlags{}
	cmd.Flags().StringVar(&s.url, "url", "", "the `URL` of a server on Streamable HTTP")
	cmd.Flags().StringArrayVar(&s.headers, "header", nil, "a `'Name: value'` for --url; ${NAME} in it comes from the environment")
	cmd.Flags().DurationVar(&s.timeout, "timeout", 30*time.Second, "how long the server may take in all")
	cmd.Flags().BoolVar(&s.isPlain, "plain-client", false, "list the tools of a client without roots, sampling or elicitation")
	return s
}

// isNamed reports whether the flags, or the command after the dash, name a server.
func (s *serverFlags) isNamed(command []string) bool {
	return command != nil || s.url != ""
}

// name is what a report calls the server. A command's arguments may hold a secret.
func (s *serverFlags) name(command []string) string {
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
	switch {
	case (s.url == "") == (len(command) == 0):
		return nil, usageError(cmd, "name one server: --url URL, or -- COMMAND")
	case s.url == "" && s.headers != nil:
		return nil, usageError(cmd, "--header goes with --url")
	}
	headers, variables, err := parseHeaders(s.headers)
	if err != nil {
		return nil, err
	}
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	captured, err := client.ListTools(ctx, client.Server{
		Command: command, Guard: guardCommand(), URL: s.url, Headers: headers, Variables: variables,
		Timeout: s.timeout, ClientVersion: versionString(), AsPlainClient: s.isPlain,
	})
	if err != nil && captured.Warnings != nil {
		return nil, fmt.Errorf("%w; %s", err, captured.Warnings[0])
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range captured.Warnings {
		warn(cmd, warning)
	}
	return compile.Bytes("the server's list", captured.Tools)
}

// parseHeaders never quotes a value in an error, since it may be a secret.
func parseHeaders(given []string) (headers http.Header, variables map[string]string, err error) {
	headers, variables = http.Header{}, map[string]string{}
	variable := regexp.MustCompile(`\$\{\w+\}|\$[A-Z_][A-Z0-9_]*$`)
	for i, header := range given {
		name, value, ok := strings.Cut(header, ":")
		if !ok || name == "" || strings.ContainsAny(name, " \t=") {
			return nil, nil, fmt.Errorf("--header number %d must have the form 'Name: value'", i+1)
		}
		value = variable.ReplaceAllStringFunc(value, func(reference string) string {
			reference = strings.Trim(reference, "${}")
			setting := os.Getenv(reference)
			variables[reference] = strings.TrimSpace(setting)
			if setting == "" {
				err = fmt.Errorf("the header %s names an environment variable that is not set", name)
			}
			return setting
		})
		value = strings.TrimSpace(value)
		if strings.ContainsAny(value, "\r\n") {
			return nil, nil, fmt.Errorf("the header %s has a line break in its value", name)
		}
		headers.Add(name, value)
	}
	return headers, variables, err
}
