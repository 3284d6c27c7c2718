package model

import (
	"sync"
	"sync/atomic"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// Schemas are the canonical schemas of a tool.
type Schemas struct {
	Input, Result *canon.Document
	Args          *canon.Schema
}

// A SchemaReader gives a tool's schemas. They outweigh the rest of it, so those of a list are read on demand.
type SchemaReader interface {
	// Read may read afresh. With asMeant, it leaves out the slips whose meaning is evident.
	Read(asMeant bool) Schemas
	// Parts returns those in the schemas that the tool does not list itself.
	Parts() []Part
	// Faultless is nil, or turns true once the schemas were read whole and without a fault.
	Faultless() *atomic.Bool
	// WithoutOutput returns a reader of the arguments alone.
	WithoutOutput() SchemaReader
}

// Read makes s the [SchemaReader] of a tool that is read at once.
func (s Schemas) Read(bool) Schemas { return s }

// Parts is part of [SchemaReader].
func (Schemas) Parts() []Part { return nil }

// Faultless is part of [SchemaReader].
func (Schemas) Faultless() *atomic.Bool { return nil }

// WithoutOutput is part of [SchemaReader].
func (s Schemas) WithoutOutput() SchemaReader { return Schemas{Input: s.Input, Args: s.Args} }

// keptSchemas reads once.
type keptSchemas struct {
	reader  SchemaReader
	asMeant bool
	once    sync.Once
	read    Schemas
}

// SetSchemas is for a tool that is being made.
func (t *Tool) SetSchemas(reader SchemaReader) { t.schemas = &keptSchemas{reader: reader} }

func (t *Tool) readingFrom(reader SchemaReader, asMeant bool) *Tool {
	copied := *t
	copied.schemas = &keptSchemas{reader: reader, asMeant: asMeant}
	return &copied
}

// Borrow returns a copy for one pass, so that schemas read on demand are freed with it.
func (t *Tool) Borrow() *Tool { return t.readingFrom(t.schemas.reader, t.schemas.asMeant) }

// BorrowAsMeant is [Tool.Borrow] for a comparison, where the repair of a slip must not pass for a change.
func (t *Tool) BorrowAsMeant() *Tool { return t.readingFrom(t.schemas.reader, true) }

// WithoutOutput returns a copy that has no output schema.
func (t *Tool) WithoutOutput() *Tool {
	return t.readingFrom(t.schemas.reader.WithoutOutput(), t.schemas.asMeant)
}

// IsKnownFaultless reports whether the schemas were read whole, and had no fault. That spares reading them to ask.
func (t *Tool) IsKnownFaultless() bool {
	faultless := t.schemas.reader.Faultless()
	return faultless != nil && faultless.Load()
}

// ShareFaultless makes t known as faultless if other is. The caller knows that t has no fault which other lacks.
func (t *Tool) ShareFaultless(other *Tool) {
	if faultless := t.schemas.reader.Faultless(); faultless != nil && other.IsKnownFaultless() {
		faultless.Store(true)
	}
}

// Schemas reads the tool's schemas, if that is yet to be done.
func (t *Tool) Schemas() Schemas {
	kept := t.schemas
	kept.once.Do(func() { kept.read = kept.reader.Read(kept.asMeant) })
	return kept.read
}

// Input returns the argument schema as declared.
func (t *Tool) Input() *canon.Document { return t.Schemas().Input }

// Args returns the argument schema with Forbidden ruled out.
func (t *Tool) Args() *canon.Schema { return t.Schemas().Args }

// Result returns nil when the tool declares no output.
func (t *Tool) Result() *canon.Document { return t.Schemas().Result }

// Output returns the output schema, or nil.
func (t *Tool) Output() *canon.Schema {
	if result := t.Result(); result != nil {
		return result.Root
	}
	return nil
}
