package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate/rulebook"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

func newRulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "rules [CODE]",
		Short:   "List the rules, or explain one",
		Example: "  toolprobe rules\n  toolprobe rules arg-narrowed",
		Args:    takes(0, 1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (codes []string, _ cobra.ShellCompDirective) {
			for _, rule := range rulebook.All() {
				if len(args) == 0 {
					codes = append(codes, cobra.CompletionWithDesc(rule.Code, rule.Summary))
				}
			}
			return codes, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return writeOutput(cmd, "", []byte(rulebook.Table()))
			}
			rule, ok := rulebook.Find(args[0])
			if !ok {
				return fmt.Errorf("unknown rule %s%s", spell.Quote(args[0]), spell.Hint(args[0], rulebook.Codes()))
			}
			return writeOutput(cmd, "", []byte(rule.Text()))
		},
	}
}
