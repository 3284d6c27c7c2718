package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/toolprobe/toolprobe/"

// layers lists the packages from the bottom up. Each may import only those of earlier lines.
var layers = []string{
	"internal/base/lazy internal/base/opaque internal/base/parallel internal/base/partition internal/base/atomicfile internal/base/weburl",
	"internal/syntax/jsonvalue internal/syntax/spell",
	"internal/jsonschema/pattern internal/tool/facts internal/tool/nulls gen/internal/support gen/internal/prose",
	"schema/diag diff/rules compile/lint/rules diff/internal/likeness",
	"internal/syntax/source",
	"internal/syntax/files",
	"schema internal/jsonschema/canon internal/syntax/yamlout internal/tool/finding internal/gate/git",
	"internal/jsonschema/validate internal/jsonschema/schematest internal/tool/model",
	"internal/jsonschema/subset internal/jsonschema/shape internal/gate/sound",
	"internal/tool/leftover",
	"internal/tool/openapi",
	"internal/jsonschema/sample internal/tool/provider internal/tool/calls",
	"gen/internal/typemodel gen/internal/schemaprep internal/tool/scene internal/tool/tokens internal/tool/tokens/o200k",
	"gen/internal/naming",
	"compile gen/internal/golang gen/internal/typescript gen/internal/python",
	"compile/lint",
	"diff gen",
	"internal/write/fix internal/write/gendir internal/write/importer internal/live/oauth internal/live/probe/plan internal/live/traffic",
	"internal/live/client internal/live/mock internal/live/replay internal/live/verify",
	"internal/live/probe internal/live/chat",
	"internal/live/eval",
	"internal/gate/rulebook internal/live/mcpconfig",
	"internal/gate/config internal/gate/report",
	"internal/gate",
	"internal/lsp",
	"cmd/toolprobe diff/worktree schema/internal/metagen internal/packaging",
}

// bans maps the start of a package's path to those of packages that it may not import, though they are below it.
var bans = map[string][]string{
	"cmd/":                 {"internal/tool/model", "internal/gate/git", "internal/gate/config", "internal/base/opaque"},
	"internal/jsonschema/": {"internal/tool/", "compile", "schema/diag"},
}

func TestPackagesImportDownward(t *testing.T) {
	layerOf := func(pkg string) int {
		return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), pkg) })
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		if strings.HasPrefix(pkg, "examples/") {
			continue
		}
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, path := range paths[1:] {
			imported, ours := strings.CutPrefix(path, module)
			if ours && layerOf(imported) >= layerOf(pkg) {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
			for start, banned := range bans {
				if ours && strings.HasPrefix(pkg, start) && slices.ContainsFunc(banned, func(ban string) bool { return strings.HasPrefix(imported, ban) }) {
					t.Errorf("%s may not import %s", pkg, imported)
				}
			}
		}
	}
}

func TestOnlyTheCommandCarriesTheVocabulary(t *testing.T) {
	public := []string{module + "schema/...", module + "compile/...", module + "diff/...", module + "gen/..."}
	listing, err := exec.Command("go", append([]string{"list", "-deps"}, public...)...).Output()
	if err != nil || strings.Contains(string(listing), "tiktoken") {
		t.Errorf("a public package imports the tokenizer (%v)", err)
	}
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	page := manual(t)["docs/architecture.md"]
	for pkg := range strings.FieldsSeq(strings.Join(layers, " ")) {
		if !strings.Contains(page, "`"+strings.TrimPrefix(pkg, "internal/")+"`") {
			t.Errorf("%s is missing", pkg)
		}
	}
}
