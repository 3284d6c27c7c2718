// Package validate judges JSON values against canonical schemas. It is the one
// user of santhosh-tekuri/jsonschema, and shares no logic with the inclusion
// engine, whose witnesses it confirms.
//
// It fills the library's Schema values directly. The canonical form is already
// checked and resolved, so compiling it again would only cost time, and this
// way nothing can load a URL or assert a format. Unread keywords are skipped.
package validate

import (
	"errors"
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/canon"
)

// maxVisits bounds how often one validation may follow references, which can fan out exponentially.
const maxVisits = 1_000_000

// A Validator remembers the schemas that it has prepared.
// Its zero value is ready, for one goroutine at a time.
type Validator struct {
	prepared map[*canon.Schema]*jsonschema.Schema
	// origins is indexed by the number in a prepared schema's Location.
	origins []*canon.Schema
	visits  int
}

// A limitReached stops a validation from inside the library.
type limitReached struct{ error }

// Accepts reports whether v fits s. It fails when a limit stops the check.
func (c *Validator) Accepts(s *canon.Schema, v any) (bool, error) {
	failure, err := c.run(s, v)
	return failure == nil && err == nil, err
}

// Problems says why v does not fit s, sorted by place; there are none if it does.
// It fails when a limit stops the check.
func (c *Validator) Problems(s *canon.Schema, v any) ([]Problem, error) {
	failure, err := c.run(s, v)
	if failure == nil {
		return nil, err
	}
	return Sorted(c.explain(failure, v)), nil
}

func (c *Validator) run(s *canon.Schema, v any) (failure *jsonschema.ValidationError, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case limitReached:
			err = stop.error
		default:
			panic(stop)
		}
	}()
	c.visits = 0
	err = c.prepare(s).Validate(v)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return failure, nil
	}
	return nil, err
}

// A visitCounter is an extension keyword that never fails, but ends a runaway validation.
type visitCounter struct{ *Validator }

func (c visitCounter) Validate(jsonschema.ValidationContext, any) error {
	if c.visits++; c.visits > maxVisits {
		panic(limitReached{fmt.Errorf("validation follows references past the limit of %d times", maxVisits)})
	}
	return nil
}
