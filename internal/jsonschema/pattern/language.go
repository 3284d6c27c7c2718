package pattern

import (
	"iter"
	"slices"
)

// A Language is the texts that some automata accept and some others reject.
// Lengths stay outside its states, so a bound such as 65535 costs little.
type Language struct {
	automata []*Automaton
	// accepting counts the automata, from the first, that must accept.
	accepting int
	letters   []letter
	spend     func(int)

	states []productState
	ids    map[string]stateID
	// layers[n] holds the states that texts of length n reach. Past its end
	// the layers repeat from cycleStart, once that is known.
	layers     [][]stateID
	layerIndex map[string]int
	cycleStart int
}

type productState struct {
	parts   []stateID
	accepts bool
	// next is indexed by letter, and nil until the state is expanded.
	next []stateID
}

const deadState stateID = -1

// NewLanguage intersects the automata of accept with the complements of those of reject.
func NewLanguage(accept, reject []*Automaton, spend func(steps int)) *Language {
	l := &Language{
		automata: slices.Concat(accept, reject), accepting: len(accept), spend: spend,
		ids: map[string]stateID{}, layerIndex: map[string]int{}, cycleStart: -1,
	}
	var sets []runeSet
	for _, a := range l.automata {
		sets = append(sets, a.sets...)
	}
	l.letters = alphabet(sets, spend)
	l.layers = [][]stateID{nil}
	if start := l.intern(make([]stateID, len(l.automata))); start != deadState {
		l.layers[0] = []stateID{start}
	}
	return l
}

// Lengths yields, from least to most, each length that some text of the language has.
func (l *Language) Lengths(least, most int) iter.Seq[int] {
	return func(yield func(int) bool) {
		// Once a run of layers without acceptance adds no state, none ever will.
		barren := map[stateID]bool{}
		for n := least; n <= most; n++ {
			layer := l.layers[l.layerAt(n)]
			l.spend(1 + len(layer)/4)
			if slices.ContainsFunc(layer, func(id stateID) bool { return l.states[id].accepts }) {
				if !yield(n) {
					return
				}
				clear(barren)
				continue
			}
			before := len(barren)
			for _, id := range layer {
				barren[id] = true
			}
			if len(barren) == before {
				return
			}
		}
	}
}

// Texts yields the texts of a length that [Language.Lengths] gave, the most legible first.
func (l *Language) Texts(length int) iter.Seq[string] {
	return func(yield func(string) bool) {
		viable := l.viableStates(length)
		path := make([]stateID, length+1)
		letters := make([]int, length)
		text := make([]rune, length)
		// pick sets position i to the first letter from the given one that can still end well.
		pick := func(i, from int) bool {
			for letter := from; letter < len(l.letters); letter++ {
				to := l.states[path[i]].next[letter]
				if _, ok := slices.BinarySearch(viable[i+1], to); ok {
					path[i+1], letters[i], text[i] = to, letter, l.letters[letter].first()
					return true
				}
			}
			return false
		}
		for settled := 0; ; {
			for i := settled; i < length; i++ {
				pick(i, 0)
			}
			l.spend(1 + length/16)
			if !yield(string(text)) {
				return
			}
			for settled = length; settled > 0; settled-- {
				i := settled - 1
				if r, ok := l.letters[letters[i]].after(text[i]); ok {
					text[i] = r
					break
				}
				if pick(i, letters[i]+1) {
					break
				}
			}
			if settled == 0 {
				return
			}
		}
	}
}

// viableStates gives, for each position, the states from which a text of this length is accepted.
func (l *Language) viableStates(length int) [][]stateID {
	type step struct {
		layer int
		goal  string
	}
	type result struct {
		states []stateID
		key    string
	}
	keep := func(layer int, ok func(productState) bool) result {
		l.spend(len(l.layers[layer]))
		states := slices.DeleteFunc(slices.Clone(l.layers[layer]), func(id stateID) bool { return !ok(l.states[id]) })
		return result{states, packIDs(states)}
	}
	viable := make([][]stateID, length+1)
	goal := keep(l.layerAt(length), func(s productState) bool { return s.accepts })
	viable[length] = goal.states
	known := map[step]result{}
	for i := length - 1; i >= 0; i-- {
		at := step{l.layerAt(i), goal.key}
		if _, ok := known[at]; !ok {
			known[at] = keep(at.layer, func(s productState) bool {
				return slices.ContainsFunc(s.next, func(to stateID) bool {
					_, ok := slices.BinarySearch(goal.states, to)
					return ok
				})
			})
		}
		goal = known[at]
		viable[i] = goal.states
	}
	return viable
}

func (l *Language) layerAt(n int) int {
	for n >= len(l.layers) && l.cycleStart < 0 {
		var layer []stateID
		for _, id := range l.layers[len(l.layers)-1] {
			layer = append(layer, l.expand(id)...)
		}
		l.spend(1 + len(layer)/8)
		slices.Sort(layer)
		layer = slices.DeleteFunc(slices.Compact(layer), func(id stateID) bool { return id == deadState })
		key := packIDs(layer)
		if earlier, ok := l.layerIndex[key]; ok {
			l.cycleStart = earlier
		} else {
			l.layerIndex[key] = len(l.layers)
			l.layers = append(l.layers, slices.Clone(layer))
		}
	}
	if n < len(l.layers) {
		return n
	}
	return l.cycleStart + (n-l.cycleStart)%(len(l.layers)-l.cycleStart)
}

func (l *Language) expand(id stateID) []stateID {
	if l.states[id].next == nil {
		l.spend(len(l.letters))
		next := make([]stateID, len(l.letters))
		for i, letter := range l.letters {
			parts := make([]stateID, len(l.automata))
			for j, a := range l.automata {
				parts[j] = a.next(l.states[id].parts[j], letter.first())
			}
			next[i] = l.intern(parts)
		}
		l.states[id].next = next
	}
	return l.states[id].next
}

func (l *Language) intern(parts []stateID) stateID {
	accepts := true
	for i, a := range l.automata {
		part, wanted := a.states[parts[i]], i < l.accepting
		if part.rest[0] <= everyText && part.accepts != wanted {
			return deadState
		}
		accepts = accepts && part.accepts == wanted
	}
	key := packIDs(parts)
	id, ok := l.ids[key]
	if !ok {
		id = stateID(len(l.states))
		l.states = append(l.states, productState{parts: parts, accepts: accepts})
		l.ids[key] = id
	}
	return id
}
