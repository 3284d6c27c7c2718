package diff

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A finish says how much work goes into a witness.
type finish uint8

const (
	plain    finish = iota // with the contract's own examples
	refined                // and with values that suit their names
	filledIn               // and with the required keys that are new
)

// maxFittings bounds the values that are tried in the witnesses of one tool, before names stop suggesting any.
const maxFittings = 500

// prove makes a witness from a value that the engine found for goal.
// Without the validator's word on both versions there is none, but a reason.
func (s *sideDiff) prove(
	goal *canon.Schema, found subset.Result, focus []sample.Hop, care finish,
) (proof, subset.Doubt) {
	writer, reader := roles(s, s.whole)
	if found.Status == subset.Found {
		if err := s.validator.KeepsOverrunning(); err != nil {
			return proof{}, subset.Doubt{Reason: "the validator could not confirm a counterexample: " + err.Error()}
		}
		goal, found = s.fittingFormats(goal, found)
		found.Value = s.realistic(found.Value, goal, care)
		if care == filledIn {
			found.Value = s.withNewRequired(found.Value)
		}
		text := jsonvalue.String(found.Value)
		if _, known := s.confirmed[text]; !known {
			s.confirmed[text] = subset.Confirm(found, writer, reader, &s.validator)
		}
		found = s.confirmed[text]
	}
	if found.Status != subset.Found {
		return proof{}, found.Doubt
	}
	ordered := s.views.Of(writer).InOrder(found.Value, &s.validator)
	witness := &diag.Witness{Side: s.side, Value: jsonvalue.Append(nil, ordered)}
	return proof{witness, sample.Abridge(ordered, focus)}, subset.Doubt{}
}

// A proof is a confirmed witness with its form for people, or the zero value.
type proof struct {
	witness  *diag.Witness
	abridged string
}

// attach keeps the first witness that a change gets.
func (c *change) attach(p proof) {
	if c.Proof == nil {
		c.Proof, c.Witness = p.witness, p.abridged
	}
}

// realistic returns a whole value without the parts that goal does not need, and with leaves that look real.
func (s *sideDiff) realistic(value any, goal *canon.Schema, care finish) any {
	writer, _ := roles(s, s.schemas)
	fitter := sample.Fitter{Validator: &s.validator, IgnoresNames: care == plain || s.fittings > maxFittings}
	fitter.Fits = func(v any) bool {
		s.fittings++
		return s.solver.Fits(v, goal)
	}
	if !s.isArgs() {
		fitter.Mocks = []any{s.tools.new.MockSuccess, s.tools.old.MockSuccess}
	}
	return fitter.Dress(fitter.Trim(value, s.views.Of(writer)), s.views.Of(writer))
}

// withNewRequired adds the keys that only the reader knows and requires, where the writer tolerates them.
// The engine's goal has no such key, since writers send what they declare, but its lack would be a second break.
func (s *sideDiff) withNewRequired(value any) any {
	writer, reader := roles(s, s.whole)
	problems, _ := s.validator.Problems(reader, value)
	for _, problem := range problems[:min(len(problems), maxWishes)] {
		if problem.Keyword != "required" || len(problems) == 1 {
			continue
		}
		written, read := s.views.Of(writer), s.views.Of(reader)
		for _, token := range problem.Path {
			written, read = partOf(written, token), partOf(read, token)
		}
		found := s.spareSolver.Find(read.Schema())
		if len(written.Sure) > 0 && !written.IsAnything() || found.Status != subset.Found {
			continue
		}
		fits := func(v any) bool { return s.spareSolver.Fits(v, read.Schema()) }
		fitter := sample.Fitter{Validator: &s.validator, Fits: fits}
		fuller := sample.With(value, problem.Path, fitter.Dress(found.Value, read))
		left, err := s.validator.Problems(reader, fuller)
		isTolerated, _ := s.validator.Accepts(writer, fuller)
		if isTolerated && err == nil && len(left) > 0 && len(left) < len(problems) {
			value = fuller
		}
	}
	return value
}
