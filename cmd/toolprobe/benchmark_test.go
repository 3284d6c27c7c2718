package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var workload = flag.String("workload", "", "a folder with old.yaml, old.json and new.json")

// benchmarkCommand times a whole command, whose report it throws away.
func benchmarkCommand(b *testing.B, command string, files ...string) {
	b.Helper()
	if *workload == "" {
		b.Skip("needs -workload DIR")
	}
	args := []string{command, "--fail-on", "never"}
	for _, file := range files {
		args = append(args, filepath.Join(*workload, file))
	}
	report, err := os.Create(filepath.Join(b.TempDir(), "report"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		root := newRootCommand()
		root.SetArgs(args)
		root.SetOut(report)
		if err := root.Execute(); err != nil {
			b.Fatal(err)
		}
	}
	if err := report.Close(); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkLint(b *testing.B) { benchmarkCommand(b, "lint", "old.yaml") }

func BenchmarkDiff(b *testing.B) { benchmarkCommand(b, "diff", "old.json", "new.json") }
