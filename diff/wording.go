package diff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

func howChanged(had, has bool) string {
	switch {
	case !had:
		return "was added"
	case !has:
		return "was removed"
	}
	return "changed"
}

// presence words the fate of a key whose values are not shown.
func presence(key string, had, has bool) phrase {
	return say(key+" "+howChanged(had, has), key, strconv.FormatBool(had), strconv.FormatBool(has))
}

// textChange words a keyword whose value is text, where "" is absent.
func textChange(keyword string, value pair[string]) phrase {
	text := keyword + " changed from " + quoteRaw(value.old) + " to " + quoteRaw(value.new)
	if value.old == "" || value.new == "" {
		text = keyword + " " + quoteRaw(value.old+value.new) + " " + howChanged(value.old != "", value.new != "")
	}
	return say(text, keyword, value.old, value.new)
}

// patternChange shows, of long patterns, the part that differs.
func patternChange(patterns pair[string]) phrase {
	old, now := spell.ShortPatterns(patterns.old, patterns.new)
	p := textChange("pattern", patterns)
	p.text, p.released = textChange("pattern", pair[string]{old, now}).text, releasedPatternChange(patterns)
	return p
}

// quoteRaw leaves backslashes single, so that a pattern reads as it was written.
func quoteRaw(text string) string { return "'" + text + "'" }

func typeChange(types pair[canon.Types]) phrase {
	names := mapPair(types, func(t canon.Types) string { return strings.Join(t.Names(), " ") })
	return say("type changed from "+types.old.String()+" to "+types.new.String(), "type", names.old, names.new)
}

// relatives returns bound with the other keyword that can stand for it.
func relatives(bound canon.Bound) []canon.Bound {
	switch bound {
	case canon.Minimum:
		return []canon.Bound{bound, canon.ExclusiveMinimum}
	case canon.ExclusiveMinimum:
		return []canon.Bound{bound, canon.Minimum}
	case canon.Maximum:
		return []canon.Bound{bound, canon.ExclusiveMaximum}
	case canon.ExclusiveMaximum:
		return []canon.Bound{bound, canon.Maximum}
	}
	return []canon.Bound{bound}
}

func limitOf(v *shape.Variant, bound canon.Bound) canon.Limit {
	for _, b := range relatives(bound) {
		if value, part := v.Limit(b); part != nil {
			return canon.Limit{Bound: b, Value: value}
		}
	}
	return canon.Limit{}
}

// limitChange words how a bound differs between two variants, if it does.
func limitChange(variants pair[*shape.Variant], bound canon.Bound) (_ phrase, differs bool) {
	old, now := limitOf(variants.old, bound), limitOf(variants.new, bound)
	var text string
	switch {
	case old == now:
		return phrase{}, false
	case old.Value == "":
		text = fmt.Sprintf("%s %s was added", now.Bound, now.Value)
	case now.Value == "":
		text = fmt.Sprintf("%s %s was removed", old.Bound, old.Value)
	case old.Bound != now.Bound:
		text = fmt.Sprintf("%s %s became %s %s", old.Bound, old.Value, now.Bound, now.Value)
	default:
		moved := direction(bound, old.Value, now.Value)
		text = fmt.Sprintf("%s %s from %s to %s", old.Bound, moved, old.Value, now.Value)
	}
	return say(text, string(old.Bound), string(old.Value), string(now.Bound), string(now.Value)), true
}

func direction(bound canon.Bound, old, now json.Number) string {
	switch {
	case bound == canon.MultipleOf:
		return "changed"
	case jsonvalue.Compare(now, old) > 0:
		return "raised"
	}
	return "lowered"
}

func patternOf(v *shape.Variant) string {
	if part := v.Find(func(s *canon.Schema) bool { return s.Pattern != nil }); part != nil {
		return part.Pattern.Source
	}
	return ""
}

func hasUniqueItems(v *shape.Variant) bool {
	return v.Find(func(s *canon.Schema) bool { return s.UniqueItems }) != nil
}

func missingFrom(values, others []any) []any {
	return slices.DeleteFunc(slices.Clone(values), jsonvalue.Among(others))
}

// valuesPhrase returns `value "a" is` or `values "a", "b" are`, given "is" and "are".
func valuesPhrase(values []any, singular, plural string) string {
	if len(values) == 1 {
		return "value " + jsonvalue.BriefList(values) + " " + singular
	}
	return "values " + jsonvalue.BriefList(values) + " " + plural
}

// keywordChanges words how the own keywords of a place differ, as far as they can be lined up.
func keywordChanges(places pair[*shape.Place]) (changes []phrase) {
	olds, wasListed := places.old.Values()
	news, isListed := places.new.Values()
	if wasListed && isListed {
		if added := missingFrom(news, olds); len(added) > 0 {
			text := valuesPhrase(added, "was added", "were added")
			changes = append(changes, say(text, "added", jsonvalue.String(added)))
		}
		if removed := missingFrom(olds, news); len(removed) > 0 {
			text := valuesPhrase(removed, "was removed", "were removed")
			changes = append(changes, say(text, "removed", jsonvalue.String(removed)))
		}
		return changes
	}
	if types := mapPair(places, (*shape.Place).Types); types.old != types.new {
		changes = append(changes, typeChange(types))
	}
	switch {
	case wasListed:
		text := "no longer limited to " + jsonvalue.BriefList(olds)
		changes = append(changes, say(text, "unlisted", jsonvalue.String(olds)))
	case isListed:
		text := "now limited to " + jsonvalue.BriefList(news)
		changes = append(changes, say(text, "listed", jsonvalue.String(news)))
	}
	for _, t := range []canon.Types{canon.String, canon.Number, canon.Object, canon.Array} {
		for variants := range matched(places, t) {
			for _, p := range variantChanges(variants) {
				isSame := func(known phrase) bool { return slices.Equal(known.parts, p.parts) }
				if !slices.ContainsFunc(changes, isSame) {
					changes = append(changes, p)
				}
			}
		}
	}
	return changes
}

func variantChanges(variants pair[*shape.Variant]) (changes []phrase) {
	for _, part := range slices.Concat(variants.old.Parts, variants.new.Parts) {
		for _, limit := range part.Limits {
			if p, differs := limitChange(variants, limit.Bound); differs {
				changes = append(changes, p)
			}
		}
	}
	if patterns := mapPair(variants, patternOf); patterns.old != patterns.new {
		changes = append(changes, patternChange(patterns))
	}
	isAsserted := func(v *shape.Variant) bool {
		return v.Find(func(s *canon.Schema) bool { return s.Format != nil }) != nil
	}
	if formatOf(variants.old) != formatOf(variants.new) && (isAsserted(variants.old) || isAsserted(variants.new)) {
		changes = append(changes, formatChange(variants))
	}
	if unique := mapPair(variants, hasUniqueItems); unique.old != unique.new {
		changes = append(changes, presence("uniqueItems", unique.old, unique.new))
	}
	required := mapPair(variants, (*shape.Variant).Required)
	if names := without(required.old, required.new); len(names) > 0 {
		changes = append(changes, say("no longer requires "+spell.QuoteAll(names), append(names, "optional")...))
	}
	if names := without(required.new, required.old); len(names) > 0 {
		changes = append(changes, say("now always has "+spell.QuoteAll(names), append(names, "required")...))
	}
	slices.SortFunc(changes, releasedOrder)
	return changes
}

func distinctiveTag(v *shape.Variant, siblings []*shape.Variant) (shape.Tag, bool) {
	for _, sibling := range siblings {
		if tag, ok := v.TagAgainst(sibling); ok {
			return tag, true
		}
	}
	return shape.Tag{}, false
}

// label names a branch of a union by what tells it from its siblings. Its parts hold no name of a definition.
func (d *toolDiff) label(v *shape.Variant, siblings []*shape.Variant) phrase {
	if tag, ok := distinctiveTag(v, siblings); ok {
		text := "the alternative with " + tag.Name + " " + jsonvalue.BriefList(tag.Values)
		return say(text, tag.Name, jsonvalue.String(tag.Values))
	}
	contents, kind := v.Others(), "map"
	if v.Types == canon.Array {
		contents, kind = v.Item(v.Prefix()), "list"
	}
	var innerNames []string
	if inner := contents.Admitting(canon.Object); len(inner) == 1 {
		innerNames = inner[0].Names()
	}
	const mostNames = 4
	names, text := v.Names(), "an alternative of type "+strings.Join(v.Types.Names(), " or ")
	reference := slices.IndexFunc(v.Branches, func(s *canon.Schema) bool { return s.Ref != nil && s.Ref.Name != "" })
	switch {
	case reference >= 0:
		text = "the alternative " + spell.Quote(v.Branches[reference].Ref.Name)
	case len(names) > 0:
		shown := names[:min(len(names), mostNames)]
		text = "the alternative with " + spell.QuoteAll(shown) + onlyIf(len(names) > mostNames, ", …")
	case len(innerNames) > 0 && contents.Resolved().Schema().Name != "":
		text = "the " + kind + " of " + spell.Quote(contents.Resolved().Schema().Name)
	case len(innerNames) > 0:
		text = "the " + kind + " of objects with " + spell.QuoteAll(innerNames[:min(len(innerNames), mostNames)])
	}
	return say(text, d.digests.Of(canon.All(v.Branches...)))
}
