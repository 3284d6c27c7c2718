package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A sideDiff compares a tool's arguments or its output.
//
// On each side one version writes values and the other reads them: the old one
// writes calls, and the new one writes results. What is written must be readable.
type sideDiff struct {
	*toolDiff
	side    diag.Side
	schemas pair[*canon.Schema]
	root    site
	// gone holds, by path, the findings about removed and forbidden names, which a witness may yet join.
	gone map[string]*diag.Finding
	// broken holds the paths that have an error.
	broken map[string]bool
}

func (d *toolDiff) newSide(side diag.Side, schemas pair[*canon.Schema], root site) *sideDiff {
	root = root.at(mapPair(schemas, func(s *canon.Schema) source.Span { return s.Source.Place() }))
	return &sideDiff{d, side, schemas, root, map[string]*diag.Finding{}, map[string]bool{}}
}

func (s *sideDiff) isArgs() bool { return s.side == diag.SideArgs }

// roles returns the writer and the reader of a pair.
func roles[T any](s *sideDiff, p pair[T]) (writer, reader T) {
	if s.isArgs() {
		return p.old, p.new
	}
	return p.new, p.old
}

// versions is the inverse of roles.
func versions[T any](s *sideDiff, writer, reader T) pair[T] {
	old, now := roles(s, pair[T]{writer, reader})
	return pair[T]{old, now}
}

// bySide picks what applies to arguments, or else to output.
func bySide[T any](s *sideDiff, args, output T) T {
	if s.isArgs() {
		return args
	}
	return output
}

func (d *toolDiff) compareArguments() {
	args := mapPair(d.tools, func(t *model.Tool) *canon.Schema { return t.Args() })
	declared := mapPair(d.tools, func(t *model.Tool) *canon.Schema { return t.Input().Root })
	// A tool list that does not repeat a contract's bans has not lifted them.
	if canon.Equal(declared.old, declared.new) && (declared == args || !d.contracts.new.IsContract() || canon.Equal(args.old, args.new)) {
		return
	}
	s := d.newSide(diag.SideArgs, args, d.field("args", rankArgs, ""))
	first := len(d.findings)
	s.compareArgumentLists()
	s.compare(declared, first)
}

func (d *toolDiff) compareOutput() {
	output, at := mapPair(d.tools, (*model.Tool).Output), d.field("output_schema", rankOutput, "")
	formats := mapPair(d.contracts, func(c *model.Contract) model.Format { return c.Format })
	switch {
	case output.old == nil:
		if output.new != nil && (formats.old.HoldsOutput || formats.old == formats.new) {
			d.reportf(addedOutputSchema, at.at(pair[source.Span]{new: output.new.Source.Place()}), "an output schema was added")
		}
		return
	case output.new == nil && !formats.new.HoldsOutput && formats.old != formats.new:
		return
	case output.new == nil && d.contracts.new.IsContract() && !d.atlas.Of(output.old).MeantAsObject():
		return // A contract cannot hold such an output.
	case output.new == nil:
		output.new = &canon.Schema{Types: canon.Object}
	}
	if !canon.Equal(output.old, output.new) {
		d.newSide(diag.SideOutput, output, at).compare(output, len(d.findings))
	}
}

// compare runs the walks. The side's findings start at index first.
func (s *sideDiff) compare(declared pair[*canon.Schema], first int) {
	places := mapPair(declared, s.atlas.Of)
	s.walkDeclared(places, s.compareNames)
	if s.findBreaks(); len(s.broken) == 0 && slices.ContainsFunc(places.old.Variants(), mayDeclareMore) && !canon.Equal(unreadPart(declared.old), unreadPart(declared.new)) {
		s.reportf(unprovenChange, s.root, "cannot tell whether anything was removed: the old schema could not be read")
	}
	s.walkDeclared(places, s.compareAnnotations)
	if len(s.findings) == first {
		s.reportf(respeltSchema, s.root, "the schema is written differently, with no effect on callers")
	}
}

// unreadPart keeps only what could not be read of a root.
func unreadPart(root *canon.Schema) *canon.Schema { return &canon.Schema{Unread: root.Unread} }

// compareArgumentLists covers what 0.1.0 reported of required_args and forbidden_args, where inclusion does not.
func (s *sideDiff) compareArgumentLists() {
	roots := mapPair(s.schemas, func(root *canon.Schema) []*shape.Variant { return s.atlas.Of(root).Admitting(canon.Object) })
	if len(roots.old) == 0 || len(roots.new) == 0 {
		return
	}
	for _, name := range without(everyVariant(roots.old, (*shape.Variant).Required), everyVariant(roots.new, (*shape.Variant).Required)) {
		at := s.requiredSite(s.root, pair[*shape.Variant]{roots.old[0], roots.new[0]}, name, rankRemovedRequiredArg)
		s.reportf(removedRequiredArg, at, "argument %s is no longer required", spell.Quote(name))
	}
	forbidden := mapPair(roots, func(variants []*shape.Variant) []string { return everyVariant(variants, (*shape.Variant).Forbidden) })
	at := func(r rank, name string) site {
		return s.field("forbidden_args", r, name).at(mapPair(roots, func(variants []*shape.Variant) source.Span {
			return declaredAt(variants[0], name)
		}))
	}
	for _, name := range without(forbidden.new, forbidden.old) {
		finding := s.reportf(addedForbiddenArg, at(rankAddedForbiddenArg, name), "argument %s is newly forbidden", spell.Quote(name))
		s.gone[s.propertySite(s.root, name).path] = finding
		goal := canon.All(s.schemas.old, canon.Having(name, canon.Anything()))
		finding.Witness, _ = s.witness(goal, s.solver.Find(goal))
	}
	if s.contracts.new.IsContract() {
		for _, name := range without(forbidden.old, forbidden.new) {
			s.reportRemoval(removedForbiddenArg, at(rankRemovedForbiddenArg, name), "argument %s is no longer forbidden", spell.Quote(name))
		}
	}
}

// everyVariant returns the names that list gives for each of variants.
func everyVariant(variants []*shape.Variant, list func(*shape.Variant) []string) []string {
	names := list(variants[0])
	for _, v := range variants[1:] {
		listed := list(v)
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(listed, name) })
	}
	return names
}

func (s *sideDiff) isArgsRoot(at site) bool { return s.isArgs() && len(at.order) == len(s.root.order) }

func (s *sideDiff) propertySite(object site, name string) site {
	if s.isArgsRoot(object) {
		return object.then("."+name, rankProperty, name)
	}
	return object.then(".properties."+name, rankProperty, name)
}

func (s *sideDiff) requiredSite(object site, variants pair[*shape.Variant], name string, rootRank rank) site {
	at := object.then(".required", rankRequired, name)
	if s.isArgsRoot(object) {
		at = s.site().then(".required_args", rootRank, name).at(object.pos)
	}
	return at.at(mapPair(variants, func(v *shape.Variant) source.Span {
		if part := v.Find(func(part *canon.Schema) bool { return slices.Contains(part.Required, name) }); part != nil {
			return part.Source.Get("required").Item(name).Place()
		}
		if at := keywordAt(v, "required"); at.Line > 0 {
			return at
		}
		return declaredAt(v, name)
	}))
}

// keywordAt returns where a variant has one of keywords, or the zero position.
func keywordAt(v *shape.Variant, keywords ...string) source.Span {
	for _, keyword := range keywords {
		if part := v.Find(func(part *canon.Schema) bool { return part.Source.Get(keyword) != nil }); part != nil {
			return part.At(keyword)
		}
	}
	return source.Span{}
}

// declaredAt returns where a variant names a property, or the zero position.
func declaredAt(v *shape.Variant, name string) source.Span {
	for _, part := range v.Everywhere() {
		if property := part.Property(name); property != nil {
			return property.Source.Place()
		}
	}
	return source.Span{}
}

// placeAt returns where a place is written, or the zero position.
func placeAt(p *shape.Place) source.Span {
	for _, schemas := range [][]*canon.Schema{p.Sure, p.Conditional} {
		if len(schemas) > 0 {
			return schemas[0].Source.Place()
		}
	}
	return source.Span{}
}
