package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/gate"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)#\s]*)[^)]*\)`)
)

// manual returns the text of each page by its path, and moves to the repository's root.
func manual(t *testing.T) map[string]string {
	t.Helper()
	t.Chdir("../..")
	paths, err := filepath.Glob("docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.ToSlash(path)] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return pages
}

func codeBlocks(page, language string) (blocks []string) {
	for _, match := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

// transcriptOf runs toolprobe in process, and returns what a terminal would show.
func transcriptOf(stdin string, args ...string) (string, error) {
	var out bytes.Buffer
	root := newRootCommand()
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(args)
	err := root.Execute()
	return out.String(), err
}

func TestReadmeCommands(t *testing.T) {
	ran := 0
	for _, block := range codeBlocks(manual(t)["README.md"], "console") {
		for _, example := range strings.Split("\n"+block, "\n$ ")[1:] {
			command, want, _ := strings.Cut(example, "\n")
			args, ok := strings.CutPrefix(strings.TrimPrefix(command, "go run ./cmd/"), "toolprobe ")
			if !ok {
				t.Fatalf("not a toolprobe command, so it belongs in an sh block: %s", command)
			}
			ran++
			if got, err := transcriptOf("", strings.Fields(args)...); err != nil || strings.TrimSpace(got) != strings.TrimSpace(want) {
				t.Errorf("%s: error %v, output:\n%s\nwant:\n%s", command, err, got, want)
			}
		}
	}
	if ran == 0 {
		t.Error("the README has no console example")
	}
}

func TestManualYAMLIsSound(t *testing.T) {
	pages := manual(t)
	delete(pages, "docs/rules.md") // Its examples fail on purpose; TestRuleExamples runs them.
	versionKey := regexp.MustCompile(`(?m)^(contract|config): `)
	configFile, found := filepath.Join(t.TempDir(), "config.yaml"), map[string]int{}
	for path, page := range pages {
		for _, block := range codeBlocks(page, "yaml") {
			kind := versionKey.FindStringSubmatch(block)
			if kind == nil {
				continue
			}
			found[kind[1]]++
			args := []string{"lint", gate.Stdin}
			if kind[1] == "config" {
				if err := os.WriteFile(configFile, []byte(block), 0o666); err != nil {
					t.Fatal(err)
				}
				args = []string{"lint", "examples/toolprobe.yaml", "--config", configFile}
			}
			if out, err := transcriptOf(block, args...); err != nil {
				t.Errorf("%s: %v\n%s\n%s", path, err, block, out)
			}
		}
	}
	if found["contract"] == 0 || found["config"] == 0 {
		t.Errorf("want a contract and a configuration in the manual, found %v", found)
	}
}

func TestManualLinks(t *testing.T) {
	checked := 0
	for path, page := range manual(t) {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(page, ""), "")
		for _, link := range linkTarget.FindAllStringSubmatch(prose, -1) {
			if target := link[1]; target != "" && !strings.Contains(target, ":") {
				checked++
				if _, err := os.Stat(filepath.Join(filepath.Dir(path), target)); err != nil {
					t.Errorf("%s has a broken link: %v", path, err)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("the manual has no relative link")
	}
}
