package compile

import (
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema"
)

func compileMocks(tool *model.Tool, written *schema.Tool) {
	tool.MockSuccess = mockResult(tool, written.MockSuccess)
	for i, failure := range written.MockErrors {
		response, _ := nodeOf(failure.Response).Value().(map[string]any)
		tool.MockErrors = append(tool.MockErrors, model.MockError{
			Source: &tool.Source.Get("mock_errors").Items()[i],
			Name:   failure.Name, Response: response, Recovery: failure.ExpectedRecoveryContains,
			Expected: expectedRecovery(failure),
		})
	}
	for i, own := range written.MockCases {
		c := caseCompiler{tool, model.MockCase{Source: &tool.Source.Get("mock_cases").Items()[i]}}
		switch {
		case i >= model.MaxMockCases:
			c.faultf("", "is past the limit of %s cases", spell.Thousands(model.MaxMockCases))
		case c.Source.Kind != source.Mapping:
			c.faultf("", "must be a mapping, not %s", c.Source.Kind)
		default:
			c.read(own)
		}
		tool.MockCases = append(tool.MockCases, c.MockCase)
	}
}

func expectedRecovery(failure schema.MockError) (expected model.Recovery) {
	if text := failure.ExpectedRecoveryContains; text != nil && *text != "" {
		expected.Texts = []string{*text}
	}
	if ways := failure.ExpectedRecoveryAny; ways != nil {
		expected.Texts, expected.Calls = append(expected.Texts, ways.Contains...), ways.Calls
	}
	return expected
}

func mockResult(tool *model.Tool, written schema.Value) any {
	if result := nodeOf(written); result.Is(source.Mapping) {
		return canon.ValueFor(result, tool.Output())
	}
	return nodeOf(written).Value()
}

// A caseCompiler notes a fault for each value that the parser has passed over.
type caseCompiler struct {
	tool *model.Tool
	model.MockCase
}

func (c *caseCompiler) faultf(key, format string, args ...any) {
	c.Faults = append(c.Faults, model.CaseFault{Key: key, Text: fmt.Sprintf(format, args...)})
}

func (c *caseCompiler) has(key string) bool { return !c.Source.Get(key).Absent() }

func (c *caseCompiler) read(written schema.MockCase) {
	if when := nodeOf(written.When); when != nil {
		c.When = canon.ValueFor(when, c.tool.Args()).(map[string]any)
	} else if c.has("when") {
		c.faultf("when", "must be a mapping of arguments to values, not %s", c.Source.Get("when").Kind)
	}
	c.Times = c.count("times", written.Times, 1, model.MaxMockTimes)
	c.DelayMS = c.count("delay_ms", written.DelayMS, 0, model.MaxMockDelayMS)
	c.Result = mockResult(c.tool, written.Result)
	if c.Result == nil && c.has("result") {
		c.faultf("result", "must be a mapping or a string, not %s", c.Source.Get("result").Kind)
	}
	if c.has("error") {
		c.readError(written.Error)
	}
}

func (c *caseCompiler) count(key string, written *int, least, most int) int {
	if written != nil && *written >= least && *written <= most {
		return *written
	}
	if c.has(key) {
		c.faultf(key, "must be a whole number from %d to %s", least, spell.Thousands(most))
	}
	return 0
}

func (c *caseCompiler) readError(name string) {
	failures := c.tool.MockErrors
	i := slices.IndexFunc(failures, func(failure model.MockError) bool { return failure.Name == name })
	switch kind := c.Source.Get("error").Kind; {
	case c.has("result"):
		c.faultf("error", "cannot stand beside result; make two cases")
	case kind != source.String:
		c.faultf("error", "must be a string that names one of mock_errors, not %s", kind)
	case i < 0:
		names := make([]string, len(failures))
		for i, failure := range failures {
			names[i] = failure.Name
		}
		guess := spell.GuessAt(name, names)
		c.faultf("error", "names %s, which is not in mock_errors%s", spell.Quote(name), guess.Hint())
		c.Faults[len(c.Faults)-1].Guess = guess
	default:
		c.Error = &failures[i]
	}
}
