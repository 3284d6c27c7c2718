package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// A demandCheck puts each demand of one reader's variant to one writer's variant.
type demandCheck struct {
	*breakSearch
	at             probe
	writer, reader *shape.Variant
	variants       pair[*shape.Variant]
	// met collects the demands that have been put.
	met []*canon.Schema
	// changed is filled in when a witness first needs it.
	changed []demand
	// outline is nil unless the value is plain.
	outline *outline
}

func (b *breakSearch) explainDemands(at probe, writer, reader *shape.Variant, t canon.Types) {
	c := demandCheck{breakSearch: b, at: at, writer: writer, reader: reader, variants: versions(b.sideDiff, writer, reader)}
	c.at.checks = append(slices.Clip(at.checks), &c)
	c.checkValues()
	for _, part := range reader.Parts {
		c.checkKeywords(part, t)
	}
	switch t {
	case canon.Object:
		c.outline = c.outlineOf(t)
		c.checkObject()
	case canon.Array:
		c.outline = c.outlineOf(t)
		c.checkArray()
	}
	b.test(c.at.assuming(c.met...), noValue, c.leftOver(t))
}

// leftOver is the complaint for values that meet every single demand, and so fail a union as a whole.
func (c *demandCheck) leftOver(t canon.Types) complaint {
	rest := c.rejected(c.at)
	union := keywordsAt(c.variants, "oneOf", "anyOf")
	rest.at = rest.at.at(union)
	writerHas, readerHas := roles(c.sideDiff, mapPair(union, func(at source.Span) bool { return at.Line > 0 }))
	if _, listed := c.writer.Values(); listed || !readerHas {
		return rest
	}
	alternatives := fmt.Sprintf("one of %d alternatives", len(c.at.reader.Variants()))
	switch {
	case len(c.at.reader.Admitting(t)) > 1 && c.reader.Find(func(s *canon.Schema) bool { return s.OneOf != nil }) != nil && c.reader.Branches != nil:
		lead := bySide(c.sideDiff, "some values now fit", "can now have a value that fitted")
		rest.what = vague(lead+" several alternatives of oneOf, which allows only one", "oneOf")
	case writerHas:
		rest.what = vague(rest.what.text+": its alternatives changed", "alternatives")
	default:
		rest.what = vague(bySide(c.sideDiff, "must now fit ", "no longer has to fit ")+alternatives, "union")
	}
	rest.lost = nil
	return rest
}

// complaintAt returns a complaint that the first of keywords that each version has locates.
func (c *demandCheck) complaintAt(what phrase, keywords ...string) complaint {
	made := c.narrowed(c.at.at(keywordsAt(c.variants, keywords...)), what)
	if c.at.when.text == "" && !c.reader.Types.Has(canon.Object) && len(c.reader.Branches) > 0 {
		if rivals := len(c.at.reader.Admitting(c.reader.Types)); rivals > 1 {
			const format = "that is in the closest of %d alternatives, and the others do not make up for it"
			made.detail = fmt.Sprintf(format, rivals)
		}
	}
	return made
}

// put tests a demand.
func (c *demandCheck) put(demand *canon.Schema, what phrase, keywords ...string) {
	c.met = append(c.met, demand)
	c.test(c.at, demand, c.complaintAt(what, keywords...))
}

// putAlone is put for a demand that would make later ones fail too, which then assume it.
func (c *demandCheck) putAlone(demand *canon.Schema, made complaint) {
	c.met = append(c.met, demand)
	if c.test(c.at, demand, made) {
		c.at = c.at.assuming(demand)
	}
}

func (c *demandCheck) checkValues() {
	values, listed := c.reader.Values()
	if !listed {
		return
	}
	made := c.complaintAt(c.limitedPhrase(values), "enum", "const")
	if _, listed := c.writer.Values(); listed {
		rejected := c.rejected(c.at)
		made.what, made.lost, made.detail = rejected.what, rejected.lost, ""
	} else {
		made.limitsValues = true
	}
	c.putAlone(&canon.Schema{Enum: values}, made)
}

func countsContained(limit canon.Limit) bool {
	return limit.Bound == canon.MinContains || limit.Bound == canon.MaxContains
}

// containment returns the "contains" of a schema with its counts.
func containment(s *canon.Schema) *canon.Schema {
	if s.Contains == nil {
		return canon.Anything()
	}
	counts := slices.DeleteFunc(slices.Clone(s.Limits), func(limit canon.Limit) bool { return !countsContained(limit) })
	return &canon.Schema{Contains: s.Contains, Limits: counts}
}

func (c *demandCheck) checkKeywords(part *canon.Schema, t canon.Types) {
	for _, limit := range part.Limits {
		if limit.Bound.Governs() == t && !countsContained(limit) {
			keywords := []string{string(limit.Bound), string(relatives(limit.Bound)[len(relatives(limit.Bound))-1])}
			if what, differs := limitChange(c.variants, limit.Bound); differs {
				c.putAlone(&canon.Schema{Limits: []canon.Limit{limit}}, c.complaintAt(what, keywords...))
			}
		}
	}
	if part.Format != nil && t == canon.String {
		c.putAlone(&canon.Schema{Format: part.Format}, c.complaintAt(formatChange(c.variants), "format"))
	}
	if part.Pattern != nil && t == canon.String {
		c.checkPatternKeyword(part)
	}
	if part.Contains != nil {
		c.put(containment(part), c.fate("contains"), "contains")
	}
	if part.Not != nil {
		c.put(canon.Not(part.Not), c.fate("not"), "not")
	}
	if part.PropertyNames != nil {
		c.put(&canon.Schema{PropertyNames: part.PropertyNames}, c.fate("propertyNames"), "propertyNames")
	}
	if part.UniqueItems {
		c.put(&canon.Schema{UniqueItems: true}, c.fate("uniqueItems"), "uniqueItems")
	}
	if part.If != nil && !c.reader.Decides(part) {
		c.checkCondition(part)
	}
	for _, d := range part.Dependents {
		c.checkDependent(d)
	}
}

// fate words what became of a keyword that the reader has.
func (c *demandCheck) fate(keyword string) phrase {
	had := versions(c.sideDiff, keywordAt(c.writer, keyword).Line > 0, true)
	return vague(spell.Quote(keyword)+" "+howChanged(had.old, had.new), keyword)
}

func (c *demandCheck) checkCondition(part *canon.Schema) {
	written := cmp.Or(c.writer.Find(func(s *canon.Schema) bool {
		return s.If != nil && canon.Fingerprint(s.If) == canon.Fingerprint(part.If)
	}), canon.Anything())
	words, digest := conditionPhrase(part.If), c.digests.Of(part.If)
	c.checkCase(part.If, say("when "+words, "then", digest), written.Then, part.Then)
	c.checkCase(canon.Not(part.If), say("unless "+words, "else", digest), written.Else, part.Else)
}

// checkCase explains what the reader demands under a condition, given what the writer promises there, if anything.
func (c *demandCheck) checkCase(holds *canon.Schema, when phrase, promised, demanded *canon.Schema) {
	if demanded == nil {
		return
	}
	c.met = append(c.met, &canon.Schema{If: holds, Then: demanded})
	at := c.at.where(holds)
	at.when, at.name, at.isItems = condition{phrase: when}, nil, false
	known := slices.Concat(c.at.writer.Sure, c.writer.Branches)
	if promised != nil {
		known = append(known, promised)
	}
	at.writer, at.reader = c.views.Joint(known), c.views.Of(demanded)
	c.explain(at)
}

// conditionPhrase words an "if" that tests one property, as most do.
func conditionPhrase(condition *canon.Schema) string {
	switch {
	case len(condition.Properties) == 1 && condition.Properties[0].Schema.Enum != nil:
		return spell.Quote(condition.Properties[0].Name) + " is " + jsonvalue.BriefList(condition.Properties[0].Schema.Enum)
	case len(condition.Properties) == 0 && len(condition.Required) > 0:
		return spell.QuoteAll(condition.Required) + " is given"
	}
	return "its 'if' holds"
}

func (c *demandCheck) checkDependent(d canon.Dependent) {
	keywords := []string{"dependentRequired", "dependentSchemas", "dependencies"}
	for _, name := range d.Required {
		relation := bySide(c.sideDiff, " is now required with ", " no longer always comes with ")
		text := spell.Quote(name) + relation + spell.Quote(d.Name)
		demand := &canon.Schema{Dependents: []canon.Dependent{{Name: d.Name, Required: []string{name}}}}
		c.put(demand, say(text, "dependent", d.Name, name), keywords...)
	}
	var promised *canon.Schema
	for _, part := range c.writer.Parts {
		promised = cmp.Or(dependentSchema(part, d.Name), promised)
	}
	when := say("when "+spell.Quote(d.Name)+" is given", "given", d.Name)
	c.checkCase(canon.Having(d.Name, canon.Anything()), when, promised, d.Schema)
}

func (c *demandCheck) isAlike(part probe) bool {
	return c.comparer.Equal(part.writer.Schema(), part.reader.Schema())
}

// descend explains the part of the value that holding picks out.
func (c *demandCheck) descend(part probe, holding func(*canon.Schema) *canon.Schema) {
	if c.isAlike(part) {
		return
	}
	c.met = append(c.met, canon.Not(holding(canon.Not(part.reader.Schema()))))
	c.explain(c.at.inside(part, holding))
}

func (c *demandCheck) checkObject() {
	names := without(slices.Concat(c.writer.Keys(), c.reader.Names(), c.reader.Forbidden()), nil)
	siblings := c.at.writer.Admitting(canon.Object)
	for _, name := range names {
		part := probe{writer: c.writer.Property(name), reader: c.reader.Property(name), name: &name}
		if c.isAlike(part) {
			continue
		}
		part.site = c.propertySite(c.within(c.at.site, c.writer, siblings, name), name)
		part.anchor = c.outline.property(name)
		c.descend(part, func(value *canon.Schema) *canon.Schema {
			// This is canon.Having, in the form that the engine sees at once to be the opposite of the reader's demand.
			return canon.Not(&canon.Schema{Properties: []canon.Property{{Name: name, Schema: canon.Not(value)}}})
		})
	}
	for _, name := range without(c.reader.Required(), c.writer.Required()) {
		c.checkRequired(name)
	}
	// otherKeys covers the named keys and the reader's patterns, and leaves the rest to additionalProperties.
	otherKeys := canon.Schema{}
	for _, name := range names {
		otherKeys.Properties = append(otherKeys.Properties, canon.Property{Name: name, Schema: anyValue})
	}
	for _, p := range patternProperties(c.reader) {
		otherKeys.PatternProperties = append(otherKeys.PatternProperties, canon.PatternProperty{Pattern: p.Pattern, Schema: canon.Anything()})
		c.checkPattern(p)
	}
	allOthers := func(value *canon.Schema) *canon.Schema {
		demand := otherKeys
		demand.AdditionalProperties = value
		return &demand
	}
	keywords := []string{"additionalProperties", "unevaluatedProperties"}
	switch others := c.reader.Others(); {
	case others.Types() == 0:
		text := bySide(c.sideDiff, "undeclared keys are no longer accepted", "undeclared keys can now be returned")
		c.put(allOthers(noValue), say(text, "closed"), keywords...)
	case c.writer.HasPatterns():
		c.put(allOthers(others.Schema()), vague("the schema of the other keys changed", "others"), keywords...)
	case !c.isAlike(probe{writer: c.writer.Others(), reader: others}):
		c.descend(probe{site: c.othersSite(c.at.site), writer: c.writer.Others(), reader: others},
			func(value *canon.Schema) *canon.Schema { return canon.Not(allOthers(canon.Not(value))) })
	}
}

func (c *demandCheck) checkRequired(name string) {
	demand := &canon.Schema{Required: []string{name}}
	c.met = append(c.met, demand)
	at := c.requiredSite(c.at.site, c.variants, name, rankAddedRequiredArg)
	missing := complaint{at: at, member: memberOf(c.at.site, name), standIn: c.outline.standIn(c.at, name)}
	switch quoted := spell.Quote(name); {
	case c.isArgsRoot(c.at.site):
		missing.rule, missing.what = addedRequiredArg, say("argument "+quoted+" is newly required", name)
	case c.isArgs():
		missing.rule, missing.what = addedRequiredProperty, say("property "+quoted+" is newly required", name)
	default:
		missing.rule, missing.what = removedRequiredProperty, say("property "+quoted+" is no longer required", name)
	}
	missing.mark = func(reported *change) { c.markRequired(reported, name) }
	if siblings := c.at.writer.Admitting(canon.Object); len(siblings) > 1 && !shape.Common(c.at.reader.Admitting(canon.Object)).Requires(name) {
		missing.at = c.in(missing.at, c.writer, siblings)
	}
	c.test(c.at, demand, missing)
}

// markRequired notes what hints at a generator that has changed its mind on which names are required.
func (c *demandCheck) markRequired(reported *change, name string) {
	reported.wasDeclared = c.variants.old.Declares(name)
	if (reported.wasDeclared || !c.variants.old.DeclaresAny()) && c.variants.new.Declares(name) {
		reported.trend = "required " + string(c.side)
	}
	if byDefault := noteOf(c.reader.Property(name), "default").value; c.isArgs() && byDefault != nil {
		reported.detail("it has a default, " + jsonvalue.Brief(byDefault) + ", so it may not be meant to be required")
		reported.Edit.Item = name + " (with a default)"
	}
}

func (c *demandCheck) checkPattern(p canon.PatternProperty) {
	allMatching := func(value *canon.Schema) *canon.Schema {
		return &canon.Schema{PatternProperties: []canon.PatternProperty{{Pattern: p.Pattern, Schema: value}}}
	}
	written := patternProperty(c.writer, p.Pattern.Source)
	if written == nil {
		fate := bySide(c.sideDiff, "was added", "was removed")
		quoted := quoteRaw(spell.ShortPattern(p.Pattern.Source))
		what := vague("the schema of the keys that match "+quoted+" "+fate, "keys", p.Pattern.Source)
		what.released = releasedPatternKeys(p.Pattern.Source, fate)
		c.put(allMatching(p.Schema), what, "patternProperties")
		return
	}
	c.descend(probe{site: patternSite(c.at.site, p), writer: c.views.Of(written), reader: c.views.Of(p.Schema)},
		func(value *canon.Schema) *canon.Schema { return canon.Not(allMatching(canon.Not(value))) })
}

func (c *demandCheck) checkArray() {
	prefix := max(c.writer.Prefix(), c.reader.Prefix())
	for i := range prefix + 1 {
		at := itemSite(c.at.site, i, prefix)
		part := probe{site: at, writer: c.writer.Item(i), reader: c.reader.Item(i), isItems: i == prefix}
		part.anchor = c.outline.items()
		c.descend(part, func(value *canon.Schema) *canon.Schema {
			return canon.Not(everyItem(i, prefix, canon.Not(value)))
		})
	}
}

// everyItem asks something of the item at an index, or, at prefix, of all from there on.
func everyItem(index, prefix int, value *canon.Schema) *canon.Schema {
	array := &canon.Schema{PrefixItems: slices.Repeat([]*canon.Schema{canon.Anything()}, index)}
	if index == prefix {
		array.Items = value
	} else {
		array.PrefixItems = append(array.PrefixItems, value)
	}
	return array
}
