package source

import (
	"reflect"
	"strings"
	"testing"
)

const (
	someTools = "- name: a\n  description: |+\n    - text\n\n  triggers:\n  - b\n"
	fourTools = "contract: v1\ntools:\n" + someTools + someTools + someTools + someTools
)

func FuzzPiecesMeanWhatTheWholeDoes(f *testing.F) {
	f.Add(fourTools + "$defs: {a: string}\n")
	f.Add(strings.ReplaceAll(fourTools, "\n", "\r\n"))
	f.Add("a: 1\ntools:\n  - x: |\n      padding padding\n      - no tool\n  - y\n")
	f.Add("a: 1\ntools:\n- \"padding padding padding\n- no tool\"\n- y\n")
	f.Add("a: 1\ntools:\n- &a padding padding padding\n- *a\n")
	f.Add("a: 1\ntools:\n- a\nother:\n  padding padding:\n- b\n")
	f.Add("a: 1\ntools:\n  - a\nother:\n  padding padding:\n  - b\n")
	f.Add("a: 1\ntools:\n- padding:\n- padding: &a\n-  [padding, b]\n- \n- c\nb:\n- padding\n- d\n")
	f.Add("a: 1\ntools:\n- padding\n- padding\n- padding\na: 2\n")
	f.Add("a: 1\ntools:\n- padding\n- padding\n- padding\n<<: {a: 2, b: 3}\n")
	f.Fuzz(func(t *testing.T, text string) {
		got := parseInPieces(text, 4)
		if got == nil {
			return
		}
		if want, err := parseWhole("f", text); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("pieces %+v\nwhole %+v, %v", got, want, err)
		}
	})
}

func TestAnOrdinaryContractIsReadInPieces(t *testing.T) {
	if len(cutBeforeTools(fourTools, 4)) != 4 || parseInPieces(fourTools, 4) == nil {
		t.Error("it was not read tool by tool")
	}
}

func TestPiecesShareTheLimitOnAliases(t *testing.T) {
	tool := "- a: &a [" + strings.Repeat("0,", 999) + "]\n  b: [" + strings.Repeat("*a,", 400) + "]\n"
	for tools, isRead := range map[int]bool{2: true, 3: false} {
		if root := parseInPieces("a: 1\ntools:\n"+strings.Repeat(tool, tools), 4); (root != nil) != isRead {
			t.Errorf("%d tools: read is %t", tools, !isRead)
		}
	}
}
