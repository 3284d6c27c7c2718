package shape

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// A nameList keeps names in the order of their first mention, and finds one at once.
type nameList struct {
	inOrder []string
	// set is nil while the names are few.
	set        map[string]bool
	dictionary *spell.Dictionary
	filled     bool
}

const fewNames = 8

func (l *nameList) has(name string) bool {
	if l.set == nil {
		return slices.Contains(l.inOrder, name)
	}
	return l.set[name]
}

func (l *nameList) add(names ...string) {
	l.inOrder = slices.Grow(l.inOrder, len(names))
	for _, name := range names {
		if !l.has(name) {
			l.inOrder = append(l.inOrder, name)
		}
		if l.set == nil && len(l.inOrder) > fewNames {
			l.set = map[string]bool{}
		}
		for l.set != nil && len(l.set) < len(l.inOrder) {
			l.set[l.inOrder[len(l.set)]] = true
		}
	}
}

// once fills the list when it is first needed.
func (l *nameList) once(fill func()) *nameList {
	if !l.filled {
		fill()
		l.inOrder, l.filled = slices.Clip(l.inOrder), true
	}
	return l
}

func (l *nameList) spelling() *spell.Dictionary {
	if l.dictionary == nil {
		l.dictionary = spell.NewDictionary(l.inOrder)
	}
	return l.dictionary
}

// Names returns the declared properties in the order written, those of a base
// before those that extend it. A property whose schema is false is forbidden, not declared.
// The caller must not change this list, or the others of v.
func (v *Variant) Names() []string { return v.declaredNames().inOrder }

// Declares reports whether name is among Names.
func (v *Variant) Declares(name string) bool { return v.declaredNames().has(name) }

// ClosestName returns the one of Names that word is most likely a slip for.
func (v *Variant) ClosestName(word string) (string, bool) {
	return v.declaredNames().spelling().Closest(word)
}

// GuessName is ClosestName with the rivals of its answer.
func (v *Variant) GuessName(word string) spell.Guess { return v.declaredNames().spelling().Guess(word) }

func (v *Variant) declaredNames() *nameList {
	return v.names.once(func() {
		schemas := v.Everywhere()
		if len(v.Parts) > 1 && v.Parts[0].Properties != nil && v.Parts[0].Ref != nil {
			schemas = slices.Concat(v.Parts[1:], v.Parts[:1], v.Conditional)
		}
		for _, s := range schemas {
			for _, p := range s.Properties {
				if !p.Schema.IsNothing() && s.Types.OrAny().Has(canon.Object) {
					v.names.add(p.Name)
				}
			}
		}
	})
}

// Forbidden returns the properties whose schema is false.
func (v *Variant) Forbidden() []string { return v.forbiddenNames().inOrder }

// Forbids reports whether name is among Forbidden.
func (v *Variant) Forbids(name string) bool { return v.forbiddenNames().has(name) }

func (v *Variant) forbiddenNames() *nameList {
	return v.forbidden.once(func() {
		for _, s := range v.Parts {
			for _, p := range s.Properties {
				if p.Schema.IsNothing() {
					v.forbidden.add(p.Name)
				}
			}
		}
	})
}

// Required returns the properties that must be present.
func (v *Variant) Required() []string { return v.requiredNames().inOrder }

// Requires reports whether name is among Required.
func (v *Variant) Requires(name string) bool { return v.requiredNames().has(name) }

func (v *Variant) requiredNames() *nameList {
	return v.required.once(func() {
		for _, s := range v.Parts {
			v.required.add(s.Required...)
		}
	})
}

// Keys returns Names, and every other name that is or may become required.
func (v *Variant) Keys() []string { return v.keyNames().inOrder }

// HasKey reports whether name is among Keys.
func (v *Variant) HasKey(name string) bool { return v.keyNames().has(name) }

func (v *Variant) keyNames() *nameList {
	return v.keys.once(func() {
		v.keys.add(v.Names()...)
		for _, s := range v.Everywhere() {
			v.keys.add(s.Required...)
			for _, d := range s.Dependents {
				v.keys.add(d.Name)
				v.keys.add(d.Required...)
			}
		}
	})
}
