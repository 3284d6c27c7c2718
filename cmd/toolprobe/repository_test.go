package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func writeFiles(tb testing.TB, files map[string]string) {
	tb.Helper()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
}

// commitFiles makes the current folder a repository whose one commit has the files too.
func commitFiles(tb testing.TB, files map[string]string) {
	tb.Helper()
	writeFiles(tb, files)
	tb.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, command := range []string{"init -q", "add -A", "-c user.name=Test -c user.email=test@example.com commit -qm first"} {
		if out, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			tb.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

// monorepo returns the same tools over the same 20 definitions: in a file each and a shared one, or all in one.
func monorepo(contracts, toolsEach, mostCents int, isSplit bool) map[string]string {
	const tool = `  - name: tool_%d_%d
    description: Does one thing.
    args:
      amount: {$ref: "%[3]s#/$defs/Cents"}
      record: {$ref: "%[3]s#/$defs/Record%[4]d"}
      note: {type: string, maxLength: 200}
      mode: {enum: [fast, safe]}
      dry_run: boolean
    required_args: [amount]
    output_schema: {properties: {id: string, done: boolean}}
`
	definitions := fmt.Sprintf("$defs:\n  Cents: {type: integer, maximum: %d}\n", mostCents)
	for i := range 19 {
		definitions += fmt.Sprintf("  Record%d: {type: object, properties: {id: {type: string}, rank: {type: integer}}}\n", i)
	}
	files, shared := map[string]string{"toolprobe.yaml": "contract: v1\n" + definitions + "tools:\n"}, ""
	if isSplit {
		files = map[string]string{"common/types.yaml": definitions, "toolprobe.config.yaml": `contracts: ["*/toolprobe.yaml"]`}
		shared = "../common/types.yaml"
	}
	for c := range contracts {
		name := "toolprobe.yaml"
		if isSplit {
			name = fmt.Sprintf("server%d/toolprobe.yaml", c)
			files[name] = "contract: v1\ntools:\n"
		}
		for t := range toolsEach {
			files[name] += fmt.Sprintf(tool, c, t, shared, (c+t)%19)
		}
	}
	return files
}

func BenchmarkRepository(b *testing.B) {
	jobs := []struct {
		name, command string
		mostCents     int
		status        exitStatus
	}{{"lint", "lint", 500, 0}, {"diff,unchanged", "diff HEAD", 500, 0}, {"diff,shared-edit", "diff HEAD", 200, exitFindings}}
	for _, toolsEach := range []int{1, 10} {
		for _, j := range jobs {
			for _, layout := range []string{"one-file", "100-files"} {
				b.Run(fmt.Sprintf("%d-tools/%s/%s", 100*toolsEach, j.name, layout), func(b *testing.B) {
					b.Chdir(b.TempDir())
					commitFiles(b, monorepo(100, toolsEach, 500, layout != "one-file"))
					writeFiles(b, monorepo(100, toolsEach, j.mostCents, layout != "one-file"))
					for b.Loop() {
						runIn(b, j.command, j.status)
					}
				})
			}
		}
	}
}

func TestGitIsNotStartedForEachContract(t *testing.T) {
	processes := func(contracts int) int {
		t.Chdir(t.TempDir())
		commitFiles(t, monorepo(contracts, 2, 500, true))
		writeFiles(t, monorepo(contracts, 3, 200, true)) // Each has a new tool, which could have come from anywhere.
		trace := filepath.Join(t.TempDir(), "trace")
		t.Setenv("GIT_TRACE", trace)
		runIn(t, "diff HEAD", exitFindings)
		t.Setenv("GIT_TRACE", "")
		text, err := os.ReadFile(trace)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Count(string(text), "built-in: git")
	}
	if few, many := processes(2), processes(30); few == 0 || many != few {
		t.Errorf("git was started %d times for 2 contracts, and %d times for 30", few, many)
	}
}
