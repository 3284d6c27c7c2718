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

// compareNames reports removed properties, which inclusion cannot see: a call
// that carries one may still be valid, and is then ignored in silence.
func (s *sideDiff) compareNames(places pair[*shape.Place], at site) {
	olds, news := places.old.Admitting(canon.Object), places.new.Admitting(canon.Object)
	if len(news) == 0 {
		return // The type changed, which says it all.
	}
	for _, old := range olds {
		heirs := partners(old, olds, news)
		wasDropped := heirs == nil
		if wasDropped && s.isArgs() {
			heirs = news
		}
		if heirs == nil || slices.ContainsFunc(heirs, mayDeclareMore) {
			continue
		}
		for _, name := range old.Names() {
			switch holders := declaring(heirs, name); {
			case len(holders) == 1:
				s.compareGuards(at, name, pair[*shape.Variant]{old, holders[0]})
			case len(holders) == 0 && (!wasDropped || s.stillAccepted(old, name, places.new)):
				s.reportRemoved(at.within(old, olds, name), name, pair[*shape.Variant]{old, heirs[0]})
			}
		}
	}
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
	if found.Status != subset.Found {
		return
	}
	phrase := "under some conditions"
	if subset.Confirm(found, canon.All(goal...), now, &s.validator).Status == subset.Found {
		phrase += ", as in " + jsonvalue.Brief(found.Value)
	}
	s.reportRemoved(object.only(phrase), name, objects)
}

func onlyKeysOf(v *shape.Variant) *canon.Schema {
	return &canon.Schema{PropertyNames: &canon.Schema{Enum: jsonvalue.Strings(v.Keys())}}
}

// mayDeclareMore reports whether a part of v that could hold properties was not understood.
func mayDeclareMore(v *shape.Variant) bool {
	return v.Find(func(part *canon.Schema) bool {
		return slices.ContainsFunc(part.Unread, func(n canon.Note) bool {
			return slices.Contains([]string{"$ref", "schema", "properties"}, n.Keyword)
		})
	}) != nil
}

// stillAccepted reports whether a call that took a dropped branch, with this property, may pass unnoticed.
func (s *sideDiff) stillAccepted(dropped *shape.Variant, name string, now *shape.Place) bool {
	goal := append(slices.Clone(dropped.Parts), onlyKeysOf(dropped), canon.Having(name, canon.Anything()), now.Schema())
	return s.solver.Find(goal...).Status != subset.Empty
}

func (s *sideDiff) reportRemoved(object site, name string, objects pair[*shape.Variant]) {
	at := s.propertySite(object, name).at(pair[source.Span]{declaredAt(objects.old, name), keywordAt(objects.new, "properties")})
	rule, noun := removedProperty, "property"
	if at.order[len(at.order)-1].rank = rankRemovedProperty; s.isArgsRoot(object) {
		rule, noun, at.order = removedArg, "argument", []step{{rankRemovedArg, name}}
	}
	if s.gone[at.path] != nil && s.reported[findingKey{rule.Code, at.path, s.gone[at.path].Message, at.branch}] != nil {
		return
	}
	finding := s.reportRemoval(rule, at, "%s %s was removed", noun, spell.Quote(name))
	s.gone[at.path] = finding
	bind(finding, canon.Fingerprint(objects.old.Property(name).Schema()))
	if s.isArgs() && s.judgeRemoval(finding, deprecationOf(objects.old.Property(name))) {
		return
	}
	if successor, ok := renamedProperty(objects, name); ok {
		finding.Details = append(finding.Details, renameHint(successor))
		bind(finding, successor, canon.Fingerprint(objects.new.Property(successor).Schema()))
	}
}
