package validate_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A value that is no string makes the library itself search the enum.
func TestLongEnumsAreJudgedAsTheLibraryDoes(t *testing.T) {
	var texts []any
	for i := range 100 {
		texts = append(texts, fmt.Sprint(i))
	}
	faults := func(values []any, v any) (found []string) {
		union := &canon.Schema{AnyOf: []*canon.Schema{{Enum: values}, {Types: canon.Null}}}
		problems, err := new(validate.Validator).Problems(canon.Having("a", union), map[string]any{"a": v})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range problems {
			found = append(found, p.Location()+" "+p.Keyword)
		}
		return found
	}
	for _, v := range []any{"0", "99", nil, "100", "", jsonvalue.Int(1), []any{"1"}} {
		got, want := faults(texts, v), faults(append(slices.Clip(texts), true), v)
		if !slices.Equal(got, want) {
			t.Errorf("%v: got %q, want %q", v, got, want)
		}
	}
}
