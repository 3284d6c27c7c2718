package main

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/gate"
)

// rulesPage has examples that fail on purpose; TestRuleExamples runs them.
const rulesPage = "docs/rules.md"

var (
	repoRoot, _ = filepath.Abs("../..")

	fencedBlock = regexp.MustCompile("(?ms)^(?:<!-- (?:given (\\w+)|from ([^\n]+)) -->\n)?```(\\w*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)#\s]*)#?([^)]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

// manual returns the text of each page by its path from the repository's root.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := fs.Glob(os.DirFS(repoRoot), "docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "README.md") {
		pages[path] = repoFile(t, path)
	}
	return pages
}

func repoFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repoRoot, path))
	must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// A codeBlock may follow a comment that says what its commands are given, or which files its lines are from.
type codeBlock struct{ whole, given, from, language, text string }

func codeBlocks(page string) (blocks []codeBlock) {
	for _, match := range fencedBlock.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, codeBlock{match[0], match[1], match[2], match[3], match[4]})
	}
	return blocks
}

// codeSpans returns the code in a page's prose and tables.
func codeSpans(page string) (spans []string) {
	for _, span := range codeSpan.FindAllString(fencedBlock.ReplaceAllString(page, ""), -1) {
		spans = append(spans, strings.Trim(span, "`"))
	}
	return spans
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

func TestManualExcerpts(t *testing.T) {
	checked := 0
	for path, page := range manual(t) {
		for _, block := range codeBlocks(page) {
			if block.from == "" {
				continue
			}
			checked++
			rest := "\n"
			for file := range strings.FieldsSeq(block.from) {
				rest += repoFile(t, file)
			}
			for line := range strings.Lines(block.text) {
				at := strings.Index(rest, "\n"+line)
				if at < 0 {
					t.Fatalf("%s: %s lacks this line, or has it elsewhere: %s", path, block.from, line)
				}
				rest = rest[at+len(line):]
			}
		}
	}
	if checked == 0 {
		t.Error("the manual has no excerpt")
	}
}

func TestManualYAMLIsSound(t *testing.T) {
	pages := manual(t)
	delete(pages, rulesPage)
	versionKey := regexp.MustCompile(`(?m)^(contract|config): `)
	configFile, found := filepath.Join(t.TempDir(), "config.yaml"), map[string]int{}
	for path, page := range pages {
		for _, block := range codeBlocks(page) {
			kind := versionKey.FindStringSubmatch(block.text)
			if block.language != "yaml" || kind == nil {
				continue
			}
			found[kind[1]]++
			args := []string{"lint", gate.Stdin}
			if kind[1] == "config" {
				if err := os.WriteFile(configFile, []byte(block.text), 0o666); err != nil {
					t.Fatal(err)
				}
				args = []string{"lint", "../../examples/toolprobe.yaml", "--config", configFile}
			}
			if out, err := transcriptOf(block.text, args...); err != nil {
				t.Errorf("%s: %v\n%s\n%s", path, err, block.text, out)
			}
		}
	}
	if found["contract"] == 0 || found["config"] == 0 {
		t.Errorf("want a contract and a configuration in the manual, found %v", found)
	}
}

func TestManualLinks(t *testing.T) {
	pages, linked := manual(t), map[string]bool{}
	for from, page := range pages {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(page, ""), "")
		for _, link := range linkTarget.FindAllStringSubmatch(prose, -1) {
			target, anchor := from, link[2]
			if strings.Contains(link[1], ":") {
				continue
			} else if link[1] != "" {
				target = path.Join(path.Dir(from), link[1])
			}
			if _, err := os.Stat(filepath.Join(repoRoot, target)); err != nil {
				t.Errorf("%s has a broken link: %v", from, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s links to %s#%s, which is no heading", from, target, anchor)
			}
			linked[target] = linked[target] || from == "README.md"
		}
	}
	for page := range pages {
		if !linked[page] && page != "README.md" {
			t.Errorf("the README does not lead to %s", page)
		}
	}
}

func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestHeadlinesAreFromTheFigures(t *testing.T) {
	pages, number := manual(t), regexp.MustCompile(`\d+([,.]\d+)*`)
	_, rest, _ := strings.Cut(pages["README.md"], "\n## How well\n")
	section, _, _ := strings.Cut(rest, "\n## ")
	headlines, figures := number.FindAllString(section, -1), number.FindAllString(pages["docs/figures.md"], -1)
	if len(headlines) == 0 {
		t.Fatal("the README has no figures")
	}
	for _, headline := range headlines {
		if !slices.Contains(figures, headline) {
			t.Errorf("docs/figures.md does not have %s", headline)
		}
	}
}

// TestManualCodeIsChecked keeps out a snippet that nothing compiles.
func TestManualCodeIsChecked(t *testing.T) {
	programs := []string{"go", "ts", "typescript", "js", "python", "lua"}
	for path, page := range manual(t) {
		for _, block := range codeBlocks(page) {
			if !slices.Contains(programs, block.language) || block.from != "" || block.text == houseRule(t) {
				continue
			}
			if !isInCI(`/block" ` + path + " " + block.language + " ") {
				t.Errorf("%s: this is no excerpt, and no script in .ci takes it:\n%s", path, block.text)
			}
		}
	}
}
