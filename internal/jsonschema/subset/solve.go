package subset

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
)

// maxNesting bounds how many goals may be open at once, and with it the stack.
const maxNesting = 5000

// An engine holds the formula graph and all that is known about it.
type engine struct {
	nodes    []*node
	formulas map[identity]formula
	// typeNodes spares the lookup for the commonest nodes.
	typeNodes  [canon.Null]formula
	pairs      map[[2]formula]formula
	values     []knownValue
	valueIDs   map[valueKey]valueID
	lowered    map[*canon.Schema]formula
	restricted map[restriction]formula
	automata   map[automatonKey]*pattern.Automaton
	scalars    map[formula]Result
	// recursions holds the schemas that have a node of kindRecursion, by their text up to each reference.
	recursions map[string][]*canon.Schema
	comparer   canon.Comparer

	answers map[formula]answer
	// open lists the goals being solved, and opened counts all that ever were.
	open   []openGoal
	opened int
	// assumed is the earliest open goal that the current one was taken to rest on.
	assumed int
	// provisional lists the goals whose emptiness rests on an open goal.
	provisional []formula

	// steps counts the work on the current question, up to allowed.
	steps, allowed int
	done           <-chan struct{}
}

// An openGoal is being solved, since the engine had spent so many steps.
type openGoal struct {
	goal  formula
	since int
	// isScalar is set for the atoms that a string or a number is being built from.
	isScalar bool
}

// An answer is final unless it rests on the emptiness of a goal that is still open.
type answer struct {
	Result
	restsOn int
}

const restsOnNothing = math.MaxInt

// idleEngines saves growing the tables for each of many small tools.
var idleEngines = sync.Pool{New: func() any { return new(engine) }}

func newEngine() *engine {
	e := idleEngines.Get().(*engine)
	*e = engine{
		nodes:    append(e.nodes[:0], &node{}),
		formulas: emptied(e.formulas), pairs: emptied(e.pairs), valueIDs: emptied(e.valueIDs),
		lowered: emptied(e.lowered), restricted: emptied(e.restricted),
		automata: emptied(e.automata), scalars: emptied(e.scalars),
		recursions: emptied(e.recursions), comparer: canon.Comparer{IgnoresNotes: true},
		answers: emptied(e.answers), assumed: restsOnNothing,
	}
	return e
}

func emptied[K comparable, V any](table map[K]V) map[K]V {
	if table == nil {
		return map[K]V{}
	}
	clear(table)
	return table
}

func (e *engine) spend(steps int) {
	const stepsPerLook = 1 << 10
	e.steps += steps
	if e.steps > e.allowed || (e.steps&(stepsPerLook-1) < steps && isClosed(e.done)) {
		panic(outOfSteps{})
	}
}

// whereabouts returns a schema that the innermost open goal came from, or nil.
func (e *engine) whereabouts() *canon.Schema {
	for _, open := range slices.Backward(e.open) {
		for _, part := range append([]formula{open.goal}, e.conjuncts(open.goal)...) {
			if origin := e.node(part).origin; origin != nil {
				return origin
			}
		}
	}
	return nil
}

// abandon forgets the unfinished work of a search that ran out of steps. With a doubt, the goals that took most
// of them keep that as their answer, so that one hard part does not use up the steps of every question about its neighbours.
func (e *engine) abandon(doubt *Result) {
	for _, goal := range e.provisional {
		delete(e.answers, goal)
	}
	for _, open := range e.open {
		switch isHard := doubt != nil && e.steps-open.since > e.allowed/2; {
		case isHard && open.isScalar:
			e.scalars[open.goal] = *doubt
		case isHard:
			e.answers[open.goal] = answer{*doubt, restsOnNothing}
		case !open.isScalar:
			delete(e.answers, open.goal)
		}
	}
	e.open, e.provisional, e.assumed = nil, nil, restsOnNothing
	clear(e.automata)
}

func (e *engine) isEmpty(goal formula) bool { return e.solve(goal).Status == Empty }

// solve finds a value for goal, or proves that there is none.
//
// The smallest value that fits a goal holds no other that does, so an open
// goal counts as empty. What follows from that stands only if the goal does
// turn out empty.
func (e *engine) solve(goal formula) Result {
	if goal == never {
		return Result{Status: Empty}
	}
	if known, ok := e.answers[goal]; ok {
		e.assumed = min(e.assumed, known.restsOn)
		return known.Result
	}
	if len(e.open) >= maxNesting {
		panic(outOfSteps{})
	}
	e.opened++
	self, outerAssumed, earlier := e.opened, e.assumed, len(e.provisional)
	e.answers[goal] = answer{Result{Status: Empty}, self}
	e.open, e.assumed = append(e.open, openGoal{goal: goal, since: e.steps}), restsOnNothing

	result := e.solveByType(goal)

	e.open = e.open[:len(e.open)-1]
	if result.Status == Empty && e.assumed < self {
		e.answers[goal] = answer{result, e.assumed}
		e.provisional = append(e.provisional, goal)
		e.assumed = min(e.assumed, outerAssumed)
		return result
	}
	for _, dependent := range e.provisional[earlier:] {
		if result.Status == Empty {
			e.answers[dependent] = answer{result, restsOnNothing}
		} else {
			delete(e.answers, dependent)
		}
	}
	e.answers[goal] = answer{result, restsOnNothing}
	e.provisional, e.assumed = e.provisional[:earlier], outerAssumed
	return result
}

func (e *engine) solveByType(goal formula) Result {
	best := Result{Status: Empty}
	for _, t := range canon.JSONTypes() {
		var result Result
		switch restricted := e.restrict(goal, t); {
		case restricted == never:
			continue
		case t == canon.Null:
			result = e.firstFitting(restricted, nil)
		case t == canon.Boolean:
			result = e.firstFitting(restricted, true, false)
		default:
			result = e.search(restricted, t)
		}
		if result.Status == Found && result.size > MaxWitnessSize {
			result = tooLarge()
		}
		if best = better(best, result); best.Status == Found {
			break
		}
	}
	return best
}

// better joins the results of two alternatives: a value beats a doubt, which beats a proof of emptiness.
func better(first, second Result) Result {
	if first.Status == Empty || (first.Status == Unknown && second.Status == Found) {
		return second
	}
	return first
}

func tooLarge() Result {
	reason := fmt.Sprintf("a counterexample would pass the limit of %d characters, items and properties", MaxWitnessSize)
	return Result{Doubt: Doubt{Reason: reason, IsTooLarge: true}}
}
