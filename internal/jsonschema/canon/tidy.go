package canon

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// tidy gives one form to keywords that depend on their neighbours.
func tidy(s *Schema, in scope) {
	if s.If == nil {
		s.Then, s.Else = nil, nil
	}
	if s.Enum != nil && len(s.Enum) == 0 { // Validators disagree on an empty enum.
		s.Enum, s.AllOf = nil, append(s.AllOf, Nothing())
	}
	if s.Contains == nil {
		s.Limits = slices.DeleteFunc(s.Limits, isContainsLimit)
	}
	slices.SortFunc(s.Limits, func(a, b Limit) int { return slices.Index(bounds, a.Bound) - slices.Index(bounds, b.Bound) })
	if slices.ContainsFunc(s.Unread, func(n Note) bool { return n.Keyword == "patternProperties" || n.Keyword == "properties" }) {
		// Nobody knows which keys are left over, so the keywords that judge them are unread too.
		for _, keyword := range []string{"additionalProperties", "unevaluatedProperties"} {
			if rest := s.Source.Get(keyword); rest != nil {
				s.Unread = append(s.Unread, Note{keyword, []any{rest.Value(), jsonvalue.Strings(s.Source.Get("properties").Keys())}})
			}
		}
		s.AdditionalProperties, s.UnevaluatedProperties = nil, nil
	}
	if in.draft == draft2019 && s.Contains != nil {
		// Only since 2020-12 do the items that match count as evaluated. A double negation hides them.
		counted := &Schema{Source: s.Source, Contains: s.Contains}
		counted.Limits = slices.DeleteFunc(slices.Clone(s.Limits), func(l Limit) bool { return !isContainsLimit(l) })
		s.AllOf = append(s.AllOf, Not(Not(counted)))
		s.Contains, s.Limits = nil, slices.DeleteFunc(s.Limits, isContainsLimit)
	}
}

func isContainsLimit(l Limit) bool { return l.Bound == MinContains || l.Bound == MaxContains }

// allowNull applies "nullable: true".
func allowNull(s *Schema) {
	if s.AllOf == nil && s.AnyOf == nil && s.OneOf == nil && s.Not == nil && s.If == nil && s.Source.Get("$ref") == nil && s.Unread == nil {
		if s.Types != 0 {
			s.Types |= Null
		}
		if s.Enum != nil && !jsonvalue.Contains(s.Enum, nil) {
			s.Enum, s.IsConst = append(s.Enum, nil), false
		}
		return
	}
	value := *s
	value.Notes = nil
	*s = Schema{Source: s.Source, Notes: s.Notes, AnyOf: []*Schema{&value, {Source: s.Source, Types: Null}}}
}

// beforeAllowNull returns the schema that holds the keywords of s, which allowNull may have moved.
func beforeAllowNull(s *Schema) *Schema {
	if len(s.AnyOf) == 2 && s.Source != nil && s.AnyOf[0].Source == s.Source {
		return s.AnyOf[0]
	}
	return s
}
