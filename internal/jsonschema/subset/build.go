package subset

import "github.com/toolprobe/toolprobe/internal/jsonschema/canon"

// build makes a value from the atoms, once no choice is left.
func (s *search) build() Result {
	atoms := s.atomsWith(always)
	result := s.buildFrom(atoms)
	for _, atom := range atoms {
		if n := s.node(atom); n.kind == kindUnread && result.Status == Found {
			// The builders pass over what is unread: that leaves a proof of emptiness sound, but not a value.
			return s.recheck(s.goal, result, *unreadDoubt(n))
		}
	}
	return result
}

// recheck keeps a value that was built on a doubt only if it fits goal all the same.
func (e *engine) recheck(goal formula, built Result, doubt Doubt) Result {
	if e.firstFitting(goal, built.Value).Status == Found {
		return built
	}
	return Result{Doubt: doubt}
}

func (s *search) buildFrom(atoms []formula) Result {
	switch s.types {
	case canon.Object:
		return s.buildObject()
	case canon.Array:
		return s.buildArray(atoms, true)
	}
	key := s.and(append(atoms, s.isType(s.types))...)
	if result, ok := s.scalars[key]; ok {
		return result
	}
	s.open = append(s.open, openGoal{goal: key, since: s.steps, isScalar: true})
	if s.types == canon.Number {
		s.scalars[key] = s.buildNumber(atoms)
	} else {
		s.scalars[key] = s.buildString(atoms)
	}
	s.open = s.open[:len(s.open)-1]
	return s.scalars[key]
}

func (s *search) atomsWith(extra formula) []formula {
	atoms := make([]formula, 0, len(s.atoms)+2)
	for _, f := range s.atoms {
		atoms = append(atoms, f.formula)
	}
	if extra != always {
		atoms = append(atoms, extra)
	}
	return atoms
}

// conflictAmong reports whether the atoms, of which added are new, already contradict each other.
func (s *search) conflictAmong(added []fact) (splits, bool) {
	if len(added) == 0 {
		return splits{}, false
	}
	if s.types != canon.Object {
		return s.conflictWith(always)
	}
	for _, facts := range [][]fact{added, s.byKey.wanted} {
		for _, f := range facts {
			if because, found := s.objectConflict(f.formula); found {
				return because.with(f.because), true
			}
		}
	}
	return splits{}, false
}

// conflictWith reports whether one more atom would contradict the others. It may miss a conflict.
func (s *search) conflictWith(atom formula) (splits, bool) {
	n := s.node(atom)
	switch {
	case n.kind == kindUnread:
		return splits{}, false
	case n.kind == kindEnum && !atom.negative():
		return splits{}, s.tryMembers(n.members).Status == Empty
	case s.types == canon.Object:
		return s.objectConflict(atom)
	case s.types == canon.Array:
		return blame(s.atoms), s.buildArray(s.atomsWith(atom), false).Status == Empty
	}
	return blame(s.atoms), s.buildFrom(s.atomsWith(atom)).Status == Empty
}

// A span is the sizes that a string, an array or an object may have.
type span struct{ least, most int }

func anySize() span { return span{0, 4 * maxCount} }

// limit applies "n or more", or its negation.
func (s *span) limit(n int, negative bool) {
	if negative {
		s.most = min(s.most, n-1)
	} else {
		s.least = max(s.least, n)
	}
}
