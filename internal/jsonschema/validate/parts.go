package validate

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// The library tries every branch of a union to its end, which is exponential in the depth of a recursive value,
// and spells out the whole way to each failure, which is cubic. So some properties and items are validated as
// values of their own, and only once for each schema.

// partKeyword names the failure of such a part. Its one cause has locations that start at the part.
const partKeyword = "part"

// levelsTogether is how many levels of plainly nested schemas are validated in one go.
const levelsTogether = 8

// maxChecked bounds the verdicts that are kept. Those that are asked for again are the latest.
const maxChecked = 20_000

// A partCheck is a schema with the address and length of a list or an object.
type partCheck struct {
	schema  *jsonschema.Schema
	address unsafe.Pointer
	length  int
}

// preparePart is prepare for the schema of a property or an item.
func (c *Validator) preparePart(s *canon.Schema) *jsonschema.Schema {
	c.depth++
	prepared := c.prepare(s)
	c.depth--
	if s == nil || (s.Ref == nil && s.AnyOf == nil && s.OneOf == nil && c.depth%levelsTogether != levelsTogether-1) {
		return prepared
	}
	apart := unlimited(prepared.Location)
	extend(apart, partKeyword, apartKeyword{c, prepared})
	return apart
}

type apartKeyword struct {
	*Validator
	schema *jsonschema.Schema
}

func (k apartKeyword) Validate(ctx jsonschema.ValidationContext, v any) error {
	if !canon.TypeOf(v).Has(canon.Object | canon.Array) {
		return ctx.Validate(k.schema, "", v, "")
	}
	value := reflect.ValueOf(v)
	check := partCheck{k.schema, value.UnsafePointer(), value.Len()}
	failure, known := k.checked[check]
	if !known {
		failure = k.schema.Validate(v)
		if k.checked == nil || len(k.checked) == maxChecked {
			k.checked = map[partCheck]error{}
		}
		k.checked[check] = failure
	}
	if cause, failed := failure.(*jsonschema.ValidationError); failed { //nolint:errorlint // The library wraps nothing.
		outer := ctx.Error(partKeyword, "a part does not fit")
		outer.Causes = []*jsonschema.ValidationError{cause}
		return outer
	}
	return failure
}

// explainPart returns the problems of a part that was validated on its own, which is at path.
func (c *Validator) explainPart(failure *jsonschema.ValidationError, path []string, part any) []Problem {
	if c.explained[failure] == nil {
		if c.explained == nil {
			c.explained = map[*jsonschema.ValidationError][]Problem{}
		}
		c.explained[failure] = Sorted(c.explain(failure, part))
	}
	problems := slices.Clone(c.explained[failure])
	for i := range problems {
		problems[i].Path = slices.Concat(path, problems[i].Path)
	}
	return problems
}
