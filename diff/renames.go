package diff

import (
	"math"
	"slices"

	"github.com/toolprobe/toolprobe/diff/internal/likeness"
	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

func renameHint(successor string) string { return "renamed to " + spell.Quote(successor) + "?" }

func (c *change) renamedTo(successor string) {
	c.RenamedTo = successor
	c.detail(renameHint(successor))
	c.family = "renamed " + likeness.Swap(c.member.name, successor)
}

// spreadRenames lets a rename that is evident in one place stand wherever the same name went and the same name came.
func spreadRenames(changes []*change) {
	successors, arrivals, taken := map[string][]string{}, map[member]bool{}, map[member]bool{}
	for _, c := range changes {
		switch c.Rule {
		case addedArg, addedProperty, addedClosedProperty, addedRequiredArg, addedRequiredProperty:
			arrivals[c.member] = arrivals[c.member] || !c.wasDeclared
		case removedArg, removedProperty:
			if c.RenamedTo != "" && !slices.Contains(successors[c.member.name], c.RenamedTo) {
				successors[c.member.name] = append(successors[c.member.name], c.RenamedTo)
			}
			taken[member{c.member.holder, c.RenamedTo}] = true
		}
	}
	for _, c := range changes {
		isRemoval := c.Rule == removedArg || c.Rule == removedProperty
		for _, successor := range successors[c.member.name] {
			heir := member{c.member.holder, successor}
			if isRemoval && c.RenamedTo == "" && arrivals[heir] && !taken[heir] {
				c.renamedTo(successor)
				taken[heir] = true
			}
		}
	}
}

// maxKeptTools bounds how many unchanged tools are read to learn which arguments are common.
const maxKeptTools = 300

// A fate is what has evidently become of a removed tool. The zero value is nothing.
type fate struct {
	successor *model.Tool
	// into is the tool that has taken over its job, and perhaps those of others, and as how it is called for that.
	into, as string
}

// fatesOf returns the fate of each tool that only the old version has.
func fatesOf(contracts pair[*model.Contract], byName pair[map[string]*model.Tool]) map[string]fate {
	removed, kept := splitBy(contracts.old.Tools, byName.new)
	added, _ := splitBy(contracts.new.Tools, byName.old)
	fates, folded := findFolds(removed, contracts.new), map[string]int{}
	for _, f := range fates {
		folded[f.into]++
	}
	// A tool that stands for several is no new name for one of them.
	unexplained := slices.DeleteFunc(slices.Clone(removed), func(t *model.Tool) bool {
		return folded[fates[t.Name].into] > 1
	})
	added = slices.DeleteFunc(added, func(t *model.Tool) bool { return folded[t.Name] > 1 })
	if pairs := len(unexplained) * len(added); pairs > 0 && pairs <= likeness.MaxPairs {
		search := likeness.Search{Kept: toolThings(kept[:min(len(kept), maxKeptTools)], nil), AreActions: true}
		search.Removed, search.Added = toolThings(unexplained, search.Kept), toolThings(added, search.Kept)
		renamed, merged := search.Successors()
		for old, now := range merged {
			fates[old] = fate{into: now}
		}
		for old, now := range renamed {
			fates[old] = fate{successor: byName.new[now]}
		}
	}
	for _, tool := range removed {
		if tool.Deprecated != nil && byName.new[tool.Deprecated.ReplacedBy] != nil {
			fates[tool.Name] = fate{successor: byName.new[tool.Deprecated.ReplacedBy]}
		}
	}
	return fates
}

func (c *change) tell(f fate) {
	switch {
	case f.successor != nil:
		c.renamedTo(f.successor.Name)
	case f.into != "":
		hint := "folded into " + spell.Quote(f.into) + onlyIf(f.as != "", ", as "+f.as) + "?"
		c.detail(hint)
		c.Edit.Into, c.Edit.Said = f.into, []string{hint}
	}
}

func splitBy(tools []*model.Tool, other map[string]*model.Tool) (only, both []*model.Tool) {
	for _, tool := range tools {
		if other[tool.Name] == nil {
			only = append(only, tool)
		} else {
			both = append(both, tool)
		}
	}
	return only, both
}

// toolThings makes a trait of each argument. One that many kept tools have, such as "owner", weighs little.
func toolThings(tools []*model.Tool, kept []likeness.Thing) []likeness.Thing {
	holders := map[string]int{}
	for _, thing := range kept {
		for trait := range thing.Traits {
			holders[trait]++
		}
	}
	return parallel.Map(tools, func(tool *model.Tool) likeness.Thing {
		traits := map[string]float64{}
		for _, v := range new(shape.Views).Of(tool.Borrow().Input().Root).Variants() {
			for _, name := range v.Names() {
				trait := likeness.Spelling(name)
				traits[trait] = 1 / math.Sqrt(float64(1+holders[trait]))
			}
		}
		if len(traits) == 0 {
			traits[""] = 0.5 // Having no arguments.
		}
		return likeness.Thing{Name: tool.Name, Description: tool.Description, Traits: traits}
	})
}

// A successorCache keeps the guesses for each pair of objects, since every removed name asks for them.
type successorCache map[pair[*shape.Variant]]map[string]string

func (cache *successorCache) of(
	objects pair[*shape.Variant], guess func(pair[*shape.Variant]) map[string]string,
) map[string]string {
	if *cache == nil {
		*cache = successorCache{}
	}
	if (*cache)[objects] == nil {
		(*cache)[objects] = guess(objects)
	}
	return (*cache)[objects]
}

func announcedSuccessor(objects pair[*shape.Variant], name string) (string, bool) {
	if announced := deprecationOf(objects.old.Property(name)); announced != nil && objects.new.Declares(announced.ReplacedBy) {
		return announced.ReplacedBy, true
	}
	return "", false
}

func (d *toolDiff) renamedProperty(objects pair[*shape.Variant], name string) (string, bool) {
	if successor, ok := announcedSuccessor(objects, name); ok {
		return successor, true
	}
	successor, ok := d.guesses.of(objects, d.guessProperties)[name]
	return successor, ok
}

func (d *toolDiff) guessProperties(objects pair[*shape.Variant]) map[string]string {
	names := mapPair(objects, (*shape.Variant).Names)
	removed, added := without(names.old, names.new), without(names.new, names.old)
	if len(added) == 0 {
		return map[string]string{}
	}
	search := likeness.Search{
		Removed: propertyThings(objects.old, removed), Added: propertyThings(objects.new, added),
		Kept: propertyThings(objects.old, without(names.old, removed)),
	}
	olds, news := d.sketches(objects.old, removed), d.sketches(objects.new, added)
	search.Bonus = func(old, now string) float64 { return olds[old].evidence(news[now], len(removed)*len(added) == 1) }
	renamed, _ := search.Successors()
	return renamed
}

// propertyThings makes traits of the values that a property lists, and of the properties inside it.
func propertyThings(object *shape.Variant, names []string) (things []likeness.Thing) {
	for _, name := range names {
		place, traits := object.Property(name), map[string]float64{}
		for _, v := range place.Variants() {
			values, _ := v.Values()
			for _, term := range slices.Concat(likeness.Terms(jsonvalue.String(values)), v.Names()) {
				traits[term] = 1
			}
		}
		description := noteOf(place, "description").text()
		things = append(things, likeness.Thing{Name: name, Description: description, Traits: traits})
	}
	return things
}

// A sketch is what a property's schema adds to the evidence for a rename.
type sketch struct {
	types, itemTypes canon.Types
	digest           string
	// isPlain is set for a schema that many properties would have by chance.
	isPlain, isRequired bool
}

func (d *toolDiff) sketches(object *shape.Variant, names []string) map[string]sketch {
	all := map[string]sketch{}
	for _, name := range names {
		place := object.Property(name)
		s := sketch{
			types: place.Types() &^ canon.Null, digest: d.digests.Of(place.Schema()), isRequired: object.Requires(name),
		}
		for _, list := range place.Admitting(canon.Array) {
			s.itemTypes |= list.Item(list.Prefix()).Types()
		}
		s.isPlain = !slices.ContainsFunc(place.Schema().Reachable(), func(part *canon.Schema) bool {
			return part.Enum != nil || part.Pattern != nil || part.Limits != nil || part.Properties != nil
		})
		all[name] = s
	}
	return all
}

// evidence takes, in areAlone, that no other property went or came.
func (s sketch) evidence(other sketch, areAlone bool) (evidence float64) {
	const (
		forType, forSameSchema, forRequired = 0.3, 0.2, 0.15
		// One that goes and one that comes with the same schema are a rename, unless both are plain and optional.
		forAlone, forTellingAlone = 0.15, 0.7
	)
	isSame, areRequired := s.digest == other.digest, s.isRequired && other.isRequired
	if s.types.Has(other.types) || s.types == other.itemTypes || s.itemTypes == other.types {
		evidence += forType
	}
	if isSame && !s.isPlain {
		evidence += forSameSchema
	}
	if areRequired {
		evidence += forRequired
	}
	if areAlone {
		evidence += forAlone
	}
	if areAlone && isSame && (areRequired || !s.isPlain) {
		evidence += forTellingAlone
	}
	return evidence
}
