package subset

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A region is a set of keys that no fact tells apart, with the goal of their values.
// Any one of its keys stands for all of them.
type region struct{ keys, value formula }

// candidates yields the keys that could hold the wanted property, each with the
// goal that its value would have: one new key per region, then the known keys.
func (g *objectGoal) candidates(want *node, pending []*node) iter.Seq2[string, formula] {
	return func(yield func(string, formula) bool) {
		known := g.knownKeys()
		for r := range g.regions(region{g.both(g.keysOtherThan(known), want.keys), want.value}, pending[1:]) {
			if key, ok := g.pickKey(r.keys); ok && !yield(key, r.value) {
				return
			}
		}
		for _, key := range known {
			covered, doubt := g.evaluate(want.keys, key)
			if g.doubt = cmp.Or(g.doubt, doubt); !covered && doubt == nil {
				continue
			}
			if goal := g.both(g.goalOf(key), want.value); !g.isEmpty(goal) && !yield(key, goal) {
				return
			}
		}
	}
}

// spareKeys yields the keys that are not present and could be, declared ones first.
func (g *objectGoal) spareKeys(yield func(key string, goal formula) bool) {
	known := g.knownKeys()
	for _, key := range known {
		if _, present := g.present[key]; !present && !g.isEmpty(g.goalOf(key)) && !yield(key, g.goalOf(key)) {
			return
		}
	}
	for r := range g.regions(region{g.keysOtherThan(known), always}, nil) {
		for key, ok := g.pickKey(r.keys); ok; key, ok = g.pickKey(r.keys) {
			if !yield(key, r.value) {
				return
			}
			r.keys = g.both(r.keys, g.oneOfValues(key).not())
		}
	}
}

// knownKeys lists the keys that a fact names, then the others that were chosen.
func (g *objectGoal) knownKeys() []string {
	known := slices.Clone(g.byKey.names)
	for _, key := range slices.Sorted(maps.Keys(g.present)) {
		if len(g.byKey.named[key]) == 0 {
			known = append(known, key)
		}
	}
	return known
}

func (g *objectGoal) keysOtherThan(known []string) formula {
	g.spend(len(known) / 4)
	return g.both(g.isType(canon.String), g.oneOfValues(jsonvalue.Strings(known)...).not())
}

func (g *objectGoal) pickKey(keys formula) (string, bool) {
	result := g.solve(keys)
	if result.Status == Unknown {
		g.doubt = cmp.Or(g.doubt, &result.Doubt)
	}
	key, _ := result.Value.(string)
	return key, result.Status == Found
}

// regions divides start by the keys of every ban and of every property still
// wanted, and yields the parts that have a key and a value.
func (g *objectGoal) regions(start region, pending []*node) iter.Seq[region] {
	var dividers []region
	for _, f := range g.byKey.banned {
		n := g.node(f.formula)
		dividers = append(dividers, region{n.keys, n.value.not()})
	}
	for _, n := range pending {
		dividers = append(dividers, region{n.keys, always})
	}
	return func(yield func(region) bool) {
		var divide func(r region, next int) bool
		divide = func(r region, next int) bool {
			if g.spend(1); g.isEmpty(r.keys) || g.isEmpty(r.value) {
				return true
			}
			if next == len(dividers) {
				return yield(r)
			}
			by := dividers[next]
			return divide(region{g.both(r.keys, by.keys.not()), r.value}, next+1) &&
				divide(region{g.both(r.keys, by.keys), g.both(r.value, by.value)}, next+1)
		}
		divide(start, 0)
	}
}
