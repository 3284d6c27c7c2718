package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A breakSearch splits the values that the writer may send and the reader
// rejects by their cause. It walks both schemas and asks the engine, for each
// demand of the reader, whether a whole value can fail it. Whatever is left
// over is asked for last, so the walk decides the wording and never the verdict.
type breakSearch struct {
	*sideDiff
	trail  trail
	errors int
}

// A spot is a place in the value, within a whole value that gets there.
type spot struct {
	site
	writer, reader *shape.Place
	// whole turns a goal for the value here into a goal for the whole call or result.
	whole func(*canon.Schema) *canon.Schema
	// given is what is known of the value here, the writer's schema among it.
	given *canon.Schema
	// name is set at a property; isItems, at the items of an array.
	name    *string
	isItems bool
	// when words the condition under which the reader's demands apply, if there is one.
	when string
}

func (at spot) assuming(facts ...*canon.Schema) spot {
	at.given = canon.All(append([]*canon.Schema{at.given}, facts...)...)
	return at
}

// inside returns the spot of a part of the value. holding says that the value has such a part.
func (at spot) inside(where site, writer, reader *shape.Place, holding func(*canon.Schema) *canon.Schema) spot {
	return spot{
		site: where, writer: writer, reader: reader, given: writer.Schema(), when: at.when,
		whole: func(goal *canon.Schema) *canon.Schema { return at.whole(canon.All(at.given, holding(goal))) },
	}
}

func (s *sideDiff) findBreaks() {
	writer, reader := roles(s, s.schemas)
	if s.solver.Find(writer, canon.Not(reader)).Status == subset.Empty {
		return
	}
	assumed := s.assumptions()
	root := spot{
		site: s.root, writer: s.atlas.Of(writer), reader: s.atlas.Of(reader), given: writer,
		whole: func(goal *canon.Schema) *canon.Schema { return canon.All(assumed, goal) },
	}
	b := breakSearch{sideDiff: s}
	if b.explain(root); b.errors == 0 {
		b.test(root, reader, b.rejected(root))
	}
}

// A complaint is the finding to make if a demand can be failed.
type complaint struct {
	rule    diag.Rule
	at      site
	message string
	detail  string
}

// possible reports whether a value at the spot may fail demand, with the engine's answer and its question.
func (b *breakSearch) possible(at spot, demand *canon.Schema) (subset.Result, *canon.Schema) {
	failing := canon.All(at.given, canon.Not(demand))
	if local := b.solver.Find(failing); local.Status == subset.Empty {
		return local, nil
	}
	goal := at.whole(failing)
	return b.solver.Find(goal), goal
}

// test makes the complaint if a whole value can fail demand at the spot, and reports whether it did.
func (b *breakSearch) test(at spot, demand *canon.Schema, c complaint) bool {
	if b.solver.GaveUp() && b.errors > 0 {
		return false
	}
	result, goal := b.possible(at, demand)
	if result.Status == subset.Empty {
		return false
	}
	b.errors++
	b.broken[c.at.path] = true
	witness, doubt := b.witness(goal, result)
	finding := b.gone[at.path]
	switch {
	case finding != nil:
	case witness != nil || (knownToOldVersion(c.rule) && b.solver.Find(at.given, canon.Not(demand)).Status == subset.Found):
		if finding = b.reportf(c.rule, c.at, "%s", c.message); finding.Details == nil {
			finding.Details = slices.DeleteFunc([]string{c.detail, at.when}, func(line string) bool { return line == "" })
		}
		b.bindTo(finding, at, c.rule)
	default:
		question := bySide(b.sideDiff, "old calls still fit", "new results still fit")
		finding = b.reportf(unprovenChange, at.site, "cannot tell whether %s: %s", question, doubt.Reason)
		if finding.Details = b.locate(doubt); !b.solver.GaveUp() && !knownToOldVersion(c.rule) {
			finding.Details = append(finding.Details, "in question: "+c.message)
		}
		b.bindTo(finding, at, unprovenChange)
		return true
	}
	if finding.Witness == nil {
		finding.Witness = witness
	}
	return true
}

// bindTo adds both schemas of the spot to a fingerprint, unless the message says all about the change.
func (b *breakSearch) bindTo(finding *diag.Finding, at spot, rule diag.Rule) {
	if bind(finding, at.when); !slices.Contains([]diag.Rule{addedRequiredArg, addedRequiredProperty, removedRequiredProperty}, rule) {
		bind(finding, canon.Fingerprint(at.writer.Schema()), canon.Fingerprint(at.reader.Schema()))
	}
}

// knownToOldVersion lists the codes that ToolProbe 0.1.0 gave even when another
// part of the tool was invalid, so that no whole example can be built.
func knownToOldVersion(rule diag.Rule) bool {
	return !slices.Contains([]string{argNarrowed.Code, outputWidened.Code, addedClosedProperty.Code}, rule.Code)
}

func (b *breakSearch) locate(doubt subset.Doubt) []string {
	if doubt.Schema == nil || doubt.Schema.Source == nil {
		return nil
	}
	file := b.contracts.new.File
	if slices.ContainsFunc(b.schemas.old.Reachable(), func(s *canon.Schema) bool { return s.Source == doubt.Schema.Source }) {
		file = b.contracts.old.File
	}
	return []string{"see " + doubt.Schema.At(doubt.Keyword).In(file).String()}
}

func (b *breakSearch) changed(at site, message string) complaint {
	return complaint{rule: bySide(b.sideDiff, argNarrowed, outputWidened), at: at, message: message}
}

// rejected is the complaint that names no keyword.
func (b *breakSearch) rejected(at spot) complaint {
	if lost := b.lostValues(at); lost != "" {
		return b.changed(at.site, lost)
	}
	return b.changed(at.site, bySide(b.sideDiff, "no longer accepts every value that it did", "can now have a value that it could not"))
}

// lostValues words which of the writer's listed values the reader rejects, or returns "".
func (b *breakSearch) lostValues(at spot) string {
	var lost []any
	for _, v := range at.writer.Variants() {
		values, _ := v.Values()
		if v.Types == canon.Null {
			values = []any{nil}
		}
		for _, value := range values {
			if b.solver.Fits(value, at.writer.Schema(), canon.Not(at.reader.Schema())) && (len(at.writer.Variants()) == 1 || !jsonvalue.Contains(lost, value)) {
				lost = append(lost, value)
			}
		}
	}
	written, _ := at.writer.Values()
	switch read, listed := at.reader.Values(); {
	case lost == nil:
		return ""
	case listed && len(read) == 1 && len(written) == 1:
		constants := versions(b.sideDiff, written[0], read[0])
		return "the only value changed from " + jsonvalue.Brief(constants.old) + " to " + jsonvalue.Brief(constants.new)
	case b.isArgs():
		return valuesPhrase(lost, "is", "are") + " no longer accepted"
	}
	return "new " + valuesPhrase(lost, "can", "can") + " be returned"
}

func (b *breakSearch) explain(at spot) {
	reader := at.reader.Schema()
	if reader.IsAnything() || (b.solver.GaveUp() && b.errors > 0) {
		return
	}
	if result, _ := b.possible(at, reader); result.Status == subset.Empty {
		return
	}
	places := versions(b.sideDiff, at.writer, at.reader)
	if !b.trail.enter(places) {
		return
	}
	defer b.trail.leave(places)
	at.site = at.at(mapPair(places, placeAt))
	if c, whole := b.wholesale(at); whole {
		b.test(at, reader, c)
		return
	}
	at = at.assuming(canon.Not(reader))
	kept := b.explainTypes(at)
	for _, t := range canon.JSONTypes() {
		writers := at.writer.Admitting(t & kept)
		for _, writer := range writers {
			b.explainVariant(at.assuming(append(slices.Clip(writer.Branches), &canon.Schema{Types: t & kept})...), writer, writers, t)
		}
	}
}

// wholesale returns the one complaint that covers a spot, where looking inside would add nothing.
func (b *breakSearch) wholesale(at spot) (complaint, bool) {
	refusesAll := at.reader.Types() == 0
	switch {
	case b.gone[at.path] != nil:
		return complaint{at: at.site}, true
	case refusesAll && at.name != nil && b.isArgs():
		return b.changed(at.site, "property "+spell.Quote(*at.name)+" is no longer accepted"), true
	case refusesAll && at.name != nil:
		return complaint{rule: addedClosedProperty, at: at.site, message: "property " + spell.Quote(*at.name) + " was added, but the old output allowed no others"}, true
	case refusesAll:
		return b.changed(at.site, bySide(b.sideDiff, "nothing is accepted here any more", "something can now be returned here")), true
	case at.isItems && len(at.writer.Sure) == 0:
		return complaint{
			rule: bySide(b.sideDiff, addedItemsSchema, removedItemsSchema), at: at.site,
			message: "array items schema was " + bySide(b.sideDiff, "added", "removed"),
		}, true
	}
	return complaint{}, false
}

// explainTypes reports the types that the reader lacks, and returns the others.
func (b *breakSearch) explainTypes(at spot) (kept canon.Types) {
	kept = at.reader.Types()
	if _, readerLists := at.reader.Values(); readerLists {
		if _, writerLists := at.writer.Values(); writerLists && kept.Has(at.writer.Types()) {
			return canon.AnyType // The lost values say it better.
		}
		if kept.Has(canon.Number) {
			kept |= canon.Number
		}
	}
	places := versions(b.sideDiff, at.writer, at.reader)
	types := mapPair(places, (*shape.Place).Types)
	c := complaint{
		rule:    bySide(b.sideDiff, argTypeChanged, outputTypeChanged),
		message: "schema type changed from " + spell.Quote(types.old.String()) + " to " + spell.Quote(types.new.String()),
		at: at.at(mapPair(places, func(p *shape.Place) source.Span {
			if len(p.Variants()) != 1 {
				return source.Span{}
			}
			return keywordAt(p.Variants()[0], "type")
		})),
	}
	if at.name != nil && b.isArgs() && len(at.order) == len(b.root.order)+1 {
		c.message, c.detail = "argument "+spell.Quote(*at.name)+" changed type", "from "+types.old.String()+" to "+types.new.String()
	}
	b.test(at, &canon.Schema{Types: kept}, c)
	return kept
}

// explainVariant finds the reader's variants that one of the writer's should fit.
func (b *breakSearch) explainVariant(at spot, writer *shape.Variant, writers []*shape.Variant, t canon.Types) {
	if result, _ := b.possible(at, canon.Nothing()); result.Status == subset.Empty {
		return
	}
	readers := partners(writer, writers, at.reader.Admitting(t))
	if len(writer.Branches) > 0 {
		at.site = at.at(versions(b.sideDiff, writer.Branches[len(writer.Branches)-1].Source.Place(), source.Span{}))
	}
	for all := readers; len(readers) > 0; {
		// A writer that spans several tagged variants is judged against each, for that tag.
		guard := canon.Anything()
		var rest, alike []*shape.Variant
		for _, other := range readers {
			if tag, differs := readers[0].TagAgainst(other); differs {
				guard, rest = canon.Having(tag.Name, &canon.Schema{Enum: tag.Values}), append(rest, other)
			} else if writer.Likeness(other) == writer.Likeness(readers[0]) {
				alike = append(alike, other)
			}
		}
		tagged := at.assuming(guard)
		if len(rest) > 0 || len(readers) < len(all) {
			tagged.when = "in " + label(readers[0], all)
		}
		b.explainDemands(tagged, writer, shape.Common(alike), t)
		at, readers = at.assuming(canon.Not(guard)), rest
	}
	c := b.rejected(at)
	if _, listed := writer.Values(); !listed && len(writers) > 1 {
		c.message = label(writer, writers) + bySide(b.sideDiff, " is no longer accepted", " can now be returned")
	}
	b.test(at, canon.Nothing(), c)
}
