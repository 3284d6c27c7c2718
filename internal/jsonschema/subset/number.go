package subset

import (
	"math/big"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A numberGoal is an interval, with steps to keep to and steps and points to avoid.
type numberGoal struct {
	*engine
	low, high endpoint
	// step is the least common multiple of what the number must be a multiple of, or nil.
	step     *big.Rat
	offSteps []*big.Rat
	excluded [][]valueID
}

// An endpoint without a value is infinite.
type endpoint struct {
	value *big.Rat
	open  bool
}

// tighten moves the endpoint inwards, which is up when inwards is 1 and down when it is -1.
func (p *endpoint) tighten(to endpoint, inwards int) {
	if p.value == nil || to.value.Cmp(p.value) == inwards || (to.open && to.value.Cmp(p.value) == 0) {
		*p = to
	}
}

func (p endpoint) admits(x *big.Rat, inwards int) bool {
	return p.value == nil || x.Cmp(p.value) == inwards || (!p.open && x.Cmp(p.value) == 0)
}

func (e *engine) buildNumber(atoms []formula) Result {
	g := numberGoal{engine: e}
	for _, atom := range atoms {
		switch n := e.node(atom); {
		case n.kind == kindAbove && atom.negative():
			g.high.tighten(endpoint{n.bound, n.n == 1}, -1)
		case n.kind == kindAbove:
			g.low.tighten(endpoint{n.bound, n.n == 0}, 1)
		case n.kind == kindMultiple && atom.negative():
			g.offSteps = append(g.offSteps, n.bound)
		case n.kind == kindMultiple:
			g.step = lcm(g.step, n.bound)
		case n.kind == kindEnum:
			g.excluded = append(g.excluded, n.members)
		}
	}
	if x := g.find(); x != nil {
		return Result{Status: Found, Value: jsonvalue.FromRat(x), size: 1}
	}
	return Result{Status: Empty}
}

// lcm(a/b, c/d) is lcm(a, c) / gcd(b, d) for reduced fractions. A nil x is no step yet.
func lcm(x, y *big.Rat) *big.Rat {
	if x == nil {
		return y
	}
	product := new(big.Int).Mul(x.Num(), y.Num())
	product.Quo(product, new(big.Int).GCD(nil, nil, x.Num(), y.Num()))
	return new(big.Rat).SetFrac(product, new(big.Int).GCD(nil, nil, x.Denom(), y.Denom()))
}

func isMultiple(x, step *big.Rat) bool { return new(big.Rat).Quo(x, step).IsInt() }

// find returns a number near zero with few decimals, or nil when there is none.
func (g *numberGoal) find() *big.Rat {
	if g.low.value != nil && g.high.value != nil && g.low.value.Cmp(g.high.value) >= 0 {
		if x := g.low.value; g.inside(x) && g.allows(x) && (g.step == nil || isMultiple(x, g.step)) {
			return x
		}
		return nil
	}
	if whole := g.walk(lcm(g.step, big.NewRat(1, 1))); whole != nil {
		return whole
	}
	if g.step != nil {
		return g.walk(g.step)
	}
	// The interval has width, so some decimal is fine enough to miss all that is forbidden.
	for step := big.NewRat(1, 1); ; step = new(big.Rat).Mul(step, big.NewRat(1, 10)) {
		for _, fraction := range []*big.Rat{big.NewRat(1, 2), big.NewRat(1, 10)} {
			if x := g.walk(new(big.Rat).Mul(step, fraction)); x != nil {
				return x
			}
		}
	}
}

// walk tries the multiples of step, upwards and then downwards from the one nearest zero.
// It ends because, unless a forbidden step divides this one, allowed multiples keep recurring.
func (g *numberGoal) walk(step *big.Rat) *big.Rat {
	cost := 4 + (step.Num().BitLen()+step.Denom().BitLen())/16
	g.spend(cost)
	if slices.ContainsFunc(g.offSteps, func(off *big.Rat) bool { return isMultiple(step, off) }) {
		return nil
	}
	for _, way := range []struct {
		near, far endpoint
		sign      int
	}{{g.low, g.high, 1}, {g.high, g.low, -1}} {
		x := new(big.Rat)
		if way.near.value != nil && way.near.value.Sign() == way.sign {
			steps := new(big.Rat).Quo(way.near.value, step)
			x.Mul(step, x.SetInt(new(big.Int).Quo(steps.Num(), steps.Denom())))
		}
		stride := new(big.Rat).Mul(step, big.NewRat(int64(way.sign), 1))
		for ; way.far.admits(x, -way.sign); x.Add(x, stride) {
			if g.spend(cost); g.inside(x) && g.allows(x) {
				return x
			}
		}
	}
	return nil
}

func (g *numberGoal) inside(x *big.Rat) bool { return g.low.admits(x, 1) && g.high.admits(x, -1) }

func (g *numberGoal) allows(x *big.Rat) bool {
	g.spend(len(g.offSteps))
	if slices.ContainsFunc(g.offSteps, func(off *big.Rat) bool { return isMultiple(x, off) }) {
		return false
	}
	return g.excluded == nil || !g.isExcluded(g.excluded, jsonvalue.FromRat(x))
}

func (e *engine) isExcluded(excluded [][]valueID, v any) bool {
	id, known := e.valueIDs[keyOf(v)]
	return known && slices.ContainsFunc(excluded, func(members []valueID) bool { return has(members, id) })
}
