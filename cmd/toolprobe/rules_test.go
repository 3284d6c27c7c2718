package main

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/toolprobe/toolprobe/internal/gate/rulebook"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func TestRuleExamples(t *testing.T) {
	for _, rule := range rulebook.All() {
		t.Run(rule.Code, func(t *testing.T) {
			t.Chdir(t.TempDir())
			findings := func(content string) []diag.Finding {
				for name, text := range map[string]string{rule.File: content, rule.GivenFile: rule.Given} {
					if err := os.WriteFile(name, []byte(text), 0o666); err != nil && name != "" {
						t.Fatal(err)
					}
				}
				var out bytes.Buffer
				root := newRootCommand()
				root.SetOut(&out)
				root.SetArgs(slices.Insert(strings.Fields(rule.Args), 1, "--format", "json", "--fail-on", "never"))
				var report struct{ Findings []diag.Finding }
				if err := root.Execute(); err != nil || json.Unmarshal(out.Bytes(), &report) != nil {
					t.Fatalf("%v\n%s", err, content)
				}
				return report.Findings
			}
			if !slices.ContainsFunc(findings(rule.Failing), func(f diag.Finding) bool { return f.Code == rule.Code && f.Severity == rule.Severity }) {
				t.Errorf("not reported:\n%s", rule.Failing)
			}
			for _, f := range findings(rule.Mended) {
				if f.Code == rule.Code || f.Severity == diag.SeverityError {
					t.Errorf("the mended example gives %s", f)
				}
			}
		})
	}
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(rulebook.Reference()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if text, err := os.ReadFile(path); err != nil || string(text) != rulebook.Reference() {
		t.Errorf("%s is stale; run this test with -update (%v)", path, err)
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for commands := []*cobra.Command{newRootCommand()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if commands[0].Example == "" {
			t.Errorf("%s has none", commands[0].CommandPath())
		}
	}
}
