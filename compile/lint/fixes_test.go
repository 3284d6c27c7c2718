package lint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func check(t *testing.T, text string) []diag.Finding {
	t.Helper()
	contract, err := compile.Bytes("c.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return lint.Check(contract, lint.Options{})
}

func TestFixesMendTheirFaults(t *testing.T) {
	const start = "{contract: v1, tools: [{name: café, description: T., "
	for _, c := range []struct{ rest, marked, mended string }{
		{`args: {a: string}, requierd_args: [a]`, `requierd_args: [a]`, `args: {a: string}, required_args: [a]`},
		{`args: {a: {type: string, "maxLenght": 3}}`, `"maxLenght": 3`, `args: {a: {type: string, "maxLength": 3}}`},
		{`args: {seats: integer}, required_args: ['seat']`, `'seat'`, `args: {seats: integer}, required_args: ["seats"]`},
		{`args: {"null": integer}, required_args: [nulll]`, `nulll`, `args: {"null": integer}, required_args: ["null"]`},
		// A fix would repeat a key.
		{`args: {a: {type: string, maxLength: 2, maxLenght: 3}}`, `maxLenght: 3`, ""},
	} {
		text := []rune(start + c.rest + "}]}")
		findings := check(t, string(text))
		if len(findings) != 1 || string(text[findings[0].Column-1:findings[0].EndColumn-1]) != c.marked {
			t.Fatalf("%s: want one finding that marks %s, got %+v", c.rest, c.marked, findings)
		}
		mended := ""
		for _, fix := range findings[0].Fixes {
			whole := string(slices.Concat(text[:fix.Column-1], []rune(fix.Text), text[fix.EndColumn-1:]))
			if left := check(t, whole); len(left) > 0 {
				t.Errorf("%s leaves %v", whole, left)
			}
			mended = strings.TrimSuffix(strings.TrimPrefix(whole, start), "}]}")
		}
		if mended != c.mended {
			t.Errorf("got %q, want %q", mended, c.mended)
		}
	}
}
