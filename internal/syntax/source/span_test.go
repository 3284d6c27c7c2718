package source_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A page is a text by line and column.
type page [][]rune

var lineBreak = regexp.MustCompile("\r\n|[\r\n]")

func pageOf(text string) page {
	var lines page
	for _, line := range lineBreak.Split(text, -1) {
		lines = append(lines, []rune(line))
	}
	return lines
}

// under panics for a span that leaves its line.
func (p page) under(s source.Span) string {
	if s.Width == 0 {
		return ""
	}
	return string(slices.Clip(p[s.Line-1])[s.Column-1 : s.Column-1+s.Width])
}

// marks lists the text under every key and value that has a width, in the order of the tree.
func (p page) marks(n *source.Node) []string {
	marks := []string{p.under(n.KeySpan()), p.under(n.ValueSpan())}
	for _, item := range n.Each {
		marks = append(marks, p.marks(item)...)
	}
	return slices.DeleteFunc(marks, func(mark string) bool { return mark == "" })
}

// spanCases gives each text's marks, joined by "·".
var spanCases = map[string]string{
	`{"é😀" : [1.50, "a\"\u00e9", null], "": {}}`: `{"é😀" : [1.50, "a\"\u00e9", null], "": {}}·` +
		`"é😀"·[1.50, "a\"\u00e9", null]·1.50·"a\"\u00e9"·null·""·{}`,
	"{\"a\": [\n true ], \"b\":\n -1}\n":        `"a"·true·"b"·-1`,
	"{\"a\": 1}\n{\"b\": 2}\n":                  `{"a": 1}·"a"·1·{"b": 2}·"b"·2`,
	"é😀: two  words  # note\nb: 0x1F\n":         `é😀·two  words·b·0x1F`,
	`'it''s': "a \" \\" # "`:                    `'it''s'·"a \" \\"`,
	"a: ''\nb:\nc: ~\n? d\n&e e: f\n":           `a·''·b·c·~·d·&e e·f`,
	"a: |\n  x\nb: >-\n  y\nc: z\n":             `a·b·c·z`,
	"a: one\n  two\nb: 'x\n  y'\nc: z\n":        `a·b·c·z`,
	"- [a, {b: c}, ] # ]\n- {d, e: }\n- [ ]\n":  `[a, {b: c}, ]·a·{b: c}·b·c·{d, e: }·d·e·[ ]`,
	"- [a, # ]\n  [b]]\n- [c\n  ]\n":            `a·[b]·b·c`,
	"- [a: b, ']']\n":                           `[a: b, ']']·a·b·']'`,
	"- &a !!str 5\n- !!seq &b [x]\n- &c\n  y\n": `&a !!str 5·!!seq &b [x]·x`,
	"a: &x [1]\nb: [*x]\n":                      `a·&x [1]·1·b·[*x]·&x [1]·1`,
	"a: &x k\n*x : v\n":                         `a·&x k·*x·v`,
	"a: &x {k: 1}\nb: {<<: *x, c: 2}\n":         `a·&x {k: 1}·k·1·b·{<<: *x, c: 2}·k·1·c·2`,
	"&x k: 1\nb: [*x, c]\n":                     `&x k·1·b·[*x, c]·c`,
	"a: 'x\u2028 y'\nb: c\n":                    "a·'x\u2028 y'·b·c",
	"# \u0085\n[\"\u2029\", é]\n":               "[\"\u2029\", é]·\"\u2029\"·é",
	"--- {a: b}\n":                              `{a: b}·a·b`,
}

func TestSpansCoverWhatIsWritten(t *testing.T) {
	for clean, want := range spanCases {
		for _, text := range []string{clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r")} {
			got := strings.Join(pageOf(text).marks(parse(t, text)), "·")
			if got != want {
				t.Errorf("%q\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestPlaceRunsFromKeyToValueOnOneLine(t *testing.T) {
	const text = "a: &x [1, 2] # note\nb:\n  - c: 3\nd: *x\n"
	root := parse(t, text)
	for want, n := range map[string]*source.Node{
		"a: &x [1, 2]": root.Get("a"), "b": root.Get("b"), "c: 3": root.Get("b").Step("0"), "d": root.Get("d"),
	} {
		if got := pageOf(text).under(n.Span()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestErrorsCountLinesAsEditorsDo(t *testing.T) {
	for text, want := range map[string]string{
		"a: '\u2028\u0085'\nb: [1\nc: 2\n": "f:3:2: invalid YAML: did not find expected ',' or ']' (while parsing a flow sequence from line 2)",
		"a: '\u2028'\rb:\r\tc: 1\r":        "f:3:1: invalid YAML: the line is indented with a tab",
		"a: 1\rb: \xff":                    "f:2:4: byte 0xFF",
	} {
		if _, err := source.Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAKeyTooWideToRecordHasNoWidth(t *testing.T) {
	member := parse(t, `{"`+strings.Repeat("k", 70_000)+`": 1}`).Items()[0]
	if member.KeyWidth != 0 || member.Width != 1 {
		t.Errorf("got widths %d and %d", member.KeyWidth, member.Width)
	}
}

func TestNodesStaySmall(t *testing.T) {
	if size := unsafe.Sizeof(source.Node{}); size > 88 {
		t.Errorf("a node takes %d bytes, and a large contract has a million", size)
	}
}

// readsBack reports whether text means the value of n, in a block or in brackets.
func readsBack(text string, n *source.Node) bool {
	for _, form := range []string{"%s", "k: %s", "--- [%s]", "--- {k: %s}"} {
		again, err := source.ParseText("f", fmt.Sprintf(form, text))
		if err == nil && form != "%s" && again.Len() == 1 {
			again = &again.Items()[0]
		}
		if err == nil && jsonvalue.Equal(again.Value(), n.Value()) {
			return true
		}
	}
	return false
}

// checkSpans returns how many values it could read back.
func checkSpans(t *testing.T, p page, n *source.Node) (checked int) {
	t.Helper()
	text := p.under(n.ValueSpan())
	if strings.Trim(text, " \t") != text {
		t.Errorf("the span %q has space at an end", text)
	}
	// An alias or a tag may need a declaration from outside the span.
	needsRest := strings.Contains(text, "*") || (strings.Contains(text, "!") && p.hasDirective())
	if text != "" && !needsRest {
		checked++
		if !readsBack(text, n) {
			t.Errorf("the span %q is not %s", text, jsonvalue.String(n.Value()))
		}
	}
	for _, item := range n.Each {
		checked += checkSpans(t, p, item)
	}
	return checked
}

func (p page) hasDirective() bool {
	return slices.ContainsFunc(p, func(line []rune) bool { return len(line) > 0 && line[0] == '%' })
}

func checkSpansOf(t *testing.T, text string) (checked int) {
	t.Helper()
	root, err := source.Parse("f", []byte(text))
	if err != nil {
		return 0
	}
	text, _ = source.Text("f", []byte(text))
	checked = checkSpans(t, pageOf(strings.TrimPrefix(text, "\ufeff")), root)
	if t.Failed() {
		t.Fatalf("in %q", text)
	}
	return checked
}

// randomFlow writes a value in flow style, which is often JSON, and now and then not even YAML.
func randomFlow(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	gap := func() string { return pick("", "", "", " ", " ", "  ", "\t", "\n  ", "\r\n  ", " # ]}\n  ") }
	text := pick("", "", "", "", "", "&a ", "! ", "&b\n  ")
	if depth == 0 || random.IntN(3) == 0 {
		return text + pick("1", "-2.50", "null", "", "é😀", "a b", "a\n  b", "x:y", "a#b", "it's", "!!str 1", "*a",
			`"]"`, `"\\"`, `"\"😀\u00e9"`, `""`, "''''", `'\'`, "'a\n  b'", "\"a\\\n  b\"", "k: v")
	}
	brackets := pick("[]", "{}")
	var items []string
	for i := range random.IntN(4) {
		key := ""
		if brackets == "{}" {
			key = fmt.Sprintf(pick(`"k%d":`, "😀%d: ", "'%d' : ", "? k%d : "), i)
		}
		items = append(items, gap()+key+randomFlow(random, depth-1)+gap())
	}
	return text + brackets[:1] + strings.Join(items, ",") + pick("", "", ",") + brackets[1:]
}

func TestSpansReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rounds, checked := schematest.Rounds(2000), 0
	for range rounds {
		checked += checkSpansOf(t, randomFlow(random, 3))
		checked += checkSpansOf(t, "a: &a |\n  [\nb:\n- "+randomFlow(random, 3)+"\n- c: "+randomFlow(random, 1)+"\n")
	}
	if checked < rounds {
		t.Errorf("only %d spans were read back", checked)
	}
}

func FuzzSpansReadBack(f *testing.F) {
	for text := range spanCases {
		f.Add(text)
	}
	f.Add("\ufeff\ufeff['', \"\"]")
	f.Fuzz(func(t *testing.T, text string) { checkSpansOf(t, text) })
}
