package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	// toolprobeLine also finds the command after a pipe, and as a value in the YAML of a CI service.
	toolprobeLine = regexp.MustCompile(`(?m)^(?:.*(?:- |: |\| |<\(|\.bin/))?toolprobe [a-z-].*`)
	yamlLead      = regexp.MustCompile(`^ *(- |\w+: )`)
	shellComment  = regexp.MustCompile(` +# .*`)
	realServer    = regexp.MustCompile(` -- (node|python) `)
	installLine   = regexp.MustCompile(`^(npm|pip) install `)
	reportLine    = regexp.MustCompile(`(?m)^(ERROR|WARN|INFO|OK:|  covered:) `)
	placeholder   = regexp.MustCompile(`\[?\b[A-Z]+\b(\.\.\.)?\]?`)
)

// placeholders has a value for each capitalised word that the manual's prose puts in a command.
var placeholders = map[string]string{
	"FILE": "toolprobe.yaml", "[FILE]": "toolprobe.yaml", "FILE...": "toolprobe.yaml", "REF": "origin/main",
	"COMMAND": "./my-server", "SERVER": "./my-server", "EVERY": "book", "TOOL": "cancel", "CODE": "arg-narrowed",
	"A": "a.yaml", "B": "b.yaml",
}

// TestManualCommands runs the commands of each block in order, in a fresh copy of the project.
func TestManualCommands(t *testing.T) {
	pages, base := manual(t), newProject(t)
	delete(pages, rulesPage)
	for path, page := range pages {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			updated := page
			for _, block := range codeBlocks(page) {
				switch block.language {
				case "console":
					got := base.given(t, block.given).transcript(t, block)
					updated = strings.Replace(updated, block.whole, strings.Replace(block.whole, block.text, got, 1), 1)
					if got != block.text && !*update {
						t.Errorf("the page shows:\n%s\nbut a run gives this (-update writes it):\n%s", block.text, got)
					}
				case "sh":
					base.runAll(t, block.given, ownCommands(t, block.text))
				default:
					base.runAll(t, block.given, embeddedCommands(t, block.text))
				}
			}
			for _, line := range commandsInProse(page) {
				base.runAll(t, assumedBy(line), []string{line})
			}
			for _, line := range codeSpans(page) {
				if installLine.MatchString(line) {
					checkInCI(t, line)
				}
			}
			if *update && updated != page && !t.Failed() {
				must(t, os.WriteFile(filepath.Join(repoRoot, path), []byte(updated), 0o666))
			}
		})
	}
}

func TestHelpExamples(t *testing.T) {
	base := newProject(t)
	for commands := []*cobra.Command{newRootCommand()}; len(commands) > 0; commands = commands[1:] {
		cmd := commands[0]
		commands = append(commands, cmd.Commands()...)
		t.Run(cmd.CommandPath(), func(t *testing.T) {
			t.Parallel()
			if cmd.Example == "" {
				t.Fatal("it has no example")
			}
			lines := strings.Split(cmd.Example, "\n")
			for i, line := range lines {
				line = strings.TrimSpace(line)
				if i > 0 && line == strings.TrimSpace(lines[i-1])+" --check" {
					line = lines[i-1] + " && " + line
				}
				base.runAll(t, assumedBy(line), []string{line})
			}
		})
	}
}

// assumedBy names what must be given for a command that stands alone.
func assumedBy(line string) string {
	switch {
	case strings.HasPrefix(line, "toolprobe init"):
		return "empty"
	case strings.Contains(line, " --accept "):
		return "narrowed"
	}
	return ""
}

func (p project) runAll(t *testing.T, given string, lines []string) {
	t.Helper()
	if len(lines) == 0 {
		return
	}
	p = p.given(t, given)
	exports := ""
	for _, line := range lines {
		if strings.HasPrefix(line, "export ") {
			exports += line + "; "
		} else if output, status := p.run(t, exports+line); status != 0 {
			t.Errorf("%s\nended with %d:\n%s", line, status, output)
		}
	}
}

// transcript runs the commands of a console block, and returns the block as it should be.
func (p project) transcript(t *testing.T, shown codeBlock) string {
	t.Helper()
	var text strings.Builder
	for line := range strings.Lines(shown.text) {
		command, isCommand := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "$ ")
		if !isCommand {
			continue
		}
		output, status := p.run(t, strings.TrimPrefix(command, "go run ./cmd/"))
		if status != 0 && (status != int(exitFindings) || shown.given == "") {
			t.Errorf("%s ended with %d", command, status)
		}
		text.WriteString(line + output)
	}
	return text.String()
}

// ownCommands returns the lines of an sh block that need only toolprobe. CI must have the others, word for word,
// and also those whose server needs Node.js or Python, for which the project has stand-ins.
func ownCommands(t *testing.T, block string) (own []string) {
	t.Helper()
	for line := range strings.Lines(block) {
		line = shellComment.ReplaceAllString(strings.TrimSpace(line), "")
		isOwn := toolprobeLine.MatchString(line) || strings.HasPrefix(line, "export ")
		if isOwn {
			own = append(own, line)
		}
		if !isOwn || realServer.MatchString(line) {
			checkInCI(t, line)
		}
	}
	return own
}

func checkInCI(t *testing.T, line string) {
	t.Helper()
	if !isInCI(line + "\n") {
		t.Errorf("no script in .ci runs: %s", line)
	}
}

func isInCI(words string) bool {
	scripts, _ := filepath.Glob(filepath.Join(repoRoot, ".ci/*"))
	return slices.ContainsFunc(scripts, func(script string) bool {
		text, _ := os.ReadFile(script)
		return strings.Contains(string(text), words)
	})
}

func embeddedCommands(t *testing.T, block string) (lines []string) {
	t.Helper()
	if reportLine.MatchString(block) {
		t.Errorf("a report belongs in a console block, under its command:\n%s", block)
	}
	for _, line := range toolprobeLine.FindAllString(block, -1) {
		lines = append(lines, yamlLead.ReplaceAllString(line, ""))
	}
	return lines
}

func commandsInProse(page string) (lines []string) {
	for _, line := range codeSpans(page) {
		if !strings.HasPrefix(line, "toolprobe ") {
			continue
		}
		lines = append(lines, placeholder.ReplaceAllStringFunc(line, func(word string) string {
			if value, isPlaceholder := placeholders[word]; isPlaceholder {
				return value
			}
			return word
		}))
	}
	return lines
}
