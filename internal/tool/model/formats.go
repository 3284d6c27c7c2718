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
	assert := func(read func() Schemas) func() Schemas {
		return func() Schemas {
			s, own := read(), canon.Assertion{Shared: shared}
			return Schemas{Input: own.Document(s.Input), Result: own.Document(s.Result), Args: own.Schema(s.Args)}
		}
	}
	for _, tool := range c.Tools {
		copied := *tool
		copied.ReadOnDemand(assert(func() Schemas { return tool.Borrow().Schemas() }))
		if tool.AsMeant != nil {
			copied.AsMeant = assert(tool.AsMeant)
		}
		asserting.Tools = append(asserting.Tools, &copied)
	}
	return &asserting
}
