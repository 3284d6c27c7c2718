package diff

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// A probe is a site as the search for breaks sees it: a place in the value, within a whole value that gets there.
type probe struct {
	site
	writer, reader *shape.Place
	// outer is the probe of the value that holds this one, or nil at the root.
	outer *probe
	// holding turns a goal for the value here into one for the value at outer, or for a whole value.
	holding func(*canon.Schema) *canon.Schema
	// given is what is known of the value here, the writer's schema among it.
	given *canon.Schema
	// context is given without what the search has assumed of the reader's verdict.
	context *canon.Schema
	// name is set at a property; isItems, at the items of an array.
	name    *string
	isItems bool
	when    condition
	// inUnion is set inside one alternative of several that the reader has.
	inUnion bool
	// split is the site of an object around the probe that only the reader has as tagged alternatives, or nil.
	split *site
	// checks are those that are under way for the value here.
	checks []*demandCheck
	// anchor is set at the root, and wherever all the values around the probe are plain.
	anchor *anchor
}

// A condition says when the reader's demands apply. The zero value is always.
type condition struct {
	phrase
	// claim, when set, is what the words say of the value at depth. The search does not assume it.
	claim *canon.Schema
	depth int
}

// assuming adds facts that serve the search.
func (at probe) assuming(facts ...*canon.Schema) probe {
	at.given = canon.All(append([]*canon.Schema{at.given}, facts...)...)
	return at
}

// where adds facts that a finding is understood to be about.
func (at probe) where(facts ...*canon.Schema) probe {
	at.context = canon.All(append([]*canon.Schema{at.context}, facts...)...)
	return at.assuming(facts...)
}

// inside places part, which has its site and its places, within the value at a probe.
func (at probe) inside(part probe, holding func(*canon.Schema) *canon.Schema) probe {
	part.outer, part.holding = &at, holding
	part.given, part.context = part.writer.Schema(), part.writer.Schema()
	part.when, part.inUnion, part.split = at.when, at.inUnion, at.split
	return part
}

// whole turns a goal for the value here into a goal for the whole call or result.
func (at probe) whole(goal *canon.Schema) *canon.Schema {
	return at.around(goal, func(outer probe) *canon.Schema { return outer.given })
}

// upToAnchor is whole for the nearest value that has an anchor, whose probe it returns.
func (at *probe) upToAnchor(goal *canon.Schema) (*canon.Schema, *probe) {
	for ; at.anchor == nil; at = at.outer {
		goal = canon.All(at.outer.given, at.holding(goal))
	}
	return canon.All(at.anchor.assumed, goal), at
}

// framed is whole with outlines for the plain values. It leaves their optional parts open.
func (at *probe) framed(goal *canon.Schema) *canon.Schema {
	for goal, at = at.upToAnchor(goal); at.outer != nil; at = at.outer {
		goal = canon.All(at.anchor.frame(), at.holding(goal))
	}
	return goal
}

// sent is whole for any value that the writer may send there, whether the reader rejects it or not.
func (at probe) sent(goal *canon.Schema) *canon.Schema {
	return at.around(canon.All(at.context, goal), func(outer probe) *canon.Schema { return outer.context })
}

// around is whole, where known says what to assume of each value on the way.
func (at probe) around(goal *canon.Schema, known func(outer probe) *canon.Schema) *canon.Schema {
	for ; at.outer != nil; at = *at.outer {
		goal = canon.All(known(*at.outer), at.holding(goal))
	}
	return at.holding(goal)
}
