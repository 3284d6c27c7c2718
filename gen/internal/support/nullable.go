package support

import "reflect"

// A Nullable is an optional value that may also be null. The zero Nullable is absent.
type Nullable[T any] struct {
	value *T
	null  bool
}

// Some returns a Nullable that holds v.
func Some[T any](v T) Nullable[T] { return Nullable[T]{value: &v} }

// Null returns a Nullable that is present and null.
func Null[T any]() Nullable[T] { return Nullable[T]{null: true} }

// Get returns the value, and false when n is absent or null.
func (n Nullable[T]) Get() (v T, ok bool) {
	if n.value == nil {
		return v, false
	}
	return *n.value, true
}

// IsNull reports whether n is present and null.
func (n Nullable[T]) IsNull() bool { return n.null }

// IsZero reports whether n is absent.
func (n Nullable[T]) IsZero() bool { return n.value == nil && !n.null }

// MarshalJSON implements json.Marshaler.
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return marshalValue(&n) }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error { return unmarshalValue(data, n) }

// A nullableValue shows any Nullable to the codec.
type nullableValue interface {
	parts() (value reflect.Value, null *bool)
}

func (n *Nullable[T]) parts() (reflect.Value, *bool) {
	return reflect.ValueOf(&n.value).Elem(), &n.null
}
