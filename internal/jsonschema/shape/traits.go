package shape

import (
	"hash/fnv"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Traits look this far into a variant, and only through unions this small, to stay few.
const (
	traitDepth    = 2
	traitBranches = 4
)

// A trait is the hash of one fact about a variant, by which to know it in another version.
// Its lowest bit is set for the fact that a property is declared, at any depth.
type trait uint64

const declaresProperty trait = 1

func traitOf(fact string) trait {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(fact)) // A hash takes all that it is given.
	return trait(hash.Sum64()) &^ declaresProperty
}

// under returns the same fact about the part that step names.
func (t trait) under(step trait) trait {
	const odd = 0x9e3779b97f4a7c15
	mixed := (t ^ t>>32 ^ step) * odd
	return (mixed^mixed>>29)&^declaresProperty | t&declaresProperty
}

// traitSet returns the traits of v, sorted.
func (v *Variant) traitSet() []trait {
	if v.traits != nil {
		return v.traits
	}
	facts := []string{"type " + v.Types.String()}
	for _, part := range v.Parts {
		for _, limit := range part.Limits {
			facts = append(facts, string(limit.Bound), string(limit.Bound)+string(limit.Value))
		}
		if part.Pattern != nil {
			facts = append(facts, "pattern", "pattern "+part.Pattern.Source)
		}
		if part.Enum != nil {
			facts = append(facts, "enum")
		}
		if format := part.Text("format"); format != "" {
			facts = append(facts, "format "+format)
		}
	}
	v.traits = slices.Clone(v.contents(traitDepth))
	for _, fact := range facts {
		if at, found := slices.BinarySearch(v.traits, traitOf(fact)); !found {
			v.traits = slices.Insert(v.traits, at, traitOf(fact))
		}
	}
	return v.traits
}

func (v *Variant) hasTrait(t trait) bool {
	_, found := slices.BinarySearch(v.traitSet(), t)
	return found
}

// Likeness is the share of their traits that two variants have in common.
func (v *Variant) Likeness(other *Variant) float64 {
	ours, theirs, shared := v.traitSet(), other.traitSet(), 0
	for i, j := 0, 0; i < len(ours) && j < len(theirs); {
		switch {
		case ours[i] < theirs[j]:
			i++
		case ours[i] > theirs[j]:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	return float64(shared+1) / float64(len(ours)+len(theirs)-shared+1)
}

func (v *Variant) propertyTraits() []trait {
	return slices.DeleteFunc(slices.Clone(v.traitSet()), func(t trait) bool { return t&declaresProperty == 0 })
}

// A contentsKey is equal for the variants that each use of a definition makes.
type contentsKey struct {
	schemas string
	depth   int
}

// contents returns the sorted traits of the properties and items of v, and of theirs to some depth.
func (v *Variant) contents(depth int) []trait {
	vs := v.views
	key := contentsKey{string(vs.appendKey(vs.appendKey(nil, v.telling()), v.Conditional)), depth}
	traits, known := vs.contents[key]
	if !known {
		traits = v.findContents(depth)
		slices.Sort(traits)
		traits = slices.Compact(traits)
		vs.contents[key] = traits
	}
	return traits
}

func (v *Variant) findContents(depth int) (traits []trait) {
	enter := func(step string, part *Place) {
		traits = append(traits, traitOf("type "+step+" "+part.Types().String()))
		if depth == 0 || len(part.Variants()) > traitBranches {
			return
		}
		way := traitOf(step)
		for _, inner := range part.Variants() {
			for _, t := range inner.contents(depth - 1) {
				traits = append(traits, t.under(way))
			}
		}
	}
	for _, name := range v.Names() {
		traits = append(traits, traitOf("property "+name)|declaresProperty)
		enter("."+name, v.Property(name))
	}
	for _, name := range v.Required() {
		traits = append(traits, traitOf("required "+name))
	}
	for _, tag := range v.Tags() {
		traits = append(traits, traitOf("tag "+tag.Name+jsonvalue.String(tag.Values)))
	}
	if v.Types == canon.Array {
		for i := range v.Prefix() + 1 {
			enter("["+string(jsonvalue.Int(i))+"]", v.Item(i))
		}
	}
	if v.Types == canon.Object && len(v.Others().Sure) > 0 && v.Others().Types() != 0 && !v.Others().IsAnything() {
		enter(".*", v.Others())
	}
	return traits
}
