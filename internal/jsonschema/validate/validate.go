// Package validate judges JSON values against canonical schemas. It is the one
// user of santhosh-tekuri/jsonschema, and confirms the witnesses of the inclusion
// engine. The two share the canonical graph and the pattern parser, but no verdicts.
//
// It fills the library's Schema values directly. The canonical form is already
// checked and resolved, so compiling it again would only cost time, and this
// way nothing can load a URL or assert a format. Unread keywords are skipped.
package validate

import (
	"errors"
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// References can fan out exponentially, so one validation may follow only so many: more for a larger value.
const (
	leastVisits    = 20_000
	visitsPerValue = 500
	maxVisits      = 1_000_000
)

// A Validator remembers the schemas that it has prepared.
// Its zero value is ready, for one goroutine at a time.
type Validator struct {
	// Work, if it is set before the first check, goes up by one for each value that is given and each
	// schema that is applied.
	Work *int

	prepared map[preparation]*jsonschema.Schema
	// origins is indexed by the number in a prepared schema's Location.
	origins               []*canon.Schema
	visits, allowedVisits int
	overruns              int
	lastOverrun           error
	// isLarge is that of the value being validated, and faults counts its faulty entries.
	isLarge bool
	faults  map[*faultLimiter]int
	// explains is set when the failure is to be read, and not only the verdict.
	explains bool
	// depth counts the properties and items around the schema that is being prepared.
	depth int
	// checked and explained hold, for one validation, the parts that were validated on their own.
	checked   map[partCheck]error
	explained map[*jsonschema.ValidationError][]Problem
}

// A limitReached stops a validation from inside the library.
type limitReached struct{ error }

// Accepts reports whether v fits s. It fails when a limit stops the check.
func (c *Validator) Accepts(s *canon.Schema, v any) (bool, error) {
	c.explains = false
	failure, err := c.run(s, v)
	return failure == nil && err == nil, err
}

// Problems says why v does not fit s, sorted by place; there are none if it does.
// It fails when a limit stops the check.
func (c *Validator) Problems(s *canon.Schema, v any) ([]Problem, error) {
	c.explains = true
	failure, err := c.run(s, v)
	if failure == nil {
		return nil, err
	}
	problems := Sorted(c.explain(failure, v))
	c.explained = nil
	return problems, nil
}

// KeepsOverrunning returns the limit's error once so many checks have passed a limit that more would only cost time.
func (c *Validator) KeepsOverrunning() error {
	const patience = 6
	if c.overruns < patience {
		return nil
	}
	return c.lastOverrun
}

func (c *Validator) run(s *canon.Schema, v any) (failure *jsonschema.ValidationError, err error) {
	defer func() {
		c.checked = nil
		switch stop := recover().(type) {
		case nil:
		case limitReached:
			err, c.lastOverrun = stop.error, stop.error
			c.overruns++
		default:
			panic(stop)
		}
	}()
	parts := countParts(v)
	if c.Work != nil {
		*c.Work += parts
	}
	c.visits, c.allowedVisits = 0, min(leastVisits+visitsPerValue*min(parts, maxVisits), maxVisits)
	c.isLarge, c.faults = parts > largeFrom, nil
	err = c.prepare(s).Validate(v)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return failure, nil
	}
	return nil, err
}

// countParts counts the values inside v, at any depth.
func countParts(v any) (parts int) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			parts += 1 + countParts(item)
		}
	case map[string]any:
		for _, member := range v {
			parts += 1 + countParts(member)
		}
	}
	return parts
}

// A workCounter is an extension keyword that never fails.
type workCounter struct{ work *int }

func (c workCounter) Validate(jsonschema.ValidationContext, any) error {
	*c.work++
	return nil
}

// A visitCounter is an extension keyword that never fails, but ends a runaway validation.
type visitCounter struct{ *Validator }

func (c visitCounter) Validate(jsonschema.ValidationContext, any) error {
	c.visits++
	if c.visits > c.allowedVisits {
		panic(limitReached{fmt.Errorf("validation follows references past the limit of %d times", c.allowedVisits)})
	}
	return nil
}
