package support

import (
	"fmt"
	"reflect"
)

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

// Equal reports whether both are absent, both are null, or their values are equal:
// by their own Equal method if they have one, and else deeply. Package cmp calls it.
func (n Nullable[T]) Equal(other Nullable[T]) bool {
	if n.value == nil || other.value == nil {
		return n == other
	}
	if value, ok := any(*n.value).(interface{ Equal(T) bool }); ok {
		return value.Equal(*other.value)
	}
	return reflect.DeepEqual(*n.value, *other.value)
}

// Format prints the value, "<null>" or "<absent>".
func (n Nullable[T]) Format(state fmt.State, verb rune) {
	switch {
	case n.value != nil:
		_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), *n.value)
	case n.null:
		_, _ = fmt.Fprint(state, "<null>")
	default:
		_, _ = fmt.Fprint(state, "<absent>")
	}
}

// String returns what Format prints.
func (n Nullable[T]) String() string { return fmt.Sprint(n) }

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
