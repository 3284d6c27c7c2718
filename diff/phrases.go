package diff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// textChange words a keyword whose value is text, where "" is absent.
func textChange(keyword string, text pair[string]) string {
	switch {
	case text.old == "":
		return keyword + " " + quoteRaw(text.new) + " was added"
	case text.new == "":
		return keyword + " " + quoteRaw(text.old) + " was removed"
	}
	return keyword + " changed from " + quoteRaw(text.old) + " to " + quoteRaw(text.new)
}

// quoteRaw leaves backslashes single, so that a pattern reads as it was written.
func quoteRaw(text string) string { return "'" + text + "'" }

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

// limitChange words how a bound differs between two variants, or returns "".
func limitChange(variants pair[*shape.Variant], bound canon.Bound) string {
	old, now := limitOf(variants.old, bound), limitOf(variants.new, bound)
	switch {
	case old == now:
		return ""
	case old.Value == "":
		return fmt.Sprintf("%s %s was added", now.Bound, now.Value)
	case now.Value == "":
		return fmt.Sprintf("%s %s was removed", old.Bound, old.Value)
	case old.Bound != now.Bound:
		return fmt.Sprintf("%s %s became %s %s", old.Bound, old.Value, now.Bound, now.Value)
	}
	return fmt.Sprintf("%s %s from %s to %s", old.Bound, direction(bound, old.Value, now.Value), old.Value, now.Value)
}

func direction(bound canon.Bound, old, now json.Number) string {
	switch {
	case bound == canon.MultipleOf:
		return "changed"
	case jsonvalue.Rat(now).Cmp(jsonvalue.Rat(old)) > 0:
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
	known := make(map[string]bool, len(others))
	for _, v := range others {
		known[jsonvalue.String(v)] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(v any) bool { return known[jsonvalue.String(v)] })
}

// valuesPhrase returns `value "a" is` or `values "a", "b" are`, given "is" and "are".
func valuesPhrase(values []any, singular, plural string) string {
	if len(values) == 1 {
		return "value " + jsonvalue.BriefList(values) + " " + singular
	}
	return "values " + jsonvalue.BriefList(values) + " " + plural
}

// keywordChanges words how the own keywords of a place differ, as far as they can be lined up.
func keywordChanges(places pair[*shape.Place]) (changes []string) {
	olds, wasListed := places.old.Values()
	news, isListed := places.new.Values()
	if wasListed && isListed {
		if added := missingFrom(news, olds); len(added) > 0 {
			changes = append(changes, valuesPhrase(added, "was added", "were added"))
		}
		if removed := missingFrom(olds, news); len(removed) > 0 {
			changes = append(changes, valuesPhrase(removed, "was removed", "were removed"))
		}
		return changes
	}
	if types := mapPair(places, (*shape.Place).Types); types.old != types.new {
		changes = append(changes, "type changed from "+types.old.String()+" to "+types.new.String())
	}
	switch {
	case wasListed:
		changes = append(changes, "no longer limited to "+jsonvalue.BriefList(olds))
	case isListed:
		changes = append(changes, "now limited to "+jsonvalue.BriefList(news))
	}
	for _, t := range []canon.Types{canon.String, canon.Number, canon.Object, canon.Array} {
		for variants := range matched(places, t) {
			changes = append(changes, without(variantChanges(variants), changes)...)
		}
	}
	return changes
}

func variantChanges(variants pair[*shape.Variant]) (changes []string) {
	for _, part := range slices.Concat(variants.old.Parts, variants.new.Parts) {
		for _, limit := range part.Limits {
			if change := limitChange(variants, limit.Bound); change != "" && !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
		}
	}
	if patterns := mapPair(variants, patternOf); patterns.old != patterns.new {
		changes = append(changes, textChange("pattern", patterns))
	}
	if unique := mapPair(variants, hasUniqueItems); unique.old != unique.new {
		changes = append(changes, "uniqueItems "+howChanged(unique.old, unique.new))
	}
	required := mapPair(variants, (*shape.Variant).Required)
	if names := without(required.old, required.new); len(names) > 0 {
		changes = append(changes, "no longer requires "+spell.QuoteAll(names))
	}
	if names := without(required.new, required.old); len(names) > 0 {
		changes = append(changes, "now always has "+spell.QuoteAll(names))
	}
	return changes
}

// label names a branch of a union by what tells it from its siblings.
func label(v *shape.Variant, siblings []*shape.Variant) string {
	for _, sibling := range siblings {
		if tag, ok := v.TagAgainst(sibling); ok {
			return "the alternative with " + tag.Name + " " + jsonvalue.BriefList(tag.Values)
		}
	}
	if i := slices.IndexFunc(v.Branches, func(s *canon.Schema) bool { return s.Ref != nil && s.Ref.Name != "" }); i >= 0 {
		return "the alternative " + spell.Quote(v.Branches[i].Ref.Name)
	}
	if names := v.Names(); len(names) > 0 {
		return "the alternative with " + spell.QuoteAll(names[:min(len(names), 4)]) + onlyIf(len(names) > 4, ", …")
	}
	contents, kind := v.Others(), "map"
	if v.Types == canon.Array {
		contents, kind = v.Item(v.Prefix()), "list"
	}
	if inner := contents.Admitting(canon.Object); len(inner) == 1 && len(inner[0].Names()) > 0 {
		if name := contents.Resolved().Schema().Name; name != "" {
			return "the " + kind + " of " + spell.Quote(name)
		}
		return "the " + kind + " of objects with " + spell.QuoteAll(inner[0].Names()[:min(len(inner[0].Names()), 4)])
	}
	return "an alternative of type " + strings.Join(v.Types.Names(), " or ")
}
