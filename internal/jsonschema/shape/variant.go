package shape

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A Variant is one way through the unions at a place.
type Variant struct {
	views *Views
	// Branches are the union branches that were taken.
	Branches []*canon.Schema
	// Parts are the schemas whose own keywords apply, the outermost first.
	Parts []*canon.Schema
	// Conditional are those whose own keywords may apply.
	Conditional []*canon.Schema
	Types       canon.Types

	// unsplit are those of Conditional that no part's condition brings in.
	unsplit []*canon.Schema
	// decided are the parts whose "if" has a known outcome in this variant.
	decided map[*canon.Schema]bool
	// narrowings holds, for each tag that was split on, the parts that limit its values. Each implies the earlier ones.
	narrowings map[string][]*canon.Schema

	// The rest remembers answers.
	names, forbidden, required, keys nameList

	properties map[string]*Place
	others     *Place
	// common is what this variant has in common with the rest of siblings.
	common   *Variant
	siblings []*Variant
	values   []any
	tags     []Tag
	traits   []trait
	// hasValues and hasTags say that values and tags are filled in.
	hasValues, hasTags bool
}

func (v *Variant) add(s *canon.Schema) {
	v.Parts = append(v.Parts, s)
	v.required = nameList{} // Conditions ask for it while the variant grows.
	v.narrowTypes(s)
	v.addConsequences(s)
}

func (v *Variant) addConsequences(s *canon.Schema) {
	if s.If != nil && !v.Decides(s) {
		v.Conditional = append(v.Conditional, canon.InPlace(slices.Concat(present(s.Then), present(s.Else))...)...)
	}
	for _, d := range s.Dependents {
		if d.Schema != nil {
			v.Conditional = append(v.Conditional, canon.InPlace(d.Schema)...)
		}
	}
}

func (v *Variant) narrowTypes(s *canon.Schema) {
	if v.Types &= s.Types.OrAny(); s.IsNothing() {
		v.Types = 0
	}
	if s.Enum == nil {
		return
	}
	var listed canon.Types
	for _, value := range s.Enum {
		listed |= canon.TypeOf(value)
	}
	if listed.Has(canon.Number) && s.Types.Has(canon.Fraction) {
		listed |= canon.Number // A number stays a number when its values happen to be whole.
	}
	v.Types &= listed
}

// addUnsplit adds schemas that may apply, under no condition that is known here.
func (v *Variant) addUnsplit(schemas ...*canon.Schema) {
	all := canon.InPlace(schemas...)
	v.Conditional, v.unsplit = append(v.Conditional, all...), append(v.unsplit, all...)
}

// taking returns a copy of v that has taken one more branch, whose schema is yet to be added.
func (v *Variant) taking(branch *canon.Schema) *Variant {
	return &Variant{
		views: v.views, Types: v.Types, Branches: append(slices.Clip(v.Branches), branch),
		Parts: slices.Clip(v.Parts), Conditional: slices.Clip(v.Conditional), unsplit: slices.Clip(v.unsplit),
		decided: maps.Clone(v.decided), narrowings: v.narrowings,
	}
}

// Common returns the variant made of what all of variants share.
func Common(variants []*Variant) *Variant {
	if len(variants) == 1 {
		return variants[0]
	}
	first := variants[0]
	if slices.Equal(first.siblings, variants) {
		return first.common
	}
	holders := map[*canon.Schema]int{}
	for _, v := range variants {
		for _, part := range v.Parts {
			holders[part]++
		}
	}
	common := &Variant{views: first.views, Types: canon.AnyType}
	for _, part := range first.Parts {
		if holders[part] == len(variants) {
			if !slices.ContainsFunc(variants, func(v *Variant) bool { return !v.Decides(part) }) {
				common.decide(part)
			}
			common.add(part)
		}
	}
	first.common, first.siblings = common, slices.Clone(variants)
	return common
}

// Everywhere returns the parts and then the conditional schemas.
func (v *Variant) Everywhere() []*canon.Schema {
	return append(slices.Clip(v.Parts), v.Conditional...)
}

// Find returns the outermost part for which match holds, or nil.
func (v *Variant) Find(match func(*canon.Schema) bool) *canon.Schema {
	if i := slices.IndexFunc(v.Parts, match); i >= 0 {
		return v.Parts[i]
	}
	return nil
}

// Noted returns the outermost part that has an annotation, or nil.
func (v *Variant) Noted(keyword string) *canon.Schema {
	return v.Find(func(s *canon.Schema) bool {
		_, ok := s.Note(keyword)
		return ok
	})
}

// Values returns the only values that v allows, when it lists them. The caller must not change the list.
func (v *Variant) Values() (values []any, finite bool) {
	if !v.hasValues {
		v.values, v.hasValues = v.listedValues(), true
	}
	return v.values, v.values != nil
}

// listedValues keeps the order of the outermost list. It starts from the innermost, which tends to be the shortest.
func (v *Variant) listedValues() (values []any) {
	for _, part := range slices.Backward(v.Parts) {
		if part.Enum == nil {
			continue
		}
		if len(values) == 1 && jsonvalue.Contains(part.Enum, values[0]) {
			continue
		}
		isListed, isFirst := jsonvalue.Among(values), values == nil
		values = make([]any, 0, len(values))
		for _, value := range part.Enum {
			if (isFirst || isListed(value)) && v.Types.Has(canon.TypeOf(value)) {
				values = append(values, value)
			}
		}
	}
	return slices.Clip(values)
}

// Limit returns the tightest value of a bound, with the part that sets it.
func (v *Variant) Limit(bound canon.Bound) (tightest json.Number, part *canon.Schema) {
	tighter := 1
	if strings.Contains(strings.ToLower(string(bound)), "max") {
		tighter = -1
	}
	for _, s := range v.Parts {
		if value, ok := s.Limit(bound); ok && (part == nil || jsonvalue.Compare(value, tightest) == tighter) {
			tightest, part = value, s
		}
	}
	return tightest, part
}

// Prefix returns how many items have schemas of their own.
func (v *Variant) Prefix() (n int) {
	for _, s := range v.Everywhere() {
		n = max(n, len(s.PrefixItems))
	}
	return n
}

// Item returns the place of an array's item. The index Prefix stands for all later ones too.
func (v *Variant) Item(index int) *Place {
	return v.below(
		func(s *canon.Schema) []*canon.Schema { return present(s.ForIndex(index)) },
		func(s *canon.Schema) *canon.Schema { return s.UnevaluatedItems },
	)
}

func present(s *canon.Schema) []*canon.Schema {
	if s == nil {
		return nil
	}
	return []*canon.Schema{s}
}

// below gathers what each schema asks of a property or an item, and falls back on what they ask of the unevaluated.
func (v *Variant) below(asked func(*canon.Schema) []*canon.Schema, unevaluated func(*canon.Schema) *canon.Schema) *Place {
	var sure, conditional []*canon.Schema
	for _, s := range v.Parts {
		sure = append(sure, asked(s)...)
	}
	for _, s := range v.Conditional {
		conditional = append(conditional, asked(s)...)
	}
	if sure == nil && conditional == nil {
		for _, s := range v.Parts {
			sure = append(sure, present(unevaluated(s))...)
		}
	}
	return v.views.place(sure, conditional)
}
