package diff

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// witness turns a value that the engine found for goal into one fit to show.
// Without the validator's word on both versions there is none, but a reason.
func (s *sideDiff) witness(goal *canon.Schema, found subset.Result) (*diag.Witness, subset.Doubt) {
	writer, reader := roles(s, s.schemas)
	if found.Status == subset.Found {
		if err := s.validator.KeepsOverrunning(); err != nil {
			return nil, subset.Doubt{Reason: "the validator could not confirm a counterexample: " + err.Error()}
		}
		tailor := sample.Tailor{Validator: &s.validator, Fits: func(v any) bool { return s.solver.Fits(v, goal) }}
		if !s.isArgs() {
			tailor.Mocks = []any{s.tools.new.MockSuccess, s.tools.old.MockSuccess}
		}
		found.Value = tailor.Dress(tailor.Trim(found.Value), s.atlas.Of(writer))
	}
	if found = subset.Confirm(found, writer, reader, &s.validator); found.Status != subset.Found {
		return nil, found.Doubt
	}
	ordered := s.atlas.Of(writer).InOrder(found.Value, &s.validator)
	return &diag.Witness{Side: s.side, Value: jsonvalue.Append(nil, ordered)}, subset.Doubt{}
}
