package diff

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Schema is a JSON Schema of draft 4 or later, in JSON or YAML.
type Schema struct {
	// File names the schema in errors and reasons.
	File string
	Data []byte
}

// Verdict answers whether one schema includes another. The zero Verdict is Unknown.
type Verdict int

// The verdicts.
const (
	Unknown Verdict = iota // neither proved nor refuted
	Yes                    // proved: every value fits
	No                     // Inclusion.Witness does not fit
)

// String returns "unknown", "yes" or "no".
func (v Verdict) String() string { return [...]string{"unknown", "yes", "no"}[v] }

// MarshalText implements encoding.TextMarshaler.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Verdict) UnmarshalText(text []byte) error {
	for _, known := range []Verdict{Unknown, Yes, No} {
		if known.String() == string(text) {
			*v = known
			return nil
		}
	}
	return fmt.Errorf("unknown verdict %q", text)
}

// An Inclusion is the answer of [Subset]. Its JSON form is that of the command's "--format json".
type Inclusion struct {
	Verdict Verdict `json:"verdict"`
	// Witness is set with No: a value that the validator accepts under a and rejects under b.
	Witness json.RawMessage `json:"witness,omitempty"`
	// Reason says why b rejects the witness, or why and where the answer is unknown.
	Reason string `json:"reason"`
	// Warnings tell of faults that did not affect the verdict, and of an a that accepts nothing.
	Warnings []string `json:"warnings,omitempty"`
}

type readSchema struct {
	file  string
	files *files.Set
	*canon.Document
}

// Subset decides whether b accepts every value that a does. It is plain
// inclusion, with none of the conventions that [Compare] adds for tools.
// An error, of type *diag.Error, says that a schema is malformed where it matters.
func Subset(a, b Schema) (Inclusion, error) { return SubsetWith(nil, a, b) }

// SubsetWith is [Subset] for schemas whose references to other files a loader follows.
func SubsetWith(loader *compile.Loader, a, b Schema) (Inclusion, error) {
	var both []readSchema
	for _, written := range []Schema{a, b} {
		read, err := written.read(loader)
		if err != nil {
			return Inclusion{}, err
		}
		both = append(both, read)
	}
	var solver subset.Solver
	var validator validate.Validator
	goal := canon.All(both[0].Root, canon.Not(both[1].Root))
	result := solver.Find(goal)
	place := new(shape.Views).Of(both[0].Root)
	if result.Status == subset.Found {
		fitter := sample.Fitter{Validator: &validator, Fits: func(v any) bool { return solver.Fits(v, goal) }}
		result.Value = fitter.Dress(result.Value, place)
	}
	answer := Inclusion{Warnings: slices.Concat(both[0].warnings(), both[1].warnings())}
	switch result = subset.Confirm(result, both[0].Root, both[1].Root, &validator); result.Status {
	case subset.Empty:
		if answer.Verdict = Yes; solver.Find(both[0].Root).Status == subset.Empty {
			answer.Warnings = append(answer.Warnings, a.File+" accepts no value at all, so it is included in anything")
		}
	case subset.Found:
		answer.Verdict, answer.Witness = No, jsonvalue.Append(nil, place.InOrder(result.Value, &validator))
		if problems, _ := validator.Problems(both[1].Root, result.Value); len(problems) > 0 {
			answer.Reason = problems[0].String()
		}
	default:
		return explainDoubt(answer, result.Doubt, both)
	}
	return answer, nil
}

func (s Schema) read(loader *compile.Loader) (readSchema, error) {
	root, err := source.Parse(s.File, s.Data)
	if err != nil {
		return readSchema{}, err
	}
	if _, isFlag := root.Boolean(); !isFlag && root.Kind != source.Mapping {
		return readSchema{}, source.Errorf(s.File, root.Pos, "a schema must be an object or a boolean, not %s", root.Kind)
	}
	var set *files.Set
	if loader != nil {
		values, _ := source.Count(s.File, root) // The limit on entries is for contracts.
		set = opaque.Open(*loader).From(s.File, &files.File{Name: s.File, Text: string(s.Data), Root: root}, values)
	}
	return readSchema{s.File, set, canon.Read(root, canon.Options{Files: set})}, set.PastLimit()
}

func (s readSchema) place(at source.Span) diag.Position { return s.files.Place(at, s.file).Position }

func (s readSchema) warnings() (lines []string) {
	for _, fault := range s.Faults {
		lines = append(lines, s.place(fault.Span).String()+": "+fault.Message)
	}
	return lines
}

func explainDoubt(answer Inclusion, doubt subset.Doubt, schemas []readSchema) (Inclusion, error) {
	answer.Reason = doubt.Reason
	for _, s := range schemas {
		if doubt.Schema == nil || !slices.Contains(s.Root.Reachable(), doubt.Schema) {
			continue
		}
		at := doubt.Schema.At(doubt.Keyword)
		answer.Reason = s.place(at).String() + ": " + doubt.Reason
		for _, fault := range s.Faults {
			if fault.Kind == canon.Invalid && doubt.Schema.Unread != nil && fault.Span.Line >= at.Line {
				return Inclusion{}, &diag.Error{Position: s.place(fault.Span), Cause: fault.Message}
			}
		}
	}
	return answer, nil
}
