package compile_test

import (
	"runtime"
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

func TestRefusingRecordsThatOnlyLookLikeToolsTakesLinearWork(t *testing.T) {
	allocated := func(records int) uint64 {
		const record = `{"name": "Ada", "age": 36}`
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := compile.Bytes("people.json", []byte("["+strings.Repeat(record+",", records)+record+"]"))
		runtime.ReadMemStats(&after)
		if err == nil {
			t.Fatal("the records were taken for tools")
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(500), allocated(2000); many > 8*few {
		t.Errorf("500 records take %d bytes, and four times as many take %d", few, many)
	}
}
