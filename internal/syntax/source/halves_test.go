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

func FuzzHalvesMeanWhatTheWholeDoes(f *testing.F) {
	f.Add(fourTools + "$defs: {a: string}\n")
	f.Add(strings.ReplaceAll(fourTools, "\n", "\r\n"))
	f.Add("a: 1\ntools:\n  - x: |\n      padding padding\n      - no tool\n  - y\n")
	f.Add("a: 1\ntools:\n- \"padding padding padding\n- no tool\"\n- y\n")
	f.Add("a: 1\ntools:\n- &a padding padding padding\n- *a\n")
	f.Add("a: 1\ntools:\n- a\nother:\n  padding padding:\n- b\n")
	f.Add("a: 1\ntools:\n  - a\nother:\n  padding padding:\n  - b\n")
	f.Fuzz(func(t *testing.T, text string) {
		joined := loadInHalves(text)
		if joined == nil {
			return
		}
		whole, err := loadDocument("f", text)
		if err != nil {
			t.Fatalf("only the halves parse: %v", err)
		}
		got, gotErr := convertDocument("f", text, joined)
		want, wantErr := convertDocument("f", text, whole)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
			t.Fatalf("halves %+v, %v\nwhole %+v, %v", got, gotErr, want, wantErr)
		}
	})
}

func TestAnOrdinaryContractIsReadInHalves(t *testing.T) {
	if loadInHalves(fourTools) == nil {
		t.Error("it was left to be read whole")
	}
}
