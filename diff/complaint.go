package diff

import (
	"cmp"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
)

// A complaint is the change to report if a demand can be failed.
type complaint struct {
	rule   finding.Rule
	at     site
	what   phrase
	detail string
	member member
	// mark, when set, adds to the change.
	mark func(*change)
	// lost are the values that what lists as lost. limitsValues is set when it lists those that are left.
	lost         []any
	limitsValues bool
	// standIn, when set, is a probe that gives the same answer for less work.
	standIn *probe
}

// isolate makes the complaint's words and its witness agree. It returns the condition to name, if that is true of them.
func (b *breakSearch) isolate(iso *isolation, c *complaint) (when string) {
	at := iso.at
	if at.when.claim == nil || iso.wish(at.when.depth, at.when.claim) {
		when = at.when.text
	} else if values, finite := tagValues(at); c.limitsValues && finite {
		c.what = c.what.corrected(b.limitedPhrase(values))
	}
	if c.lost != nil {
		b.confirmLost(at, c)
		if at.inUnion {
			iso.wish(len(at.route), &canon.Schema{Enum: c.lost})
		}
	}
	return when
}

func (b *breakSearch) reportBreak(at probe, c complaint, when string) *change {
	reported := b.report(c.rule, c.at, c.what)
	reported.member = c.member
	if c.mark != nil {
		c.mark(reported)
	}
	if at.split != nil && when != "" {
		reported.family = "split " + at.split.path.String()
		fate := bySide(b.sideDiff, " became a tagged union", " is no longer a tagged union")
		reported.Edit.Several = "breaks, as " + cmp.Or(at.split.described(), "the call") + fate
	}
	if reported.Details == nil {
		replacement, isRespelt := "", false
		if c.lost != nil {
			replacement, isRespelt = b.replacement(at, c.lost)
		}
		if isRespelt {
			reported.family = "respelt values"
		}
		reported.detail(c.detail).detail(replacement).detail(when)
		if c.what.gist != "" {
			reported.Edit.Said = []string{c.detail}
		}
	}
	b.tieTo(reported, at)
	return reported
}

func (b *breakSearch) reportDoubt(at probe, c complaint, doubt subset.Doubt) {
	question := bySide(b.sideDiff, "old calls still fit", "new results still fit")
	reported := b.report(unprovenChange, at.site, vague("cannot tell whether "+question+": "+doubt.Reason, "unproven"))
	b.unproven = append(b.unproven, at.path)
	b.pointTo(reported, doubt)
	if !b.solver.GaveUp() && !needsNoWitness(c.rule) {
		reported.detail("in question: " + c.what.text)
	}
	b.tieTo(reported, at)
}

// tieTo makes both schemas at the probe identify a change, unless its message says all about it.
func (b *breakSearch) tieTo(c *change, at probe) {
	c.extendFingerprint(at.when.text)
	c.ties = append(c.ties, finding.Hash(at.when.parts...))
	if c.Rule != addedRequiredArg && c.Rule != addedRequiredProperty && c.Rule != removedRequiredProperty {
		b.tieSchemas(c, at.writer.Schema(), at.reader.Schema())
	}
}

// needsNoWitness holds for the rules that ToolProbe 0.1.0 applied even when
// another part of the tool was invalid, so that no whole example can be built.
func needsNoWitness(rule finding.Rule) bool { return rule.Declared().Inherited }

func (b *breakSearch) narrowed(at site, what phrase) complaint {
	return complaint{rule: bySide(b.sideDiff, argNarrowed, outputWidened), at: at, what: what}
}

// rejected is the complaint that names no keyword.
func (b *breakSearch) rejected(at probe) complaint {
	text := bySide(b.sideDiff, "no longer accepts every value that it did", "can now have a value that it could not")
	c := b.narrowed(at.site, vague(text, "values"))
	c.lost = b.lostValues(at)
	if c.lost != nil {
		c.what = b.lostPhrase(at, c.lost)
	}
	return c
}
