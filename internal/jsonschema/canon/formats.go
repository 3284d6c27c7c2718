package canon

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
)

// AssertedFormatKeyword holds [Schema.Format] in the style [Meaning].
const AssertedFormatKeyword = "x-format"

// An Assertion copies schemas so that their common formats are constraints. Parts that schemas
// share are shared by their copies. Its zero value is ready, for one goroutine at a time.
type Assertion struct {
	// Shared, when set, has copied what several documents share. It is only read.
	Shared *Assertion
	// IsPlain allows only the values of a format that any validator takes.
	IsPlain bool

	copies map[*Schema]*Schema
}

// HasFormats reports whether s or a schema below it names a format that can be asserted.
func (s *Schema) HasFormats() bool {
	return slices.ContainsFunc(s.Reachable(), func(part *Schema) bool { return part.NamedFormat() != nil })
}

// NamedFormat returns the pattern of the format that s names, asserted or not, or nil.
func (s *Schema) NamedFormat() *pattern.Pattern { return pattern.OfFormat(s.Text("format")) }

// Schema returns the copy of s.
func (a *Assertion) Schema(s *Schema) *Schema {
	if a.Shared != nil && a.Shared.copies[s] != nil {
		return a.Shared.copies[s]
	}
	if a.copies[s] == nil {
		copied := new(Schema)
		put(&a.copies, s, copied)
		*copied = s.WithChildren(func(_ Edge, child *Schema) *Schema { return a.Schema(child) })
		copied.Format = s.NamedFormat()
		if a.IsPlain {
			copied.Format = pattern.OfPlainFormat(s.Text("format"))
		}
		copied.IndexProperties()
	}
	return a.copies[s]
}

// Document returns the copy of doc, which may be nil.
func (a *Assertion) Document(doc *Document) *Document {
	if doc == nil {
		return nil
	}
	copied := &Document{Root: a.Schema(doc.Root), Faults: doc.Faults}
	for _, d := range doc.Defs {
		copied.Defs = append(copied.Defs, Definition{d.Path, a.Schema(d.Schema)})
	}
	return copied
}
