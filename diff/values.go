package diff

import (
	"github.com/toolprobe/toolprobe/diff/internal/likeness"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// maxCheckedValues bounds how many of a complaint's values are looked at in their whole call.
const maxCheckedValues = 64

// lostValues returns those of the writer's listed values that the reader rejects at the probe.
func (b *breakSearch) lostValues(at probe) (lost []any) {
	places := pair[*shape.Place]{at.writer, at.reader}
	if known, ok := b.lost[places]; ok {
		return known
	}
	rejected, seen := canon.All(at.writer.Schema(), canon.Not(at.reader.Schema())), map[string]bool{}
	for _, v := range at.writer.Variants() {
		values, _ := v.Values()
		if v.Types == canon.Null {
			values = []any{nil}
		}
		for _, value := range values {
			text := jsonvalue.String(value)
			isRepeat := len(at.writer.Variants()) > 1 && seen[text]
			if !isRepeat && b.solver.Fits(value, rejected) {
				lost, seen[text] = append(lost, value), true
			}
		}
	}
	b.lost[places] = lost
	return lost
}

func (b *breakSearch) lostPhrase(at probe, lost []any) phrase {
	written, _ := at.writer.Values()
	read, listed := at.reader.Values()
	parts := []string{"lost", jsonvalue.String(lost)}
	switch {
	case listed && len(read) == 1 && len(written) == 1:
		constants := mapPair(versions(b.sideDiff, written[0], read[0]), jsonvalue.Brief)
		parts = append(parts, jsonvalue.String(read))
		return say("the only value changed from "+constants.old+" to "+constants.new, parts...)
	case b.isArgs():
		return say(valuesPhrase(lost, "is", "are")+" no longer accepted", parts...)
	}
	return say("new "+valuesPhrase(lost, "can", "can")+" be returned", parts...)
}

func (b *breakSearch) limitedPhrase(values []any) phrase {
	words := bySide(b.sideDiff, "now limited to ", "no longer limited to ")
	return say(words+jsonvalue.BriefList(values), "limited", jsonvalue.String(values))
}

// confirmLost keeps those of a complaint's values that no alternative takes. The walk
// has seen only one alternative of the reader's union, and another may take the rest.
func (b *breakSearch) confirmLost(at probe, c *complaint) {
	if !at.inUnion || len(c.lost) > maxCheckedValues {
		return
	}
	_, reader := roles(b.sideDiff, b.schemas)
	var sometimes, always []any
	for _, value := range c.lost {
		it := &canon.Schema{Enum: []any{value}}
		if b.spareSolver.Find(at.whole(canon.All(at.given, it))).Status == subset.Empty {
			continue
		}
		sometimes = append(sometimes, value)
		if b.spareSolver.Find(at.sent(it), reader).Status != subset.Found {
			always = append(always, value)
		}
	}
	switch {
	case always != nil:
		c.lost, c.what = always, c.what.corrected(b.lostPhrase(at, always))
	case sometimes != nil:
		fate := bySide(b.sideDiff, " no longer accepted in every call that took ", " now returned in new company of ")
		text := valuesPhrase(sometimes, "is", "are") + fate + bySide(b.sideDiff, "it", "other values")
		c.lost, c.what = sometimes, c.what.corrected(say(text, "lost at times", jsonvalue.String(sometimes)))
	}
}

// tagValues returns what any alternative of the reader's union allows for the property at the probe.
func tagValues(at probe) (all []any, finite bool) {
	if at.name == nil {
		return nil, false
	}
	for _, v := range at.outer.reader.Admitting(canon.Object) {
		values, finite := v.Property(*at.name).Values()
		if !finite {
			return nil, false
		}
		all = append(all, missingFrom(values, all)...)
	}
	return all, true
}

// replacement words which values have taken the place of the lost ones, or returns "".
// isRespelt says that some differ in case and separators alone.
func (b *breakSearch) replacement(at probe, lost []any) (line string, isRespelt bool) {
	written, _ := at.writer.Values()
	read, listed := at.reader.Values()
	others := missingFrom(read, written)
	if !listed || len(others) == 0 || (len(read) == 1 && len(written) == 1) {
		return "", false
	}
	respelt := map[string]any{}
	for _, value := range others {
		respelt[spelling(value)] = value
	}
	var ancestors, heirs []any
	for _, value := range lost {
		if heir, ok := respelt[spelling(value)]; ok {
			ancestors, heirs = append(ancestors, value), append(heirs, heir)
		}
	}
	lead := bySide(b.sideDiff, "replaced by ", "in place of ")
	switch {
	case len(heirs) == len(lost):
		return lead + jsonvalue.BriefList(heirs), true
	case heirs != nil:
		return jsonvalue.BriefList(ancestors) + " " + lead + jsonvalue.BriefList(heirs), true
	case len(others) == len(lost) && !likeness.AreOpposite(jsonvalue.String(lost), jsonvalue.String(others)):
		return lead + jsonvalue.BriefList(others) + "?", false
	}
	return bySide(b.sideDiff, "newly accepted: ", "no longer returned: ") + jsonvalue.BriefList(others), false
}

// spelling is equal for "in_progress" and "IN-PROGRESS", and for 1 and "1".
func spelling(value any) string { return likeness.Spelling(jsonvalue.String(value)) }
