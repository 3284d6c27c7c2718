package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// maxSafeInteger is the bound that schema generators put on every integer of JavaScript.
const maxSafeInteger = "9007199254740991"

// maxConventionPlaces bounds the work on schemas whose places multiply. Past it, less is assumed.
const maxConventionPlaces = 50_000

// These serve where one such schema need not be told from another.
var anyValue, noValue = canon.Anything(), canon.Nothing()

// conventions builds a schema that says what a writer is assumed to send:
//
//   - An object that declares properties and is silent on other keys carries only its own,
//     and one that it declares under a condition only when that holds.
//   - One that is open to anything still carries no key that only the reader declares.
//   - No number passes a bound of ±(2^53−1) that the reader has.
//
// It is asked for beside the writer's own schema, which stays as it is, so
// "not" and "oneOf" keep their meaning and every witness is true as it stands.
type conventions struct {
	views *shape.Views
	built map[[2]*shape.Place]*canon.Schema
}

func (s *sideDiff) assumptions() *canon.Schema {
	writer, reader := roles(s, mapPair(s.schemas, s.views.Of))
	return s.conventions.forWhole(writer, reader, s.isArgs())
}

// forWhole returns the assumptions for a call, or else for a result.
func (c *conventions) forWhole(writer, reader *shape.Place, isCall bool) *canon.Schema {
	assumed := c.forVariants(writer, c.views.Merge(reader), isCall)
	if isCall || writer.MeantAsObject() {
		return canon.All(assumed, &canon.Schema{Types: canon.Object})
	}
	return assumed
}

// at returns the assumptions for a place. All that the reader might apply there counts.
func (c *conventions) at(writer, reader *shape.Place) *canon.Schema {
	isFree := len(writer.Sure) == 0 && len(reader.Conditional) == 0
	writer, reader = writer.Core(), reader.Core()
	key := [2]*shape.Place{writer, reader}
	if isFree || isPlainScalar(writer, reader) || (c.built[key] == nil && len(c.built) > maxConventionPlaces) {
		return anyValue
	}
	if c.built[key] == nil {
		target := canon.Anything()
		c.built[key] = &canon.Schema{Ref: target}
		if *target = *c.forVariants(writer, reader, false); target.IsAnything() {
			c.built[key] = target
		}
	}
	return c.built[key]
}

// isPlainScalar holds for the commonest places, of which nothing is assumed.
func isPlainScalar(writer, reader *shape.Place) bool {
	return writer.Types()&(canon.Object|canon.Array) == 0 && noiseBounds(reader.Variants()[0]) == nil
}

func (c *conventions) forVariants(writer, reader *shape.Place, isCall bool) *canon.Schema {
	var alternatives []*canon.Schema
	assumesSomething := false
	for _, v := range writer.Variants() {
		assumed := c.forVariant(v, reader, isCall)
		assumesSomething = assumesSomething || !assumed.IsAnything()
		assumed.AllOf = v.Conditions()
		alternatives = append(alternatives, assumed)
	}
	if !assumesSomething {
		return anyValue
	}
	return &canon.Schema{AnyOf: alternatives}
}

func (c *conventions) forVariant(v *shape.Variant, reader *shape.Place, isCall bool) *canon.Schema {
	assumed, read := &canon.Schema{}, reader.Variants()[0]
	if v.Types.Has(canon.Number) {
		assumed.Limits = noiseBounds(read)
	}
	if v.Types.Has(canon.Object) {
		c.forObject(assumed, v, read, isCall)
	}
	if v.Types.Has(canon.Array) {
		c.forArray(assumed, v, read)
	}
	return assumed
}

func noiseBounds(read *shape.Variant) (noise []canon.Limit) {
	for _, s := range read.Everywhere() {
		for _, limit := range s.Limits {
			if limit == (canon.Limit{Bound: canon.Maximum, Value: maxSafeInteger}) || limit == (canon.Limit{Bound: canon.Minimum, Value: "-" + maxSafeInteger}) {
				noise = append(noise, limit)
			}
		}
	}
	return noise
}

// sendsOnlyItsKeys tells where the first convention holds.
func sendsOnlyItsKeys(v *shape.Variant, isCall bool) bool {
	return (v.DeclaresAny() || isCall) && v.SilentOnOtherKeys()
}

func (c *conventions) forObject(assumed *canon.Schema, v, read *shape.Variant, isCall bool) {
	keys, declares := v.Keys(), v.DeclaresAny() || isCall
	closed := sendsOnlyItsKeys(v, isCall)
	if closed {
		assumed.PropertyNames = &canon.Schema{Enum: jsonvalue.Strings(keys)}
		for _, key := range keys {
			if guard := v.Guard(key); guard != nil {
				assumed.Dependents = append(assumed.Dependents, canon.Dependent{Name: key, Schema: guard})
			}
		}
	} else if patterns := patternProperties(v); len(patterns) == 1 && len(v.Conditional) == 0 {
		c.forPattern(assumed, patterns[0], v, read)
	} else if others := c.at(v.Others(), read.Others()); !v.HasPatterns() && !others.IsAnything() {
		assumed.AdditionalProperties = others
	}
	for _, key := range keys {
		if inside := c.at(v.Property(key), read.Property(key)); !inside.IsAnything() || assumed.AdditionalProperties != nil {
			assumed.Properties = append(assumed.Properties, canon.Property{Name: key, Schema: inside})
		}
	}
	if _, listed := v.Values(); declares && !closed && !listed {
		for _, key := range without(read.Names(), keys) {
			if v.Property(key).IsAnything() && !mayDeclareMore(v) {
				assumed.Properties = append(assumed.Properties, canon.Property{Name: key, Schema: canon.Nothing()})
			}
		}
	}
}

// forPattern covers a map whose values one pattern governs, and nothing else does.
func (c *conventions) forPattern(assumed *canon.Schema, p canon.PatternProperty, v, read *shape.Variant) {
	shared := slices.ContainsFunc(v.Keys(), func(key string) bool {
		matched, err := p.Pattern.Match(key)
		return matched || err != nil
	}) || slices.ContainsFunc(v.Parts, func(s *canon.Schema) bool { return s.PatternProperties == nil && s.AdditionalProperties != nil })
	if shared {
		return
	}
	readers := []*shape.Place{read.Others()}
	for _, s := range read.Everywhere() {
		for _, theirs := range s.PatternProperties {
			readers = append(readers, c.views.Of(theirs.Schema))
		}
	}
	values := c.at(c.views.Of(p.Schema), c.views.Merge(readers...))
	assumed.PatternProperties = []canon.PatternProperty{{Pattern: p.Pattern, Schema: values}}
}

func (c *conventions) forArray(assumed *canon.Schema, v, read *shape.Variant) {
	prefix := max(v.Prefix(), read.Prefix())
	items := make([]*canon.Schema, prefix+1)
	for i := range items {
		items[i] = c.at(v.Item(i), read.Item(i))
	}
	if slices.ContainsFunc(items, func(s *canon.Schema) bool { return !s.IsAnything() }) {
		assumed.PrefixItems, assumed.Items = items[:prefix], items[prefix]
	}
}
