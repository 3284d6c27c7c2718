package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	goLine      = regexp.MustCompile(`^(\w+=\S+ )?go `)
	writingLine = regexp.MustCompile(`go generate | -update`)
	// These are what "go test -v" prints for a test or a fuzz target that passed, and for a benchmark's one round.
	passedLine   = regexp.MustCompile(`(?m)^--- PASS: `)
	measuredLine = regexp.MustCompile(`(?m)^Benchmark\S+\s+1\s`)
)

// goCommandsElsewhere are not run as the prose has them.
var goCommandsElsewhere = map[string]string{
	"go vet":                              ".ci/run runs it on each module",
	"go generate":                         "'go generate ./...' is run",
	"go mod tidy":                         "TestManualGoServer runs it",
	"go run ./internal/packaging -o dist": ".ci/packages runs it for one platform",
}

// cheaply gives the manual's go commands the small inputs in $INPUTS, and selects a small part of the long ones.
func cheaply(line string) string {
	return strings.NewReplacer(
		`\|`, "|", // As a table must write it.
		"-workload DIR", `-workload "$INPUTS"`,
		"-cases DIR", `-cases "$INPUTS"`,
		"-corpus DIR", `-corpus "$INPUTS/corpus"`,
		"-changes FILE", `-changes "$INPUTS/changes.jsonl"`,
		"-billed FILE", `-billed "$INPUTS/billed.jsonl"`,
		"-description FILE", `-description "$INPUTS/openapi.yaml"`,
		"-bench Growth", "-bench Growth/^overrides,/^500$",
		"-bench LargeRecord", "-bench LargeRecord/rows/^90000$",
		"-bench Peers", "-bench Peers -rounds 1",
		"-bench Plan", "-bench Plan/^100$",
		"-bench Replay", "-bench Replay/messages/^250000$",
		"-bench Repository", "-bench Repository/^100-tools",
		"-run FalseAlarms", "-run FalseAlarms/all_at_95",
		"-update", "-update -run 'Picture|RuleReference'",
		"go test ./...", "go test ./internal/live/eval -run FalseAlarms/all_at_95",
	).Replace(line)
}

// skipUnlessSlow keeps out of "go test ./..." what builds other packages' tests, or asks a module proxy.
func skipUnlessSlow(t *testing.T) {
	t.Helper()
	if os.Getenv("TOOLPROBE_SLOW") == "" {
		t.Skip("needs TOOLPROBE_SLOW=1, as in .ci/run")
	}
}

// TestManualGoCommands runs the go commands of the manual's prose in the repository, which they must leave as it is.
func TestManualGoCommands(t *testing.T) {
	skipUnlessSlow(t)
	inputs := newProject(t).given(t, "measured")
	repo := project{dir: repoRoot, env: append(os.Environ(), "INPUTS="+inputs.dir, "GOBIN="+t.TempDir())}
	const showEdits = "git status --porcelain && git diff"
	before := repo.mustRun(t, showEdits)
	ran := 0
	for _, page := range manual(t) {
		for _, line := range codeSpans(page) {
			if !goLine.MatchString(line) || goCommandsElsewhere[line] != "" || isInCI(line+"\n") {
				continue
			}
			ran++
			t.Run(line, func(t *testing.T) {
				if !writingLine.MatchString(line) {
					t.Parallel()
				}
				repo.runGo(t, cheaply(line))
			})
		}
	}
	if ran == 0 {
		t.Error("the manual has no go command")
	}
	// Only those that write have run by now.
	if after := repo.mustRun(t, showEdits); after != before {
		t.Errorf("the commands changed the repository:\n%s", after)
	}
}

// runGo also fails a "go test" that selects nothing, or skips for lack of its input.
func (p project) runGo(t *testing.T, line string) {
	t.Helper()
	if !strings.Contains(line, "go test ") {
		p.mustRun(t, line)
		return
	}
	proof := passedLine
	if strings.Contains(line, " -bench ") {
		proof = measuredLine
	}
	output := p.mustRun(t, line+" -v -count=1 -benchtime=1x -fuzztime=1x")
	isSkipped := strings.Contains(output, "--- SKIP") || strings.Contains(output, "testing: warning: no ")
	if isSkipped || !proof.MatchString(output) {
		t.Errorf("%s ran less than it names:\n%s", line, output)
	}
}

// TestManualGoServer follows the guide in a new module, with the newest SDK, as its reader would.
func TestManualGoServer(t *testing.T) {
	skipUnlessSlow(t)
	const head = `package main
		import (
			"context"
			"log"
			"github.com/modelcontextprotocol/go-sdk/mcp"
			"example.com/shop/tools"
			"example.com/shop/tools/toolsmcp"
		)
	`
	p := project{dir: t.TempDir(), env: os.Environ()}
	program := head + goBlock(t, "docs/contract-first.md")
	must(t, os.WriteFile(filepath.Join(p.dir, "main.go"), []byte(program), 0o666))
	for _, line := range []string{
		"go mod init example.com/shop",
		"toolprobe init",
		"toolprobe gen go -o tools --mcp",
		"go mod tidy",
		"go build -o my-server",
		"toolprobe verify --fail-on warning -- ./my-server",
		"toolprobe probe --read-only --fail-on warning -- ./my-server",
	} {
		p.mustRun(t, line)
	}
}

func TestManualHouseRule(t *testing.T) {
	t.Parallel()
	const head = `package main
		import (
			"context"
			"fmt"
			"log"
			"github.com/toolprobe/toolprobe/diff/worktree"
		)
		func main() {
			ctx := context.Background()
	`
	p := newProject(t)
	file := filepath.Join(p.dir, "rule.go")
	must(t, os.WriteFile(file, []byte(head+houseRule(t)+"}\n"), 0o666))
	if out, err := exec.Command("go", "build", "-C", repoRoot, "-o", p.dir, file).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	const want = `toolprobe.yaml:3:5: "find_train" has no x-owner`
	if got := p.mustRun(t, "./rule"); !strings.Contains(got, want) {
		t.Errorf("want %s in:\n%s", want, got)
	}
}

func houseRule(t *testing.T) string {
	t.Helper()
	return goBlock(t, "docs/repository.md")
}

func goBlock(t *testing.T, path string) string {
	t.Helper()
	for _, block := range codeBlocks(repoFile(t, path)) {
		if block.language == "go" {
			return block.text
		}
	}
	t.Fatalf("%s has no Go", path)
	return ""
}
