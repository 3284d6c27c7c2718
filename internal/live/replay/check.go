package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Checker holds logs to a contract.
type Checker struct {
	reader
	contract   *model.Contract
	showValues bool
	judge
	tally tally
	// exercised holds each tool that was called, as {name}, and each mock error that was met, as {tool, name}.
	exercised map[[2]string]bool
}

// NewChecker returns a Checker whose findings quote nothing of a log's values, unless showValues is set.
func NewChecker(contract *model.Contract, showValues bool) *Checker {
	c := &Checker{contract: contract, showValues: showValues, exercised: map[[2]string]bool{}}
	c.reader = newReader(c, contract)
	return c
}

func (c *Checker) damage(at diag.Position, limit string) {
	message := "a line is not valid JSON, so it was passed over"
	if limit != "" {
		message = "a record was passed over: " + limit
	}
	c.tally.add(damagedRecord, "", at.File, message, at, "")
}

func (c *Checker) call(at diag.Position, e event) {
	tool, path := c.tools[e.name], "tools."+e.name
	if tool == nil {
		c.tally.add(unknownTool, e.name, path, "tool "+spell.Quote(e.name)+" is not in the contract", at, "")
		return
	}
	if c.exercised[[2]string{tool.Name}] = true; e.unrecorded {
		return
	}
	if canon.TypeOf(e.content) != canon.Object {
		c.tally.add(invalidCall, tool.Name, path+".args", "the arguments are not a JSON object", at, c.shown(e.value.Value()))
		return
	}
	problems, err := c.problems(tool.Args(), e.content)
	if err != nil {
		c.tally.add(invalidCall, tool.Name, path+".args", "the arguments could not be checked: "+err.Error(), at, "")
		return
	}
	place := c.atlas.Of(tool.Args())
	for _, problem := range append(problems, c.undeclared(tool, e.content)...) {
		rule := invalidCall
		switch isBanned := problem.Keyword == "false" || problem.Keyword == "not"; {
		case isBanned && len(problem.Path) == 1 && slices.ContainsFunc(place.Variants(), func(v *shape.Variant) bool { return slices.Contains(v.Forbidden(), problem.Path[0]) }):
			rule, problem.Rule = forbiddenArg, "is forbidden"
		case problem.Keyword == "undeclared" || (problem.Keyword == "false" && len(problem.Path) == 1):
			rule = undeclaredArg
		}
		c.report(rule, tool, path+".args"+c.pathOf(problem, tool.Args(), e.content), problem, at)
	}
}

func (c *Checker) shown(v any) string {
	if !c.showValues {
		return ""
	}
	return "the first was " + jsonvalue.Brief(v)
}

func (c *Checker) report(rule diag.Rule, tool *model.Tool, path string, problem validate.Problem, at diag.Position) {
	value := ""
	if problem.HasValue {
		value = c.shown(problem.Value)
	}
	c.tally.add(rule, tool.Name, path, problem.Rule, at, value)
}

func (c *Checker) result(at diag.Position, name string, e event) *expectation {
	tool := c.tools[name]
	if tool == nil {
		return nil
	}
	for _, mock := range tool.MockErrors {
		if mock.Name == e.text || isMockError(mock, e.content, e.value.Str()) {
			if c.exercised[[2]string{tool.Name, mock.Name}] = true; mock.RecoveryText() == "" {
				return nil
			}
			return &expectation{mock.Name, mock.RecoveryText()}
		}
	}
	if !e.isError && !e.unrecorded && tool.Output() != nil {
		c.checkOutput(at, tool, e)
	}
	return nil
}

func (c *Checker) checkOutput(at diag.Position, tool *model.Tool, e event) {
	path, value := "tools."+tool.Name+".output_schema", e.content
	switch {
	case e.unstructured:
		c.tally.add(invalidResult, tool.Name, path, "the result has no structuredContent", at, "")
		return
	case e.parsed == nil:
		value = e.value.Str() // An output schema may ask for text.
	case !e.isFlagged && c.tellsOfFailure(tool, e.parsed):
		return
	}
	switch problems, err := c.problems(tool.Output(), value); {
	case err != nil:
		c.tally.add(invalidResult, tool.Name, path, "the result could not be checked: "+err.Error(), at, "")
	case e.parsed == nil && len(problems) > 0:
		c.tally.add(invalidResult, tool.Name, path, "the result is not JSON", at, c.shown(e.value.Value()))
	default:
		for _, problem := range problems {
			c.report(invalidResult, tool, path+c.pathOf(problem, tool.Output(), value), problem, at)
		}
	}
}

// tellsOfFailure guesses, since OpenAI has no flag for a failure and elsewhere it is optional.
func (c *Checker) tellsOfFailure(tool *model.Tool, result *source.Node) bool {
	told := first(result, "error")
	if told == nil || told.Value() == false || told.Value() == "" {
		return false
	}
	return !slices.ContainsFunc(c.atlas.Of(tool.Output()).Variants(), func(v *shape.Variant) bool { return v.Declares("error") })
}

// isMockError matches a result that has all of the mock's response, perhaps under "error",
// or that is just the text of a response with one field.
func isMockError(mock model.MockError, value any, text string) bool {
	object, _ := value.(map[string]any)
	inner, _ := object["error"].(map[string]any)
	has := func(result map[string]any) bool {
		for key, want := range mock.Response {
			if got, ok := result[key]; !ok || !jsonvalue.Equal(got, want) {
				return false
			}
		}
		return len(mock.Response) > 0
	}
	for _, only := range mock.Response {
		if len(mock.Response) == 1 && text != "" && jsonvalue.Equal(only, strings.TrimSpace(text)) {
			return true
		}
	}
	return has(object) || has(inner)
}

func (c *Checker) reply(at diag.Position, tool string, owed expectation, text string) {
	if !strings.Contains(text, owed.text) {
		message := fmt.Sprintf("the reply after %s does not contain %s", spell.Quote(owed.mockError), spell.Quote(owed.text))
		c.tally.add(failedRecovery, tool, "tools."+tool+".mock_errors."+owed.mockError, message, at, c.shown(text))
	}
}

// Findings returns the faults in the order in which they first came, then what the logs never exercised.
func (c *Checker) Findings() []diag.Finding {
	findings := c.tally.findings()
	add := func(rule diag.Rule, tool *model.Tool, path string, at source.Span, message string) {
		f := c.contract.Finding(rule, tool.Name, "tools."+tool.Name+path, at, message)
		f.Fingerprint = model.Fingerprint(f.Code, f.Path)
		findings = append(findings, f)
	}
	for _, tool := range c.contract.Tools {
		if !c.exercised[[2]string{tool.Name}] {
			add(unexercisedTool, tool, "", tool.Source.PlaceOf("name"), "the log never calls this tool")
		}
		for _, mock := range tool.MockErrors {
			if !c.exercised[[2]string{tool.Name, mock.Name}] {
				add(unexercisedMockError, tool, ".mock_errors."+mock.Name, mock.Source.Place(), "the log never has this failure")
			}
		}
	}
	return findings
}
