package diff

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// A trail ends walks over shared and recursive definitions.
//
// Each top-level argument or property gets its own findings, and within one a place is visited once.
// A place that leads back to itself waits until all shallower ones are done. Unless it refers to other definitions
// than before, it is then visited only for what is new there. So a change in a recursive definition is found
// once, at its shortest path.
type trail struct {
	*recursion
	// root is the scope of the whole value, and current that of the place being visited.
	root, current *scope
	// waiting holds the visits that were put off, by their depth.
	waiting [][]func()
}

// A scope is what a walk has met below one top-level argument or property.
type scope struct {
	done map[pair[*shape.Place]]bool
	seen map[sight]bool
}

// A sight is the variants of one type that the two versions have at some place.
type sight struct {
	of   canon.Types
	keys pair[string]
}

func newScope() *scope { return &scope{map[pair[*shape.Place]]bool{}, map[sight]bool{}} }

func (s *sideDiff) newTrail() *trail { return &trail{recursion: s.cycles()} }

// follow calls visit, now or later, with the types of value that are new at places.
// It does not if matters, which may be costly, says that this occurrence has nothing to show.
func (t *trail) follow(places pair[*shape.Place], depth int, matters func() bool, visit func(fresh canon.Types)) {
	if t.root == nil {
		t.root = newScope()
		t.enter(t.root, places, matters, visit)
		t.finish()
		return
	}
	in := t.current
	if in == t.root {
		in = newScope()
	}
	if !t.isRecursive(places) {
		t.enter(in, places, matters, visit)
		return
	}
	for len(t.waiting) <= depth {
		t.waiting = append(t.waiting, nil)
	}
	t.waiting[depth] = append(t.waiting[depth], func() { t.enter(in, places, matters, visit) })
}

// finish makes the visits that wait. Each may add more, at its own depth or deeper.
func (t *trail) finish() {
	for depth := 0; depth < len(t.waiting); depth++ {
		for len(t.waiting[depth]) > 0 {
			next := t.waiting[depth][0]
			t.waiting[depth] = t.waiting[depth][1:]
			next()
		}
	}
}

func (t *trail) enter(in *scope, places pair[*shape.Place], matters func() bool, visit func(canon.Types)) {
	if in.done[places] {
		return
	}
	fresh, sights := canon.AnyType, t.sights(places)
	if t.isRecursive(places) && !t.isRedirected(places) {
		fresh = 0
		for _, s := range sights {
			if !in.seen[s] && !t.root.seen[s] {
				fresh |= s.of
			}
		}
	}
	if fresh != 0 && !matters() {
		return
	}
	in.done[places] = true
	for _, s := range sights {
		in.seen[s] = true
	}
	outer := t.current
	t.current = in
	visit(fresh)
	t.current = outer
}

func (t *trail) sights(places pair[*shape.Place]) (sights []sight) {
	if len(t.recursive) == 0 {
		return nil
	}
	for _, of := range canon.JSONTypes() {
		keys := mapPair(places, func(p *shape.Place) string { return p.Core().Key(of) })
		if keys != (pair[string]{}) {
			sights = append(sights, sight{of, keys})
		}
	}
	return sights
}
