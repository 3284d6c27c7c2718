package diff

import (
	"cmp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// A breakSearch splits the values that the writer may send and the reader rejects into separate
// breaks. It walks both schemas and asks the engine, for each demand of the reader, whether a
// whole value can fail it. Whatever is left over is asked for last, so the walk hides no break.
type breakSearch struct {
	*sideDiff
	trail  *trail
	errors int
	// hasExcused is set once a break was let pass, since only values that miss their format have it.
	hasExcused bool
	// lost remembers lostValues, since each branch of a union asks for them.
	lost map[pair[*shape.Place]][]any
}

func (s *sideDiff) findBreaks() {
	writer, reader := roles(s, s.schemas)
	escaping := canon.All(writer, canon.Not(reader))
	if s.differsOnlyInUnsent() || s.solver.Glance(escaping).Status == subset.Empty {
		return
	}
	assumed := s.assumptions()
	root := probe{
		site: s.root, writer: s.views.Of(writer), reader: s.views.Of(reader), given: writer, context: writer,
		holding: func(goal *canon.Schema) *canon.Schema { return canon.All(assumed, goal) },
	}
	root.anchor = &anchor{assumed: assumed, read: s.views.Merge(root.reader)}
	// The conventions mostly make the question easier. Where they do not, inclusion alone may still answer it.
	status := s.solver.Find(root.framed(escaping)).Status
	if status == subset.Empty || (status == subset.Unknown && s.solver.Find(escaping).Status == subset.Empty) {
		return
	}
	b := breakSearch{sideDiff: s, trail: s.newTrail(), lost: map[pair[*shape.Place]][]any{}}
	b.explain(root)
	if b.errors == 0 {
		if b.hasExcused {
			root = root.assuming(s.formatted[0]())
		}
		b.test(root, reader, b.rejected(root))
	}
	isWhole := func(path facts.Path) bool { return len(path) == len(root.path) }
	if b.solver.GaveUp() && !slices.ContainsFunc(b.unproven, isWhole) { // The walk has stopped short.
		b.reportDoubt(root, b.rejected(root), b.solver.Find().Doubt)
	}
}

// isOver holds once the engine answers nothing more, and a finding says so.
func (b *breakSearch) isOver() bool { return b.solver.GaveUp() && b.errors > 0 }

// mayFail reports whether a value at the probe may fail demand, as far as shows without a whole value.
func (b *breakSearch) mayFail(at probe, demand *canon.Schema) bool {
	failing := canon.All(at.given, canon.Not(demand))
	if at.anchor == nil && b.solver.Find(failing).Status == subset.Empty {
		return false
	}
	goal, _ := at.upToAnchor(failing)
	return b.solver.Find(goal).Status != subset.Empty
}

// test makes the complaint if a whole value can fail demand at the probe, and reports whether it did.
func (b *breakSearch) test(at probe, demand *canon.Schema, c complaint) bool {
	asked := cmp.Or(c.standIn, &at)
	if b.isOver() || !b.mayFail(*asked, demand) {
		return false
	}
	framed := asked.framed(canon.All(asked.given, canon.Not(demand)))
	result := b.solver.Find(framed)
	if result.Status == subset.Empty {
		return false
	}
	when := at.when.text
	failing := canon.All(at.given, canon.Not(demand))
	iso := isolation{breakSearch: b, at: at, failing: failing, granted: map[int][]*canon.Schema{}, goal: framed, found: result}
	if result.Status == subset.Found {
		when = b.isolate(&iso, &c)
	}
	care := plain
	if result.Status == subset.Found && b.mayRefine(at.route) {
		care = refined
		iso.meetOtherDemands(demand)
	}
	if iso.isInnocent() {
		return false
	}
	b.errors++
	b.noteBroken(c.at.path, c.rule)
	removal := b.removalAt(at.site)
	// Among names that came and went, a call with both the old and the new ones would only confuse.
	if care == refined && removal == nil && c.member.name == "" {
		care = filledIn
	}
	if known := b.reported[firstFingerprint(c.rule, c.at, c.what)]; removal == nil && known != nil && known.Proof != nil {
		b.reportBreak(at, c, when) // Another branch has led here, and its witness will do.
		return true
	}
	shown, doubt := b.prove(iso.goal, iso.found, at.route, care)
	switch {
	case removal != nil:
		removal.attach(shown)
	case shown.witness != nil,
		needsNoWitness(c.rule) && !isUndeclared(at.writer) && b.solver.Find(at.given, canon.Not(demand)).Status == subset.Found:
		b.reportBreak(at, c, when).attach(shown)
	default:
		b.reportDoubt(at, c, doubt)
	}
	return true
}

func (b *breakSearch) explain(at probe) {
	reader := at.reader.Schema()
	if reader.IsAnything() {
		return
	}
	places := versions(b.sideDiff, at.writer, at.reader)
	matters := func() bool { return !b.isOver() && b.mayFail(at, reader) }
	b.trail.follow(places, len(at.route), matters, func(fresh canon.Types) {
		if fresh != 0 {
			at.site = at.on(places)
			b.explainPlace(at, fresh)
		}
	})
}

// explainPlace looks at the values of some types, since a recursive schema has had the others before.
func (b *breakSearch) explainPlace(at probe, types canon.Types) {
	reader := at.reader.Schema()
	if c, whole := b.wholesale(at); whole {
		b.test(at, reader, c)
		return
	}
	at = at.assuming(canon.Not(reader))
	if types != canon.AnyType {
		at = at.assuming(&canon.Schema{Types: types})
	}
	kept := b.explainTypes(at) & types
	for _, t := range canon.JSONTypes() {
		if t&kept == 0 {
			continue
		}
		match := at.writer.Match(t&kept, at.reader, t)
		for _, writer := range match.Own {
			conditions := append(writer.Conditions(), &canon.Schema{Types: t & kept})
			b.explainVariant(at.where(conditions...), writer, match, t)
		}
	}
}

// wholesale returns the one complaint that covers a probe, where looking inside would add nothing.
func (b *breakSearch) wholesale(at probe) (complaint, bool) {
	refusesAll := at.reader.Types() == 0
	switch {
	case b.removalAt(at.site) != nil:
		return complaint{at: at.site}, true
	case refusesAll && at.name != nil && b.isArgs():
		what := say("property "+spell.Quote(*at.name)+" is no longer accepted", "refused")
		what.gist = "no longer accepted"
		return b.narrowed(at.site, what), true
	case refusesAll && at.name != nil:
		what := say("property "+spell.Quote(*at.name)+" was added, but the old output allowed no others", *at.name)
		what.gist = "property " + spell.Quote(*at.name) + " was added to a closed output"
		added := memberOf(at.outer.site, *at.name)
		return complaint{rule: addedClosedProperty, at: at.site, what: what, member: added}, true
	case refusesAll:
		text := bySide(b.sideDiff, "nothing is accepted here any more", "something can now be returned here")
		return b.narrowed(at.site, say(text, "refused")), true
	case at.isItems && len(at.writer.Sure) == 0:
		return complaint{
			rule: bySide(b.sideDiff, addedItemsSchema, removedItemsSchema), at: at.site,
			what: say("array items schema was "+bySide(b.sideDiff, "added", "removed"), "items"),
		}, true
	}
	return complaint{}, false
}

// explainTypes reports the types that the reader lacks, and returns the others.
func (b *breakSearch) explainTypes(at probe) (kept canon.Types) {
	kept = at.reader.Types()
	if _, readerLists := at.reader.Values(); readerLists {
		if _, writerLists := at.writer.Values(); writerLists && kept.Has(at.writer.Types()) {
			return canon.AnyType // The lost values say it better.
		}
		if kept.Has(canon.Number) {
			kept |= canon.Number
		}
	}
	if at.writer.Types()&^kept == 0 {
		return kept
	}
	places := versions(b.sideDiff, at.writer, at.reader)
	types := mapPair(places, (*shape.Place).Types)
	c := complaint{
		rule: bySide(b.sideDiff, argTypeChanged, outputTypeChanged),
		what: typeChange(types),
		at: at.at(mapPair(places, func(p *shape.Place) source.Span {
			if len(p.Variants()) != 1 {
				return source.Span{}
			}
			return keywordAt(p.Variants()[0], "type")
		})),
	}
	c.what.gist = c.what.text
	from, to := spell.Quote(types.old.String()), spell.Quote(types.new.String())
	c.what.text = "schema type changed from " + from + " to " + to
	if at.name != nil && b.isArgs() && len(at.route) == 1 {
		c.what.text = "argument " + spell.Quote(*at.name) + " changed type"
		c.detail = "from " + types.old.String() + " to " + types.new.String()
	}
	if writers, readers := at.writer.Variants(), at.reader.Variants(); len(writers) == 1 && len(readers) == 1 {
		at.checks = append(slices.Clip(at.checks), &demandCheck{breakSearch: b, writer: writers[0], reader: readers[0]})
	}
	b.test(at, &canon.Schema{Types: kept}, c)
	return kept
}

// explainVariant finds the reader's variants that one of the writer's should fit.
func (b *breakSearch) explainVariant(at probe, writer *shape.Variant, match *shape.Match, t canon.Types) {
	if !b.mayFail(at, noValue) {
		return
	}
	writers, readers := match.Own, match.Partners(writer)
	at.inUnion = at.inUnion || len(match.Others) > 1
	if len(writer.Branches) > 0 {
		at.site = at.at(versions(b.sideDiff, writer.Branches[len(writer.Branches)-1].Source.Span(), source.Span{}))
	}
	for all := readers; len(readers) > 0; {
		// A writer that spans several tagged variants is judged against each, for that tag.
		// The last takes what is left.
		guard := canon.Anything()
		var rest, alike []*shape.Variant
		for _, other := range readers {
			if tag, differs := readers[0].TagAgainst(other); differs {
				guard, rest = tagged(tag), append(rest, other)
			} else if other == readers[0] || writer.Likeness(other) == writer.Likeness(readers[0]) {
				alike = append(alike, other)
			}
		}
		one := at.assuming(guard)
		if len(rest) > 0 || len(readers) < len(all) {
			one = b.inAlternative(one, readers[0], all)
			if len(writers) == 1 && one.split == nil {
				one.split = new(at.site)
			}
		}
		b.explainDemands(one, writer, shape.Common(alike), t)
		at, readers = at.assuming(canon.Not(guard)), rest
	}
	c := b.rejected(at)
	if _, listed := writer.Values(); !listed && len(writers) > 1 {
		c.what, c.lost = b.label(writer, writers), nil
		c.what.text += bySide(b.sideDiff, " is no longer accepted", " can now be returned")
	}
	b.test(at, noValue, c)
}

func tagged(tag shape.Tag) *canon.Schema {
	return canon.Having(tag.Name, &canon.Schema{Enum: tag.Values})
}

// inAlternative makes one of the reader's tagged variants the condition of what is found from here on.
func (b *breakSearch) inAlternative(at probe, v *shape.Variant, siblings []*shape.Variant) probe {
	at.when = condition{phrase: b.label(v, siblings).after("in "), depth: len(at.route)}
	if tag, ok := distinctiveTag(v, siblings); ok {
		at.when.claim = tagged(tag)
		at.context = canon.All(at.context, at.when.claim)
	}
	return at
}
