package lint

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
)

// checkSchemaValues checks that each schema accepts something, its own default and examples among it.
func (p *pass) checkSchemaValues(s side) {
	p.checkValuesBelow(s, s.doc.Root, p.pointer[:0])
	for _, def := range s.doc.Defs {
		p.checkValuesBelow(s, def.Schema, slices.Clip(def.Path))
	}
}

// checkValuesBelow reports whether it found a schema that accepts nothing, so that only the innermost is blamed.
func (p *pass) checkValuesBelow(s side, schema *canon.Schema, path []string) (foundEmpty bool) {
	p.checkOwnValues(s, schema, path)
	if p.contract.IsContract() && schema.Types != 0 { // A generator's spare keywords are not the user's to mend.
		p.checkKeywordsSuitType(s, schema, path)
	}
	p.checkFormat(s, schema, path)
	p.checkHoldsSomething(s, schema, path)
	for edge, child := range schema.Children {
		// A definition is checked where it stands, and a question may well have no "yes".
		if edge.Keyword == "$ref" || edge.Keyword == "not" || edge.Keyword == "if" {
			continue
		}
		below := append(path, edge.Keyword) //nolint:gocritic // The walk shares one buffer.
		if edge.Keyed {
			below = append(below, edge.Key)
		}
		if !edge.InPlace() {
			p.checkBranchesAreTyped(s, child, below)
		}
		foundEmpty = p.checkValuesBelow(s, child, below) || foundEmpty
	}
	if foundEmpty || schema.IsNothing() || !mayBeEmpty(schema) || p.solver.Find(schema).Status != subset.Empty {
		return foundEmpty
	}
	if schema.Ref == nil || schema.Ref.IsNothing() || p.solver.Find(schema.Ref).Status != subset.Empty {
		p.reportIn(s, unsatisfiableSchema, path, schema.Source.Span(), "no value can satisfy this schema").
			about(p.digests.Of(schema))
	}
	return true
}

func (p *pass) checkKeywordsSuitType(s side, schema *canon.Schema, path []string) {
	needs := func(keyword string, types canon.Types) {
		if !schema.Types.Has(types) {
			p.reportIn(s, ignoredValue, path, schema.At(keyword),
				"%s has no effect on type %s; it is for type %s", keyword, schema.Types, types).about(keyword)
		}
	}
	for _, limit := range schema.Limits {
		needs(string(limit.Bound), limit.Bound.Governs())
	}
	if schema.Pattern != nil {
		needs("pattern", canon.String)
	}
	isDead := func(value any) bool { return value != nil && !schema.Types.Has(canon.TypeOf(value)) }
	isAlive := func(value any) bool { return !isDead(value) }
	// When all of them are dead, the schema accepts nothing, which has its own finding.
	if first := slices.IndexFunc(schema.Enum, isDead); first >= 0 && slices.ContainsFunc(schema.Enum, isAlive) {
		dead := schema.Enum[first]
		p.reportIn(s, ignoredValue, path, schema.At("enum"),
			"enum lists %s, which is not of type %s and so can never be sent", jsonvalue.Brief(dead), schema.Types).
			about("enum", jsonvalue.String(dead))
	}
}

// mayBeEmpty spares the engine the plain schemas, which are most. It takes the subschemas to be inhabited.
func mayBeEmpty(s *canon.Schema) bool {
	if s.AllOf != nil || s.OneOf != nil || s.Not != nil || s.If != nil || s.Contains != nil || s.Dependents != nil ||
		s.PropertyNames != nil || s.PatternProperties != nil || s.UnevaluatedProperties != nil || s.UnevaluatedItems != nil {
		return true
	}
	if s.Format != nil && (s.Enum != nil || s.Pattern != nil || s.Limits != nil) {
		return true
	}
	if s.Ref != nil || s.AnyOf != nil {
		return s.Name != "" || s.Types != 0 || s.Constrains()
	}
	if s.Enum != nil {
		return !s.Types.OrAny().Has(canon.TypeOf(s.Enum[0])) ||
			s.Limits != nil || s.Pattern != nil || canon.TypeOf(s.Enum[0]).Has(canon.Object|canon.Array)
	}
	return limitsMayClash(s) || slices.ContainsFunc(s.Required, func(name string) bool {
		value := s.ForKey(name)
		return value != nil && (value.IsNothing() || value.Ref != nil)
	})
}

func limitsMayClash(s *canon.Schema) bool {
	switch len(s.Limits) {
	case 0:
		return false
	case 1:
		bound := s.Limits[0].Bound
		return s.Pattern != nil || bound == canon.MinItems || bound.Governs() == canon.Object
	case 2:
		low, high := s.Limits[0], s.Limits[1]
		isRange := (low.Bound == canon.Minimum && high.Bound == canon.Maximum) ||
			(low.Bound == canon.MinLength && high.Bound == canon.MaxLength)
		return !isRange || s.Pattern != nil || !jsonvalue.IsInteger(low.Value) ||
			jsonvalue.Compare(low.Value, high.Value) > 0
	}
	return true
}

func (p *pass) checkOwnValues(s side, schema *canon.Schema, path []string) {
	check := func(rule finding.Rule, what string, value any, written *source.Node) {
		if problems, err := p.validator.Problems(schema, value); problems != nil || err != nil {
			brief := jsonvalue.Brief(value)
			f := p.reportIn(s, rule, path, written.Span(), "%s %s does not fit its own schema", what, brief)
			f.about(jsonvalue.String(value)).explain(problems, err)
			p.offerForValue(f, schema, written, problems)
		}
	}
	for _, note := range schema.Notes {
		switch note.Keyword {
		case "default":
			check(invalidDefault, "default", note.Value, schema.Source.Get("default"))
		case "example":
			check(invalidExample, "example", note.Value, schema.Source.Get("example"))
		case "examples":
			for i, example := range note.Value.([]any) {
				check(invalidExample, "example", example, &schema.Source.Get("examples").Items()[i])
			}
		}
	}
}
