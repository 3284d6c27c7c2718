package canon

import "cmp"

// InPlace returns schemas with every schema that may describe the same value:
// through references, combinators, then, else and dependentSchemas, but not
// through "not" or "if", which only ask about it.
func InPlace(schemas ...*Schema) []*Schema {
	var found []*Schema
	seen := map[*Schema]bool{}
	var visit func(*Schema)
	visit = func(s *Schema) {
		if seen[s] {
			return
		}
		seen[s] = true
		found = append(found, s)
		for edge, child := range s.Children {
			if edge.InPlace() && edge.Keyword != "not" && edge.Keyword != "if" {
				visit(child)
			}
		}
	}
	for _, s := range schemas {
		visit(s)
	}
	return found
}

// ForKey returns what s itself asks of the value under key, or nil.
func (s *Schema) ForKey(key string) *Schema {
	if named := s.Naming(key); len(named) > 0 {
		return All(named...)
	}
	return s.AdditionalProperties
}

// Naming returns the properties and patternProperties of s that cover key.
func (s *Schema) Naming(key string) []*Schema {
	var named []*Schema
	if property := s.Property(key); property != nil {
		named = append(named, property)
	}
	for _, p := range s.PatternProperties {
		if matched, _ := p.Pattern.Match(key); matched {
			named = append(named, p.Schema)
		}
	}
	return named
}

// ForIndex returns what s itself asks of an array's item, or nil.
func (s *Schema) ForIndex(i int) *Schema {
	if i < len(s.PrefixItems) {
		return s.PrefixItems[i]
	}
	return s.Items
}

// OtherKeys returns what s says of the keys that it does not name, or nil.
func (s *Schema) OtherKeys() *Schema {
	return cmp.Or(s.AdditionalProperties, s.UnevaluatedProperties)
}
