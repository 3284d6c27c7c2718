package canon

import (
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Equal reports whether a and b are written alike, annotations included, apart
// from the order of keys and required names, and from whether and under what name a part is a definition.
func Equal(a, b *Schema) bool {
	var c comparison
	return c.equal(a, b)
}

// EqualBesides is [Equal], where a may also have the annotations that isSpare names,
// and where those beside a reference count as its target's.
func EqualBesides(a, b *Schema, isSpare func(keyword string) bool) bool {
	c := comparison{isSpare: isSpare}
	return c.equal(a, b)
}

// A Comparer remembers its answers, for a walk that asks about every part of two schemas.
// Its zero value is ready, for one goroutine at a time.
type Comparer struct {
	// IgnoresNotes leaves annotations out of the comparison.
	IgnoresNotes bool
	// IsSpare, when set, makes the comparison that of [EqualBesides].
	IsSpare func(keyword string) bool

	comparison comparison
}

// Equal is the function [Equal].
func (c *Comparer) Equal(a, b *Schema) bool {
	memory := &c.comparison
	if memory.unequal == nil {
		memory.unequal = map[[2]*Schema]bool{}
	}
	memory.ignoresNotes, memory.assumed = c.IgnoresNotes, memory.assumed[:0]
	memory.isSpare = c.IsSpare
	if memory.equal(a, b) {
		return true
	}
	for _, targets := range memory.assumed {
		delete(memory.met, targets)
	}
	return false
}

// A comparison takes a pair of reference targets to be equal when it meets it again.
type comparison struct {
	met map[[2]*Schema]bool
	// assumed lists the keys of met that stand only if the schemas at hand turn out equal.
	assumed [][2]*Schema
	// unequal is nil when differences are not worth remembering.
	unequal      map[[2]*Schema]bool
	isSpare      func(keyword string) bool
	ignoresNotes bool
}

func (c *comparison) withoutSpareNotes(a, b *Schema) *Schema {
	if c.isSpare == nil || a.Notes == nil {
		return a
	}
	bare := *a
	bare.Notes = slices.DeleteFunc(slices.Clone(a.Notes), func(n Note) bool {
		_, shared := b.Note(n.Keyword)
		return !shared && c.isSpare(n.Keyword)
	})
	return &bare
}

func (c *comparison) equal(a, b *Schema) bool {
	if a == nil || b == nil {
		return a == b
	}
	if c.unequal[[2]*Schema{a, b}] {
		return false
	}
	same := c.sameKeywords(a, b)
	if !same && c.unequal != nil {
		c.unequal[[2]*Schema{a, b}] = true
	}
	return same
}

func (c *comparison) sameKeywords(a, b *Schema) bool {
	own := c.withoutSpareNotes(a, b)
	switch {
	case b.Ref == nil && own.isBareRef():
		return c.sameTargets(a.Ref, b)
	case a.Ref == nil && b.isBareRef():
		return c.sameTargets(a, b.Ref)
	case c.isSpare != nil && b.Ref == nil && a.IsAnnotatedRef():
		return c.equal(a.Inlined(), b)
	case c.isSpare != nil && a.Ref == nil && b.IsAnnotatedRef():
		return c.equal(a, b.Inlined())
	}
	return sameOwnKeywords(own, b) && (c.ignoresNotes || sameNotes(own, b)) && c.sameTargets(a.Ref, b.Ref) &&
		sameSet(a.Properties, b.Properties, func(p Property) string { return p.Name }, func(p, q Property) bool { return c.equal(p.Schema, q.Schema) }) &&
		sameSet(a.PatternProperties, b.PatternProperties, func(p PatternProperty) string { return p.Pattern.Source },
			func(p, q PatternProperty) bool { return c.equal(p.Schema, q.Schema) }) &&
		sameSet(a.Dependents, b.Dependents, dependentKey, func(p, q Dependent) bool {
			return sameNames(p.Required, q.Required) && c.equal(p.Schema, q.Schema)
		}) &&
		c.equal(a.AdditionalProperties, b.AdditionalProperties) && c.equal(a.UnevaluatedProperties, b.UnevaluatedProperties) &&
		c.equal(a.PropertyNames, b.PropertyNames) && slices.EqualFunc(a.PrefixItems, b.PrefixItems, c.equal) &&
		c.equal(a.Items, b.Items) && c.equal(a.UnevaluatedItems, b.UnevaluatedItems) && c.equal(a.Contains, b.Contains) &&
		slices.EqualFunc(a.AllOf, b.AllOf, c.equal) && slices.EqualFunc(a.AnyOf, b.AnyOf, c.equal) && slices.EqualFunc(a.OneOf, b.OneOf, c.equal) &&
		c.equal(a.Not, b.Not) && c.equal(a.If, b.If) && c.equal(a.Then, b.Then) && c.equal(a.Else, b.Else) &&
		c.equal(a.ContentSchema, b.ContentSchema)
}

func (s *Schema) isBareRef() bool { return len(s.Notes) == 0 && s.IsAnnotatedRef() }

// IsAnnotatedRef reports whether s is a reference with at most annotations beside it.
func (s *Schema) IsAnnotatedRef() bool { return s.IsOnlyRef() && s.ContentSchema == nil }

// Inlined returns a copy of the target of s, in which the annotations of s override its own.
func (s *Schema) Inlined() *Schema {
	target := *s.Ref
	target.Name, target.Notes = "", slices.Clone(s.Notes)
	for _, note := range s.Ref.Notes {
		if _, overridden := s.Note(note.Keyword); !overridden {
			target.Notes = append(target.Notes, note)
		}
	}
	return &target
}

func (c *comparison) sameTargets(a, b *Schema) bool {
	if a == nil || b == nil || c.met[[2]*Schema{a, b}] {
		return (a == nil) == (b == nil)
	}
	if c.met == nil {
		c.met = map[[2]*Schema]bool{}
	}
	c.met[[2]*Schema{a, b}] = true
	c.assumed = append(c.assumed, [2]*Schema{a, b})
	return c.equal(a, b)
}

func sameNote(p, q Note) bool { return p.Keyword == q.Keyword && jsonvalue.Equal(p.Value, q.Value) }

func sameNotes(a, b *Schema) bool {
	return sameSet(a.Notes, b.Notes, func(n Note) string { return n.Keyword }, sameNote)
}

func sameOwnKeywords(a, b *Schema) bool {
	return a.Never == b.Never && a.UniqueItems == b.UniqueItems && a.Types == b.Types && a.Format == b.Format &&
		slices.Equal(a.Limits, b.Limits) &&
		(a.Enum == nil) == (b.Enum == nil) && slices.EqualFunc(a.Enum, b.Enum, jsonvalue.Equal) &&
		(a.Pattern == nil) == (b.Pattern == nil) && (a.Pattern == nil || a.Pattern.Source == b.Pattern.Source) &&
		sameNames(a.Required, b.Required) && slices.EqualFunc(a.Unread, b.Unread, sameNote)
}

// dependentKey keeps apart the names and the schema that depend on one property.
func dependentKey(d Dependent) string { return strconv.FormatBool(d.Schema == nil) + d.Name }

func sameNames(a, b []string) bool {
	return sameSet(a, b, func(name string) string { return name }, func(_, _ string) bool { return true })
}

// sameSet compares lists whose keys are distinct, in any order.
func sameSet[T any](a, b []T, key func(T) string, same func(T, T) bool) bool {
	if len(a) != len(b) {
		return false
	}
	var index map[string]int
	for i, item := range a {
		j, found := i, key(item) == key(b[i])
		if !found {
			if index == nil {
				index = make(map[string]int, len(b))
				for k := range b {
					index[key(b[k])] = k
				}
			}
			j, found = index[key(item)]
		}
		if !found || !same(item, b[j]) {
			return false
		}
	}
	return true
}

// Distinct returns the first of each set of schemas that are [Equal].
func Distinct(schemas []*Schema) (kept []*Schema) {
	for _, s := range schemas {
		if !slices.ContainsFunc(kept, func(known *Schema) bool { return Equal(known, s) }) {
			kept = append(kept, s)
		}
	}
	return kept
}
