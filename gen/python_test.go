package gen_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
)

// What needs Python is in .ci/python.

func pythonOf(tools string, previous []gen.File) []gen.File {
	contract := must(compile.Bytes("c.yaml", []byte("{contract: v1, tools: ["+tools+"]}")))
	return must(gen.Python(contract, gen.PythonOptions{Previous: previous}))
}

func expectPython(t *testing.T, files []gen.File, wants ...string) {
	t.Helper()
	var code strings.Builder
	for _, file := range files {
		code.Write(file.Content)
	}
	for _, want := range wants {
		if !strings.Contains(code.String(), want) {
			t.Errorf("the code lacks %s", want)
		}
	}
}

func TestPythonIdentifiers(t *testing.T) {
	for _, c := range []struct{ tool, method, args string }{
		{"get_user", "get_user", "GetUserArgs"},
		{"getHTMLUrl", "get_html_url", "GetHTMLURLArgs"},
		{"s3.list-v2", "s3_list_v2", "S3ListV2Args"},
		{"import", "import_", "ImportArgs"},
		{"calls", "calls_", "CallsArgs"},
		{"__init__", "init", "InitArgs"},
		{"3d", "x3d", "X3dArgs"},
		{"año", "año", "AñoArgs"},
		{"aﬁ", "aufb01", "AUFB01Args"},
	} {
		files := pythonOf("{name: "+c.tool+", description: T., args: {a: string}}", nil)
		expectPython(t, files, "def "+c.method+"(self, args: _types."+c.args+", /) -> str:")
	}
}

func TestPythonNamesAreStable(t *testing.T) {
	const old, newcomer = "{name: getUser, description: G., args: {a: string}}", "{name: get_user, description: G., args: {b: string}},"
	expectPython(t, pythonOf(old+","+newcomer, nil), `"get_user": get_user_spec`, `"getUser": get_user_E28E_spec`)
	grown := pythonOf(newcomer+old, pythonOf(old, nil))
	expectPython(t, grown, `"getUser": get_user_spec`, `Literal["getUser"], value: object) -> _types.GetUserArgs:`)
	const withResult = "{name: get_user, description: G., output_schema: {properties: {b: string}}},"
	both := pythonOf(withResult+old, pythonOf(old, nil))
	expectPython(t, both, "get_user_BF1E_spec: Spec[_types.GetUser_BF1EArgs, _types.GetUser_BF1EResult]")
	if !reflect.DeepEqual(pythonOf(newcomer+old, grown), grown) {
		t.Error("a second run changes the output")
	}
}

func TestPythonTypes(t *testing.T) {
	for schema, want := range map[string]string{
		`{type: [integer, "null"]}`:                                "    a: NotRequired[int | None]\n",
		`{enum: [1.0, 1, 1e3]}`:                                    "TA: TypeAlias = Literal[1, 1000]\n",
		`{type: object, additionalProperties: boolean}`:            "    a: NotRequired[dict[str, bool]]\n",
		`{type: array, items: {$ref: "#"}}`:                        `    a: NotRequired["list[TArgs]"]`,
		`{type: array, items: {$ref: "#/properties/a"}}`:           `TA: TypeAlias = list["TA"]`,
		`{type: array, prefixItems: [string], items: false}`:       "TA: TypeAlias = tuple[()] | tuple[str]\n",
		`{type: object, properties: {in: number}, required: [in]}`: `"in": float,`,
		`{type: array, prefixItems: [{}], minItems: 1, items: {}}`: "TA: TypeAlias = tuple[Any, Unpack[tuple[Any, ...]]]\n",
	} {
		expectPython(t, pythonOf("{name: t, description: T., input_schema: {type: object, properties: {a: "+schema+"}}}", nil), want)
	}
}

func TestPythonKeepsTextOutOfComments(t *testing.T) {
	ownComments := regexp.MustCompile(`\A` + regexp.QuoteMeta(gen.PythonHeader) + `\n# fmt: off\n# ruff: .*\n`)
	unsafe := regexp.MustCompile(`(?m)^# mypy:|[\x00\x{2028}\x{202e}\x{200b}]`)
	for _, file := range must(gen.Python(must(compile.File(ownCases+"/python/odd.yaml")), gen.PythonOptions{})) {
		if !ownComments.Match(file.Content) || unsafe.Match(file.Content) {
			t.Errorf("%s lacks the header, or has text that is obeyed or hidden", file.Path)
		}
	}
}
