package pattern

import (
	"iter"
	"slices"
)

// A Language is the texts that some automata accept and some others reject.
// Lengths stay outside its states, so a bound such as 65535 costs little.
type Language struct {
	*machine
	proofs   inclusion
	letters  []letter
	start    state
	edges    map[state][]edge
	searches map[state]*search
}

// A state is the texts that may still follow: those of wanted that are not of unwanted.
type state struct {
	wanted, unwanted termID
	past             pastID
}

type edge struct {
	letter int
	to     state
}

// NewLanguage intersects the automata of accept with the complements of those of reject.
func NewLanguage(accept, reject []*Automaton, spend func(steps int)) *Language {
	m := newMachine(slices.Concat(accept, reject), spend)
	start := state{wanted: everyText, unwanted: m.any(m.starts[len(accept):]...), past: atStart}
	for _, id := range m.starts[:len(accept)] {
		start.wanted = m.both(start.wanted, id)
	}
	l := &Language{
		machine: m,
		proofs:  inclusion{terms: &m.terms, known: map[[2]termID]bool{}, allowance: firstAllowance},
		letters: alphabet(m.sets, spend),
		edges:   map[state][]edge{}, searches: map[state]*search{},
	}
	l.start = l.simplified(start)
	return l
}

// Lengths yields, from least to most, each length that some text of the language has.
func (l *Language) Lengths(least, most int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := least; from <= most; {
			length, found := l.searchFrom(l.start).shortest(from, most)
			if !found || !yield(length) || length == most {
				return
			}
			from = length + 1
		}
	}
}

// Texts yields the texts of a length, the most legible first.
func (l *Language) Texts(length int) iter.Seq[string] {
	return func(yield func(string) bool) {
		w := word{Language: l, letters: make([]int, length), runes: make([]rune, length), path: []state{l.start}}
		for more := w.finish(0, l.start); more; more = w.advance() {
			l.spend(1 + length/16)
			if !yield(string(w.runes)) {
				return
			}
		}
	}
}

// A word is one text of a language, which can turn into the next of its length.
type word struct {
	*Language
	letters []int
	runes   []rune
	// path holds the state before each letter, as far as that was needed.
	path []state
}

// finish puts the first text of a state from position i on, if it has one of the right length.
func (w *word) finish(i int, from state) bool {
	if !w.searchFrom(from).spell(w.letters[i:]) {
		return false
	}
	for ; i < len(w.runes); i++ {
		w.runes[i] = w.Language.letters[w.letters[i]].first()
	}
	return true
}

func (w *word) advance() bool {
	alphabet := w.Language.letters
	for i := len(w.path) - 1; i < len(w.runes); i++ {
		w.path = append(w.path, w.step(w.path[i], w.letters[i]))
	}
	for i := len(w.runes) - 1; i >= 0; i-- {
		if r, ok := alphabet[w.letters[i]].after(w.runes[i]); ok && w.finish(i+1, w.path[i+1]) {
			w.runes[i], w.path = r, w.path[:i+1]
			return true
		}
		for letter := w.letters[i] + 1; letter < len(alphabet); letter++ {
			if w.finish(i+1, w.step(w.path[i], letter)) {
				w.letters[i], w.runes[i], w.path = letter, alphabet[letter].first(), w.path[:i+1]
				return true
			}
		}
	}
	return false
}

func (l *Language) accepts(s state) bool {
	return l.after(s.wanted, s.past, endOfText) == everyText && l.after(s.unwanted, s.past, endOfText) == noText
}

// step returns the zero state when no text can follow.
func (l *Language) step(from state, letter int) state {
	r := l.letters[letter].first()
	wanted := l.after(from.wanted, from.past, r)
	if wanted == noText {
		return state{}
	}
	return l.simplified(state{wanted, l.after(from.unwanted, from.past, r), l.pastAfter(from.past, r)})
}

// simplified drops the alternatives of wanted whose texts are all unwanted.
func (l *Language) simplified(s state) state {
	s.wanted = l.without(s.wanted, func(alternative termID) bool { return l.proofs.within(alternative, s.unwanted) })
	if s.wanted == noText {
		return state{}
	}
	return s
}

// edgesOf lists the states that follow from, each with the first letter that leads to it.
func (l *Language) edgesOf(from state) []edge {
	edges, known := l.edges[from]
	if known {
		return edges
	}
	l.spend(len(l.letters))
	l.proofs.allowance += allowancePerState
	for letter := range l.letters {
		to := l.step(from, letter)
		if to.wanted != noText && !slices.ContainsFunc(edges, func(e edge) bool { return e.to == to }) {
			edges = append(edges, edge{letter, to})
		}
	}
	l.edges[from] = edges
	return edges
}
