package plan

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Some faults take two parts of a call together.

// These bound the values that are paired, the calls with two of them, and the calls with more.
const mostChoices, mostPairs, mostPacked = 200, 100, 100

// atBounds returns base with all parts at their upper bounds if out is 1, and at their lower ones if it is -1.
func (p *Plan) atBounds(base any, out int64) Call {
	const longest = 1000 // Long parts have been tried alone, and would multiply each other.
	for _, a := range p.aims {
		if a.outwards == out && a.args != nil && !p.runsOut() && sizeOf(a.args) <= longest {
			base = p.from(base, a)
		}
	}
	return Call{Args: base}
}

// choices returns the listed values, the bounds of numbers and the blank values, but for those that base has.
func (p *Plan) choices(base any) (choices []*aim) {
	for _, isOfKind := range []func(*aim) bool{
		func(a *aim) bool { return a.isChoice },
		func(a *aim) bool { return a.outwards != 0 && canon.TypeOf(a.value()).Has(canon.Number) },
		func(a *aim) bool { return a.isBlank },
	} {
		for _, a := range p.aims {
			if len(choices) < mostChoices && a.args != nil && isOfKind(a) && !a.isIn(base) {
				choices = append(choices, a)
			}
		}
	}
	return choices
}

// value returns the part that was built for an aim.
func (a *aim) value() any {
	part, _ := At(a.args, a.tokens)
	return part
}

func (a *aim) isIn(args any) bool {
	part, isThere := At(args, a.tokens)
	return isThere && jsonvalue.Equal(part, a.value())
}

// overlaps reports whether one aim's part is the other's, or lies in it.
func (a *aim) overlaps(b *aim) bool {
	shared := min(len(a.tokens), len(b.tokens))
	return slices.Equal(a.tokens[:shared], b.tokens[:shared])
}

// excludes reports whether two aims overlap, or lie in branches of one union that a tag tells apart.
func (a *aim) excludes(b *aim) bool {
	if a.overlaps(b) {
		return true
	}
	for ours := a.site; ours.parent != nil; ours = ours.parent {
		for theirs := b.site; theirs.parent != nil; theirs = theirs.parent {
			if ours.parent == theirs.parent {
				return ours.within != theirs.within && ours.within.IsDisjoint(theirs.within)
			}
		}
	}
	return false
}

// A pairing holds the choices that have been in one call, in both orders.
type pairing map[[2]*aim]bool

func (met pairing) note(together ...*aim) {
	for _, a := range together {
		for _, b := range together {
			met[[2]*aim{a, b}] = true
		}
	}
}

// pair yields each two choices together. The first calls have just two, since a refusal of one value hides what
// the others would do. Later ones are packed, so that few calls do for the rest.
func (p *Plan) pair(base any, yield func(Call) bool) bool {
	choices, met, sent := p.choices(base), pairing{}, 0
	for i, second := range choices {
		for _, first := range choices[:i] {
			if first.excludes(second) || met[[2]*aim{first, second}] {
				continue
			}
			if sent == mostPairs+mostPacked || p.runsOut() {
				return true
			}
			together := []*aim{first, second}
			if sent >= mostPairs {
				together = met.pack(together, choices)
			}
			args := base
			for _, a := range slices.Backward(together) { // So the first two prevail.
				args = p.from(args, a)
			}
			if !first.isIn(args) || !second.isIn(args) {
				continue
			}
			met.note(slices.DeleteFunc(together, func(a *aim) bool { return !a.isIn(args) })...)
			sent++
			if !yield(Call{Args: args}) {
				return false
			}
		}
	}
	return true
}

// pack adds to together, one by one, the choice that makes the most new pairs.
func (met pairing) pack(together, choices []*aim) []*aim {
	gains := map[*aim]int{}
	open := slices.Clone(choices)
	for i := 0; ; i++ {
		open = slices.DeleteFunc(open, together[i].excludes)
		for _, a := range open {
			if !met[[2]*aim{together[i], a}] {
				gains[a]++
			}
		}
		if i < len(together)-1 {
			continue
		}
		if len(open) == 0 {
			return together
		}
		together = append(together, slices.MaxFunc(open, func(a, b *aim) int { return gains[a] - gains[b] }))
	}
}

func sizeOf(v any) int { return len(jsonvalue.String(v)) }
