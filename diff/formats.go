package diff

import (
	"slices"
	"sync"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// Unless formats are asserted, they decide no verdict. But most servers enforce them, so a value that
// misses its format never worked: it makes a poor witness, and a pattern that refuses only such values is no break.

const assertHint = "if the tool enforces formats, as zod and Pydantic do, set 'formats: assert' or pass --formats assert"

func formatOf(v *shape.Variant) string {
	if part := v.Noted("format"); part != nil {
		return part.Text("format")
	}
	return ""
}

// compareFormats warns when the reader expects a format that the writer does not promise.
func (s *sideDiff) compareFormats(places pair[*shape.Place], at site) {
	writers, readers := roles(s, places)
	for _, writer := range writers.Admitting(canon.String | canon.Number) {
		candidates := readers.Admitting(writer.Types & (canon.String | canon.Number))
		if len(candidates) == 0 || slices.ContainsFunc(candidates, func(v *shape.Variant) bool {
			return formatOf(v) == "" || formatOf(v) == formatOf(writer)
		}) {
			continue
		}
		named := candidates[0].Noted("format")
		if named.Format != nil {
			continue // The search for breaks has judged it.
		}
		variants := versions(s, writer, candidates[0])
		c := s.report(changedFormat, at.at(keywordsAt(variants, "format")), formatChange(variants))
		c.detail(onlyIf(named.NamedFormat() != nil, assertHint))
	}
}

func formatChange(variants pair[*shape.Variant]) phrase {
	return textChange("format", mapPair(variants, formatOf))
}

// wellFormatted returns the writer's schema with its formats asserted, plainly and then in full.
// Each copy is made when it is first needed, and is nil if there are no formats.
func (s *sideDiff) wellFormatted() (copies []func() *canon.Schema) {
	writer, _ := roles(s, s.schemas)
	for _, isPlain := range []bool{true, false} {
		copies = append(copies, sync.OnceValue(func() *canon.Schema {
			if !writer.HasFormats() {
				return nil
			}
			return (&canon.Assertion{IsPlain: isPlain}).Schema(writer)
		}))
	}
	return copies
}

// fittingFormats narrows the goal of a witness to values that have their formats, if there is one.
func (s *sideDiff) fittingFormats(goal *canon.Schema, found subset.Result) (*canon.Schema, subset.Result) {
	for _, formatted := range s.formatted {
		if formatted() == nil {
			break
		}
		narrowed := canon.All(goal, formatted())
		if s.spareSolver.Fits(found.Value, narrowed) {
			return narrowed, found
		}
		if better := s.spareSolver.Find(narrowed); better.Status == subset.Found {
			return narrowed, better
		}
	}
	return goal, found
}

// checkPatternKeyword only warns of a pattern that spells out the writer's format, as newer generators write it.
func (c *demandCheck) checkPatternKeyword(part *canon.Schema) {
	demand := &canon.Schema{Pattern: part.Pattern}
	made := c.complaintAt(patternChange(versions(c.sideDiff, patternOf(c.writer), part.Pattern.Source)), "pattern")
	named := c.writer.Noted("format")
	if named == nil || named.Format != nil || named.NamedFormat() == nil {
		c.putAlone(demand, made)
		return
	}
	formatted := canon.All(c.at.context, &canon.Schema{Format: pattern.OfPlainFormat(named.Text("format"))})
	isSpelling := c.spareSolver.Find(formatted, canon.Not(demand)).Status == subset.Empty &&
		c.spareSolver.Find(formatted).Status == subset.Found
	if !isSpelling || !c.mayFail(c.at, demand) {
		c.putAlone(demand, made)
		return
	}
	warning := c.report(changedFormat, made.at, made.what)
	warning.detail("it takes every ordinary value of the format " + spell.Quote(named.Text("format"))).detail(assertHint)
	c.met, c.at, c.hasExcused = append(c.met, demand), c.at.assuming(demand), true
}
