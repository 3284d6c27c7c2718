package gen_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
)

func typeScriptOf(tools string, previous []gen.File) (files []gen.File, code string) {
	contract := must(compile.Bytes("c.yaml", []byte("contract: v1\ntools: ["+tools+"]")))
	files = must(gen.TypeScript(contract, gen.TypeScriptOptions{Previous: previous}))
	for _, file := range files {
		code += string(file.Content)
	}
	return files, code
}

func TestTypeScriptNamesAreStable(t *testing.T) {
	const old, added = "{name: getUserID, description: Old., args: {a: string}}", "{name: get_user_id, description: New., args: {b: string}}"
	const oldIsPlain, newIsPlain = "/** Old. */\n  getUserId: (args: types.GetUserIdArgs,", "/** New. */\n  getUserId: ("
	for _, tools := range []string{old + "," + added, added + "," + old} {
		if _, code := typeScriptOf(tools, nil); !strings.Contains(code, newIsPlain) {
			t.Errorf("in an empty folder, snake case does not win among %s", tools)
		}
	}
	first, _ := typeScriptOf(old, nil)
	second, code := typeScriptOf(added+","+old, first)
	if !strings.Contains(code, oldIsPlain) {
		t.Error("a newcomer took an identifier")
	}
	if _, again := typeScriptOf(added+","+old, second); again != code {
		t.Error("a second run changes the output")
	}
}

// judgeScript prints, for each call, whether it was accepted, and whether a refusal was left without a reason.
const judgeScript = `import { readFileSync } from "node:fs";
import { tools } from "./out/index.js";
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const call = JSON.parse(line);
  const { issues } = tools[call.Tool].args["~standard"].validate(JSON.parse(call.Args));
  console.log(!issues ? "true" : issues.some((issue) => /does not fit|cannot be/.test(issue.message)) ? "unexplained" : "false");
}`

func TestTypeScriptOnRandomSchemas(t *testing.T) {
	project := os.Getenv("TOOLPROBE_NODE_PROJECT")
	if project == "" {
		t.Skip("needs $TOOLPROBE_NODE_PROJECT; see .ci/typescript")
	}
	tools, calls := randomCalls(t, 300, 60)
	lines := linesOf(calls)
	dir := t.TempDir()
	files := map[string][]byte{dir + "/judge.js": []byte(judgeScript), dir + "/package.json": []byte(`{"type":"module"}`)}
	for _, file := range must(gen.TypeScript(listOf(tools), gen.TypeScriptOptions{})) {
		files[filepath.Join(dir, file.Path)] = file.Content
	}
	must(0, atomicfile.Apply(files, nil))
	must(0, os.Symlink(filepath.Join(project, "node_modules"), filepath.Join(dir, "node_modules")))
	node := func(args ...string) string {
		cmd := exec.Command("node", args...)
		cmd.Dir, cmd.Stdin = dir, bytes.NewReader(lines)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, out)
		}
		return string(out)
	}
	node(strings.Fields("node_modules/typescript/bin/tsc --strict --skipLibCheck --module nodenext --outDir out index.ts")...)
	verdicts := strings.Fields(node("judge.js"))
	for i, call := range calls {
		if verdicts[i] != fmt.Sprint(call.Valid) {
			at := slices.IndexFunc(tools, func(tool string) bool { return strings.Contains(tool, `"`+call.Tool+`"`) })
			t.Errorf("%+v: %s\n%s", call, verdicts[i], tools[at])
		}
	}
}

func BenchmarkTypeScript(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var text strings.Builder
			text.WriteString("contract: v1\ntools:\n")
			for i := range count {
				fmt.Fprintf(&text, "- {name: t%d, description: T., args: {a: string, b: {enum: [x, z]}}, output_schema: {properties: {c: integer}}}\n", i)
			}
			contract := must(compile.Bytes("c.yaml", []byte(text.String())))
			for b.Loop() {
				must(gen.TypeScript(contract, gen.TypeScriptOptions{}))
			}
		})
	}
}
