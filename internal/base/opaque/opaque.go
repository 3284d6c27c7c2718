// Package opaque lets a public type carry an internal value from one of this
// module's packages to another, without showing it to other modules.
package opaque

// A Box is the underlying type of such a public type.
type Box[T any] struct{ content *T }

// Wrap puts content in a Box.
func Wrap[T any](content *T) Box[T] { return Box[T]{content} }

// Open returns what is in a value whose underlying type is a Box, or nil for a zero one.
func Open[B ~struct{ content *T }, T any](box B) *T { return Box[T](box).content }
