package gen_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
)

// releasedOutput returns a contract whose names collide, and what the first release generated from it.
func releasedOutput() (contract *compile.Contract, files []gen.File) {
	for _, file := range must(txtar.ParseFile(ownCases + "/released.txtar")).Files {
		if file.Name == "second.yaml" {
			contract = must(compile.Bytes(file.Name, file.Data))
		} else if strings.HasSuffix(file.Name, ".go") {
			files = append(files, gen.File{Path: file.Name, Content: file.Data})
		}
	}
	return contract, files
}

// keptNames are those of the released output. Each depends on what was generated before it.
var keptNames = []string{
	"type HomeAddress struct { Street *string Extra_ED1B *string",
	"type HomeAddress_0A0C struct { Town *string",
	"type GetUser_BF1EArgs = HomeAddress_0A0C",
	"type ToolArgs struct",
	`ToolGetUser_BF1E = "get_user" ToolGetUser = "getUser" ToolArgs_9F4C = "args"`,
	"UserID_D875 *GetUserUserID_7502 UserID *GetUserUserID",
	`("userId", &x.UserID)`,
	`("get_size", &x.GetSize_6450)`,
	"func (x GetUserArgs) GetSize() int64",
	"withRest(&x.Extra)",
	`GetUserUserIDMHz_3A12 GetUserUserID = "m_hz" GetUserUserIDMHz GetUserUserID = "MHz"`,
}

var structTag = regexp.MustCompile("`json:.*`")

// missingNames lists the kept names that the files lack.
func missingNames(files []gen.File) []string {
	var all []string
	for _, file := range files {
		all = append(all, strings.Fields(structTag.ReplaceAllString(string(file.Content), ""))...)
	}
	code := strings.Join(all, " ")
	return slices.DeleteFunc(slices.Clone(keptNames), func(name string) bool { return strings.Contains(code, name) })
}

func regenerate(contract *compile.Contract, previous ...gen.File) []gen.File {
	return must(gen.Go(contract, gen.GoOptions{Package: "p", Previous: previous}))
}

func manifestOf(files []gen.File) gen.File {
	return files[slices.IndexFunc(files, func(file gen.File) bool { return file.Path == "names.gen.go" })]
}

func TestTheReleasesIdentifiersAreKept(t *testing.T) {
	contract, released := releasedOutput()
	if missing := missingNames(released); len(missing) > 0 {
		t.Fatalf("the release did not write %q", missing)
	}
	if missing := missingNames(regenerate(contract)); len(missing) != len(keptNames) {
		t.Fatalf("only %q depend on the previous output", missing)
	}
	if missing := missingNames(regenerate(contract, released...)); len(missing) > 0 {
		t.Errorf("lost %q", missing)
	}
}

func TestTheManifestAloneKeepsIdentifiers(t *testing.T) {
	contract, released := releasedOutput()
	upgraded := regenerate(contract, released...)
	written := string(manifestOf(upgraded).Content)
	for name, text := range map[string]string{
		"as written":          written,
		"with CRLF":           strings.ReplaceAll(written, "\n", "\r\n"),
		"in a merge conflict": "<<<<<<< ours\n" + written + "=======\n>>>>>>> theirs\n",
	} {
		again := regenerate(contract, gen.File{Path: "names.gen.go", Content: []byte(text)})
		if !reflect.DeepEqual(again, upgraded) {
			t.Errorf("%s: the output changed, and lacks %q", name, missingNames(again))
		}
	}
}

func TestTheManifestHoldsAnyName(t *testing.T) {
	const odd = `"a ''b'' ` + "``" + ` \"c\" \\ \n\u2028\ufeff."`
	withArgs := func(args string) *compile.Contract {
		text := "contract: v1\ntools: [{name: t, description: T., args: {" + args + "}}]"
		return must(compile.Bytes("c.yaml", []byte(text)))
	}
	manifest := manifestOf(regenerate(withArgs(odd + ": {enum: [x]}")))
	grown := manifestOf(regenerate(withArgs("a_b_c: {enum: [y]}, "+odd+": {enum: [x]}"), manifest))
	for line := range bytes.Lines(manifest.Content) {
		if !bytes.Contains(grown.Content, line) {
			t.Errorf("lost %s", line)
		}
	}
	if !bytes.Contains(grown.Content, []byte("TArgs.ABC_")) {
		t.Errorf("the names do not collide:\n%s", grown.Content)
	}
}

func TestOnlyDeclaredIdentifiersAreKept(t *testing.T) {
	withMap := func(properties string) *compile.Contract {
		return must(compile.Bytes("c.yaml", []byte(`contract: v1
$defs: {m: {type: object, additionalProperties: string, properties: {`+properties+`}}}
tools: [{name: t, description: T., args: {m: {$ref: "#/$defs/m"}}}]`)))
	}
	grown := manifestOf(regenerate(withMap("extra: string"), regenerate(withMap(""))...))
	if !bytes.Contains(grown.Content, []byte(`M.Extra field "extra"`)) {
		t.Errorf("a map, which has no field Extra, held on to the name:\n%s", grown.Content)
	}
}

func TestTheManifestIsNoDocumentation(t *testing.T) {
	contract, _ := releasedOutput()
	content := manifestOf(regenerate(contract)).Content
	file := must(parser.ParseFile(token.NewFileSet(), "", content, parser.ParseComments))
	if file.Doc != nil || len(file.Decls) > 0 || !ast.IsGenerated(file) {
		t.Errorf("go doc would show a part of:\n%s", content)
	}
}

func TestADamagedManifestIsRefused(t *testing.T) {
	contract, _ := releasedOutput()
	damaged := gen.File{Path: "names.gen.go", Content: []byte("package p\n//toolprobe:name GetUserArgs args \"getU\n")}
	_, err := gen.Go(contract, gen.GoOptions{Package: "p", Previous: []gen.File{damaged}})
	if err == nil || !strings.HasPrefix(err.Error(), "names.gen.go:2:1: the entry for a generated name is damaged") {
		t.Errorf("got %v", err)
	}
}
