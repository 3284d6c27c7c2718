package gen_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/live/mock"
)

// A trial is calls of one contract. The mock gets plain, and the bindings sent.
type trial struct {
	contract    *compile.Contract
	target      string
	plain, sent []labelledCall
}

// TestLanguagesAgree needs the variables that .ci/typescript and .ci/python set, for those languages.
func TestLanguagesAgree(t *testing.T) {
	t.Parallel()
	for name, trial := range map[string]trial{
		"random": randomTrial(t), "corners": cornersTrial(""), "strict": cornersTrial("openai-strict"),
	} {
		t.Run(name, func(t *testing.T) {
			want := mockVerdicts(t, trial)
			if accepted := strings.Count(want, "1"); accepted < len(want)/10 || accepted > len(want)*9/10 {
				t.Fatalf("the mock accepts %d of %d calls, which tests little", accepted, len(want))
			}
			for language, judge := range map[string]judge{"go": goVerdicts, "ts": typeScriptVerdicts, "python": pythonVerdicts} {
				t.Run(language, func(t *testing.T) {
					got := judge(t, trial, t.TempDir())
					if len(got) != len(want) {
						t.Fatalf("%d verdicts on %d calls: %.500s", len(got), len(want), got)
					}
					for i, call := range trial.sent {
						if got[i] != want[i] {
							t.Errorf("%s %s: %c, and the mock says %c", call.Tool, call.Args, got[i], want[i])
						}
					}
				})
			}
		})
	}
}

func randomTrial(t *testing.T) trial {
	tools, calls := randomCalls(t, 60, 20)
	return trial{contract: listOf(tools), plain: calls, sent: calls}
}

// cornerValues have NULL where a strict call has a null, and a plain one nothing.
var cornerValues = strings.Fields(`"1" "12\n" "١٢" "a" "É" "😀" "\n" "é\u0301" "" "a@example.com" "a@" "2024-02-29" "2023-02-29"
	"2024-02-29T23:59:60Z" "2024-02-29t01:00:00+01:00" "2024-02-29T01:00:00" "123e4567-e89b-12d3-a456-426614174000"
	"https://example.com/a" "//example.com" "10.0.0.1" "010.0.0.1" 1 1.0 3.0 1e2 19.99 0.07 19.999 true [] [1,true] [1,1.0] {}
	{"a":"2024-02-29"NULL} {"a":"soon"NULL} {"c":[{"a":"2024-02-29"NULL}]NULL} [{"a":"2024-02-29"NULL}] [{"a":1NULL}]`)

func cornersTrial(target string) trial {
	tr := trial{contract: must(compile.File(ownCases + "/agree/toolprobe.yaml")), target: target}
	random := rand.New(rand.NewPCG(1, 2))
	for _, tool := range tr.contract.Tools() {
		for range schematest.Rounds(250) {
			var plain, sent []string
			for _, name := range []string{"a", "b", "c", "__proto__"} {
				value, isDeclared := cornerValues[random.IntN(len(cornerValues))], len(name) == 1
				member := `"` + name + `":` + value
				switch {
				case random.IntN(12) == 0 || (isDeclared && random.IntN(4) == 0):
					plain, sent = append(plain, member), append(sent, member)
				case target != "" && isDeclared && bytes.Contains(tool.Args, []byte(`"`+name+`":{`)):
					sent = append(sent, `"`+name+`":null`)
				}
			}
			call := func(members []string, null string) labelledCall {
				return labelledCall{Tool: tool.Name, Args: strings.ReplaceAll("{"+strings.Join(members, ",")+"}", "NULL", null)}
			}
			null := map[bool]string{true: `,"b":null`}[target != "" && tool.Name == "nested"]
			tr.plain, tr.sent = append(tr.plain, call(plain, "")), append(tr.sent, call(sent, null))
		}
	}
	return tr
}

// A judge returns 1 for each call that reaches the handler, and 0 for each other.
type judge func(t *testing.T, tr trial, dir string) string

func connectToMock(t *testing.T, contract *compile.Contract) *mcp.ClientSession {
	server, listener := must(mock.New(contract, mock.Options{})), must(mock.Listen("0"))
	go func() { _ = server.Serve(t.Context(), listener) }()
	transport := &mcp.StreamableClientTransport{Endpoint: "http://" + listener.Addr().String()}
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil))
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func mockVerdicts(t *testing.T, tr trial) string {
	session := connectToMock(t, tr.contract)
	var verdicts strings.Builder
	for _, call := range tr.plain {
		result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.Tool, Arguments: json.RawMessage(call.Args)}))
		verdicts.WriteString(digit(!result.IsError))
	}
	return verdicts.String()
}

func digit(isAccepted bool) string { return map[bool]string{true: "1", false: "0"}[isAccepted] }

// runJudge writes the bindings into dir/tools and other files into dir, and runs commands. The last one judges.
func runJudge(t *testing.T, tr trial, dir string, bindings []gen.File, others map[string]string, commands ...[]string) string {
	files := map[string][]byte{}
	for _, file := range bindings {
		files[filepath.Join(dir, "tools", file.Path)] = file.Content
	}
	for name, content := range others {
		files[filepath.Join(dir, name)] = []byte(content)
	}
	must(0, atomicfile.Apply(files, nil))
	var out bytes.Buffer
	calls := linesOf(tr.sent)
	for _, words := range commands {
		out.Reset()
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, bytes.NewReader(calls), &out, &out
		if err := cmd.Run(); err != nil {
			t.Fatalf("%s: %v\n%s", words[0], err, &out)
		}
	}
	return out.String()
}

func runGo(t *testing.T, tr trial, dir, program string) string {
	bindings := must(gen.Go(tr.contract, gen.GoOptions{Package: "tools", Target: tr.target}))
	_, requirements, _ := strings.Cut(string(must(os.ReadFile("../go.mod"))), "\n")
	others := map[string]string{
		"go.mod": "module example.com/agent\n" + requirements, "go.sum": string(must(os.ReadFile("../go.sum"))),
		"main.go": program,
	}
	return runJudge(t, tr, dir, bindings, others, []string{"go", "run", "."})
}

func goVerdicts(t *testing.T, tr trial, dir string) string {
	replies := runGo(t, tr, dir, string(must(os.ReadFile(ownCases+"/echo.go.txt"))))
	var verdicts strings.Builder
	for _, reply := range decodeLines[struct{ Received string }]([]byte(replies)) {
		verdicts.WriteString(digit(reply.Received != ""))
	}
	return verdicts.String()
}

func environment(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Skip("needs $" + variable)
	}
	return os.Getenv(variable)
}

func typeScriptVerdicts(t *testing.T, tr trial, dir string) string {
	const script = `import { readFileSync } from "node:fs";
import { createMock, dispatch } from "./out/index.js";
for (const call of readFileSync(0, "utf8").trim().split("\n").map((line) => JSON.parse(line))) {
  const mock = createMock();
  await dispatch(mock, call.Tool, call.Args);
  process.stdout.write(String(mock.calls.length));
}`
	return runTypeScript(t, tr, dir, script)
}

func runTypeScript(t *testing.T, tr trial, dir, script string) string {
	modules := filepath.Join(environment(t, "TOOLPROBE_NODE_PROJECT"), "node_modules")
	must(0, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	bindings := must(gen.TypeScript(tr.contract, gen.TypeScriptOptions{Target: tr.target}))
	build := strings.Fields("node node_modules/typescript/bin/tsc --strict --skipLibCheck --module nodenext --outDir out tools/index.ts")
	others := map[string]string{"judge.js": script, "package.json": `{"type":"module"}`}
	return runJudge(t, tr, dir, bindings, others, build, []string{"node", "judge.js"})
}

func pythonVerdicts(t *testing.T, tr trial, dir string) string {
	const script = `import json, sys, tools
for call in map(json.loads, sys.stdin.buffer):
    mock = tools.Mock()
    tools.dispatch_sync(mock, call["Tool"], call["Args"])
    print(len(mock.calls), end="")`
	return runPython(t, tr, dir, script)
}

func runPython(t *testing.T, tr trial, dir, script string) string {
	python := environment(t, "TOOLPROBE_PYTHON")
	bindings := must(gen.Python(tr.contract, gen.PythonOptions{Target: tr.target}))
	return runJudge(t, tr, dir, bindings, nil, []string{python, "-c", script})
}
