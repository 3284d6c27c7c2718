package provider

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
)

// A regexpFeature is a construct that some provider's engine lacks. Its name is part of fingerprints.
type regexpFeature struct {
	name      prose
	construct pattern.Constructs
}

var (
	lookaround    = regexpFeature{prose{"lookaround", "lookaround"}, pattern.Lookaround}
	backReference = regexpFeature{prose{"reference", "a back-reference"}, pattern.BackReference}
	wordBoundary  = regexpFeature{prose{"boundary", "a word boundary"}, pattern.WordBoundary}
	largeCount    = regexpFeature{prose{"count", "a count of 1,000 or more"}, pattern.LargeCount}
)

// beyondPython are the parts of ECMA-262 that Python's re refuses to compile.
var beyondPython = []regexpFeature{
	{prose{"property", `a \p{…} class`}, pattern.PropertyClass},
	{prose{"name", "a named group"}, pattern.NamedGroup},
	{prose{"escape", `an escape that Python lacks, such as \cA or \u{…}`}, pattern.NonPythonEscape},
	{prose{"from", `a range that starts at a class, as in [\w-.]`}, pattern.RangeFromClass},
	{prose{"to", `a range that ends at a class, as in [.-\w]`}, pattern.RangeToClass},
	{prose{"empty", "a class without members, [] or [^]"}, pattern.LoneEmptyClass},
}

func patternsLack(features ...regexpFeature) check {
	return eachSchema(func(c *checker, s schemaAt) {
		inPattern := pattern.ConstructsOf(s.Get("pattern").Str())
		var inKeys pattern.Constructs
		for _, key := range s.Get("patternProperties").Keys() {
			inKeys |= pattern.ConstructsOf(key)
		}
		for _, feature := range features {
			if inPattern.HasAny(feature.construct) {
				c.rejectIn(s, "pattern", "a pattern with %s", feature.name)
			}
			if inKeys.HasAny(feature.construct) {
				c.rejectIn(s, "patternProperties", "a pattern with %s", feature.name)
			}
		}
	})
}

func lacking(features ...regexpFeature) func(string) bool {
	return func(source string) bool {
		used := pattern.ConstructsOf(source)
		return !slices.ContainsFunc(features, func(f regexpFeature) bool { return used.HasAny(f.construct) })
	}
}
