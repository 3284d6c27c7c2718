package shape

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Property returns the place of a key's value, declared or not.
func (v *Variant) Property(key string) *Place {
	if known := v.properties[key]; known != nil {
		return known
	}
	if len(v.Parts) == 1 && v.Conditional == nil && v.Parts[0].PatternProperties == nil { // As most objects are.
		if declared := v.Parts[0].Property(key); declared != nil {
			return v.views.Of(declared)
		}
	}
	place := v.below(func(s *canon.Schema) []*canon.Schema {
		if named := s.Naming(key); named != nil {
			return named
		}
		return present(s.AdditionalProperties)
	}, unevaluatedProperties)
	if len(v.Parts)+len(v.Conditional) > fewParts && v.Declares(key) { // The keys of a map have no end.
		if v.properties == nil {
			v.properties = map[string]*Place{}
		}
		v.properties[key] = place
	}
	return place
}

// fewParts is how many schemas are asked afresh for a property, since remembering would cost more.
const fewParts = 4

// Others returns the place of the values whose keys no name or pattern covers.
func (v *Variant) Others() *Place {
	if v.others == nil {
		additional := func(s *canon.Schema) []*canon.Schema { return present(s.AdditionalProperties) }
		v.others = v.below(additional, unevaluatedProperties)
	}
	return v.others
}

func unevaluatedProperties(s *canon.Schema) *canon.Schema { return s.UnevaluatedProperties }

// HasPatterns reports whether patterns govern some of the keys.
func (v *Variant) HasPatterns() bool {
	return slices.ContainsFunc(v.Everywhere(), func(s *canon.Schema) bool { return s.PatternProperties != nil })
}

// DeclaresAny reports whether v always declares at least one property.
func (v *Variant) DeclaresAny() bool {
	return v.Find(func(s *canon.Schema) bool {
		return slices.ContainsFunc(s.Properties, func(p canon.Property) bool { return !p.Schema.IsNothing() })
	}) != nil
}

// SilentOnOtherKeys reports whether v says nothing of the keys that it does not name.
func (v *Variant) SilentOnOtherKeys() bool {
	return !slices.ContainsFunc(v.Everywhere(), func(s *canon.Schema) bool {
		least, bounded := s.Limit(canon.MinProperties)
		return s.OtherKeys() != nil || s.PatternProperties != nil || s.PropertyNames != nil || s.Unread != nil || s.Enum != nil ||
			(bounded && jsonvalue.Compare(least, jsonvalue.Int(len(v.Keys()))) > 0)
	})
}

// A Tag is a property with few possible values, which can tell variants apart.
type Tag struct {
	Name   string
	Values []any
}

// Tags returns the properties that list their values.
func (v *Variant) Tags() []Tag {
	if !v.hasTags {
		for _, name := range v.Names() {
			if values, finite := v.Property(name).Values(); finite && len(values) > 0 {
				v.tags = append(v.tags, Tag{name, values})
			}
		}
		v.hasTags = true
	}
	return v.tags
}

// Values returns the only values that p allows, when every variant lists them.
func (p *Place) Values() (values []any, finite bool) {
	for _, v := range p.Variants() {
		listed, finite := v.Values()
		if v.Types == canon.Null {
			listed = []any{nil}
		} else if !finite {
			return nil, false
		}
		values = append(values, listed...)
	}
	return values, true
}

// TagAgainst returns a tag of v that has no value in common with the same tag of other.
func (v *Variant) TagAgainst(other *Variant) (Tag, bool) {
	for _, mine := range v.Tags() {
		for _, theirs := range other.Tags() {
			if mine.Name == theirs.Name && !Overlap(mine.Values, theirs.Values) {
				return mine, true
			}
		}
	}
	return Tag{}, false
}

// Overlap reports whether two lists share a value.
func Overlap(a, b []any) bool {
	if len(a) == 1 {
		return jsonvalue.Contains(b, a[0])
	}
	return slices.ContainsFunc(a, jsonvalue.Among(b))
}
