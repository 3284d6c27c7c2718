package model

import (
	"cmp"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// AnnotatingFormats returns the contract that [Contract.AssertingFormats] was given, or else c.
func (c *Contract) AnnotatingFormats() *Contract { return cmp.Or(c.annotating, c) }

// AssertingFormats returns the contract with its common formats as constraints.
func (c *Contract) AssertingFormats() *Contract {
	if c.AssertsFormats {
		return c
	}
	asserting, shared := *c, new(canon.Assertion)
	asserting.AssertsFormats, asserting.Shared, asserting.Tools = true, shared.Document(c.Shared), nil
	asserting.annotating = c
	for _, tool := range c.Tools {
		asserting.Tools = append(asserting.Tools, tool.readingFrom(assertingReader{tool.schemas.reader, shared}, false))
	}
	return &asserting
}

type assertingReader struct {
	SchemaReader
	shared *canon.Assertion
}

func (r assertingReader) Read(asMeant bool) Schemas {
	s, own := r.SchemaReader.Read(asMeant), canon.Assertion{Shared: r.shared}
	return Schemas{Input: own.Document(s.Input), Result: own.Document(s.Result), Args: own.Schema(s.Args)}
}

func (r assertingReader) WithoutOutput() SchemaReader {
	return assertingReader{r.SchemaReader.WithoutOutput(), r.shared}
}
