// Package likeness guesses which of the things that came is what one that went has become.
//
// It adds up three kinds of evidence: the words of the names, the words of the descriptions,
// and traits such as a tool's arguments. None is enough alone, unless the names differ only in
// spelling. Evidence counts for less when it is little, or when things that stayed share it.
// A guess only words and groups a report: it never decides whether a change breaks.
package likeness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

const (
	// evident is the least evidence for a rename. Each kind gives up to about 1.
	evident = 1.15
	// margin is how far the best candidate must be ahead of the next.
	margin = 0.1
	// standsOut is how far ahead one of several that became the same thing must be, to count as renamed.
	standsOut = 0.6
	// forSwap is the evidence of a name that changed as another did, of which there may be maxSwaps ways.
	forSwap, maxSwaps = 0.7, 20
	// MaxPairs bounds the search when a whole file is replaced.
	MaxPairs = 250_000
)

// A Thing is a tool or a property.
type Thing struct {
	Name, Description string
	// Traits are facts about it, each with its weight: 1 for one that tells as much as an unusual word.
	Traits map[string]float64
}

// A Search looks for successors among the things of one holder.
type Search struct {
	Removed, Added []Thing
	// Kept are the names and descriptions of what both versions have. What they share tells nothing.
	Kept []Thing
	// AreActions is set for tools, whose names start from a verb.
	AreActions bool
	// Bonus, when set, adds evidence that only the caller can see.
	Bonus func(removed, added string) float64
}

type profile struct {
	Thing
	spelling           string
	stems              []string
	name, text, traits bag
}

// Successors returns the added thing that each removed one has evidently become. Where
// several have become the same, and none of them stands out, they are merged and not renamed.
func (s Search) Successors() (renamed, merged map[string]string) {
	if pairs := len(s.Removed) * len(s.Added); pairs == 0 || pairs > MaxPairs {
		return map[string]string{}, nil
	}
	inNames := s.commonness(func(t Thing) string { return t.Name })
	inTexts := s.commonness(func(t Thing) string { return t.Description })
	profiles := func(things []Thing) (all []profile) {
		for _, t := range things {
			all = append(all, profile{
				Thing: t, spelling: Spelling(t.Name), stems: stems(t.Name),
				name: s.weigh(t.Name, inNames), text: s.weigh(t.Description, inTexts), traits: bagOf(t.Traits),
			})
		}
		return all
	}
	removed, added := profiles(s.Removed), profiles(s.Added)
	renamed, merged = match(removed, added, s.evidence)

	// A word that gave way to another in an evident rename may have done so in more.
	var swaps []swap
	for _, old := range removed {
		if i := slices.IndexFunc(added, func(now profile) bool { return now.Name == renamed[old.Name] }); i >= 0 {
			seen := swapBetween(old, added[i])
			if len(seen.out) > 0 && len(seen.in) > 0 && !slices.ContainsFunc(swaps, seen.isWithin) {
				swaps = append(swaps, seen)
			}
		}
	}
	if len(swaps) == 0 || len(swaps) > maxSwaps || len(renamed) == min(len(removed), len(added)) {
		return renamed, merged
	}
	return match(removed, added, func(old, now profile) float64 {
		evidence := s.evidence(old, now)
		if evidence > 0 && slices.ContainsFunc(swaps, swapBetween(old, now).isWithin) {
			evidence += forSwap
		}
		return evidence
	})
}

// A swap holds the words that only the old name has, and those that only the new one has.
type swap struct{ out, in []string }

func swapBetween(old, now profile) swap {
	return swap{difference(old.stems, now.stems), difference(now.stems, old.stems)}
}

func (s swap) isWithin(other swap) bool {
	return len(s.out) > 0 && len(s.in) > 0 && len(difference(s.out, other.out))+len(difference(s.in, other.in)) == 0
}

func match(removed, added []profile, evidence func(old, now profile) float64) (renamed, merged map[string]string) {
	heirs, ancestors := make([]contest, len(removed)), make([]contest, len(added))
	for i := range removed {
		for j := range added {
			found := evidence(removed[i], added[j])
			heirs[i].enter(j, found)
			ancestors[j].enter(i, found)
		}
	}
	// claims holds, for each added thing, a contest of just those whose best heir it is.
	claims := make([]contest, len(added))
	for i, heir := range heirs {
		if heir.isDecided() {
			claims[heir.leader].enter(i, heir.best)
		}
	}
	renamed, merged = map[string]string{}, map[string]string{}
	for i, heir := range heirs {
		switch claim, ancestor := claims[heir.leader], ancestors[heir.leader]; {
		case !heir.isDecided():
		case claim.second > 0 && claim.best-claim.second < standsOut:
			merged[removed[i].Name] = added[heir.leader].Name
		case ancestor.leader == i && ancestor.isDecided():
			renamed[removed[i].Name] = added[heir.leader].Name
		}
	}
	return renamed, merged
}

type contest struct {
	leader       int
	best, second float64
}

func (c *contest) enter(candidate int, evidence float64) {
	if evidence > c.best {
		*c = contest{candidate, evidence, c.best}
	} else {
		c.second = max(c.second, evidence)
	}
}

func (c *contest) isDecided() bool { return c.best >= evident && c.best-c.second >= margin }

// commonness returns, for each term, the share of the kept things that have it.
func (s Search) commonness(text func(Thing) string) map[string]float64 {
	shares := map[string]float64{}
	for _, t := range s.Kept {
		for _, term := range Terms(text(t)) {
			shares[term] += 1 / float64(len(s.Kept)+1)
		}
	}
	return shares
}

func (s Search) weigh(text string, commonness map[string]float64) bag {
	weights := map[string]float64{}
	for _, term := range Terms(text) {
		weights[term] = 1 - commonness[term]
		if s.AreActions && IsVerb(term) {
			weights[term] = 0.5
		}
	}
	return bagOf(weights)
}

func (s Search) evidence(old, now profile) float64 {
	if areOpposite(old.stems, now.stems) || (s.AreActions && actDifferently(old.stems, now.stems)) {
		return 0
	}
	text, traits := textEvidence(old, now), agreement(old.traits, now.traits)
	if len(old.traits) > 0 && slices.Equal(old.traits, now.traits) {
		traits = max(traits, 0.35) // However common each is, no other came or went.
	}
	if traits > 0.8 {
		text = max(text, 0) // So many equal traits are no chance, and the text was rewritten.
	}
	evidence := nameEvidence(old, now) + text + traits
	// What left both the name and the arguments is what the old tool was about.
	if s.AreActions && slices.ContainsFunc(old.name, func(w weighted) bool {
		return old.traits.has(w.term) && !now.traits.has(w.term) && !now.name.has(w.term)
	}) {
		evidence -= 0.6
	}
	if s.Bonus != nil {
		evidence += s.Bonus(old.Name, now.Name)
	}
	return evidence
}

func nameEvidence(old, now profile) float64 {
	if old.spelling == now.spelling && old.spelling != "" {
		return 2
	}
	_, isSlip := spell.Closest(now.Name, []string{old.Name})
	if isSlip && !strings.ContainsAny(old.Name+now.Name, "0123456789") {
		return 1
	}
	shared := old.name.shared(now.name)
	smaller := min(old.name.weight(), now.name.weight())
	if min(len(old.name), len(now.name)) > 1 && shared == smaller && shared > 1 {
		return 1 // One is the other with more words.
	}
	for _, a := range old.name {
		// "data" is most of "database", and "file" of "filename".
		replaces := func(b weighted) bool { return !old.name.has(b.term) && startAlike(a.term, b.term) }
		if !now.name.has(a.term) && slices.ContainsFunc(now.name, replaces) {
			shared += 0.6 * a.weight
		}
	}
	return share(shared, old.name, now.name)
}

func startAlike(a, b string) bool {
	const shortest = 3
	return min(len(a), len(b)) >= shortest && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// Swap is equal for renames that exchange the same words, as those of "ref" and "startRef" to "target" and
// "startTarget" do. It is also equal for all that change the spelling alone.
func Swap(old, now string) string {
	if Spelling(old) == Spelling(now) {
		return ""
	}
	a, b := spell.Words(old), spell.Words(now)
	return fmt.Sprint(difference(a, b), difference(b, a))
}

// Spelling is equal for texts that differ in case and separators alone.
func Spelling(text string) string { return strings.Join(spell.Words(text), "") }

// textEvidence leaves out the words of the names, which have been counted. Descriptions
// that have nothing in common count against a rename, and one that is unchanged or only extended for it.
func textEvidence(old, now profile) float64 {
	if len(old.text) == 0 || len(now.text) == 0 {
		return 0
	}
	shared := old.text.shared(now.text)
	if shared == 0 {
		return -0.2
	}
	isInName := func(w weighted) bool { return old.name.has(w.term) || now.name.has(w.term) }
	rest := func(text bag) bag { return slices.DeleteFunc(slices.Clone(text), isInName) }
	evidence := agreement(rest(old.text), rest(now.text))
	isExtended := len(old.text) > 3 && strings.HasPrefix(now.Description, strings.TrimRight(old.Description, ". "))
	if old.Description == now.Description || isExtended {
		return max(evidence, 0.9*min(shared, 1))
	}
	return evidence
}
