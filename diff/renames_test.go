package diff_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func compareTools(t *testing.T, old, now string) []diag.Finding {
	t.Helper()
	var versions []*compile.Contract
	for _, tools := range []string{old, now} {
		contract, err := compile.Bytes("c.yaml", []byte("{contract: v1, tools: ["+tools+"]}"))
		if err != nil {
			t.Fatal(err)
		}
		versions = append(versions, contract)
	}
	return diff.Compare(versions[0], versions[1], diff.Options{})
}

func tool(name, description, args string) string {
	return fmt.Sprintf("{name: %s, description: %q, args: {%s}},", name, description, args)
}

// The labels are model-labelled.
func TestRenames(t *testing.T) {
	const process, id = "program: string, args: array, cwd: string, timeout: integer", "id: string"
	args := func(args string) string { return tool("t", "T.", args) }
	for _, c := range []struct {
		name, old, now string
		want           []string
	}{
		{"spelling", tool("tavily-crawl", "A.", id), tool("tavily_crawl", "Other words.", "url: string"), []string{"tavily_crawl"}},
		{"a longer name", tool("run_code", "Run a snippet.", id), tool("run_code_unsafe", "Run a snippet. Take care.", id), []string{"run_code_unsafe"}},
		{"the same arguments", tool("run_process", "Start one locally.", process), tool("run_program", "Launch an executable.", process), []string{"run_program"}},
		{"no word in common", tool("add", "Adds two numbers", "a: number, b: number"), tool("get-sum", "Returns the sum of two numbers", "a: number, b: number"), []string{"get-sum"}},
		{"another noun", tool("get_user", "Get a user by id.", id), tool("get_order", "Get an order by id.", id), nil},
		{"another verb", tool("get_user", "Work on a user.", process), tool("update_user", "Work on a user.", process), nil},
		{"the reverse", tool("lock_door", "Work on a door.", process), tool("unlock_door", "Work on a door.", process), nil},
		{
			"two merged", tool("create_test", "Make a web test.", process) + tool("update_test", "Change a web test.", process),
			tool("create_or_update_test", "Make or change a web test.", process), nil,
		},
		{"a plural", args("filePath: string"), args("filePaths: {items: string}"), []string{"filePaths"}},
		{"an abbreviation", args("q: string, a: integer"), args("query: string, b: boolean"), []string{"query"}},
		{"a synonym", args("sort: {enum: [created]}, page: number"), args("orderBy: {enum: [CREATED_AT]}, after: string"), []string{"orderBy"}},
		{"the same description", args("ref: {type: string, description: An element.}, a: string"), args("target: {type: string, description: An element.}"), []string{"target"}},
		{"the same values", args("tint: {enum: [red, blue]}"), args("shade: {enum: [red, blue]}"), []string{"shade"}},
		{"plain and optional", args("note: string"), args("colour: string"), nil},
		{"include and exclude", args("include_tags: {items: string}"), args("exclude_tags: {items: string}"), nil},
		{"least and most", args("min_price: {minimum: 0}"), args("max_price: {minimum: 0}"), nil},
		{"since and until", args("createdAfter: {pattern: ^2}"), args("createdBefore: {pattern: ^2}"), nil},
		{"source and target", args("source_path: {minLength: 1}"), args("target_path: {minLength: 1}"), nil},
		{"a negation", args("cache: boolean"), args("no_cache: boolean"), nil},
		{"a prefix", args("enabled: boolean"), args("disabled: boolean"), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, want := map[string]bool{}, map[string]bool{}
			for _, f := range compareTools(t, c.old, c.now) {
				got[f.RenamedTo] = true
			}
			delete(got, "")
			for _, name := range c.want {
				want[name] = true
			}
			if !maps.Equal(got, want) {
				t.Errorf("renamed to %v, want %v", got, c.want)
			}
		})
	}
}

func TestCauses(t *testing.T) {
	areas := tool("pg_ping", "C.", "") + tool("sql_ping", "D.", "")
	each := func(args ...string) (tools string) {
		for i, one := range args {
			tools += tool(fmt.Sprint("t", i), "T.", one)
		}
		return tools
	}
	for _, c := range []struct {
		name, old, now string
		want           int
	}{
		{"one edit in two tools", each("a: number", "a: number"), each("a: integer", "a: integer"), 1},
		{"equal edits of two things", each("a: number", "b: number"), each("a: integer", "b: integer"), 2},
		{"a sweep", each("a: number", "b: number", "c: number"), each("a: integer", "b: integer", "c: integer"), 1},
		{"one line through an alias", each("a: &x {maximum: 9}", "b: *x"), each("a: &x {maximum: 6}", "b: *x"), 1},
		{"different edits of one name", each("a: {maximum: 9}", "a: {maximum: 9}"), each("a: {maximum: 6}", "a: {maximum: 5}"), 2},
		{"two edits of one tool", each("a: {maximum: 9}, b: {maxLength: 9}"), each("a: {maximum: 6}, b: {maxLength: 6}"), 2},
		{"names that left the same tools", each("a: string, b: string, k: string", "a: string, b: string, k: string"), each("k: string", "k: string"), 1},
		{"names that left other tools", each("a: string, b: string, k: string", "a: string, k: string"), each("k: string", "k: string"), 2},
		{"families of two areas", tool("pg_db_list", "A.", "") + tool("sql_db_list", "B.", "") + areas, areas, 2},
		{"a family and a stranger", tool("get_lamp", "A.", "") + tool("dim_lamp", "B.", "") + tool("get_rain", "C.", ""), "", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			causes := map[string]bool{}
			for _, f := range compareTools(t, c.old, c.now) {
				causes[f.Cause] = true
			}
			if len(causes) != c.want {
				t.Errorf("%d causes, want %d", len(causes), c.want)
			}
		})
	}
}
