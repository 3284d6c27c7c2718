// Command toolprobe treats an LLM agent's tools as API contracts.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

const (
	exitFindings    exitStatus = 1
	exitCannotCheck exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	if slices.Equal(os.Args[1:], []string{guardArgument}) {
		client.Guard()
		return
	}
	cobra.EnableCommandSorting = false
	os.Exit(run(os.Args[1:], os.Stderr))
}

func run(args []string, stderr io.Writer) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(stderr, "toolprobe: internal error: %v; please report it with the input that caused it\n", cause)
			status = int(exitCannotCheck)
		}
	}()
	root := rootFor(args)
	root.SetArgs(args)
	root.SetContext(withProgress(context.Background(), root))
	err := root.Execute()
	progressOf(root).end()
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	for _, line := range slices.Compact(linesOf(err)) { // Several files may share one faulty configuration.
		fmt.Fprintf(stderr, "toolprobe: %s\n", report.OneLine(line))
	}
	if server, ok := errors.AsType[*client.ServerError](err); ok && len(server.Stderr) > 0 {
		fmt.Fprintln(stderr, "  its standard error ends with:")
		for _, line := range server.Stderr {
			fmt.Fprintf(stderr, "  | %s\n", report.OneLine(line))
		}
	}
	return int(exitCannotCheck)
}

// linesOf gives a line to each fault of each file.
func linesOf(err error) (lines []string) {
	if failures, ok := errors.AsType[gate.Failures](err); ok {
		for _, one := range failures {
			lines = append(lines, linesOf(one)...)
		}
		return lines
	}
	lines = []string{err.Error()}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		for next := fault.Next; next != nil; next = next.Next {
			lines = append(lines, next.Error())
		}
	}
	return lines
}

// rootFor leaves out the other commands when args name one that hooks run on every commit.
// Making all their flags takes a thirtieth of a small run.
func rootFor(args []string) *cobra.Command {
	frequent := map[string]func() *cobra.Command{"lint": newLintCommand, "diff": newDiffCommand}
	if len(args) == 0 || frequent[args[0]] == nil {
		return newRootCommand()
	}
	root := newBareRoot()
	root.AddCommand(frequent[args[0]]())
	return root
}

func newBareRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "toolprobe",
		Short: "Treat an LLM agent's tools as API contracts",
		Long: `toolprobe checks the tools of an LLM agent, and proves each breaking change with a call.

Exit status: 0 nothing to report, 1 findings, 2 could not check.`,
		Example: `  toolprobe lint
  toolprobe diff origin/main...`,
		SilenceErrors:    true,
		SilenceUsage:     true,
		Args:             cobra.ArbitraryArgs,
		RunE:             needsSubcommand,
		PersistentPreRun: paceCollector,
	}
	root.SetFlagErrorFunc(flagError)
	root.SetHelpFunc(printHelp)
	addVersionFlag(root)
	return root
}

func newRootCommand() *cobra.Command {
	root := newBareRoot()
	addGroup(root, "Write a contract:", newInitCommand(), newImportCommand(), newLintCommand(), newTokensCommand())
	addGroup(root, "Gate a change:", newDiffCommand(), newPreCommitCommand(), newSubsetCommand())
	addGroup(root, "Build from it:", newGenCommand(), newExportCommand(), newMockCommand())
	addGroup(root, "Check what really runs:", newVerifyCommand(), newProbeCommand(), newReplayCommand(), newEvalCommand())
	addGroup(root, "Set up an editor:", newLSPCommand(), newSchemaCommand())
	root.AddCommand(newRulesCommand(), newVersionCommand())
	addCompletionExamples(root)
	return root
}

// addGroup adds the commands of one job, in the order in which help lists them.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// addCompletionExamples gives cobra's own commands the examples that ours have.
func addCompletionExamples(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  source <(toolprobe completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = "  toolprobe completion " + shell.Name()
	}
}

const helpWidth = 110

// printHelp is cobra's help, with the text of flags wrapped.
func printHelp(cmd *cobra.Command, _ []string) {
	flags := cmd.LocalFlags()
	usage := strings.Replace(cmd.UsageString(), flags.FlagUsages(), flags.FlagUsagesWrapped(helpWidth), 1)
	fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n%s", strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short)), usage)
}

// flagError blames a command that is misspelt or left out, and not the flags that were meant for it.
func flagError(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && (len(words) > 0 || cmd.HasParent()) {
		return needsSubcommand(cmd, words)
	}
	return usageError(cmd, "%v", err)
}

func needsSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usageError(cmd, "a command is needed")
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		// The first letter is seldom the slip.
		likeliest := slices.IndexFunc(near, func(name string) bool { return strings.HasPrefix(args[0], name[:1]) })
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[max(likeliest, 0)])
	}
	return usageError(cmd, "unknown command %q", args[0])
}

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s --help'", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// takes checks the number of arguments, and shows the command's form when it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(cmd, "usage: %s", cmd.UseLine())
		}
		return nil
	}
}
