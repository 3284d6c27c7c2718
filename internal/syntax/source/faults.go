package source

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// Faults collects all that keeps a file from loading, so that one run shows it all.
type Faults struct {
	File  string
	found []diag.Error
}

// Addf records a fault.
func (f *Faults) Addf(at Pos, format string, args ...any) {
	f.found = append(f.found, diag.Error{Position: at.In(f.File), Cause: fmt.Sprintf(format, args...)})
}

// Err returns the [Chain] of the faults.
func (f *Faults) Err() error { return Chain(f.found) }

// Chain returns the first of faults in their file, which leads on to the others, or nil.
func Chain(faults []diag.Error) error {
	if len(faults) == 0 {
		return nil
	}
	slices.SortStableFunc(faults, func(a, b diag.Error) int {
		return cmp.Or(a.Position.Line-b.Position.Line, a.Position.Column-b.Position.Column)
	})
	var next *diag.Error
	for i := range slices.Backward(faults) {
		faults[i].Next, next = next, &faults[i]
	}
	return next
}
