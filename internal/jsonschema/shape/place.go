// Package shape sees a schema as its reader does: a value at some place takes
// one of a few variants, and each has types, properties and items, wherever
// references, allOf and unions have put them.
//
// Shapes describe; they never decide validity. That is for the validator and
// the inclusion engine.
package shape

import (
	"encoding/binary"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// Past these bounds a union is no longer split, and its branches count as conditional.
const (
	maxCombinations = 128
	maxExpansions   = 20_000
)

// Views gives the same *Place for the same schemas, which is how a walk
// notices recursion. Its zero value is ready, for one goroutine at a time.
type Views struct {
	// SplitsOnTags reads each "if" that only tests a required tag as the union that it stands for,
	// and a very long union of constants as one list.
	SplitsOnTags bool

	single map[*canon.Schema]*Place
	joint  map[string]*Place
	cores  map[string]*Place
	// contents holds the traits of what variants contain.
	contents map[contentsKey][]trait
}

// A Place is a position in a value, with the schemas that govern it.
type Place struct {
	views *Views
	// Sure always apply. Conditional ones may, depending on the rest of the value.
	Sure, Conditional []*canon.Schema

	schema   *canon.Schema
	variants []*Variant
	expanded bool
	either   *Place
	core     *Place
	matches  map[matchKey]*Match
	// number is set, from 1 on, for the place of a single schema.
	number uint64
}

// Of returns the place that s governs.
func (vs *Views) Of(s *canon.Schema) *Place {
	if vs.single == nil {
		vs.single, vs.joint, vs.cores = map[*canon.Schema]*Place{}, map[string]*Place{}, map[string]*Place{}
		vs.contents = map[contentsKey][]trait{}
	}
	p := vs.single[s]
	if p == nil {
		p = &Place{views: vs, Sure: []*canon.Schema{s}, schema: s, number: uint64(len(vs.single) + 1)}
		vs.single[s] = p
	}
	return p
}

func (vs *Views) place(sure, conditional []*canon.Schema) *Place {
	sure, conditional = distinct(sure), distinct(conditional)
	if len(sure) == 1 && len(conditional) == 0 {
		return vs.Of(sure[0])
	}
	key := vs.appendKey(vs.appendKey(make([]byte, 0, 16), sure), conditional)
	p := vs.joint[string(key)]
	if p == nil {
		p = &Place{views: vs, Sure: sure, Conditional: conditional, schema: canon.All(sure...)}
		vs.joint[string(key)] = p
	}
	return p
}

// appendKey appends what tells a list of schemas from every other.
func (vs *Views) appendKey(key []byte, schemas []*canon.Schema) []byte {
	for _, s := range schemas {
		key = binary.AppendUvarint(key, vs.Of(s).number)
	}
	return append(key, 0)
}

func distinct(schemas []*canon.Schema) []*canon.Schema {
	if len(schemas) < 2 {
		return schemas
	}
	seen := make(map[*canon.Schema]bool, len(schemas))
	return slices.DeleteFunc(slices.Clone(schemas), func(s *canon.Schema) bool {
		isRepeat := seen[s]
		seen[s] = true
		return isRepeat
	})
}

// Joint returns the place that all of schemas govern.
func (vs *Views) Joint(schemas []*canon.Schema) *Place { return vs.place(schemas, nil) }

// And returns the place that s governs too.
func (p *Place) And(s *canon.Schema) *Place {
	return p.views.place(append(slices.Clip(p.Sure), s), p.Conditional)
}

// Either returns the place where at least one of schemas applies.
func (vs *Views) Either(schemas []*canon.Schema) *Place {
	possible := vs.place(nil, schemas)
	if possible.either == nil {
		possible.either = vs.Of(&canon.Schema{AnyOf: possible.Conditional})
	}
	return possible.either
}

// Merge returns a place where the schemas of any of places may apply, and none must.
func (vs *Views) Merge(places ...*Place) *Place {
	var all []*canon.Schema
	for _, p := range places {
		all = append(append(all, p.Sure...), p.Conditional...)
	}
	return vs.place(nil, all)
}

// Schema returns the conjunction of the schemas that always apply.
func (p *Place) Schema() *canon.Schema { return p.schema }

// Resolved follows references that add nothing but annotations.
func (p *Place) Resolved() *Place {
	for len(p.Sure) == 1 && len(p.Conditional) == 0 && p.Sure[0].IsOnlyRef() {
		p = p.views.Of(p.Sure[0].Ref)
	}
	return p
}

// Types returns the types that the variants name.
func (p *Place) Types() (types canon.Types) {
	for _, v := range p.Variants() {
		types |= v.Types
	}
	return types
}

// Admitting returns the variants that have one of types. The caller must not change the list.
func (p *Place) Admitting(types canon.Types) []*Variant {
	lacks := func(v *Variant) bool { return !v.Types.Has(types) }
	if !slices.ContainsFunc(p.Variants(), lacks) {
		return slices.Clip(p.variants)
	}
	return slices.DeleteFunc(slices.Clone(p.variants), lacks)
}

// IsAnything reports whether nothing at p could reject a value.
func (p *Place) IsAnything() bool {
	return slices.ContainsFunc(p.Variants(), func(v *Variant) bool {
		return v.Types == canon.AnyType && !slices.ContainsFunc(v.Parts, func(s *canon.Schema) bool { return s.Constrains() || s.OneOf != nil })
	})
}

// MeantAsObject reports whether p allows objects alone, or declares properties and only lacks its type.
func (p *Place) MeantAsObject() bool {
	return !slices.ContainsFunc(p.Variants(), func(v *Variant) bool {
		return v.Types != canon.Object && (v.Types != canon.AnyType || !v.DeclaresAny())
	})
}

// Noted returns the schema nearest the surface that has an annotation, or nil.
// It looks into a union only when that has one branch besides null.
func (p *Place) Noted(keyword string) *canon.Schema {
	variants := p.Admitting(canon.AnyType &^ canon.Null)
	if len(variants) == 0 {
		variants = p.Variants()
	}
	if len(variants) == 0 {
		return nil
	}
	return Common(variants).Noted(keyword)
}

// Variants splits the place by its unions. A variant that has no type left is dropped.
func (p *Place) Variants() []*Variant {
	if !p.expanded {
		var x expansion
		variants := []*Variant{{views: p.views, Types: canon.AnyType}}
		if len(p.Conditional) > 0 {
			variants[0].addUnsplit(p.Conditional...)
		}
		for _, s := range p.Sure {
			variants = x.add(variants, s)
		}
		if p.views.SplitsOnTags {
			variants = x.decideAll(variants)
		}
		p.variants, p.expanded = variants, true
	}
	return p.variants
}

type expansion struct {
	work int
	// opened holds the unions that were split. repeats counts the branches of
	// those that were split again, as references that fan out bring about.
	opened  map[**canon.Schema]bool
	repeats int
}

func (x *expansion) repeatsTooOften(branches []*canon.Schema) bool {
	if x.opened == nil {
		x.opened = map[**canon.Schema]bool{}
	}
	if union := &branches[0]; !x.opened[union] {
		x.opened[union] = true
		return false
	}
	x.repeats += len(branches)
	return x.repeats > maxCombinations
}

// add makes s a part of each of variants, which it may change.
func (x *expansion) add(variants []*Variant, s *canon.Schema) []*Variant {
	x.work++
	var have, lack []*Variant
	for _, v := range variants {
		if slices.Contains(v.Parts, s) {
			have = append(have, v)
		} else if v.add(s); v.Types != 0 {
			lack = append(lack, v)
		}
	}
	if lack == nil {
		return have
	}
	if s.Ref != nil {
		lack = x.add(lack, s.Ref)
	}
	for _, part := range s.AllOf {
		lack = x.add(lack, part)
	}
	return append(have, x.split(x.split(lack, s.AnyOf), s.OneOf)...)
}

// maxListedBranches is how many branches that only list values are still taken one by one.
const maxListedBranches = 1000

// asOneList returns the enum that a very long union of titled constants stands for, or nil.
func asOneList(branches []*canon.Schema) *canon.Schema {
	if len(branches) <= maxListedBranches {
		return nil
	}
	listing := &canon.Schema{Enum: []any{}}
	for _, branch := range branches {
		rest := *branch
		rest.Enum = nil
		if branch.Enum == nil || !rest.IsOnlyType() {
			return nil
		}
		for _, value := range branch.Enum {
			if rest.Types.OrAny().Has(canon.TypeOf(value)) {
				listing.Enum = append(listing.Enum, value)
			}
		}
	}
	return listing
}

func (x *expansion) split(variants []*Variant, branches []*canon.Schema) []*Variant {
	if branches == nil || variants == nil {
		return variants
	}
	if listing := asOneList(branches); listing != nil && variants[0].views.SplitsOnTags {
		return x.add(variants, listing)
	}
	if (len(variants) > 1 && len(variants)*len(branches) > maxCombinations) || x.work > maxExpansions || (len(branches) > 1 && x.repeatsTooOften(branches)) {
		for _, v := range variants {
			v.addUnsplit(branches...)
		}
		return variants
	}
	var all []*Variant
	for _, branch := range branches {
		taking := make([]*Variant, len(variants))
		for i, v := range variants {
			taking[i] = v.taking(branch)
		}
		all = append(all, x.add(taking, branch)...)
	}
	return all
}
