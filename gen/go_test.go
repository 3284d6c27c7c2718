package gen_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

var casesDir = flag.String("cases", "", "a folder with tools.json and values.jsonl, to measure the bindings on")

const ownCases = "../testdata/bindings"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// moduleFiles make dir a module that has our dependencies' versions and nothing of toolprobe.
func moduleFiles(dir string) map[string][]byte {
	return map[string][]byte{
		dir + "/go.mod": regexp.MustCompile(`module .*`).ReplaceAll(must(os.ReadFile("../go.mod")), []byte("module example.com/agent")),
		dir + "/go.sum": must(os.ReadFile("../go.sum")),
	}
}

func newModule(t *testing.T, contract *compile.Contract, extra map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	files := moduleFiles(dir)
	for _, file := range must(gen.Go(contract, gen.GoOptions{Package: "tools", MCPImportPath: "example.com/agent/tools"})) {
		if !bytes.Equal(must(format.Source(file.Content)), file.Content) || regexp.MustCompile(`(?m)^\s*//(go:| \+build)`).Match(file.Content) {
			t.Errorf("%s is not gofmt-clean, or has a directive", file.Path)
		}
		files[filepath.Join(dir, "tools", file.Path)] = file.Content
	}
	for name, from := range extra {
		files[filepath.Join(dir, name)] = must(os.ReadFile(filepath.Join(ownCases, from)))
	}
	if err := atomicfile.Apply(files, nil); err != nil {
		t.Fatal(err)
	}
	return dir
}

func goCommand(t testing.TB, dir string, input []byte, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s%s", args[0], err, out, &stderr)
	}
	return out
}

type labelledCall struct {
	Tool, Args string
	Valid      bool
}

func decodeLines[T any](data []byte) (all []T) {
	for line := range bytes.Lines(data) {
		all = append(all, *new(T))
		must(0, json.Unmarshal(line, &all[len(all)-1]))
	}
	return all
}

// checkCalls runs calls through generated code. A valid one must reach the handler, with all that is declared unchanged.
func checkCalls(t *testing.T, contract *compile.Contract, lines []byte) {
	t.Helper()
	dir := newModule(t, contract, map[string]string{"main.go": "echo.go.txt"})
	goCommand(t, dir, nil, "vet", "./tools")
	replies := decodeLines[struct{ Received, Reply string }](goCommand(t, dir, lines, "run", "."))
	schemas := map[string]*canon.Schema{}
	for _, tool := range contract.Tools() {
		schemas[tool.Name] = schematest.Read(t, string(tool.Args))
	}
	agreed, valid, unchanged := 0, 0, 0
	calls := decodeLines[labelledCall](lines)
	for i, call := range calls {
		if call.Valid != (replies[i].Received != "") {
			t.Errorf("%+v: %s\n%s", call, replies[i].Reply, canon.Fingerprint(schemas[call.Tool]))
			continue
		}
		if agreed++; !call.Valid {
			continue
		}
		place := new(shape.Views).Of(schemas[call.Tool])
		if valid++; keepsDeclared(place, schematest.Value(t, call.Args), schematest.Value(t, replies[i].Received)) {
			unchanged++
		} else {
			t.Errorf("%s: %s came back as %s\n%s", call.Tool, call.Args, replies[i].Received, canon.Fingerprint(schemas[call.Tool]))
		}
	}
	t.Logf("%d of %d verdicts agree; %d of %d valid calls come back unchanged", agreed, len(calls), unchanged, valid)
}

// keepsDeclared allows only the loss of keys that an object's schema says nothing of.
func keepsDeclared(place *shape.Place, sent, received any) bool {
	if jsonvalue.Equal(sent, received) {
		return true
	}
	for _, v := range place.Fitting(sent, new(validate.Validator)) {
		object, isObject := sent.(map[string]any)
		kept, _ := received.(map[string]any)
		list, isList := sent.([]any)
		keptList, _ := received.([]any)
		same := (isObject && kept != nil && len(kept) <= len(object)) || (isList && len(list) == len(keptList))
		for key, value := range object {
			if again, ok := kept[key]; ok {
				same = same && keepsDeclared(v.Property(key), value, again)
			} else {
				same = same && len(v.Property(key).Sure) == 0
			}
		}
		for i := range list {
			same = same && keepsDeclared(v.Item(i), list[i], keptList[i])
		}
		if same {
			return true
		}
	}
	return false
}

func TestLabelledCalls(t *testing.T) {
	t.Parallel()
	dir, file := ownCases, "toolprobe.yaml"
	if *casesDir != "" {
		dir, file = *casesDir, "tools.json"
	}
	checkCalls(t, must(compile.File(filepath.Join(dir, file))), must(os.ReadFile(filepath.Join(dir, "values.jsonl"))))
}

// randomCalls returns a tool for each seed, and calls of each that our validator has labelled.
func randomCalls(t *testing.T, seeds, callsEach int) (tools []string, calls []labelledCall) {
	universe := schematest.Values()
	for seed := range schematest.Rounds(seeds) {
		g := schematest.NewGenerator(seed)
		inner := strings.ReplaceAll(jsonvalue.String(g.Schema()), `"#"`, `"#/properties/x"`)
		text := `{"type":"object","properties":{"x":` + inner + `}}`
		tools = append(tools, fmt.Sprintf(`{"name":"t%d","inputSchema":%s}`, seed, text))
		s := schematest.Read(t, text)
		for range callsEach {
			args := map[string]any{"x": universe[g.IntN(len(universe))]}
			isValid := must(new(validate.Validator).Accepts(s, args))
			calls = append(calls, labelledCall{fmt.Sprint("t", seed), jsonvalue.String(args), isValid})
		}
	}
	return tools, calls
}

func listOf(tools []string) *compile.Contract {
	return must(compile.Bytes("tools.json", []byte("["+strings.Join(tools, ",")+"]")))
}

func linesOf(calls []labelledCall) (lines []byte) {
	for _, call := range calls {
		lines = append(append(lines, must(json.Marshal(call))...), '\n')
	}
	return lines
}

func TestRandomSchemas(t *testing.T) {
	t.Parallel()
	tools, calls := randomCalls(t, 40, 30)
	checkCalls(t, listOf(tools), linesOf(calls))
}

// The texts are labelled as Node's RegExp does.
func TestPatternsMatchAsECMA262(t *testing.T) {
	t.Parallel()
	var tools []any
	var calls []byte
	for i, c := range []struct{ pattern, yes, no string }{
		{`^(x\1){2}$`, "xx", "xxx"},
		{`^(?:\1y(x))+$`, "yxyx", "yxxyx"},
		{`^(x?)+\1$`, "xx", "x"},
		{`^(?:(a)|b)*\1$`, "ab", "aba"},
		{`^(\p{Extended_Pictographic}|\p{Emoji_Component})+$`, "👍🏽", "a"},
	} {
		name, text := fmt.Sprint("t", i), map[string]any{"type": "string", "pattern": c.pattern}
		input := map[string]any{"type": "object", "properties": map[string]any{"x": text}}
		tools = append(tools, map[string]any{"name": name, "inputSchema": input})
		for _, x := range []string{c.yes, c.no} {
			call := labelledCall{name, jsonvalue.String(map[string]any{"x": x}), x == c.yes}
			calls = append(append(calls, must(json.Marshal(call))...), '\n')
		}
	}
	checkCalls(t, must(compile.Bytes("tools.json", jsonvalue.Append(nil, tools))), calls)
}

func TestAssertedFormatsAndClosedArguments(t *testing.T) {
	t.Parallel()
	const contract = `{contract: v1, formats: assert, unknown_args: reject, $defs: {Day: {type: string, format: date}}, tools: [
		{name: a, description: A., args: {day: {$ref: "#/$defs/Day"}, to: {type: string, format: email, pattern: "(?i)^X"}}},
		{name: b, description: B., input_schema: {allOf: [{properties: {days: {items: {$ref: "#/$defs/Day"}}}}]}}]}`
	var calls []byte
	for _, call := range []labelledCall{
		{"a", `{"day":"2024-02-29","to":"x@example.com"}`, true}, {"a", `{"day":"2023-02-29"}`, false},
		{"a", `{"to":"x"}`, false}, {"a", `{"to":"y@example.com"}`, false}, {"a", `{"dya":"2024-02-29"}`, false},
		{"b", `{"days":["2030-01-31"]}`, true}, {"b", `{"days":["soon"]}`, false}, {"b", `{"other":1}`, false},
	} {
		calls = append(append(calls, must(json.Marshal(call))...), '\n')
	}
	checkCalls(t, must(compile.Bytes("toolprobe.yaml", []byte(contract))), calls)
}

func TestUsage(t *testing.T) {
	t.Parallel()
	dir := newModule(t, must(compile.File(ownCases+"/toolprobe.yaml")), map[string]string{"usage_test.go": "usage_test.go.txt"})
	goCommand(t, dir, nil, "test", ".")
}

func TestNamesAreStable(t *testing.T) {
	generate := func(args, otherTools string, previous []gen.File) ([]gen.File, string) {
		text := "contract: v1\ntools: [" + otherTools + "{name: getUser, description: G., args: {" + args + "}}]"
		files := must(gen.Go(must(compile.Bytes("c.yaml", []byte(text))), gen.GoOptions{Package: "p", Previous: previous}))
		var all strings.Builder
		for _, file := range files {
			all.Write(file.Content)
		}
		return files, strings.Join(strings.Fields(all.String()), " ")
	}
	expect := func(code string, wants ...string) {
		t.Helper()
		for _, want := range wants {
			if !strings.Contains(code, want) {
				t.Errorf("the code lacks %s", want)
			}
		}
	}
	for _, args := range []string{"userId: string, user_id: string", "user_id: string, userId: string"} {
		_, code := generate(args, "", nil)
		expect(code, `("user_id", &x.UserID)`, `("userId", &x.UserID_`)
	}
	first, _ := generate("userId: {enum: [MHz]}", "", nil)
	grown := func(previous []gen.File) ([]gen.File, string) {
		return generate("user_id: {enum: [a]}, userId: {enum: [mhz, MHZ, M_hz, MHz]}", "{name: get_user, description: G., args: {a: string}}, ", previous)
	}
	second, code := grown(first)
	expect(code, `("userId", &x.UserID)`, `ToolGetUser = "getUser"`, `GetUserUserIDMHz GetUserUserID = "MHz"`, "GetUserArgs holds the arguments of getUser.")
	if _, again := grown(second); again != code {
		t.Error("a second run changes the output")
	}

	const union = "u: {anyOf: [{properties: {id: string}, required: [id], type: object}, {properties: {name: string%s}, required: [name], type: object}]}"
	first, _ = generate("size: {type: integer, default: 1}, m: {properties: {a: string}, additionalProperties: string}, "+fmt.Sprintf(union, ""), "", nil)
	for range 2 {
		first, code = generate("size: {type: integer, default: 1}, get_size: string, m: {properties: {a: string, extra: string}, additionalProperties: string}, "+
			fmt.Sprintf(union, ", id: string"), "", first)
		expect(code, ") GetSize() int64", "withRest(&x.Extra)", "ID *GetUserUID")
	}
}
