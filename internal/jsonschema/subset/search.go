package subset

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// A fact is a formula that holds in the current case.
type fact struct {
	formula formula
	because splits
}

// A choice is a disjunction that no fact has settled yet.
type choice struct {
	branches []formula
	because  splits
}

// A search solves one goal for one JSON type.
type search struct {
	*engine
	goal  formula
	types canon.Types
	held  map[formula]splits
	// trail lists the keys of held in order, for undoing.
	trail []formula
	// atoms are the facts that the type's builder must honour.
	atoms []fact
	// byKey sorts the atoms of an object by what they speak of.
	byKey objectIndex
	// judged holds what refutes said of conjunctions since the facts last changed. It is nil while choices are few.
	judged map[formula]refutation
}

type refutation struct {
	because splits
	holds   bool
}

// manyChoices is from where on the choices are likely to share their branches, as those of a oneOf do.
const manyChoices = 16

func (e *engine) search(goal formula, types canon.Types) Result {
	s := search{engine: e, goal: goal, types: types, held: map[formula]splits{}}
	result, _ := s.explore([]fact{{formula: goal}}, nil, 0)
	return result
}

// explore adds facts and follows them to an answer. With Empty it returns the splits that are to blame.
func (s *search) explore(facts []fact, choices []choice, depth int) (Result, splits) {
	defer s.undo(len(s.trail), len(s.atoms))
	empty := Result{Status: Empty}
	choices = slices.Clone(choices)
	for len(facts) > 0 {
		firstNew := len(s.atoms)
		for i := 0; i < len(facts); i++ {
			f := facts[i]
			if because, denied := s.held[f.formula.not()]; denied {
				return empty, f.because.with(because)
			}
			if n := s.node(f.formula); n.kind == kindEnum && !f.formula.negative() {
				return s.tryMembers(n.members), f.because
			}
			facts, choices = s.hold(f, facts, choices)
		}
		if because, found := s.conflictAmong(s.atoms[firstNew:]); found {
			return empty, because
		}
		facts = nil
		clear(s.judged)
		if s.judged == nil && len(choices) >= manyChoices {
			s.judged = map[formula]refutation{}
		}
		open := choices[:0]
		for _, c := range choices {
			switch c = s.narrow(c); len(c.branches) {
			case 0:
				return empty, c.because
			case 1:
				facts = append(facts, fact{c.branches[0], c.because})
			default:
				open = append(open, c)
			}
		}
		choices = open
	}
	if len(choices) == 0 {
		return s.build(), blame(s.atoms)
	}
	return s.split(choices, depth)
}

func blame(facts []fact) (because splits) {
	for _, f := range facts {
		because = because.with(f.because)
	}
	return because
}

// hold records a fact, and adds what it is made of to facts or choices.
func (s *search) hold(f fact, facts []fact, choices []choice) ([]fact, []choice) {
	if _, known := s.held[f.formula]; known || f.formula == always {
		return facts, choices
	}
	s.spend(1)
	s.held[f.formula] = f.because
	s.trail = append(s.trail, f.formula)
	switch n := s.node(f.formula); {
	case n.kind == kindAlways:
		choices = append(choices, choice{because: f.because})
	case n.kind == kindAnd && f.formula.negative():
		choices = append(choices, choice{negated(n.parts), f.because})
	case n.kind == kindAnd:
		for _, part := range n.parts {
			facts = append(facts, fact{part, f.because})
		}
	case n.kind == kindEnum && s.types.Has(canon.Array|canon.Object):
		for _, id := range n.members {
			facts = append(facts, fact{s.spelledOut(s.values[id].value).not(), f.because})
		}
	default:
		s.byKey.add(s.engine, n, f)
		s.atoms = append(s.atoms, f)
	}
	return facts, choices
}

func (s *search) undo(trail, atoms int) {
	for _, f := range s.trail[trail:] {
		delete(s.held, f)
	}
	for _, f := range slices.Backward(s.atoms[atoms:]) {
		s.byKey.removeLast(s.node(f.formula), f)
	}
	s.trail, s.atoms = s.trail[:trail], s.atoms[:atoms]
}

// tryMembers settles a case that lists its values, by trying each against the whole goal.
func (s *search) tryMembers(members []valueID) Result {
	result := Result{Status: Empty}
	for _, id := range members {
		if result = better(result, s.firstFitting(s.goal, s.values[id].value)); result.Status == Found {
			break
		}
	}
	return result
}

// narrow drops refuted branches until two stand, since that is enough to know
// that nothing is forced. A branch that must hold anyway is left alone in the choice.
func (s *search) narrow(c choice) choice {
	s.spend(len(c.branches) / 8)
	for _, branch := range c.branches {
		if because, holds := s.held[branch]; holds {
			return choice{[]formula{branch}, because}
		}
	}
	var standing []formula
	for i, branch := range c.branches {
		if len(standing) == 2 {
			return choice{append(standing, c.branches[i:]...), c.because}
		}
		if because, refuted := s.refutes(branch); refuted {
			c.because = c.because.with(because)
			continue
		}
		if s.node(branch).kind == kindField {
			if because, entailed := s.refutes(branch.not()); entailed {
				return choice{[]formula{branch}, because}
			}
		}
		standing = append(standing, branch)
	}
	return choice{standing, c.because}
}

// refutes reports whether the facts rule f out, as far as that shows without splitting.
func (s *search) refutes(f formula) (splits, bool) {
	s.spend(1)
	if because, denied := s.held[f.not()]; denied {
		return because, true
	}
	if _, holds := s.held[f]; holds {
		return splits{}, false
	}
	if s.node(f).kind != kindAnd {
		return s.conflictWith(f)
	}
	r, known := s.judged[f]
	if !known {
		r.because, r.holds = s.refutesParts(f)
		if s.judged != nil {
			s.judged[f] = r
		}
	}
	return r.because, r.holds
}

// refutesParts is refutes for a conjunction or its negation.
func (s *search) refutesParts(f formula) (splits, bool) {
	var all splits
	for _, part := range s.node(f).parts {
		if f.negative() {
			part = part.not()
		}
		because, refuted := s.refutes(part)
		if refuted != f.negative() {
			return because, refuted
		}
		all = all.with(because)
	}
	return all, f.negative()
}

func (s *search) split(choices []choice, depth int) (Result, splits) {
	picked := s.pick(choices)
	c := choices[picked]
	rest := slices.Delete(choices, picked, picked+1)
	best, blamed := Result{Status: Empty}, c.because
	var learnt []fact
	for _, branch := range c.branches {
		result, because := s.explore(append(slices.Clip(learnt), fact{branch, splitAt(depth)}), rest, depth+1)
		switch {
		case result.Status == Found:
			return result, splits{}
		case result.Status == Unknown:
			best = better(best, result)
		case !because.has(depth):
			return result, because // This split had no part in it, so its other branches would fail alike.
		default:
			blamed = blamed.with(because.without(depth))
			if s.node(branch).kind != kindAnd {
				learnt = append(learnt, fact{branch.not(), because.without(depth)})
			}
		}
	}
	return best, blamed
}

// wideUnion is the size of a union that is best split first. The other choices are then mostly about its branches,
// and splitting those would go through it again and again.
const wideUnion = 32

// pick prefers a union, whose branches each bring many facts, and then the fewest branches.
func (s *search) pick(choices []choice) int {
	best, bestRank := 0, 0
	for i, c := range choices {
		rank := len(c.branches)
		if slices.ContainsFunc(c.branches, func(f formula) bool { return s.node(f).kind != kindAnd }) {
			rank += MaxSteps
		} else if rank >= wideUnion {
			rank = -rank
		}
		if i == 0 || rank < bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}
