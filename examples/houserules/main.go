// Houserules adds a team's own rules to "toolprobe diff REF". Run it where you would run that, with the ref.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff/worktree"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: houserules REF")
	}
	result, err := worktree.Compare(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		if f.Severity != diag.SeverityInfo && f.Accepted == nil {
			fmt.Println(f)
		}
	}
	failed := result.Failed
	complain := func(at diag.Position, format string, args ...any) {
		fmt.Printf("%s: %s\n", at, fmt.Sprintf(format, args...))
		failed = true
	}
	for _, contract := range result.Contracts {
		for _, tool := range contract.Tools() {
			check(tool, complain)
		}
	}
	if failed {
		os.Exit(1)
	}
}

func check(tool compile.Tool, complain func(at diag.Position, format string, args ...any)) {
	var team string
	if owner, ok := tool.Extensions()["x-owner"]; !ok {
		complain(tool.Position, "%q has no x-owner", tool.Name)
	} else if json.Unmarshal(owner.Value, &team) != nil || team == "" {
		complain(owner.Position, "x-owner must name a team")
	}
	for _, trigger := range tool.Triggers() {
		if strings.Contains(trigger.Text, tool.Name) {
			complain(trigger.Position, "no user would say %q", tool.Name)
		}
	}
	for _, argument := range tool.Arguments() {
		var schema struct{ Description string }
		if argument.Required && (json.Unmarshal(argument.Schema, &schema) != nil || schema.Description == "") {
			complain(argument.Position, "the required argument %q has no description", argument.Name)
		}
	}
}
