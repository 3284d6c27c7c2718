package subset

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// An objectIndex sorts the atoms of an object by what they speak of.
type objectIndex struct {
	// named holds, for each fact about a single property, what it and the earlier ones say together.
	// names has their keys in order.
	named map[string][]slot
	names []string
	// wanted say that some key has such a value; banned, that none has.
	wanted, banned []fact
	sizes          []fact
}

func (x *objectIndex) listFor(n *node, f fact) *[]fact {
	switch {
	case n.kind == kindSize && n.types == canon.Object:
		return &x.sizes
	case n.kind != kindSomeField:
		return nil
	case f.formula.negative():
		return &x.banned
	}
	return &x.wanted
}

func (x *objectIndex) add(e *engine, n *node, f fact) {
	if list := x.listFor(n, f); list != nil {
		*list = append(*list, f)
	} else if n.kind == kindField {
		if x.named == nil {
			x.named = map[string][]slot{}
		}
		at := x.slotOf(n.text)
		at.goal, at.because = e.both(at.goal, asked(n, f.formula)), at.because.with(f.because)
		at.required = at.required || !f.formula.negative()
		if len(x.named[n.text]) == 0 {
			x.names = append(x.names, n.text)
		}
		x.named[n.text] = append(x.named[n.text], at)
	}
}

// slotOf leaves out the bans.
func (x *objectIndex) slotOf(key string) slot {
	if slots := x.named[key]; len(slots) > 0 {
		return slots[len(slots)-1]
	}
	return slot{}
}

func (x *objectIndex) removeLast(n *node, f fact) {
	if list := x.listFor(n, f); list != nil {
		*list = (*list)[:len(*list)-1]
	} else if n.kind == kindField {
		facts := x.named[n.text]
		if x.named[n.text] = facts[:len(facts)-1]; len(facts) == 1 {
			x.names = x.names[:len(x.names)-1]
		}
	}
}

// A slot is all that the facts say of one key.
type slot struct {
	goal     formula
	required bool
	because  splits
	// doubt is set when a ban may or may not cover the key. The goal leaves that ban out.
	doubt *Doubt
}

func (s *search) slotOf(key string) slot {
	at := s.byKey.slotOf(key)
	for _, f := range s.byKey.banned {
		n := s.node(f.formula)
		switch covered, doubt := s.evaluate(n.keys, key); {
		case doubt != nil:
			at.doubt = doubt
		case covered:
			at.goal = s.both(at.goal, n.value.not())
			at.because = at.because.with(f.because)
		}
	}
	return at
}

// objectConflict checks one atom against the facts about the keys that it speaks of.
func (s *search) objectConflict(atom formula) (splits, bool) {
	switch n := s.node(atom); {
	case n.kind == kindField:
		at := s.slotOf(n.text)
		return at.because, (at.required || !atom.negative()) && s.isEmpty(s.both(at.goal, asked(n, atom)))
	case n.kind == kindSomeField && atom.negative():
		for _, key := range s.byKey.names {
			if covered, doubt := s.evaluate(n.keys, key); covered && doubt == nil {
				if at := s.slotOf(key); at.required && s.isEmpty(s.both(at.goal, n.value.not())) {
					return at.because, true
				}
			}
		}
	case n.kind == kindSomeField:
		g := objectGoal{search: s}
		for range g.candidates(n, []*node{n}) {
			return splits{}, false
		}
		return g.because.with(blame(s.byKey.banned)), g.doubt == nil
	case n.kind == kindSize:
		g := s.newObjectGoal()
		g.size.limit(n.n, atom.negative())
		return g.because, max(g.size.least, len(g.present)) > g.size.most
	}
	return splits{}, false
}

// An objectGoal is an object under construction.
type objectGoal struct {
	*search
	size span
	// present maps each key chosen so far to the goal of its value.
	present map[string]formula
	// because gathers the splits behind the facts that were consulted.
	because splits
	// doubt is set once some key could not be judged. A value is then checked again, and emptiness is no proof.
	doubt *Doubt
}

func (s *search) newObjectGoal() *objectGoal {
	g := &objectGoal{search: s, size: anySize(), present: map[string]formula{}, because: blame(s.byKey.sizes)}
	for _, f := range s.byKey.sizes {
		g.size.limit(s.node(f.formula).n, f.formula.negative())
	}
	for _, key := range s.byKey.names {
		if s.byKey.slotOf(key).required {
			g.present[key] = g.goalOf(key)
		}
	}
	return g
}

func (g *objectGoal) goalOf(key string) formula {
	if goal, ok := g.present[key]; ok {
		return goal
	}
	at := g.slotOf(key)
	g.because = g.because.with(at.because)
	g.doubt = cmp.Or(g.doubt, at.doubt)
	return at.goal
}

func (s *search) buildObject() Result {
	g := s.newObjectGoal()
	if max(g.size.least, len(g.present)) > g.size.most {
		return Result{Status: Empty}
	}
	var wanted []*node
	for _, f := range s.byKey.wanted {
		wanted = append(wanted, s.node(f.formula))
	}
	result := g.place(wanted)
	switch {
	case g.doubt == nil:
		return result
	case result.Status == Found:
		return s.recheck(s.goal, result, *g.doubt)
	}
	return better(result, Result{Doubt: *g.doubt})
}

// place gives each wanted property a key, and backtracks when a later one finds none.
func (g *objectGoal) place(wanted []*node) Result {
	if len(wanted) == 0 {
		return g.complete()
	}
	best := Result{Status: Empty}
	for key, goal := range g.candidates(wanted[0], wanted) {
		before, shared := g.present[key]
		if !shared && len(g.present) == g.size.most {
			continue
		}
		g.present[key] = goal
		best = better(best, g.place(wanted[1:]))
		if g.present[key] = before; !shared {
			delete(g.present, key)
		}
		if best.Status == Found {
			break
		}
	}
	return best
}

// complete pads the object to its least size, and solves the value of each key.
func (g *objectGoal) complete() Result {
	object := make(map[string]any, len(g.present))
	result := Result{Status: Found, Value: object, size: 1}
	set := func(key string, value Result) {
		object[key] = value.Value
		result.size += len(key) + max(value.size, 1)
	}
	var doubt *Doubt
	for _, key := range slices.Sorted(maps.Keys(g.present)) {
		value := g.solve(g.present[key])
		if value.Status == Empty {
			return value
		}
		if set(key, value); value.Status == Unknown {
			doubt = cmp.Or(doubt, &value.Doubt)
		}
	}
	if len(object) < g.size.least {
		// Keys are independent of each other, so any inhabited one will do.
		var unsure []Doubt
		for key, goal := range g.spareKeys {
			if value := g.solve(goal); value.Status == Found {
				set(key, value)
			} else {
				unsure = append(unsure, value.Doubt)
			}
			if len(object) == g.size.least || len(unsure) > g.size.least+len(g.byKey.names) {
				break
			}
		}
		if len(object)+len(unsure) < g.size.least {
			return Result{Status: Empty}
		}
		if len(object) < g.size.least {
			doubt = cmp.Or(doubt, &unsure[0])
		}
	}
	if doubt != nil {
		return Result{Doubt: *doubt}
	}
	return result
}
