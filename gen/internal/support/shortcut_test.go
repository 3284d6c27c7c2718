package support

import (
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

func checkShortcut(t *testing.T, schema string, values []string) {
	t.Helper()
	s := &lazySchema{text: schema}
	if s.compile(); s.err != nil {
		return // It has a pattern that only a generated table could match.
	}
	for _, value := range values {
		doc, err := scanJSON([]byte(value))
		if err != nil {
			t.Fatal(err)
		}
		if want := s.shortcut.Validate(doc.value(0)) == nil; s.shortcut.accepts(&doc, 0) != want {
			t.Errorf("%s should give %v for %s", schema, want, value)
		}
	}
}

func TestTheShortcutAgreesWithTheValidator(t *testing.T) {
	values := []string{
		`1.0`, `1e0`, `-0`, `0.99999999999999999999`, `1.00000000000000000001`, `9007199254740992`, `9007199254740993`,
		`1e400`, `-1e400`, `1e-400`, `"\u0061"`, `"\ud83d\ude00"`, `{"a":1,"a":"x"}`, `{"a":"x","\u0061":1}`, `{"":1,"a/b":1}`,
		`{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1,"l":1,"m":1,"n":1,"o":1,"p":1,"q":1,"a":"x"}`,
	}
	for _, value := range schematest.Values() {
		values = append(values, jsonvalue.String(value))
	}
	for _, schema := range []string{
		`{"minimum":1}`, `{"exclusiveMinimum":0}`, `{"maximum":9007199254740992}`, `{"exclusiveMaximum":1.0}`,
		`{"maximum":1e400}`, `{"type":["integer","null"]}`, `{"maxLength":1}`, `{"enum":[]}`, `{"const":"a","enum":["b"]}`,
		`{"not":{"properties":{"a":{"type":"string"}}}}`, `{"properties":{"":{"type":"string"},"a/b":false}}`,
		`{"if":{"type":"string"},"then":{"maxLength":1},"else":{"minimum":1}}`, `{"if":false,"else":false}`, `{"then":false}`,
	} {
		checkShortcut(t, schema, values)
	}
	for seed := range schematest.Rounds(100) {
		s := schematest.Read(t, jsonvalue.String(schematest.NewGenerator(seed).Schema()))
		checkShortcut(t, canon.Fingerprint(s), values)
	}
}
