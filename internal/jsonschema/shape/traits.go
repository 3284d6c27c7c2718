package shape

import (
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

// Traits returns a set of facts about v, by which to know it in another version.
func (v *Variant) Traits() map[string]bool {
	if v.traits != nil {
		return v.traits
	}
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
	v.traits = found
	return found
}

// Likeness is the share of their traits that two variants have in common. It is
// remembered, since matching two unions asks for each pair many times.
func (v *Variant) Likeness(other *Variant) float64 {
	if known, ok := v.likeness[other]; ok {
		return known
	}
	ours, theirs, shared := v.Traits(), other.Traits(), 0
	for trait := range ours {
		if theirs[trait] {
			shared++
		}
	}
	if v.likeness == nil {
		v.likeness = map[*Variant]float64{}
	}
	v.likeness[other] = float64(shared+1) / float64(len(ours)+len(theirs)-shared+1)
	return v.likeness[other]
}

// PropertyTraits returns those of Traits that say that a property is declared, at any depth.
func (v *Variant) PropertyTraits() (declared []string) {
	for trait := range v.Traits() {
		if strings.HasPrefix(trait, propertyTrait) {
			declared = append(declared, trait)
		}
	}
	return declared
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
