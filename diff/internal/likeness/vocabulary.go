package likeness

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// fillers say nothing of what a tool or an argument is for.
const fillers = `a an the of to in on at by for from with and or as is are be it its this that these those
	if when which will can may must should not no use used using optional default specific specified given`

// verbs has a line for each kind of action. A name keeps its kind when it is renamed.
const verbs = `get read fetch retrieve show view print describe lookup return list search find query
	create add insert new make
	update edit modify set replace patch change
	delete remove drop destroy erase
	run execute exec trigger launch invoke`

// synonyms has a line for each set of words that stand for one another in names, the usual one first.
const synonyms = `get read fetch retrieve show view print describe return
	search find lookup
	create add insert new make
	update edit modify replace patch change
	delete remove drop destroy erase
	run execute exec trigger launch invoke
	sort order
	query q
	directory dir folder
	url uri link
	id identifier
	number num count
	maximum max limit
	minimum min
	argument arg param parameter
	message msg
	command cmd
	database db
	environment env
	configuration config setting
	document doc documentation
	repository repo
	organization org organisation
	description desc
	information info detail`

// opposites has a line for each pair of senses, with a slash between them.
const opposites = `include allow enable permit whitelist allowlist with keep / exclude deny block disable blacklist blocklist denylist without skip ignore omit
	min minimum lower least lowest oldest / max maximum upper most highest newest
	start begin since from after first / end stop finish until to before last
	source src sender / destination dest dst target recipient
	gt gte above / lt lte below
	visible shown / hidden
	upstream / downstream
	keep retain / delete remove discard
	in input request req inbound incoming / out output response resp res outbound outgoing
	old previous prev / new next
	asc ascending / desc descending
	add create insert / remove delete drop destroy
	get read load / set write save
	open show expand / close hide collapse
	push upload import send / pull download export receive
	on up / off down
	top left / bottom right
	width row x lat latitude / height column y lon lng longitude
	increase increment / decrease decrement
	encode encrypt serialize compress activate / decode decrypt deserialize decompress deactivate
	accept approve grant / reject decline revoke
	pause suspend / resume
	attach join login / detach leave logout
	buy credit deposit / sell debit withdraw
	public internal local / private external remote
	head prepend prefix / tail append suffix
	forward redo / back backward undo
	required / optional
	success true / failure error false`

// negations turn the rest of a name round. negatingPrefixes do so to one word.
var (
	negations = []string{
		"no", "not", "non", "never", "without", "skip", "disable", "exclude", "ignore", "omit", "hide",
	}
	negatingPrefixes = []string{"un", "non", "no", "dis", "de", "in", "a"}
)

// A sense is one side of a line of opposites.
type sense struct{ line, side int }

type vocabulary struct {
	isFiller map[string]bool
	action   map[string]int
	usual    map[string]string
	senses   map[string][]sense
}

// english is built when a comparison first has a removal to explain.
var english = sync.OnceValue(func() vocabulary {
	v := vocabulary{map[string]bool{}, map[string]int{}, map[string]string{}, map[string][]sense{}}
	for _, word := range strings.Fields(fillers) {
		v.isFiller[word] = true
	}
	for i, line := range strings.Split(verbs, "\n") {
		for _, word := range strings.Fields(line) {
			v.action[stem(word)] = i + 1
		}
	}
	for line := range strings.Lines(synonyms) {
		words := strings.Fields(line)
		for _, word := range words {
			v.usual[stem(word)] = stem(words[0])
		}
	}
	for i, line := range strings.Split(opposites, "\n") {
		for side, words := range strings.Split(line, "/") {
			for _, word := range strings.Fields(words) {
				v.senses[stem(word)] = append(v.senses[stem(word)], sense{i, side})
			}
		}
	}
	return v
})

// stem cuts the endings by which "queries", "created" and "creating" differ from "query" and "create".
func stem(word string) string {
	const shortest = 3
	if root, ok := strings.CutSuffix(word, "ies"); ok && len(root) >= shortest {
		return root + "y"
	}
	for _, ending := range []string{"s", "ing", "ed", "e"} {
		root, ok := strings.CutSuffix(word, ending)
		if ok && !strings.HasSuffix(word, "ss") && (len(root) >= shortest || word == "ids") {
			word = root
		}
	}
	return word
}

func stems(text string) []string {
	words := spell.Words(text)
	for i, word := range words {
		words[i] = stem(word)
	}
	return words
}

// Terms returns the words of a name or a sentence that carry meaning, in order, each in its usual form and once.
func Terms(text string) (terms []string) {
	seen := map[string]bool{}
	for _, word := range spell.Words(text) {
		term := stem(word)
		if usual, ok := english().usual[term]; ok {
			term = usual
		}
		if !english().isFiller[word] && !seen[term] {
			terms, seen[term] = append(terms, term), true
		}
	}
	return terms
}

// IsVerb reports whether a term names one of the common actions.
func IsVerb(term string) bool { return english().action[term] != 0 }

// AreOpposite reports whether one of two names or values means the reverse of the other.
func AreOpposite(a, b string) bool { return areOpposite(stems(a), stems(b)) }

// areOpposite reports whether the words in which two names differ turn one into the other's reverse.
func areOpposite(a, b []string) bool {
	onlyA, onlyB := difference(a, b), difference(b, a)
	isNegation := func(word string) bool {
		return slices.ContainsFunc(negations, func(negation string) bool { return stem(negation) == word })
	}
	if slices.ContainsFunc(onlyA, isNegation) != slices.ContainsFunc(onlyB, isNegation) {
		return true
	}
	return slices.ContainsFunc(onlyA, func(x string) bool {
		return slices.ContainsFunc(onlyB, func(y string) bool {
			return negates(x, y) || negates(y, x) || haveOppositeSenses(x, y)
		})
	})
}

func negates(word, other string) bool {
	prefix, ok := strings.CutSuffix(word, other)
	return ok && slices.Contains(negatingPrefixes, prefix)
}

func haveOppositeSenses(a, b string) bool {
	return slices.ContainsFunc(english().senses[a], func(s sense) bool {
		return slices.Contains(english().senses[b], sense{s.line, 1 - s.side})
	})
}

// actDifferently reports whether both names have a verb and a noun, and no kind of action in common.
func actDifferently(a, b []string) bool {
	actions := func(words []string) (kinds []int) {
		for _, word := range words {
			if kind := english().action[word]; kind != 0 && len(words) > 1 {
				kinds = append(kinds, kind)
			}
		}
		return kinds
	}
	ours, theirs := actions(a), actions(b)
	return ours != nil && theirs != nil && len(difference(ours, theirs)) == len(ours)
}

func difference[T comparable](list, others []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(others, item) })
}
