package shape

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Traits look this far into a variant, and only through unions this small, to stay few.
const (
	traitDepth    = 2
	traitBranches = 4
)

const propertyTrait = "property "

// A trait is one fact about a variant. Traits are numbered, since matching two unions compares each pair of variants.
type trait struct {
	number int
	// isProperty is set for the fact that a property is declared, at any depth.
	isProperty bool
}

func compareTraits(a, b trait) int { return a.number - b.number }

// traitSet returns facts about v, by which to know it in another version. They are sorted.
func (v *Variant) traitSet() []trait {
	if v.traits != nil {
		return v.traits
	}
	// Each use of a definition makes variants of its own, which have the same traits.
	key := string(v.views.appendKey(v.views.appendKey(nil, v.telling()), v.Conditional))
	if v.views.traitSets[key] == nil {
		if v.views.traits == nil {
			v.views.traits, v.views.traitSets = map[string]trait{}, map[string][]trait{}
		}
		v.views.traitSets[key] = v.findTraits()
	}
	v.traits = v.views.traitSets[key]
	return v.traits
}

func (v *Variant) findTraits() (traits []trait) {
	found := map[string]bool{"type " + v.Types.String(): true}
	v.addContents(found, "", traitDepth)
	for _, part := range v.Parts {
		for _, limit := range part.Limits {
			found[string(limit.Bound)], found[string(limit.Bound)+string(limit.Value)] = true, true
		}
		if part.Pattern != nil {
			found["pattern"], found["pattern "+part.Pattern.Source] = true, true
		}
		if part.Enum != nil {
			found["enum"] = true
		}
		if format := part.Text("format"); format != "" {
			found["format "+format] = true
		}
	}
	for text := range found {
		if _, known := v.views.traits[text]; !known {
			v.views.traits[text] = trait{len(v.views.traits), strings.HasPrefix(text, propertyTrait)}
		}
		traits = append(traits, v.views.traits[text])
	}
	slices.SortFunc(traits, compareTraits)
	return traits
}

func (v *Variant) hasTrait(t trait) bool {
	_, found := slices.BinarySearchFunc(v.traitSet(), t, compareTraits)
	return found
}

// Likeness is the share of their traits that two variants have in common.
func (v *Variant) Likeness(other *Variant) float64 {
	ours, theirs, shared := v.traitSet(), other.traitSet(), 0
	for i, j := 0, 0; i < len(ours) && j < len(theirs); {
		switch {
		case ours[i].number < theirs[j].number:
			i++
		case ours[i].number > theirs[j].number:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	return float64(shared+1) / float64(len(ours)+len(theirs)-shared+1)
}

func (v *Variant) propertyTraits() []trait {
	return slices.DeleteFunc(slices.Clone(v.traitSet()), func(t trait) bool { return !t.isProperty })
}

func (v *Variant) addContents(found map[string]bool, path string, depth int) {
	enter := func(step string, part *Place) {
		found["type "+path+step+" "+part.Types().String()] = true
		if depth > 0 && len(part.Variants()) <= traitBranches {
			for _, inner := range part.Variants() {
				inner.addContents(found, path+step, depth-1)
			}
		}
	}
	for _, name := range v.Names() {
		found[propertyTrait+path+"."+name] = true
		enter("."+name, v.Property(name))
	}
	for _, name := range v.Required() {
		found["required "+path+"."+name] = true
	}
	for _, tag := range v.Tags() {
		found["tag "+path+"."+tag.Name+jsonvalue.String(tag.Values)] = true
	}
	if v.Types == canon.Array {
		for i := range v.Prefix() + 1 {
			enter("["+string(jsonvalue.Int(i))+"]", v.Item(i))
		}
	}
	if v.Types == canon.Object && len(v.Others().Sure) > 0 && v.Others().Types() != 0 && !v.Others().IsAnything() {
		enter(".*", v.Others())
	}
}
