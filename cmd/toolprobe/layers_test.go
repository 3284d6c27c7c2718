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
	"schema/diag internal/syntax/jsonvalue internal/syntax/spell internal/base/opaque internal/base/parallel internal/jsonschema/pattern internal/gate/git internal/base/atomicfile gen/internal/support",
	"internal/syntax/source",
	"schema internal/jsonschema/canon internal/gate/report internal/syntax/yamlout",
	"internal/jsonschema/validate internal/tool/model internal/jsonschema/schematest",
	"internal/jsonschema/subset internal/jsonschema/shape",
	"internal/tool/provider internal/jsonschema/sample gen/internal/typemodel",
	"gen/internal/naming",
	"compile gen/internal/golang internal/gate/config",
	"compile/lint",
	"diff gen",
	"internal/write/gendir internal/write/importer",
	"internal/live/client internal/live/mock internal/live/replay internal/live/verify",
	"internal/gate/rulebook",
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
