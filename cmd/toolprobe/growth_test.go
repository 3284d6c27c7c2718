package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// An axis is one way in which an input can grow. Ten times its size should cost about ten times as much.
type axis struct {
	name string
	// size is the larger of the two that are measured. The other is a tenth of it.
	size   int
	inputs func(size int) inputs
	jobs   []job
}

// inputs maps the names of files to their text, or to a JSON value. The file "stdin" is standard input.
type inputs map[string]any

// A job is a command that runs beside the inputs, and the exit status that it must have.
type job struct {
	name, command string
	status        exitStatus
	// setup, when set, is a command that runs first and is not timed.
	setup string
}

var (
	lintJob        = job{name: "lint", command: "lint old.json"}
	targetsJob     = job{name: "targets", command: "lint old.json --target all --fail-on never"}
	listTargetsJob = job{name: "list-targets", command: "lint list.json --target all --fail-on never"}
	importJob      = job{name: "import", command: "import list.json"}
	reimportJob    = job{name: "reimport", command: "import newlist.json -o c.yaml", setup: "import list.json -o c.yaml"}
	exportJob      = job{name: "export", command: "export old.json --as mcp --yaml"}
	strictJob      = job{name: "strict", command: "export old.json --as openai --strict"}
	genJob         = job{name: "gen", command: "gen go old.json -o tools"}
	mockJob        = job{name: "mock", command: "mock old.json"}
	replayJob      = job{name: "replay", command: "replay stdin --contract old.json"}
	breakJob       = job{name: "diff", command: "diff old.json new.json", status: exitFindings}
	safeJob        = job{name: "diff", command: "diff old.json new.json"}
	faultsJob      = job{name: "lint", command: "lint old.json", status: exitFindings}

	allButDiff = []job{lintJob, targetsJob, listTargetsJob, importJob, reimportJob, exportJob, genJob, mockJob, replayJob}
)

const acceptAll = "diff old.json new.json --accept reason"

var axes = []axis{
	{"approvals", 10_000, removedTools, []job{
		{name: "accept", command: acceptAll},
		{name: "match", command: "diff old.json new.json", setup: acceptAll},
		{name: "stale", command: "diff old.json old.json", setup: acceptAll},
	}},
	{"approval-reason", 25_000, longReason, []job{{name: "accept", command: acceptAll}}},
	{"overrides", 5000, overrides, []job{safeJob}},
	{"description", 25_000, description("word "), []job{importJob, reimportJob, exportJob, genJob}},
	{"description-lines", 25_000, description("word\n"), []job{importJob, reimportJob, exportJob, genJob}},
	{"description-unspaced", 25_000, description("words"), []job{importJob, reimportJob, exportJob, genJob}},
	{"flat-defs", 2000, flatDefinitions, append(slices.Clip(allButDiff), breakJob)},
	{"def-per-tool", 2000, definitionPerTool, append(slices.Clip(allButDiff), breakJob)},
	{"operations", 2000, sharedComponents, []job{lintJob, importJob, breakJob}},
	{"rejected-defs", 2000, rejectedDefinitions, []job{targetsJob, listTargetsJob}},
	{"same-named-defs", 2000, sameNamedDefinitions, []job{importJob, reimportJob, genJob}},
	{"repeated-shapes", 2000, repeatedShapes, []job{importJob, reimportJob}},
	{"expression", 25, expressionTree, []job{breakJob}},
	{"filter", 250, recursiveFilter, []job{breakJob}},
	{"conditions", 50, conditionPairs, []job{breakJob}},
	{"untagged", 120, untaggedUnion, []job{breakJob}},
	{"renamed", 80, renamedArguments, []job{breakJob}},
	{"web-tools", 100, func(n int) inputs { return webOfDefinitions(n, 20) }, []job{breakJob}},
	{"web-defs", 500, func(n int) inputs { return webOfDefinitions(1, n) }, []job{breakJob}},
	{"narrowed-arguments", 1000, manyArguments, []job{breakJob}},
	{"ring-of-defs", 1000, ringOfDefinitions, allButDiff},
	{"recursive-defs", 1000, sharedRecursion, allButDiff},
	{"arguments", 5000, manyArguments, allButDiff},
	{"strict-arguments", 4000, manyArguments, []job{strictJob}},
	{"depth", 300, deepArguments, append(slices.Clip(allButDiff), breakJob)},
	{"enum", 50_000, longEnum, allButDiff},
	{"lost-values", 5000, lostValues, []job{breakJob}},
	{"triggers-and-mocks", 5000, triggersAndMocks, []job{lintJob, exportJob, genJob, mockJob, replayJob}},
	{"misspelt-required-args", 3000, misspeltRequiredArgs, []job{faultsJob}},
	{"misspelt-required", 3000, misspeltRequired, []job{faultsJob}},
	{"misspelt-keys", 3000, misspeltKeys, []job{faultsJob}},
	{"misspelt-placeholders", 3000, misspeltPlaceholders, []job{faultsJob}},
	{"misspelt-in-one-trigger", 3000, misspeltInOneTrigger, []job{faultsJob}},
	{"unknown-names", 3000, unknownNames, []job{faultsJob}},
	{"misspelt-references", 3000, misspeltReferences, []job{faultsJob}},
	{"misspelt-mock", 3000, misspeltMock, []job{faultsJob}},
	{"misspelt-successors", 3000, misspeltSuccessors, []job{{name: "lint", command: "lint old.json --fail-on never"}}},
	{"misspelt-calls", 3000, misspeltCalls, []job{{name: "replay", command: replayJob.command, status: exitFindings}}},
}

// BenchmarkGrowth runs as BenchmarkGrowth/AXIS,JOB/SIZE. With -cpu 1, its times are those of the CPU.
func BenchmarkGrowth(b *testing.B) {
	for _, a := range axes {
		for _, j := range a.jobs {
			for _, size := range []int{a.size / 10, a.size} {
				b.Run(fmt.Sprintf("%s,%s/%d", a.name, j.name, size), func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						j.prepare(b, a.inputs(size))
						b.StartTimer()
						runIn(b, j.command, j.status)
					}
				})
			}
		}
	}
}

// TestGrowthJobsRun keeps the benchmarks from measuring an early refusal.
func TestGrowthJobsRun(t *testing.T) {
	for _, a := range axes {
		for _, j := range a.jobs {
			t.Run(a.name+","+j.name, func(t *testing.T) {
				j.prepare(t, a.inputs(4))
				runIn(t, j.command, j.status)
			})
		}
	}
}

// prepare moves to a new folder that holds the inputs.
func (j job) prepare(tb testing.TB, files inputs) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for name, content := range files {
		text, isText := content.(string)
		if !isText {
			text = asJSON(content)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	if j.setup != "" {
		runIn(tb, j.setup, 0)
	}
}

// runIn runs a command in this process, with files for its standard streams.
func runIn(tb testing.TB, command string, want exitStatus) {
	tb.Helper()
	stdin, stdout := os.Stdin, os.Stdout
	os.Stdin, os.Stdout = openStream(tb, "stdin"), openStream(tb, "stdout")
	root := newRootCommand()
	root.SetArgs(strings.Fields(command))
	root.SetErr(os.Stdout)
	err := root.ExecuteContext(context.Background())
	_, _ = os.Stdin.Close(), os.Stdout.Close() // The mock has closed them already.
	os.Stdin, os.Stdout = stdin, stdout
	if status, isStatus := errors.AsType[exitStatus](err); status != want || (err != nil && !isStatus) {
		output, _ := os.ReadFile("stdout")
		tb.Fatalf("%s: want status %d, got %v\n%.2000s", command, want, err, output)
	}
}

func openStream(tb testing.TB, name string) *os.File {
	tb.Helper()
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func asJSON(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}
