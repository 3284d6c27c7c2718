package lsp

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/gate/rulebook"
	"github.com/toolprobe/toolprobe/schema/diag"
)

const booking = `contract: v1
tools:
  - name: book
    description: Book seats.
    args:
      to: string
      seats: {type: integer, maximum: 9}
    required_args: [to]
`

func replaced(content string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(content)
}

// onDisk returns the options of a command.
func onDisk(settings Settings) gate.Options {
	options := settings.Gate
	options.Open, options.Now = func(name string) (io.ReadCloser, error) { return os.Open(name) }, settings.Clock()
	return options
}

// The editor has each example unsaved, and the command has it on disk.
func TestEditorAndCommandsAgreeOnEveryExample(t *testing.T) {
	for _, rule := range rulebook.All() {
		words := strings.Fields(rule.Example.Run)
		if len(words) == 0 || (rule.Command != "lint" && rule.Command != "diff") {
			continue
		}
		t.Run(rule.Code, func(t *testing.T) {
			settings, name := testSettings(), rule.Example.Failing.Name
			if i := slices.Index(words, "--target"); i >= 0 {
				settings.Gate.Targets = words[i+1 : i+2]
			}
			project(t, nil)
			for _, given := range rule.Example.Given {
				save(t, map[string]string{given.Name: string(given.Data)})
			}
			if rule.Command == "diff" {
				must(t, os.Rename(words[1], name))
				commit(t)
			}
			save(t, map[string]string{name: string(rule.Example.Failing.Data)})
			findings := commandFindings(t, onDisk(settings), name, rule.Command == "diff")
			isShown := rule.Command == "lint" || rule.Severity != diag.SeverityInfo
			if isShown != slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Code == rule.Code }) {
				t.Fatalf("the command gives %v", findings)
			}
			save(t, map[string]string{name: string(rule.Example.Mended.Data)})
			e := startWith(t, utf16Units, settings)
			e.write(name, string(rule.Example.Failing.Data))
			var want, got []string
			for _, f := range findings {
				want = append(want, fmt.Sprintln(f.Code, severityOf(f.Severity), f.Line, f.Column, report.Describe(f)))
			}
			var shown []protocol.Diagnostic
			e.until(func() string { return fmt.Sprintf("got  %q\nwant %q", got, want) }, func() (isCurrent bool) {
				shown, isCurrent = e.latest(name)
				got = nil
				for _, d := range shown {
					got = append(got, fmt.Sprintln(d.Code, d.Severity, d.Range.Start.Line+1, d.Range.Start.Character+1, d.Message))
				}
				return isCurrent && slices.Equal(got, want)
			})
			for i, f := range findings {
				hasEnd := f.EndColumn != f.Column
				if end := shown[i].Range.End; hasEnd && (int(end.Line) != f.EndLine-1 || int(end.Character) != f.EndColumn-1) {
					t.Errorf("%s ends at %v", f, end)
				}
			}
		})
	}
}

func commandFindings(t *testing.T, options gate.Options, name string, compares bool) []diag.Finding {
	t.Helper()
	linted, err := gate.Lint(options, name)
	must(t, err)
	if !compares {
		return linted.Findings
	}
	compared, err := gate.Diff(t.Context(), options, gate.Comparison{From: "HEAD", File: name, IsFileNamed: true})
	must(t, err)
	isInfo := func(f diag.Finding) bool { return f.Severity == diag.SeverityInfo }
	return append(linted.Findings, slices.DeleteFunc(compared.Findings[compared.Faults:], isInfo)...)
}

func TestPositions(t *testing.T) {
	const flow = `tools: [{name: go, description: "🚆 é 中", args: {"🚆": string, to: string}, requierd_args: [to], triggers: ["🚆 {to}"]}]`
	const plain = "contract: v1\n" + flow + "\n"
	variants := map[string]string{
		"emoji":                plain,
		"CRLF":                 replaced(plain, "\n", "\r\n"),
		"BOM":                  "\ufeff" + flow + "\r\ncontract: v1\r\n",
		"line separator":       replaced(plain, "é", "é\u2028 \u0085 "),
		"CR":                   replaced(plain, "\n", "\r"),
		"flow YAML":            "{contract: v1, # \u2028\r" + replaced(flow, "é", "é\u2028 \u0085 ") + "}",
		"JSON after a comment": "# \u2029\n{\"contract\": \"v1\",\r" + flow + "}",
		"JSON": "\ufeff{\"contract\": \"v1\",\r\n" + `"tools": [{"name": "go", "description": "🚆 ` + "\u2028" +
			`",` + "\r" + `"args": {"to": "string"}, "requierd_args": ["to"], "triggers": ["\ud83d\ude86 {to}"]}]}`,
	}
	for name, content := range variants {
		for _, encoding := range []protocol.PositionEncodingKind{utf8Units, utf16Units} {
			t.Run(name+" in "+string(encoding), func(t *testing.T) {
				project(t, nil)
				e, key := startWith(t, encoding, testSettings()), "requierd_args"
				if name == "JSON" {
					key = `"requierd_args"`
				}
				e.write(own, content)
				fixed := e.edited(e.actions(own, e.await(own, "misspelt-key "+key)[0].Range)[0].Edit)[own]
				same(t, []string{fixed}, replaced(content, "requierd", "required"))
				e.write(own, fixed)
				renamed, err := e.rename(own, "{t|o}", "city")
				must(t, err)
				want := replaced(fixed, "to:", "city:", `"to"`, `"city"`, "[to]", "[city]", "{to}", "{city}")
				same(t, []string{renamed[own]}, want)
			})
		}
	}
}

func TestConfigurationCounts(t *testing.T) {
	project(t, map[string]string{gate.ConfigName: "rules: {misspelt-key: warning}\n"})
	e := start(t)
	e.write(own, replaced(booking, "required_", "requierd_"))
	if d := e.await(own, "misspelt-key requierd_args")[0]; d.Severity != protocol.DiagnosticSeverityWarning {
		t.Errorf("the severity is %v", d.Severity)
	}
	save(t, map[string]string{gate.ConfigName: "rules: {misspelt-key: \"off\"}\n"})
	e.await(own)
	e.write(gate.ConfigName, "rules: {misspelt-key: error}\n")
	e.await(own, "misspelt-key requierd_args")
	e.write(gate.ConfigName, "rules: {misspelt-key: loud}\n")
	e.await(gate.ConfigName, " loud}")
}

func TestUnsavedTextOfAReferencedFile(t *testing.T) {
	const types = "$defs:\n  Seats: {type: integer, maximum: 9}\n"
	contract := replaced(booking, "{type: integer, maximum: 9}", `{$ref: "../types.yaml#/$defs/Seats"}`)
	project(t, map[string]string{"api/" + own: contract, "types.yaml": types})
	commit(t)
	e := start(t)
	e.write("types.yaml", replaced(types, "9", "6, minimun: 1")) // The contract is not open.
	e.await("types.yaml", "misspelt-key minimun", "arg-narrowed maximum: 6")
	e.open("api/" + own)
	e.write("types.yaml", replaced(types, "Seats", "Places"))
	e.until(func() string { return "the reference still resolves" }, func() bool {
		shown, _ := e.latest("api/" + own)
		return len(shown) > 0 && shown[0].Code == protocol.String("unresolved-ref")
	})
	e.close("types.yaml")
	e.await("api/" + own)
	e.await("types.yaml")
}

func TestAReferencedFileThatWasNeverSaved(t *testing.T) {
	project(t, nil)
	e := start(t)
	e.write(own, replaced(booking, "to: string", "to: {$ref: city.yaml}"))
	e.await(own, "unresolved-ref $ref: city.yaml")
	e.write("city.yaml", "type: string\n")
	e.await(own)
}

func TestAMisspeltFileNameHasAFix(t *testing.T) {
	right := replaced(booking, "to: string", `to: {$ref: "shared/types.yaml#/$defs/City"}`)
	project(t, map[string]string{"shared/types.yaml": "$defs: {City: string}\n"})
	e := start(t)
	for _, slip := range []string{"type.yaml", "types.yml"} {
		e.write(own, replaced(right, "types.yaml", slip))
		shown := e.await(own, `unresolved-ref $ref: "shared/`+slip+`#/$defs/City"`)
		fixes := e.actions(own, shown[0].Range)
		if len(fixes) != 1 || *fixes[0].IsPreferred {
			t.Fatalf("%s has the fixes %v", slip, fixes)
		}
		same(t, []string{e.edited(fixes[0].Edit)[own]}, right)
	}
}

func TestAFileThatDoesNotLoad(t *testing.T) {
	project(t, nil)
	e := start(t)
	e.write(own, replaced(booking, "required_", "requierd_")+"  - name: cancel\n    args: {id: string}\n")
	e.await(own, "misspelt-key requierd_args", " name: cancel")
	e.write(own, booking+"contract: v1\n")
	e.await(own, " contract: v1")
	e.close(own)
	e.await(own)
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	project(t, map[string]string{own: booking})
	e := start(t)
	e.write("compose.yaml", "services: [")
	e.write("people.json", `[{"name": "Ada"}]`)
	e.write("api.yaml", "")
	e.write("api.yaml", replaced(booking, "required_", "requierd_"))
	e.await("api.yaml", "misspelt-key requierd_args")
	must(t, e.server.Shutdown(t.Context()))
	must(t, e.server.Exit(t.Context()))
	must(t, <-e.served)
	for _, name := range []string{"compose.yaml", "people.json", own} {
		if shown, _ := e.latest(name); len(shown) > 0 {
			t.Errorf("%s shows %v", name, shown)
		}
	}
}

func TestExitWithoutShutdown(t *testing.T) {
	project(t, nil)
	e := start(t)
	must(t, e.server.Exit(t.Context()))
	if err := <-e.served; !errors.Is(err, ErrNoShutdown) {
		t.Error(err)
	}
}

func TestNothingIsStartedOrFetched(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request came") }))
	defer remote.Close()
	contract := "# Written by: toolprobe import -- git init started\n" + booking
	project(t, map[string]string{
		own: contract,
		".mcp.json": `{"mcpServers": {"local": {"command": "git", "args": ["init", "started"]}, "remote": {"url": "` +
			remote.URL + `"}}}`,
	})
	commit(t)
	e := start(t)
	e.open(".mcp.json")
	e.write(own, replaced(contract, "9}", `6}`, "to: string", `to: {$ref: "`+remote.URL+`/a.json"}`))
	e.until(func() string { return "no break" }, func() bool {
		shown, _ := e.latest(own)
		return slices.ContainsFunc(shown, func(d protocol.Diagnostic) bool { return strings.Contains(fmt.Sprint(d.Message), "tools.book") })
	})
	e.hover(own, "name: b|ook")
	if _, err := os.Stat("started"); err == nil {
		t.Error("the command ran")
	}
}

// The time is from sending an edit to having its diagnostics. In a repository, each edit also cuts a comparison short.
func BenchmarkEditToDiagnostics(b *testing.B) {
	const tool = `  - name: tool_%d
    description: Search collection %[1]d and return matching records.
    args:
      query: {type: string, minLength: 1, description: Search text.}
      limit: {type: integer, minimum: 1, maximum: 1%[1]d}
      sort: {type: string, enum: [asc, desc, rank_%[1]d]}
      tags: {type: array, items: string, maxItems: 10}
      filter: {properties: {field: {type: string, pattern: "^[a-z_]+$"}, value: number}, required: [field]}
    required_args: [query]
    triggers: ["find {query}"]
    output_schema:
      properties: {total: integer, records: {items: {properties: {id: string, score_%[1]d: number}, required: [id]}}}
      required: [total, records]
    mock_success: {total: 1, records: [{id: a}]}
    mock_errors: [{name: timeout, response: {error: timed out}, expected_recovery_contains: try again}]
`
	var contract strings.Builder
	contract.WriteString("contract: v1\ntools:\n")
	for i := range 100 {
		fmt.Fprintf(&contract, tool, i)
	}
	project(b, map[string]string{own: contract.String()})
	commit(b)
	e := start(b)
	e.open(own)
	e.await(own)
	for i := 0; b.Loop(); i++ {
		key := fmt.Sprintf("own_key_%d", i)
		e.write(own, contract.String()+"    "+key+": 1\n")
		e.await(own, "unknown-key "+key)
	}
}
