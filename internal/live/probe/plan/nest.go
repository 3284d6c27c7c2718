package plan

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
)

// The walk ends early in a recursion, and knows one item of a list.
// These calls go further, with parts that are built already.

// nest yields calls that go round each recursion several times.
func (p *Plan) nest(base any, yield func(Call) bool) bool {
	for _, a := range p.aims {
		if a.rank > 0 || p.runsOut() {
			break
		}
		start := a.site.cycleStart()
		if start == nil || start.cycleStart() != nil || !isValid(a) || a.args == nil {
			continue
		}
		args := p.from(base, a)
		outer, _ := At(args, start.tokens)
		inner := outer
		for levels := 3; levels <= deepest; levels++ {
			inner = sample.With(outer, a.tokens[len(start.tokens):], inner)
			if call := (Call{Args: sample.With(args, start.tokens, inner)}); p.Allows(call) && !yield(call) {
				return false
			}
		}
	}
	return true
}

// deepest is how many levels of a recursive value are sent.
const deepest = 8

// cycleStart returns the nearest site around s that is judged by the same definition, or nil.
func (s *site) cycleStart() *site {
	own := slices.DeleteFunc(canon.InPlace(s.place.Sure...), func(part *canon.Schema) bool { return !hasParts(part) })
	if len(own) == 0 {
		return nil
	}
	isShared := func(part *canon.Schema) bool { return slices.Contains(own, part) }
	for around := s.parent; around != nil; around = around.parent {
		if slices.ContainsFunc(canon.InPlace(around.place.Sure...), isShared) {
			return around
		}
	}
	return nil
}

// second yields calls whose change is in a later item of a list, after a usual one.
// A handler may look only at the first.
func (p *Plan) second(full any, yield func(Call) bool) bool {
	for _, a := range p.aims {
		item := a.site.innermostItem()
		isWanted := a.rank == 0 || a.isChoice || a.isBlank || a.isOmission
		if item == nil || !isWanted || a.args == nil || p.runsOut() {
			continue
		}
		usual, isThere := At(full, item.tokens)
		args := p.from(full, a)
		holder, _ := At(args, item.parent.tokens)
		list, _ := holder.([]any)
		if !isThere || len(list) == 0 {
			continue
		}
		// The usual item takes the place of the last one, if there is one to spare.
		longer := slices.Concat([]any{usual}, list[:max(1, len(list)-1)])
		call := Call{Args: sample.With(args, item.parent.tokens, longer), Breaks: a.breaks}
		if p.Allows(call) && !yield(call) {
			return false
		}
	}
	return true
}

// innermostItem returns s or the nearest site around it that is an item of a list without fixed positions, or nil.
func (s *site) innermostItem() *site {
	for s != nil && (!s.isItem || s.within.Prefix() > 0) {
		s = s.parent
	}
	return s
}
