package gen_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
)

// programModule unpacks a program and generates its packages. In its comment,
// a line "gen FILE PACKAGE" asks for one, and may end with a target.
func programModule(t testing.TB, file string) string {
	t.Helper()
	program, dir := must(txtar.ParseFile(file)), t.TempDir()
	files := moduleFiles(dir)
	files[dir+"/.git/HEAD"] = nil // References stay inside a repository.
	for _, file := range program.Files {
		files[filepath.Join(dir, file.Name)] = file.Data
	}
	must(0, atomicfile.Apply(files, nil))
	for line := range strings.Lines(string(program.Comment)) {
		words := append(strings.Fields(line), "")
		if words[0] != "gen" {
			continue
		}
		opts := gen.GoOptions{Package: words[2], Target: words[3]}
		contract := must(compile.File(filepath.Join(dir, words[1])))
		if len(contract.Tools()) > 0 {
			opts.MCPImportPath = "example.com/agent/" + opts.Package
		}
		files = map[string][]byte{}
		for _, file := range must(gen.Go(contract, opts)) {
			files[filepath.Join(dir, opts.Package, file.Path)] = file.Content
		}
		must(0, atomicfile.Apply(files, nil))
	}
	return dir
}

func TestPrograms(t *testing.T) {
	t.Parallel()
	for _, file := range must(filepath.Glob(ownCases + "/go/*.txtar")) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			goCommand(t, programModule(t, file), nil, "test", "-vet=all", "-buildvcs=false", "./...")
		})
	}
}

var peerRounds = flag.String("rounds", "40", "how often BenchmarkPeers times each job")

// BenchmarkPeers prints the benchmarks of generated code, which only a module of its own can run.
func BenchmarkPeers(b *testing.B) {
	dir := programModule(b, ownCases+"/go/speed.txtar")
	for b.Loop() {
		must(os.Stdout.Write(goCommand(b, dir, nil, "test", "-run=^$", "-bench=.", "-benchtime="+*peerRounds+"x", ".")))
	}
}
