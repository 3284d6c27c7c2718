package source

import (
	"fmt"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// Faults collects all that keeps a file from loading, so that one run shows it all.
type Faults struct {
	File        string
	first, last *diag.Error
}

// Addf records a fault.
func (f *Faults) Addf(at Pos, format string, args ...any) {
	fault := &diag.Error{Position: at.In(f.File), Cause: fmt.Sprintf(format, args...)}
	if f.first == nil {
		f.first = fault
	} else {
		f.last.Next = fault
	}
	f.last = fault
}

// Err returns the first fault, which leads on to the others, or nil.
func (f *Faults) Err() error {
	if f.first == nil {
		return nil
	}
	return f.first
}
