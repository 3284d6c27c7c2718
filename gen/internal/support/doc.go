// Package support is the code that every generated package carries a copy of,
// so that it imports nothing of toolprobe. It is a real package in order to be
// compiled and vetted here; the generator changes only the package clause.
package support

import "embed"

// Files holds the sources to copy.
//
//go:embed call.go check.go decode.go encode.go mock.go nullable.go nulls.go pattern.go backtrack.go table.go union.go
var Files embed.FS
