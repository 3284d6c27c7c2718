package validate

import (
	"math"
	"math/big"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// unset is how the library marks a count that a schema does not limit.
const unset = -1

// A preparation is a schema for values of one size.
type preparation struct {
	schema  *canon.Schema
	isLarge bool
	// isForEntries is set for the wrapper that prepareForEntries puts around the schema.
	isForEntries bool
}

func (c *Validator) prepare(s *canon.Schema) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	key := preparation{schema: s, isLarge: c.isLarge}
	if prepared, ok := c.prepared[key]; ok {
		return prepared
	}
	if c.prepared == nil {
		c.prepared = map[preparation]*jsonschema.Schema{}
	}
	out := &jsonschema.Schema{
		Location: "#" + strconv.Itoa(len(c.origins)), Draft: jsonschema.Draft2020,
		Types: s.Types.Names(), Required: s.Required, UniqueItems: s.UniqueItems, ContainsEval: true,

		MinLength: count(s, canon.MinLength, unset), MaxLength: count(s, canon.MaxLength, unset),
		MinItems: count(s, canon.MinItems, unset), MaxItems: count(s, canon.MaxItems, unset),
		MinContains: count(s, canon.MinContains, 1), MaxContains: count(s, canon.MaxContains, unset),
		MinProperties: count(s, canon.MinProperties, unset), MaxProperties: count(s, canon.MaxProperties, unset),

		Minimum: number(s, canon.Minimum), ExclusiveMinimum: number(s, canon.ExclusiveMinimum),
		Maximum: number(s, canon.Maximum), ExclusiveMaximum: number(s, canon.ExclusiveMaximum),
		MultipleOf: number(s, canon.MultipleOf),
	}
	c.prepared[key] = out
	c.origins = append(c.origins, s)
	if s.Never || (s.Enum != nil && len(s.Enum) == 0) {
		out.Always = new(false)
	}
	out.Ref, out.Not = c.prepare(s.Ref), c.prepare(s.Not)
	out.AllOf, out.AnyOf, out.OneOf = c.prepareAll(s.AllOf), c.prepareBranches(s.AnyOf), c.prepareBranches(s.OneOf)
	c.indexUnions(out, s)
	out.If, out.Then, out.Else = c.prepare(s.If), c.prepare(s.Then), c.prepare(s.Else)
	for _, item := range s.PrefixItems {
		out.PrefixItems = append(out.PrefixItems, c.preparePart(item))
	}
	out.Items2020 = c.prepareForEntries(s.Items)
	out.Contains, out.UnevaluatedItems = c.prepareForEntries(s.Contains), c.prepareForEntries(s.UnevaluatedItems)
	c.prepareObject(out, s)
	if len(s.Enum) > 0 {
		// The library drops an error without a message unless allOf wraps it, and only its compiler can give enum one.
		listed := unlimited(out.Location)
		if texts := manyTexts(s.Enum); texts != nil {
			extend(listed, "enum", texts)
		} else {
			listed.Enum = s.Enum
		}
		out.AllOf = append(out.AllOf, listed)
	}
	if s.Ref != nil {
		extend(out, "visits", visitCounter{c})
	}
	if c.Work != nil {
		extend(out, "work", workCounter{c.Work})
	}
	if s.Pattern != nil {
		extend(out, "pattern", patternKeyword{"pattern", s.Pattern})
	}
	if s.Format != nil {
		extend(out, "format", patternKeyword{"format", s.Format})
	}
	return out
}

func unlimited(location string) *jsonschema.Schema {
	return &jsonschema.Schema{
		Location: location, Draft: jsonschema.Draft2020,
		MinLength: unset, MaxLength: unset, MinItems: unset, MaxItems: unset, MinProperties: unset,
		MaxProperties: unset,
	}
}

func (c *Validator) prepareObject(out *jsonschema.Schema, s *canon.Schema) {
	out.PropertyNames, out.UnevaluatedProperties = c.prepareForEntries(s.PropertyNames), c.prepareForEntries(s.UnevaluatedProperties)
	if len(s.Properties) > 0 {
		out.Properties = make(map[string]*jsonschema.Schema, len(s.Properties))
		for _, p := range s.Properties {
			out.Properties[p.Name] = c.preparePart(p.Schema)
		}
	}
	if len(s.Dependents) > 0 {
		out.DependentRequired, out.DependentSchemas = map[string][]string{}, map[string]*jsonschema.Schema{}
	}
	for _, d := range s.Dependents {
		if d.Schema != nil {
			out.DependentSchemas[d.Name] = c.prepare(d.Schema)
		} else {
			out.DependentRequired[d.Name] = d.Required
		}
	}
	switch {
	case len(s.PatternProperties) > 0:
		extend(out, "patternProperties", patternPropertiesKeyword{c, s})
	case s.AdditionalProperties != nil:
		out.AdditionalProperties = c.prepareForEntries(s.AdditionalProperties)
	}
}

func (c *Validator) prepareAll(schemas []*canon.Schema) []*jsonschema.Schema {
	var prepared []*jsonschema.Schema
	for _, s := range schemas {
		prepared = append(prepared, c.prepare(s))
	}
	return prepared
}

func extend(s *jsonschema.Schema, name string, keyword jsonschema.ExtSchema) {
	if s.Extensions == nil {
		s.Extensions = map[string]jsonschema.ExtSchema{}
	}
	s.Extensions[name] = keyword
}

func count(s *canon.Schema, bound canon.Bound, absent int) int {
	value, ok := s.Limit(bound)
	if !ok {
		return absent
	}
	n, err := strconv.Atoi(string(value))
	if err != nil {
		return math.MaxInt // No value in memory is that large.
	}
	return n
}

func number(s *canon.Schema, bound canon.Bound) *big.Rat {
	if value, ok := s.Limit(bound); ok {
		return jsonvalue.Rat(value)
	}
	return nil
}
