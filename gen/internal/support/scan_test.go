package support

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// FuzzScanAgreesWithEncodingJSON holds reading and writing to the standard library, for any bytes.
func FuzzScanAgreesWithEncodingJSON(f *testing.F) {
	for _, text := range []string{
		``, ` `, `null`, `nul`, `truex`, `[1,]`, `[,1]`, `{"a":1,}`, `{"a" 1}`, `{1:1}`, `{"a":}`, `{"a"`, `[`, `1 2`, "1\x00",
		`-`, `-0`, `01`, `1.`, `.5`, `1e`, `1E+2`, `-1.5e-7`, `1e21`, `1e1001`, `0.1e-1001`, `9007199254740993`,
		` { "a" : [ 1 , { } , [ ] , true , false , null ] , "a" : "b" } `, `{"\u0061":1,"":2}`,
		`"\"\\\/\b\f\n\r\t"`, `"\x"`, `"\u12"`, `"\u+123"`, `"\`, "\"\t\"", "\"\x7f<&>é\u2028\ufffd\"", "\"\xff\xc3\\n\"",
		`"\ud83d\ude00"`, `"\ud83d"`, `"\ud83d\u0041"`, `"\ude00\ud83d\ude00"`, `"\u0000\u001f"`,
		strings.Repeat("[", maxJSONDepth) + strings.Repeat("]", maxJSONDepth),
		strings.Repeat("[", maxJSONDepth+1) + strings.Repeat("]", maxJSONDepth+1),
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		checkWriting(t, string(data))
		doc, err := scanJSON(data)
		if isValid := json.Valid(data); (err == nil) != (isValid && !doc.hasHugeNumber) {
			t.Fatalf("%q: %v", data, err)
		}
		if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(doc.value(0), want) {
			t.Fatalf("%q: got %#v, want %#v", data, doc.value(0), want)
		}
		if number, ok := want.(json.Number); ok {
			rounded, _ := number.Float64()
			checkWriting(t, rounded)
		}
	})
}

func checkWriting[T any](t *testing.T, v T) {
	var want jsonEncoder
	want.leaf(v)
	if got, err := marshalValue(&v); !bytes.Equal(got, want.out) || (err == nil) != (want.err == nil) {
		t.Fatalf("got %s, %v; want %s", got, err, want.out)
	}
}
