package main

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/toolprobe/toolprobe/internal/gate/rulebook"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// findingsOf runs a command in a new folder that holds files.
func findingsOf(t *testing.T, command string, files map[string]string) []diag.Finding {
	t.Helper()
	t.Chdir(t.TempDir())
	return findingsHere(t, command, files)
}

func findingsHere(t *testing.T, command string, files map[string]string) []diag.Finding {
	t.Helper()
	writeFiles(t, files)
	args := slices.Insert(strings.Fields(command), 1, "--format", "json", "--fail-on", "never")
	out, err := transcriptOf("", args...)
	var report struct{ Findings []diag.Finding }
	isPartial := strings.Contains(out, rulebook.UncheckedContract.Code)
	if (err != nil) != isPartial || json.Unmarshal([]byte(out), &report) != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return report.Findings
}

// pinnedCases returns the files of each folder in the archives of testdata/released.
func pinnedCases(t *testing.T) map[string]map[string]string {
	t.Helper()
	archives, err := filepath.Glob("../../testdata/released/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	cases := map[string]map[string]string{}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			folder := path.Dir(file.Name)
			if cases[folder] == nil {
				cases[folder] = map[string]string{}
			}
			cases[folder][path.Base(file.Name)] = string(file.Data)
		}
	}
	return cases
}

// corrected names the cases whose released result was wrong, with the code that must be all that they now report.
var corrected = map[string]string{
	"unread-reference": "arg-type-changed", // \p{Emoji} is valid ECMA-262, so the change is a proved break.
	// The same change was reported a second time, at a path that went round the recursion.
	"ignored-property-hides-cause": "ignored-property",
}

// checkPinned takes lines that each hold a finding's identity and its code.
func checkPinned(t *testing.T, name string, pinned, reported []string) {
	t.Helper()
	if code, isCorrected := corrected[name]; isCorrected {
		if len(reported) != 1 || !strings.HasSuffix(reported[0], " "+code) {
			t.Errorf("want only %s, got %q", code, reported)
		}
		return
	}
	for _, want := range pinned {
		if !slices.Contains(reported, want) {
			t.Errorf("an approval of %s no longer holds; now there are %q", want, reported)
		}
	}
}

func TestReleasedFingerprints(t *testing.T) {
	for name, files := range pinnedCases(t) {
		t.Run(name, func(t *testing.T) {
			lines := strings.Split(strings.TrimSpace(files["pinned"]), "\n")
			var reported []string
			for _, f := range findingsOf(t, lines[0], files) {
				reported = append(reported, f.Fingerprint+" "+f.Code)
			}
			checkPinned(t, name, lines[1:], reported)
		})
	}
}

// Approvals name ids too. testdata/ids.txt has those of the pinned cases; lines are added to it, and never changed.
func TestIDsStay(t *testing.T) {
	text, err := os.ReadFile("../../testdata/ids.txt")
	if err != nil {
		t.Fatal(err)
	}
	pinned := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		pinned[name] = append(pinned[name], rest)
	}
	for name, files := range pinnedCases(t) {
		t.Run(name, func(t *testing.T) {
			command, _, _ := strings.Cut(files["pinned"], "\n")
			var reported []string
			for _, f := range findingsOf(t, command, files) {
				reported = append(reported, f.ID+" "+f.Code)
			}
			if len(pinned[name]) == 0 {
				t.Errorf("none of %q is pinned", reported)
			}
			checkPinned(t, name, pinned[name], reported)
		})
	}
}
