package scene

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Matching returns the schema of the values that meet a case's "when", or a part of it.
// An object may have further keys, and a list has exactly the items given.
func Matching(when any) *canon.Schema {
	switch when := when.(type) {
	case map[string]any:
		s := &canon.Schema{Types: canon.Object}
		for _, member := range jsonvalue.Sorted(when) {
			s.Required = append(s.Required, member.Key)
			s.Properties = append(s.Properties, canon.Property{Name: member.Key, Schema: Matching(member.Value)})
		}
		s.IndexProperties()
		return s
	case []any:
		length := jsonvalue.Int(len(when))
		s := &canon.Schema{Types: canon.Array}
		s.Limits = []canon.Limit{{Bound: canon.MinItems, Value: length}, {Bound: canon.MaxItems, Value: length}}
		for _, item := range when {
			s.PrefixItems = append(s.PrefixItems, Matching(item))
		}
		return s
	}
	return &canon.Schema{Enum: []any{when}, IsConst: true}
}
