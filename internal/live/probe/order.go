package probe

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/live/probe/plan"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
)

// A server that dies when a start is above its end does so for a change of either part, and that is one fault.

// A culprit is a valid call that crashes or hangs the server, with its finding.
type culprit struct {
	draft   *finding.Draft
	witness plan.Call
}

// An order says that one part of a call is above another.
type order struct{ high, low []string }

func (o order) isIn(args any) bool {
	high, _ := plan.At(args, o.high)
	low, _ := plan.At(args, o.low)
	switch high := high.(type) {
	case json.Number:
		low, isNumber := low.(json.Number)
		return isNumber && jsonvalue.Compare(high, low) > 0
	case string:
		low, isText := low.(string)
		return isText && high > low
	}
	return false
}

// mergeByOrder makes one finding of the culprits that have two parts in an order with which no call has succeeded.
func (r *run) mergeByOrder() {
	for len(r.culprits) > 0 {
		first := r.culprits[0]
		r.culprits = r.culprits[1:]
		for _, second := range r.culprits {
			if o, isShared := r.sharedOrder(first, second); isShared {
				r.absorb(first.draft, o)
				break
			}
		}
	}
}

func (r *run) sharedOrder(first, second culprit) (order, bool) {
	var parts [][]string
	for _, d := range slices.Concat(r.changed(first.witness.Args), r.changed(second.witness.Args)) {
		if !slices.ContainsFunc(parts, func(known []string) bool { return slices.Equal(known, d.tokens) }) {
			parts = append(parts, d.tokens)
		}
	}
	if len(parts) != 2 || first.draft.Rule != second.draft.Rule {
		return order{}, false
	}
	o := order{parts[0], parts[1]}
	if !o.isIn(first.witness.Args) {
		o = order{parts[1], parts[0]}
	}
	return o, r.explains(o, first) && r.explains(o, second) && r.isToBlame(o, first.draft.Rule)
}

// isToBlame swaps the two parts of a call that succeeded, which tells the order from two faults of odd values.
func (r *run) isToBlame(o order, rule finding.Rule) bool {
	if slices.ContainsFunc(r.successes, o.isIn) {
		return false
	}
	reversed := order{high: o.low, low: o.high}
	for _, args := range r.successes {
		if !reversed.isIn(args) {
			continue
		}
		high, _ := plan.At(args, reversed.high)
		low, _ := plan.At(args, reversed.low)
		swapped := plan.Call{Args: sample.With(sample.With(args, o.high, high), o.low, low)}
		if r.plan.Allows(swapped) {
			return r.send(swapped).has(rule)
		}
	}
	return false
}

// explains reports whether a culprit has the order, and departs from the base in its parts alone.
func (r *run) explains(o order, c culprit) bool {
	isElsewhere := func(d difference) bool { return !slices.Equal(d.tokens, o.high) && !slices.Equal(d.tokens, o.low) }
	changed := r.changed(c.witness.Args)
	return changed != nil && o.isIn(c.witness.Args) && !slices.ContainsFunc(changed, isElsewhere)
}

// absorb gives a finding the remaining culprits that the order explains. Their calls stay in the report.
func (r *run) absorb(kept *finding.Draft, o order) {
	high, low := spell.Quote(strings.Join(o.high, ".")), spell.Quote(strings.Join(o.low, "."))
	kept.Message += " with " + high + " above " + low
	r.culprits = slices.DeleteFunc(r.culprits, func(c culprit) bool {
		if c.draft.Rule != kept.Rule || !r.explains(o, c) {
			return false
		}
		kept.Count += c.draft.Count
		kept.Details = append(kept.Details, "another such call: "+c.draft.Witness)
		r.order = slices.DeleteFunc(r.order, func(d *finding.Draft) bool { return d == c.draft })
		return true
	})
}
