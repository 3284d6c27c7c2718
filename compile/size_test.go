package compile_test

import (
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
)

func TestAnOversizedListIsRefusedByName(t *testing.T) {
	_, err := compile.Bytes("f.json", []byte(`{"tools": [`+strings.Repeat("{},", 250_000)+"{}]}"))
	if err == nil || err.Error() != "f.json:1:11: a list has more entries than the limit of 250,000" {
		t.Errorf("got %v", err)
	}
}
