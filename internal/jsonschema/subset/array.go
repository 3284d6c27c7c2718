package subset

import (
	"fmt"
	"slices"
)

// An arrayGoal is filled item by item. The positions before prefix each have
// their own constraints, and all later ones are alike.
type arrayGoal struct {
	*engine
	length   span
	prefix   int
	at       map[int]formula
	every    []counter
	counters []counter
	// distinct is set when items must differ, and repeats when two must be equal.
	distinct *matching
	repeats  bool
	// concrete is false when only emptiness matters.
	concrete bool

	classes map[int][]class
	items   []formula
	failed  map[string]bool
	best    Result
}

// A counter bounds how many items, from an index on, fit a formula.
type counter struct {
	from   int
	member formula
	span
}

// A class is a way to fill one position: its goal, and the counters that it adds to.
type class struct {
	goal   formula
	counts []int
}

// arrayProgress is what the items so far mean for those to come.
type arrayProgress struct {
	counts []int
	// twins holds the positions chosen to be equal, as far as they are chosen.
	twins []int
	// firstClass keeps distinct items in one order, since their order does not matter.
	firstClass int
}

// buildArray ignores uniqueItems unless concrete is set, so that a quick check stays quick.
func (e *engine) buildArray(atoms []formula, concrete bool) Result {
	g := arrayGoal{engine: e, length: anySize(), concrete: concrete, at: map[int]formula{}, classes: map[int][]class{}, best: Result{Status: Empty}}
	for _, atom := range atoms {
		g.add(atom)
	}
	needed := 0
	for _, c := range g.counters {
		if c.least > c.most || c.least > 0 && c.from+c.least > g.length.most {
			return Result{Status: Empty}
		}
		needed = max(needed, c.least)
	}
	if g.length.least > g.length.most || slices.ContainsFunc(g.counters, g.isUnreachable) {
		return Result{Status: Empty}
	}
	if max(g.length.least, needed) > MaxWitnessSize {
		// A shorter array of the same kind must exist too, so its absence is still a proof.
		g.length.least = min(g.length.least, g.prefix+1)
		for i := range g.counters {
			g.counters[i].least = min(g.counters[i].least, 1)
		}
		if g.fill(arrayProgress{counts: make([]int, len(g.counters))}); g.best.Status != Empty {
			return tooLarge()
		}
		return g.best
	}
	g.fill(arrayProgress{counts: make([]int, len(g.counters))})
	return g.best
}

func (g *arrayGoal) add(atom formula) {
	switch n := g.node(atom); n.kind {
	case kindSize:
		g.length.limit(n.n, atom.negative())
	case kindRepeats:
		if g.repeats = !atom.negative(); atom.negative() && g.concrete {
			g.distinct = newMatching(g.engine)
		}
	case kindElement:
		g.at[n.index] = g.both(g.at[n.index], asked(n, atom))
		g.prefix = max(g.prefix, n.index+1)
		if !atom.negative() {
			g.length.limit(n.index+1, false)
		}
	case kindCount:
		g.prefix = max(g.prefix, n.index)
		if atom.negative() && n.n == 1 {
			g.every = append(g.every, counter{from: n.index, member: n.value.not()})
			return
		}
		i := slices.IndexFunc(g.counters, func(c counter) bool { return c.from == n.index && c.member == n.value })
		if i < 0 {
			i, g.counters = len(g.counters), append(g.counters, counter{n.index, n.value, anySize()})
		}
		g.counters[i].limit(n.n, atom.negative())
	}
}

func (c counter) capped() bool { return c.most < anySize().most }

func (g *arrayGoal) goalAt(position int) formula {
	goal := g.at[position]
	for _, c := range g.every {
		if position >= c.from {
			goal = g.both(goal, c.member)
		}
	}
	return goal
}

// isUnreachable reports whether a counter needs an item that no position can hold.
func (g *arrayGoal) isUnreachable(c counter) bool {
	for position := c.from; position <= g.prefix && c.least > 0; position++ {
		if !g.isEmpty(g.both(g.goalAt(position), c.member)) {
			return false
		}
	}
	return c.least > 0
}

// hasRoomToSpare reports whether each counter can have items of its own, so that none need serve two.
func (g *arrayGoal) hasRoomToSpare() bool {
	return g.distinct == nil && g.length.most == anySize().most && !slices.ContainsFunc(g.counters, counter.capped)
}

// classesAt lists the inhabited classes of a position, those that add to more counters first.
func (g *arrayGoal) classesAt(position int) []class {
	position = min(position, g.prefix)
	if classes, ok := g.classes[position]; ok {
		return classes
	}
	oneEach := position == g.prefix && g.hasRoomToSpare()
	var classes []class
	var divide func(c class, next int)
	divide = func(c class, next int) {
		switch g.spend(1); {
		case g.isEmpty(c.goal):
		case next == len(g.counters):
			classes = append(classes, c)
		case position < g.counters[next].from || (oneEach && c.counts != nil):
			divide(c, next+1)
		default:
			counted := g.counters[next]
			divide(class{g.both(c.goal, counted.member), append(slices.Clip(c.counts), next)}, next+1)
			if counted.capped() { // Without a cap, an item that happens to count does no harm.
				c.goal = g.both(c.goal, counted.member.not())
			}
			divide(c, next+1)
		}
	}
	divide(class{goal: g.goalAt(position)}, 0)
	g.classes[position] = classes
	return classes
}

// fill extends g.items until it is a solution, and reports whether the search is over.
func (g *arrayGoal) fill(p arrayProgress) bool {
	g.spend(4)
	position := len(g.items)
	settled := !g.repeats || len(p.twins) == 2
	for i, c := range g.counters {
		settled = settled && p.counts[i] >= c.least
	}
	switch {
	case settled && position >= g.length.least:
		return g.finish(always)
	case position == g.length.most:
		return false
	}
	classes := g.classesAt(position)
	if last := len(classes) - 1; settled && position >= g.prefix && g.distinct == nil && last >= 0 && classes[last].counts == nil {
		return g.finish(classes[last].goal)
	}
	state := g.stateKey(p)
	if g.failed[state] {
		return false
	}
	for i := p.firstClass; i < len(classes); i++ {
		if g.tryClass(p, classes[i], i) {
			return true
		}
	}
	if g.distinct == nil {
		if g.failed == nil {
			g.failed = map[string]bool{}
		}
		g.failed[state] = true
	}
	return false
}

func (g *arrayGoal) stateKey(p arrayProgress) string {
	twin := always
	if len(p.twins) > 0 {
		twin = g.items[p.twins[0]]
	}
	g.spend(8)
	return fmt.Sprint(len(g.items), p.counts, len(p.twins), twin)
}

func (g *arrayGoal) tryClass(p arrayProgress, c class, classIndex int) bool {
	position := len(g.items)
	// Past the prefix, an item that brings the array no nearer to a solution could be left out.
	useful := position < max(g.prefix, g.length.least)
	next := arrayProgress{counts: slices.Clone(p.counts), twins: p.twins}
	for _, i := range c.counts {
		counted := g.counters[i]
		if p.counts[i] == counted.most || (!counted.capped() && p.counts[i] >= counted.least) {
			return false
		}
		useful = useful || p.counts[i] < counted.least
		next.counts[i]++
	}
	if g.distinct != nil && position >= g.prefix {
		next.firstClass = classIndex
	}
	g.items = append(g.items, c.goal)
	defer func() { g.items = g.items[:position] }()
	if g.repeats && len(p.twins) < 2 && g.tryTwin(next) {
		return true
	}
	if g.distinct == nil || !useful {
		return useful && g.fill(next)
	}
	if matched := g.distinct.push(c.goal); matched.Status != Found {
		g.best = better(g.best, matched)
		return false
	}
	defer g.distinct.pop()
	return g.fill(next)
}

// tryTwin makes the last item one of the two that are equal.
func (g *arrayGoal) tryTwin(p arrayProgress) bool {
	last := len(g.items) - 1
	p.twins = append(slices.Clip(p.twins), last)
	first := p.twins[0]
	before, own := g.items[first], g.items[last]
	shared := g.both(before, own)
	if g.isEmpty(shared) {
		return false
	}
	g.items[first], g.items[last] = shared, shared
	defer func() { g.items[first], g.items[last] = before, own }()
	return g.fill(p)
}

// finish turns the goals of the items into values, and pads to the least length.
func (g *arrayGoal) finish(padding formula) bool {
	if !g.concrete {
		g.best = Result{Status: Found}
		return true
	}
	array := make([]any, max(len(g.items), g.length.least))
	g.spend(len(array) / 8)
	size := 1
	for i := range array {
		var item Result
		switch {
		case g.distinct != nil:
			item = g.distinct.valueAt(i)
		case i < len(g.items):
			item = g.solve(g.items[i])
		default:
			item = g.solve(padding)
		}
		if item.Status != Found {
			g.best = better(g.best, item)
			return false
		}
		array[i] = item.Value
		size += max(item.size, 1)
	}
	g.best = Result{Status: Found, Value: array, size: size}
	return true
}
