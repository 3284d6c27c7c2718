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
	"schema/diag internal/jsonvalue internal/spell internal/opaque internal/parallel internal/pattern internal/git internal/atomicfile gen/internal/support",
	"internal/source",
	"schema internal/canon internal/report internal/yamlout",
	"internal/validate internal/model internal/schematest",
	"internal/subset internal/shape",
	"internal/provider internal/sample internal/typemodel",
	"compile gen/internal/golang internal/config",
	"compile/lint",
	"diff gen",
	"internal/gopackage internal/importer",
	"internal/mcp internal/replay internal/verify",
	"internal/rulebook",
	"cmd/toolprobe schema/internal/metagen",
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
			if imported, ours := strings.CutPrefix(path, module); ours && layerOf(imported) >= layerOf(pkg) {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
		}
	}
}
