// Package subset decides whether JSON Schemas can be satisfied together, and
// so whether one includes another: A ⊆ B just when nothing satisfies A ∧ ¬B.
//
// # Algorithm
//
// Schemas are lowered into one graph of conjunctions and typed atoms, in which
// equal formulas are one node. So x ∧ ¬x is false at sight, and the unchanged
// parts of two versions are never opened (formula.go, lower.go, unevaluated.go).
//
// A goal is solved one JSON type at a time (restrict.go, solve.go). A search
// asserts atoms, drops the branches of disjunctions that they refute, and
// splits a disjunction only when nothing is forced. It jumps back over splits
// that had no part in a contradiction (search.go). What is left is a list of
// atoms about one type, from which that type's file builds a value, solving
// the goals of properties and items on the way.
//
// Values are finite, so a goal that is met again while it is being solved is
// taken to be empty. That is what ends recursion.
//
// # What it cannot decide
//
// The answer is unknown, with a reason, when it depends on:
//   - a keyword that could not be read, such as a reference to another file;
//   - a pattern with a back-reference that cannot be written out, or with an assertion
//     other than ^ inside a lookbehind, unless an approximation or a tried text settles it;
//   - a value of more than [MaxWitnessSize] characters, items and properties;
//   - more than [MaxSteps] steps. Steps are counted, not timed, so a verdict is
//     the same on every machine.
//
// Equal unread keywords and equal patterns still cancel each other.
package subset

import (
	"fmt"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
)

const (
	// MaxSteps bounds the work on one question.
	MaxSteps = 5_000_000
	// MaxWitnessSize bounds the characters, items and properties of a value that is built.
	MaxWitnessSize = 1 << 21
	// Once a Solver has wasted patientSteps on questions that it could not answer, each later one gets quickSteps,
	// which is enough for an ordinary part beside the hard ones. After maxWastedSteps it answers nothing more.
	patientSteps, quickSteps, maxWastedSteps = 3 * MaxSteps, MaxSteps / 100, 4 * MaxSteps
)

// Status is the answer to a search. The zero Status is Unknown, so that a
// forgotten case cannot pass for a proof.
type Status uint8

// The answers.
const (
	Unknown Status = iota
	Empty          // proved: no value fits
	Found          // Result.Value fits
)

// A Result is a Status with its evidence.
type Result struct {
	Status Status
	Value  any
	// Doubt is set when the status is Unknown.
	Doubt Doubt

	size int
}

// A Doubt says why there is no answer.
type Doubt struct {
	Reason string
	// Schema and Keyword locate the cause. Either may be unset.
	Schema  *canon.Schema
	Keyword string
	// IsTooLarge says that a value was not built for its size.
	IsTooLarge bool
}

// A Solver answers questions about related schemas, and reuses its work
// between them. Its zero value is ready, for one goroutine at a time.
type Solver struct {
	// Done, once it is closed, ends a search, and the solver gives up.
	Done <-chan struct{}

	engine *engine
	wasted int
	steps  int
}

// Find looks for a value that fits every one of schemas. It prefers small,
// legible values. The caller confirms a value before showing it.
func (s *Solver) Find(schemas ...*canon.Schema) Result {
	return s.within(schemas, false, (*engine).solve)
}

// Glance is Find with few steps, for a shortcut. Running out of them is held against no later question.
func (s *Solver) Glance(schemas ...*canon.Schema) Result {
	return s.within(schemas, true, (*engine).solve)
}

// Fits reports whether v certainly fits every one of schemas.
func (s *Solver) Fits(v any, schemas ...*canon.Schema) bool {
	return s.within(schemas, false, func(e *engine, goal formula) Result { return e.firstFitting(goal, v) }).Status == Found
}

// GaveUp reports whether the solver has run out of steps so often that it answers nothing more, or was told to.
func (s *Solver) GaveUp() bool { return s.wasted >= maxWastedSteps || isClosed(s.Done) }

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// Release forgets the work so far, and lets another Solver use its memory.
func (s *Solver) Release() {
	const smallGraph = 1000 // Emptying larger tables would cost a small tool more than making its own.
	if e := s.engine; e != nil && len(e.nodes)+len(e.lowered) <= smallGraph {
		idleEngines.Put(e)
	}
	s.engine = nil
}

// Steps counts the work on all questions so far.
func (s *Solver) Steps() int { return s.steps }

// outOfSteps unwinds a search that has used up its budget.
type outOfSteps struct{}

func pastLimit(steps int) Result {
	return Result{Doubt: Doubt{Reason: fmt.Sprintf("the search passed the limit of %d steps", steps)}}
}

func (s *Solver) within(schemas []*canon.Schema, isGlance bool, ask func(*engine, formula) Result) (result Result) {
	if s.GaveUp() {
		return pastLimit(MaxSteps)
	}
	if s.engine == nil {
		s.engine = newEngine()
	}
	e, isLowered := s.engine, false
	defer func() {
		s.steps += e.steps
		switch stop := recover().(type) {
		case nil:
		case outOfSteps:
			result = pastLimit(e.allowed)
			result.Doubt.Schema = e.whereabouts()
			if isGlance && isLowered {
				e.abandon(nil)
				return
			}
			s.wasted += e.allowed
			e.abandon(&result)
			if !isLowered {
				s.engine = nil // Its graph is unfinished.
			}
		default:
			panic(stop)
		}
	}()
	e.steps, e.allowed, e.done = 0, MaxSteps, s.Done
	goal := e.lower(canon.All(schemas...))
	isLowered = true
	if isGlance || s.wasted >= patientSteps {
		e.steps, e.allowed = 0, quickSteps
	}
	return ask(e, goal)
}

// Escape looks for a value that a accepts and b rejects, so Empty proves that
// a ⊆ b. The validator has confirmed a value that is Found.
func Escape(a, b *canon.Schema) Result {
	return Confirm(new(Solver).Find(a, canon.Not(b)), a, b, new(validate.Validator))
}

// Confirm turns a Found result into an Unknown one, unless the validator
// agrees that a accepts its value and b rejects it.
func Confirm(result Result, a, b *canon.Schema, validator *validate.Validator) Result {
	if result.Status != Found {
		return result
	}
	inA, err := validator.Accepts(a, result.Value)
	inB := false
	if err == nil {
		inB, err = validator.Accepts(b, result.Value)
	}
	switch {
	case err != nil:
		return Result{Doubt: Doubt{Reason: "the validator could not confirm a counterexample: " + err.Error()}}
	case !inA || inB:
		return Result{Doubt: Doubt{Reason: "the validator did not confirm the counterexample that was found"}}
	}
	return result
}
