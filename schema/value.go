package schema

import (
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A Value is a part of a file as it was written, with the order of its keys
// and the position of everything in it. The zero Value is an absent one.
type Value opaque.Box[source.Node]

// A Schema is a JSON Schema as it was written, shorthand and all.
type Schema struct{ Value }

// Schemas is a mapping from names to schemas, as it was written.
type Schemas struct{ Value }

// Read parses one YAML or JSON document, in UTF-8, or in UTF-16 with a byte-order
// mark. The file's name is used in errors, which are of type *diag.Error.
func Read(file string, data []byte) (Value, error) {
	root, err := source.Parse(file, data)
	return valueOf(root), err
}

func valueOf(n *source.Node) Value { return Value(opaque.Wrap(n)) }

func (v Value) node() *source.Node { return opaque.Open(v) }

// IsZero reports whether the value is absent.
func (v Value) IsZero() bool { return v.node() == nil }

// MarshalJSON writes the value with its keys in their written order and its numbers exact.
func (v Value) MarshalJSON() ([]byte, error) {
	return jsonvalue.Append(nil, v.node().Ordered()), nil
}

// UnmarshalJSON is the inverse of [Value.MarshalJSON]. Positions count from the start of data.
func (v *Value) UnmarshalJSON(data []byte) error {
	root, err := source.ParseJSON("JSON value", string(data))
	if err == nil {
		*v = valueOf(root)
	}
	return err
}
