package diff

import (
	"cmp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// A declaration is where a name is written, with the top-level argument or property that leads there.
type declaration struct {
	top string
	at  source.Span
}

func declarationOf(object site, v *shape.Variant, name string) declaration {
	d := declaration{at: declaredAt(v, name)}
	if len(object.route) > 0 {
		d.top = object.route[0].Key
	}
	return d
}

// isSameDefinition is false where a place has come to refer to another definition, and loses names on its own account.
func isSameDefinition(old, now *shape.Variant) bool {
	names := mapPair(pair[*shape.Variant]{old, now}, func(v *shape.Variant) string {
		if part := v.Find(func(s *canon.Schema) bool { return s.Name != "" && s.Properties != nil }); part != nil {
			return part.Name
		}
		return ""
	})
	return names.old == names.new
}

// compareNames reports removed properties, which inclusion cannot see: a call
// that carries one may still be valid, and is then ignored in silence.
func (s *sideDiff) compareNames(places pair[*shape.Place], at site) {
	match := places.old.Match(canon.Object, places.new, canon.Object)
	olds, news := match.Own, match.Others
	if len(news) == 0 {
		return // The type changed, which says it all.
	}
	for _, old := range olds {
		heirs := match.Partners(old)
		if heirs == nil && !s.isArgs() {
			heirs = surplus(old, olds, news)
		}
		wasDropped := heirs == nil
		if wasDropped && s.isArgs() {
			heirs = news
		}
		if heirs == nil {
			continue
		}
		takers := heirs[:1]
		if wasDropped {
			takers = heirs
		}
		if slices.ContainsFunc(takers, func(now *shape.Variant) bool { return s.becameFreeForm(at, old, now) }) {
			s.reportFreeForm(at, old, olds)
			continue
		}
		s.doubtUnread(at, old, heirs)
		for _, name := range old.Names() {
			switch holders := declaring(heirs, name); {
			case at.mayRepeat && s.removed[declarationOf(at, old, name)] && isSameDefinition(old, heirs[0]):
			case len(holders) == 1:
				s.compareGuards(at, name, pair[*shape.Variant]{old, holders[0]})
			case len(holders) > 0 || (wasDropped && !s.stillAccepted(old, name, places.new)):
			case slices.ContainsFunc(heirs, mayDeclareMore):
				cause := unreadDeclarations(heirs[slices.IndexFunc(heirs, mayDeclareMore)])[0]
				cause.Reason = "only a " + cause.Keyword + " that cannot be checked could still declare it"
				s.doubtRemoval(s.within(at, old, olds, name), name, old, cause)
			default:
				s.reportRemoved(s.within(at, old, olds, name), name, pair[*shape.Variant]{old, heirs[0]})
			}
		}
	}
}

// becameFreeForm reports whether an object of a call now takes every key as it comes. One that has
// only lost its last property does not: it keeps an empty "properties", or is the call itself.
func (s *sideDiff) becameFreeForm(at site, old, now *shape.Variant) bool {
	if !s.isArgs() || len(now.Names())+len(now.Forbidden()) > 0 || now.Others().Types() == 0 || mayDeclareMore(now) {
		return false
	}
	saysOpen := func(v *shape.Variant) bool { return len(v.Others().Sure) > 0 && v.Others().Types() != 0 }
	listsNone := now.Find(func(part *canon.Schema) bool { return part.Properties != nil }) != nil
	return (saysOpen(now) && !saysOpen(old)) || (!listsNone && !now.HasPatterns() && !s.isArgsRoot(at))
}

func (s *sideDiff) reportFreeForm(at site, old *shape.Variant, siblings []*shape.Variant) {
	if names := old.Names(); len(names) > 0 {
		what := say("the object is now free-form; it declared "+spell.QuoteAll(names), append([]string{"free-form"}, names...)...)
		s.report(argWidened, s.among(at, []*shape.Variant{old}, siblings), what)
	}
}

func (s *sideDiff) doubtRemoval(object site, name string, old *shape.Variant, cause subset.Doubt) {
	at := s.propertySite(object, name).at(pair[source.Span]{old: declaredAt(old, name)})
	what := say(spell.Quote(name)+" was removed: "+cause.Reason, "removed", name)
	s.doubts = append(s.doubts, doubt{at, what, cause, []*canon.Schema{old.Property(name).Schema()}})
}

// compareGuards reports a property that is now declared under fewer conditions than before.
func (s *sideDiff) compareGuards(object site, name string, objects pair[*shape.Variant]) {
	now := objects.new.Guard(name)
	if now == nil {
		return
	}
	goal := slices.Concat(objects.old.Parts, objects.new.Parts, []*canon.Schema{
		cmp.Or(objects.old.Guard(name), canon.Anything()), canon.Not(now), canon.Having(name, canon.Anything()), onlyKeysOf(objects.old),
	})
	found := s.solver.Find(goal...)
	if found.Status == subset.Unknown && !s.comparer.Equal(objects.old.Guard(name), now) {
		s.doubtRemoval(object, name, objects.old, found.Doubt)
	}
	if found.Status != subset.Found {
		return
	}
	when := say("under some conditions", s.digests.Of(now))
	if subset.Confirm(found, canon.All(goal...), now, &s.validator).Status == subset.Found {
		when.text += ", as in " + jsonvalue.Brief(found.Value)
	}
	s.reportRemoved(object.only(when), name, objects)
}

func onlyKeysOf(v *shape.Variant) *canon.Schema {
	return &canon.Schema{PropertyNames: &canon.Schema{Enum: jsonvalue.Strings(v.Keys())}}
}

// stillAccepted reports whether a call that took a dropped branch, with this property, may pass unnoticed.
func (s *sideDiff) stillAccepted(dropped *shape.Variant, name string, now *shape.Place) bool {
	goal := append(slices.Clone(dropped.Parts), onlyKeysOf(dropped), canon.Having(name, canon.Anything()), now.Schema())
	return s.solver.Find(goal...).Status != subset.Empty
}

func (s *sideDiff) reportRemoved(object site, name string, objects pair[*shape.Variant]) {
	spans := pair[source.Span]{declaredAt(objects.old, name), keywordAt(objects.new, "properties")}
	at := s.propertySite(object, name).at(spans)
	rule, format := removedProperty, "property %s was removed"
	at.order[len(at.order)-1].rank = rankRemovedProperty
	if s.isArgsRoot(object) {
		rule, format, at.order = removedArg, "argument %s was removed", []step{{rankRemovedArg, name}}
	}
	s.removed[declarationOf(object, objects.old, name)] = true
	earlier := len(s.changes)
	removal := s.reportMember(rule, at, memberOf(object, name), format).gone()
	if len(s.changes) == earlier {
		return
	}
	s.gone[at.path.String()] = append(s.gone[at.path.String()], removal)
	removal.wasRequired = objects.old.Requires(name)
	s.tieSchemas(removal, objects.old.Property(name).Schema())
	if !s.isArgs() || !s.judgeRemoval(removal, deprecationOf(objects.old.Property(name))) {
		s.extendByReleasedSuccessor(removal, objects)
	}
	if successor, ok := s.renamedProperty(objects, name); ok {
		removal.renamedTo(successor)
		s.noteOtherChange(removal, pair[*shape.Place]{objects.old.Property(name), objects.new.Property(successor)})
	}
}

// noteOtherChange tells how a renamed property's schema differs from its successor's, if it does.
func (s *sideDiff) noteOtherChange(rename *change, places pair[*shape.Place]) {
	digests := mapPair(places, func(p *shape.Place) string { return s.digests.Of(p.Schema()) })
	if digests.old != digests.new {
		edits := joined(keywordChanges(places))
		rename.detail("its schema changed too" + onlyIf(edits.text != "", ": "+edits.text))
		rename.alsoChanged = append(slices.Clip(edits.parts), "changed")
	}
}

// removalAt returns the removal or the ban that explains a break at a site, or nil.
// That of the same name in another alternative of a union explains nothing.
func (s *sideDiff) removalAt(at site) (best *change) {
	if len(s.gone) == 0 {
		return nil
	}
	for _, removal := range s.gone[at.path.String()] {
		isQualifiedAlike := slices.Equal(removal.at.qualification().parts, at.qualification().parts)
		if isQualifiedAlike && removal.Rule != addedForbiddenArg {
			return removal
		}
		if !slices.ContainsFunc(removal.at.qualifiers, func(q qualifier) bool { return s.isElsewhere(q, at) }) {
			best = removal
		}
	}
	return best
}

// isElsewhere reports whether a site goes through another alternative than the old version's one that q names.
func (s *sideDiff) isElsewhere(q qualifier, at site) bool {
	return q.variant != nil && slices.ContainsFunc(at.qualifiers, func(own qualifier) bool {
		if own.variant == nil || own.depth != q.depth {
			return false
		}
		// On the side of results, the search for breaks goes by the new version's alternatives.
		return own.variant.IsDisjoint(q.variant) || (s.isArgs() && !slices.Equal(own.words().parts, q.words().parts))
	})
}
