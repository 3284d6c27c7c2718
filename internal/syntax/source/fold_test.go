package source_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// describe writes all that is known of a tree.
func describe(n *source.Node) string {
	var text strings.Builder
	fmt.Fprintln(&text, n.Kind, n.Key, n.Text, n.KeySpan(), n.ValueSpan(), n.Len(), n.Get("a") != nil)
	for _, item := range n.Each {
		text.WriteString(describe(item))
	}
	return text.String()
}

func FuzzFoldingChangesNothing(f *testing.F) {
	for _, seed := range []string{
		`{"s": {}}`, `{"s": [{"s": {"a": 1}}]}`, `{"é": 1, "s": {"ü": "ß", "a": [1.50, {"s": {}}]}, "z": 2}`,
		"[{\"s\":\r\n\t{\"\\u0061\": null,\n          \"b\": \"\\n\"}, \"z\": []}]", "{\"s\": {}}\n{\"s\": {\"a\": true}}",
		`{"s": {"a": {"b": 1, "b": 2}}}`, `{"s": {"a": [1,]}}`, `{"s": {"a": 1e9999}}`, `{"s": {a: 1}}`, `{"s": {"a": "`,
		`{"s": {"a": [` + strings.Repeat("[],", 70_000) + `0]}}`, `{"s":` + strings.Repeat(`{"a":`, source.MaxDepth),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(foldUnder ...string) string {
			root, err := source.ParseText("f", text, foldUnder...)
			if err != nil {
				return err.Error()
			}
			values, err := source.Count("f", root)
			return fmt.Sprint(values, err, describe(root))
		}
		if got, want := read("s"), read(); got != want {
			t.Errorf("got  %.2000s\nwant %.2000s", got, want)
		}
	})
}

func TestFoldedNodesStayOnlyWhileOneIsHeld(t *testing.T) {
	root, err := source.ParseText("f", `{"s": {"a": {"b": 1}, "c": 2}}`, "s")
	if err != nil {
		t.Fatal(err)
	}
	inner, sibling := root.Get("s").Get("a").Get("b"), weak.Make(root.Get("s").Get("c"))
	runtime.GC()
	if root.Get("s").Get("c") != sibling.Value() || root.Get("s").Get("a").Get("b") != inner {
		t.Error("the nodes changed while one was held")
	}
	runtime.GC()
	if sibling.Value() != nil {
		t.Error("the nodes were kept though none was held")
	}
	if got := root.Get("s").Get("c").Text; got != "2" {
		t.Errorf("read again as %q", got)
	}
}

func TestTheLimitOnEntriesHoldsInsideAFold(t *testing.T) {
	root, err := source.ParseText("f", `{"s": {"a": [`+strings.Repeat("0,", source.MaxEntries)+`0]}}`, "s")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := source.Count("f", root); err == nil || !strings.HasPrefix(err.Error(), "f:1:13: a list has more") {
		t.Errorf("got %v", err)
	}
}
