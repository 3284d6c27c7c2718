package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// maxWishes bounds how many other demands a witness is asked to meet, since each costs a question.
const maxWishes = 24

// prove gives a change a witness, made from a value that the engine found for goal.
// Without the validator's word on both versions there is none, but a reason.
func (s *sideDiff) prove(goal *canon.Schema, found subset.Result, focus []sample.Hop) (proof, subset.Doubt) {
	writer, reader := roles(s, s.schemas)
	if found.Status == subset.Found {
		if err := s.validator.KeepsOverrunning(); err != nil {
			return proof{}, subset.Doubt{Reason: "the validator could not confirm a counterexample: " + err.Error()}
		}
		found.Value = s.realistic(found.Value, goal)
	}
	found = subset.Confirm(found, writer, reader, &s.validator)
	if found.Status != subset.Found {
		return proof{}, found.Doubt
	}
	ordered := s.views.Of(writer).InOrder(found.Value, &s.validator)
	return proof{&diag.Witness{Side: s.side, Value: jsonvalue.Append(nil, ordered)}, sample.Abridge(ordered, focus)}, subset.Doubt{}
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
func (s *sideDiff) realistic(value any, goal *canon.Schema) any {
	writer, _ := roles(s, s.schemas)
	fitter := sample.Fitter{Validator: &s.validator, Fits: func(v any) bool { return s.solver.Fits(v, goal) }}
	if !s.isArgs() {
		fitter.Mocks = []any{s.tools.new.MockSuccess, s.tools.old.MockSuccess}
	}
	return fitter.Dress(fitter.Trim(value), s.views.Of(writer))
}

// An isolation narrows the goal of a witness wish by wish, so that the witness shows one break and no other.
// A wish that cannot be met is dropped: a call cannot carry an argument that its version did not have.
type isolation struct {
	*breakSearch
	at      probe
	failing *canon.Schema
	// granted holds the wishes that are met, by the depth of the value that they are about.
	granted map[int][]*canon.Schema
	found   subset.Result
}

func (iso *isolation) goal() *canon.Schema {
	known := func(at probe, own *canon.Schema) *canon.Schema {
		return canon.All(append([]*canon.Schema{own}, iso.granted[len(at.route)]...)...)
	}
	return iso.at.around(known(iso.at, iso.failing), func(outer probe) *canon.Schema { return known(outer, outer.given) })
}

// wish reports false only when the break and the earlier wishes certainly rule this one out.
func (iso *isolation) wish(depth int, wanted *canon.Schema) bool {
	before := iso.granted[depth]
	iso.granted[depth] = append(slices.Clip(before), wanted)
	goal := iso.goal()
	if iso.spareSolver.Fits(iso.found.Value, goal) {
		return true
	}
	found := iso.spareSolver.Find(goal)
	if found.Status == subset.Found {
		iso.found = found
	} else {
		iso.granted[depth] = before
	}
	return found.Status != subset.Empty
}

// meetOtherDemands goes outwards from the break, since a second one is most confusing right beside it.
func (iso *isolation) meetOtherDemands() {
	budget := maxWishes
	var inner *sample.Hop
	for at := &iso.at; at != nil; at = at.outer {
		for _, check := range at.checks {
			for _, d := range check.changedDemands() {
				if budget > 0 && (inner == nil || d.part == nil || *d.part != *inner) {
					iso.wish(len(at.route), d.schema)
					budget--
				}
			}
		}
		if at.outer != nil {
			inner = &at.route[len(at.route)-1]
		}
	}
}

// A demand is one thing that a reader asks of a value.
type demand struct {
	schema *canon.Schema
	// part is set when it is about the value of one property.
	part *sample.Hop
}

// changedDemands returns those of the reader's demands that the writer does not plainly meet, and may be able to.
func (c *demandCheck) changedDemands() []demand {
	if c.changed == nil {
		c.changed = slices.Concat([]demand{}, c.changedKeywords(), c.changedParts())
	}
	return c.changed
}

func (c *demandCheck) changedKeywords() (demands []demand) {
	var promised []*canon.Schema
	for _, part := range c.writer.Parts {
		promised = append(promised, ownDemands(part)...)
	}
	for _, part := range c.reader.Parts {
		for _, own := range ownDemands(part) {
			if !slices.ContainsFunc(promised, func(s *canon.Schema) bool { return canon.Equal(s, own) }) {
				demands = append(demands, demand{schema: own})
			}
		}
	}
	return demands
}

// ownDemands splits a schema into its keywords, without those for properties and items.
func ownDemands(s *canon.Schema) []*canon.Schema {
	demands := []*canon.Schema{
		{Enum: s.Enum}, {Pattern: s.Pattern}, {UniqueItems: s.UniqueItems}, {Not: s.Not}, {PropertyNames: s.PropertyNames},
		{If: s.If, Then: s.Then, Else: s.Else}, {Dependents: s.Dependents}, {PatternProperties: s.PatternProperties}, containment(s),
	}
	for _, limit := range s.Limits {
		if !countsContained(limit) {
			demands = append(demands, &canon.Schema{Limits: []canon.Limit{limit}})
		}
	}
	return slices.DeleteFunc(demands, (*canon.Schema).IsAnything)
}

func (c *demandCheck) changedParts() (demands []demand) {
	differ := func(written, read *shape.Place) bool { return !canon.Equal(written.Schema(), read.Schema()) }
	keys := c.writer.Keys()
	for _, name := range keys {
		read := c.reader.Property(name)
		if differ(c.writer.Property(name), read) && (read.Types() != 0 || !c.writer.Requires(name)) {
			fits := &canon.Schema{Properties: []canon.Property{{Name: name, Schema: read.Schema()}}}
			demands = append(demands, demand{fits, &sample.Hop{Key: name}})
		}
	}
	for _, name := range without(c.reader.Required(), c.writer.Required()) {
		if slices.Contains(keys, name) || len(keys) == 0 {
			demands = append(demands, demand{schema: &canon.Schema{Required: []string{name}}})
		}
	}
	if !c.reader.Types.Has(canon.Array) {
		return demands
	}
	prefix := max(c.writer.Prefix(), c.reader.Prefix())
	for i := range prefix + 1 {
		if read := c.reader.Item(i); differ(c.writer.Item(i), read) {
			demands = append(demands, demand{schema: everyItem(i, prefix, read.Schema())})
		}
	}
	return demands
}
