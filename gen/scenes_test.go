package gen_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
)

// scene is played in order, by one mock. A failure's text starts with "!", and "!" alone stands for any.
var scene = []struct{ tool, args, want string }{
	{"book", `{}`, `{"code":"usual"}`},
	{"book", `{"to":"Atlantis","seats":1}`, `!{"error":"no such place"}`},
	{"book", `{"to":"Oslo","seats":"two"}`, `!`},
	{"read", `{"path":"empty"}`, "!{\"error\":\"${locked}\u00a0\"}"},
	{"book", `{"to":"Oslo"}`, "!{\"error\":\"try `again`\"}"},
	{"book", `{"to":"oslo"}`, `{"code":"usual"}`},
	{"book", `{"to":"Oslo","seats":2}`, "!{\"error\":\"try `again`\"}"},
	{"book", `{"to":"Oslo","seats":2}`, `{"code":"usual"}`},
	{"book", `{"to":"Oslo","seats":2.0,"undeclared":1}`, `{"code":"pair","paid":true}`},
	{"book", `{"to":"Atlantis","price":19.9}`, `!{"error":"no such place"}`},
	{"book", `{"price":1.99e1}`, `{"code":"cheap"}`},
	{"book", `{"window":false}`, `{"code":"aisle"}`},
	{"book", `{"window":true}`, `{"code":"usual"}`},
	{"book", `{"note":null}`, `{"code":"no note"}`},
	{"book", `{"note":""}`, `{"code":"blank note"}`},
	{"book", `{"stops":[]}`, `{"code":"direct"}`},
	{"book", `{"stops":[{"city":"Ås"}]}`, `{"code":"usual"}`},
	{"book", `{"stops":[{"city":"Ås","minutes":2},{"city":"Ski"}]}`, `{"code":"two stops"}`},
	{"book", `{"stops":[{"city":"Ski"},{"city":"Ås"}]}`, `{"code":"usual"}`},
	{"book", `{"stops":[{"city":"Ås"},{},{}]}`, `{"code":"usual"}`},
	{"book", `{"card":{"kind":"visa","digits":"1"}}`, `{"code":"visa"}`},
	{"book", `{"card":{}}`, `{"code":"usual"}`},
	{"book", `{"tags":{"__proto__":"a"}}`, `{"code":"proto"}`},
	{"book", `{"tags":{"constructor":"a"}}`, `{"code":"constructor"}`},
	{"book", `{"tags":{}}`, `{"code":"usual"}`},
	{"book", `{"any":1.0}`, `{"code":"one"}`},
	{"book", `{"any":true}`, `{"code":"usual"}`},
	{"book", `{"any":"1"}`, `{"code":"usual"}`},
	{"book", `{"any":{"$ref":"#"}}`, `{"code":"data"}`},
	{"book", `{"pay":{"voucher":"v","pin":"1"}}`, `{"code":"pin"}`},
	{"book", `{"pay":{"cash":1,"voucher":"v","pin":"1"}}`, `{"code":"pin"}`},
	{"read", `{"path":"empty"}`, ``},
	{"read", `{"path":"json"}`, `{"a": 1}`},
	{"read", `{}`, " `a` \"\"\" ${b} \\n\n\u2028😀\""},
}

type reply struct {
	Content string
	IsError bool
}

// TestMocksPlayOneScene needs the same variables as [TestLanguagesAgree].
func TestMocksPlayOneScene(t *testing.T) {
	t.Parallel()
	tr := trial{contract: must(compile.File(ownCases + "/agree/scenes.yaml"))}
	if findings := lint.Check(tr.contract, lint.Options{}); len(findings) > 0 {
		t.Fatal(findings)
	}
	for _, step := range scene {
		tr.sent = append(tr.sent, labelledCall{Tool: step.tool, Args: step.args})
	}
	players := map[string]func(*testing.T, trial) []reply{
		"mock": mockReplies, "go": goReplies, "ts": typeScriptReplies, "python": pythonReplies,
	}
	for name, play := range players {
		t.Run(name, func(t *testing.T) {
			replies := play(t, tr)
			if len(replies) != len(scene) {
				t.Fatalf("%d replies to %d calls", len(replies), len(scene))
			}
			for i, step := range scene {
				got := replies[i].Content
				if replies[i].IsError {
					got = "!" + got
				}
				if got != step.want && (step.want != "!" || !replies[i].IsError) {
					t.Errorf("call %d, %s %s: got %q, want %q", i, step.tool, step.args, got, step.want)
				}
			}
		})
	}
}

func mockReplies(t *testing.T, tr trial) (replies []reply) {
	session := connectToMock(t, tr.contract)
	for _, call := range tr.sent {
		result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.Tool, Arguments: json.RawMessage(call.Args)}))
		replies = append(replies, reply{result.Content[0].(*mcp.TextContent).Text, result.IsError})
	}
	return replies
}

func goReplies(t *testing.T, tr trial) []reply {
	return decodeLines[reply]([]byte(runGo(t, tr, t.TempDir(), string(must(os.ReadFile(ownCases+"/agree/play.go.txt"))))))
}

func typeScriptReplies(t *testing.T, tr trial) []reply {
	const script = `import { readFileSync } from "node:fs";
import { createMock, dispatch } from "./out/index.js";
const mock = createMock();
for (const call of readFileSync(0, "utf8").trim().split("\n").map((line) => JSON.parse(line))) {
  console.log(JSON.stringify(await dispatch(mock, call.Tool, call.Args)));
}`
	return decodeLines[reply]([]byte(runTypeScript(t, tr, t.TempDir(), script)))
}

func pythonReplies(t *testing.T, tr trial) []reply {
	const script = `import json, sys, tools
mock = tools.Mock()
for call in map(json.loads, sys.stdin.buffer):
    result = tools.dispatch_sync(mock, call["Tool"], call["Args"])
    print(json.dumps({"content": result.content, "isError": result.is_error}))`
	return decodeLines[reply]([]byte(runPython(t, tr, t.TempDir(), script)))
}

// Each program plays a queued failure, which uses up no case, gives up on the late answer, and gets the next one.
func TestMocksAnswerLate(t *testing.T) {
	t.Parallel()
	const goProgram = `package main
import ("context"; "fmt"; "example.com/agent/tools")
func main() {
	var mock tools.Mock
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	mock.FailNext("stall", "down")
	for range 3 {
		answer, err := mock.Stall(ctx, tools.StallArgs{})
		if err == context.Canceled { answer = "late" } else if err != nil { answer = err.Error() }
		fmt.Println(answer)
	}
}`
	const typeScriptProgram = `import { setTimeout } from "node:timers/promises";
import { createMock, dispatch } from "./out/index.js";
const mock = createMock();
mock.failNext("stall", "down");
for (let i = 0; i < 3; i++) {
  console.log((await Promise.race([dispatch(mock, "stall", {}), setTimeout(20, { content: "late" })])).content);
}
process.stdout.write("", () => process.exit());`
	const pythonProgram = `import asyncio, tools
async def main():
    mock = tools.Mock()
    mock.fail_next("stall", "down")
    print((await tools.dispatch(mock, "stall")).content)
    try:
        await asyncio.wait_for(mock.stall({}), 0.02)
    except asyncio.TimeoutError:
        print("late")
    print((await tools.dispatch(mock, "stall")).content)
asyncio.run(main())`
	tr := trial{contract: must(compile.File(ownCases + "/agree/scenes.yaml"))}
	for name, language := range map[string]struct {
		run     func(t *testing.T, tr trial, dir, program string) string
		program string
	}{"go": {runGo, goProgram}, "ts": {runTypeScript, typeScriptProgram}, "python": {runPython, pythonProgram}} {
		t.Run(name, func(t *testing.T) {
			const want = "{\"error\":\"down\"}\nlate\ndone\n"
			if got := language.run(t, tr, t.TempDir(), language.program); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
