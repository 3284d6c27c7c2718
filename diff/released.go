package diff

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
)

// This file computes fingerprints as commit 64501af did, and does nothing else. Stored
// approvals name them, so what it hashes may never change, however wrong its words were.

// firstFingerprint is that of a change before anything is tied to it.
func firstFingerprint(rule finding.Rule, at site, what phrase) string {
	return finding.Hash(rule.Code, at.path.String(), cmp.Or(what.released, what.text), at.qualification().text)
}

func (c *change) extendFingerprint(texts ...string) {
	c.Fingerprint = finding.Hash(append([]string{c.Fingerprint}, texts...)...)
	c.extensions = append(c.extensions, texts)
}

// allowLongerPaths keeps the approvals of a change that the release reached by going round a recursion.
func (c *change) allowLongerPaths() {
	const toolSideAndName = 4
	if len(c.Path) <= toolSideAndName {
		return
	}
	own, start := c.Path.String(), c.Path[:toolSideAndName].String()+"."
	if c.Path[toolSideAndName-1].Kind == facts.Key { // The "properties" of an output.
		start = c.Path[:toolSideAndName+1].String() + "."
	}
	code, words, qualification := c.Rule.Code, cmp.Or(c.what.released, c.what.text), c.at.qualification().text
	c.FingerprintAt = func(path string) string {
		if len(path) <= len(own) || !strings.HasPrefix(path, start) {
			return ""
		}
		fingerprint := finding.Hash(code, path, words, qualification)
		for _, texts := range c.extensions {
			fingerprint = finding.Hash(append([]string{fingerprint}, texts...)...)
		}
		return fingerprint
	}
}

func (d *toolDiff) extendFingerprintBy(c *change, schemas ...*canon.Schema) {
	if d.fingerprints == nil {
		d.fingerprints = map[*canon.Schema]string{}
	}
	texts := make([]string, len(schemas))
	for i, s := range schemas {
		if d.fingerprints[s] == "" {
			d.fingerprints[s] = canon.Fingerprint(s)
		}
		texts[i] = d.fingerprints[s]
	}
	c.extendFingerprint(texts...)
}

// releasedPatternChange printed both patterns whole.
func releasedPatternChange(patterns pair[string]) string { return textChange("pattern", patterns).text }

func releasedPatternKeys(pattern, fate string) string {
	return "the schema of the keys that match '" + pattern + "' " + fate
}

// releasedOrder is that of several edits in one message.
func releasedOrder(a, b phrase) int {
	return cmp.Compare(cmp.Or(a.released, a.text), cmp.Or(b.released, b.text))
}

// releasedSilentLoss blamed a key that had not changed.
func (s *sideDiff) releasedSilentLoss(name string) string {
	which := bySide(s, "a new", "an old")
	return "some values with " + spell.Quote(name) + " fit only " + which + " alternative that ignores it"
}

// extendByReleasedSuccessor adds the release's guess of what a removed property had become, if it made one.
func (s *sideDiff) extendByReleasedSuccessor(c *change, objects pair[*shape.Variant]) {
	successor, ok := announcedSuccessor(objects, c.member.name)
	if !ok {
		successor, ok = s.releasedGuesses.of(objects, releasedSuccessors)[c.member.name]
	}
	if ok {
		c.extendFingerprint(successor, canon.Fingerprint(objects.new.Property(successor).Schema()))
	}
}

type releasedProperty struct {
	name, types string
	words, text []string
	isDescribed bool
}

func releasedSuccessors(objects pair[*shape.Variant]) map[string]string {
	removed, added := releasedOnlyIn(objects.old, objects.new), releasedOnlyIn(objects.new, objects.old)
	found := map[string]string{}
	if len(removed)*len(added) > 250_000 {
		return found
	}
	for i, gone := range removed {
		if j := gone.clearBest(added); j >= 0 && added[j].clearBest(removed) == i {
			found[gone.name] = added[j].name
		}
	}
	if len(found) > 0 || len(removed) != 1 || len(added) != 1 {
		return found
	}
	gone, come := removed[0].name, added[0].name
	old, now := objects.old.Property(gone).Schema(), objects.new.Property(come).Schema()
	isTelling := !old.IsOnlyType() || (objects.old.Requires(gone) && objects.new.Requires(come))
	if isTelling && canon.Fingerprint(old) == canon.Fingerprint(now) {
		found[gone] = come
	}
	return found
}

func releasedOnlyIn(v, other *shape.Variant) (properties []releasedProperty) {
	for _, name := range without(v.Names(), other.Names()) {
		var spaced strings.Builder
		previous := ' '
		for _, r := range name {
			if unicode.IsUpper(r) && unicode.IsLower(previous) {
				spaced.WriteByte(' ')
			}
			spaced.WriteRune(unicode.ToLower(r))
			previous = r
		}
		words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		description := noteOf(v.Property(name), "description").text()
		properties = append(properties, releasedProperty{
			name: name, types: v.Property(name).Types().String(), isDescribed: description != "",
			words: without(words, nil), text: without(strings.Fields(description), nil),
		})
	}
	return properties
}

func (p releasedProperty) clearBest(candidates []releasedProperty) int {
	best, most := -1, 0.0
	for i, candidate := range candidates {
		if evidence := p.evidence(candidate); evidence > most {
			best, most = i, evidence
		} else if evidence == most {
			best = -1
		}
	}
	return best
}

func (p releasedProperty) evidence(other releasedProperty) float64 {
	name, text, types := releasedOverlap(p.words, other.words), 0.0, 0.0
	if _, isClose := spell.Closest(other.name, []string{p.name}); isClose {
		name = 1
	}
	bothDescribed := p.isDescribed && other.isDescribed
	if bothDescribed {
		text = releasedOverlap(p.text, other.text)
	}
	if p.types == other.types {
		types = 1
	}
	agreeing := 0
	for _, agrees := range []bool{name >= 0.5, text >= 0.7, types == 1} {
		if agrees {
			agreeing++
		}
	}
	if agreeing < 2 || (bothDescribed && text < 0.4 && name < 1) {
		return 0
	}
	return name + text + types
}

// releasedOverlap takes two sorted sets.
func releasedOverlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	all := len(a) + len(b) - shared
	if all == 0 {
		return 1
	}
	return 1 - float64(all-shared)/float64(all)
}

func rejectionFingerprint(d *finding.Draft) string {
	return finding.Hash(d.Rule.Code, d.Path.String(), d.Message)
}
