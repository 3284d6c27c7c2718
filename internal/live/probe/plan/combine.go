package plan

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Some faults take two parts of a call together.

// mostPairs bounds the calls that are made for pairs of values.
const mostPairs = 150

// atBounds returns base with all parts at their upper bounds if out is 1, and at their lower ones if it is -1.
func (p *Plan) atBounds(base any, out int64) Call {
	const longest = 1000 // Long parts have been tried alone, and would multiply each other.
	for _, a := range p.aims {
		if a.outwards == out && a.args != nil && sizeOf(a.args) <= longest {
			base = p.from(base, a)
		}
	}
	return Call{Args: base}
}

// pair yields the listed values and the bounds of each two parts together.
func (p *Plan) pair(base any, yield func(Call) bool) bool {
	listed := slices.DeleteFunc(slices.Clone(p.aims), func(a *aim) bool { return !a.isChoice || a.args == nil })
	numbers := slices.DeleteFunc(slices.Clone(p.aims), func(a *aim) bool {
		part, _ := At(a.args, a.tokens)
		return a.outwards == 0 || !canon.TypeOf(part).Has(canon.Number)
	})
	choices, pairs := slices.Concat(listed, numbers), 0
	for i, second := range choices[:min(len(choices), mostPairs)] {
		for _, first := range choices[:i] {
			if slices.Equal(first.tokens, second.tokens) || p.fits(base, first.goal) || p.fits(base, second.goal) {
				continue // The two cannot go together, or have done so already.
			}
			args := p.from(p.from(base, first), second)
			if !p.fits(args, first.goal) {
				continue
			}
			if pairs++; pairs > mostPairs {
				return true
			}
			if !yield(Call{Args: args}) {
				return false
			}
		}
	}
	return true
}

func sizeOf(v any) int { return len(jsonvalue.String(v)) }
