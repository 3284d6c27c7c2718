package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
)

// maxWishes bounds how many other demands a witness is asked to meet, since each costs a question.
const maxWishes = 24

// An isolation narrows the goal of a witness wish by wish, so that the witness shows one break and no other.
// A wish that cannot be met is dropped: a call cannot carry an argument that its version did not have.
type isolation struct {
	*breakSearch
	at      probe
	failing *canon.Schema
	// granted holds the wishes that are met, by the depth of the value that they are about.
	granted map[int][]*canon.Schema
	found   subset.Result
	// unavoidable are the demands on the value around the break that the witness must fail as well.
	unavoidable []*canon.Schema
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
func (iso *isolation) meetOtherDemands(failed *canon.Schema) {
	budget := maxWishes
	var inner *sample.Hop
	for at := &iso.at; at != nil; at = at.outer {
		for _, check := range at.checks {
			for _, d := range check.changedDemands() {
				isOwn := inner == nil && canon.Equal(d.schema, failed) || inner != nil && d.part != nil && *d.part == *inner
				if budget == 0 || isOwn {
					continue
				}
				budget--
				if !iso.wish(len(at.route), d.schema) && at == iso.at.outer {
					iso.unavoidable = append(iso.unavoidable, d.schema)
				}
			}
		}
		if at.outer != nil {
			inner = &at.route[len(at.route)-1]
		}
	}
}

// isInnocent reports whether a property is blamed only for not fitting the closest alternative of a union.
// Another alternative takes each such value of it, and what rejects the object is a demand that all of them make.
func (iso *isolation) isInnocent() bool {
	if iso.at.name == nil || iso.unavoidable == nil {
		return false
	}
	union, anywhere := iso.at.outer.reader, &canon.Schema{}
	for _, v := range union.Admitting(canon.Object) {
		anywhere.AnyOf = append(anywhere.AnyOf, v.Property(*iso.at.name).Schema())
	}
	isEmpty := func(schemas ...*canon.Schema) bool { return iso.spareSolver.Find(schemas...).Status == subset.Empty }
	isDemandedByAll := func(d *canon.Schema) bool { return isEmpty(union.Schema(), canon.Not(d)) }
	return len(anywhere.AnyOf) > 1 && isEmpty(iso.failing, canon.Not(anywhere)) && slices.ContainsFunc(iso.unavoidable, isDemandedByAll)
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
