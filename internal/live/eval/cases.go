package eval

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A testCase is one thing that a model is scored on: a trigger, or the recovery from a mock error.
type testCase struct {
	// tool is "" for a request that must call nothing.
	tool   string
	source *source.Node
	// trigger is as written, and question as sent.
	trigger  model.Trigger
	question string
	expected []expectation
	// failure is set in place of those three.
	failure *model.MockError
}

// name is what reports and the cassette call the case.
func (c *testCase) name() string {
	if c.failure != nil {
		return "mock error " + spell.Quote(c.failure.Name) + " of " + spell.Quote(c.tool)
	}
	return "trigger " + jsonvalue.Brief(c.question)
}

// A group holds the cases of one tool. Its mock errors answer the calls that its triggers have led to.
type group struct {
	tool               string
	triggers, failures []*testCase
}

func (g group) cases() []*testCase { return slices.Concat(g.triggers, g.failures) }

// A Gap is something that was not run, or not compared. Its source may be nil.
type Gap struct {
	Tool, What string
	Source     *source.Node
}

// groupsOf returns the cases of a contract, and what keeps it from having more.
func groupsOf(contract *model.Contract) (groups []group, gaps []Gap) {
	var f filler
	for _, tool := range contract.Tools {
		g := group{tool: tool.Name}
		for _, trigger := range tool.Triggers {
			if c, unfilled := f.fill(tool, trigger); c != nil {
				g.triggers = append(g.triggers, c)
			} else {
				what := "trigger " + jsonvalue.Brief(trigger.Text) + " (no example, default, enum or given value for " +
					unfilled + ")"
				gaps = append(gaps, Gap{tool.Name, what, trigger.Source})
			}
		}
		if g.triggers == nil {
			gaps = append(gaps, Gap{tool.Name, tool.Name + " (no trigger to run)", tool.Source})
			continue
		}
		for i := range tool.MockErrors {
			c := &testCase{tool: tool.Name, source: tool.MockErrors[i].Source, failure: &tool.MockErrors[i]}
			if c.failure.Expected.IsZero() {
				gaps = append(gaps, Gap{tool.Name, c.name() + " (no recovery is expected)", c.source})
			} else {
				g.failures = append(g.failures, c)
			}
		}
		groups = append(groups, g)
	}
	for _, trigger := range contract.NoCallTriggers {
		groups = append(groups, group{
			triggers: []*testCase{{source: trigger.Source, trigger: trigger, question: trigger.Text}},
		})
	}
	return groups, gaps
}

// A filler finds values for placeholders. It makes none up, since a model's answer to an "x" measures nothing.
type filler struct {
	views     shape.Views
	validator validate.Validator
}

// fill returns the case for a trigger, or else a placeholder that has no value.
func (f *filler) fill(tool *model.Tool, trigger model.Trigger) (_ *testCase, unfilled string) {
	root := f.views.Of(tool.Args())
	c := &testCase{tool: tool.Name, source: trigger.Source, trigger: trigger}
	for _, given := range jsonvalue.Sorted(trigger.Args) {
		c.expected = append(c.expected, expect(root, []string{given.Key}, given.Value))
	}
	var question strings.Builder
	end := 0
	for start, written := range model.Placeholders(trigger.Text) {
		question.WriteString(trigger.Text[end : start-len("{")])
		end = start + len(written) + len("}")
		path := pathOf(root, written)
		if given := valuesAt(trigger.Args, path); given != nil {
			question.WriteString(spoken(given))
		} else if value := f.valueFor(tool, root, path); value != nil {
			c.expected = append(c.expected, expect(root, path, value))
			question.WriteString(spoken(value))
		} else {
			unfilled = "{" + written + "}"
		}
	}
	c.question = question.String() + trigger.Text[end:]
	if unfilled != "" {
		return nil, unfilled
	}
	return c, ""
}

// valueFor returns the first valid value that the contract has for a path, or nil.
func (f *filler) valueFor(tool *model.Tool, root *shape.Place, path []string) any {
	var called []any
	for _, call := range tool.ExampleCalls {
		called = append(called, valuesAt(call.Args, path)...)
	}
	for _, place := range placesAt(root, path) {
		candidates := slices.Concat(examplesOf(place), called, usualValuesOf(place))
		for _, items := range itemsOf(place) {
			for _, item := range slices.Concat(examplesOf(items), usualValuesOf(items)) {
				candidates = append(candidates, []any{item})
			}
		}
		for _, value := range candidates {
			if problems, err := f.validator.Problems(place.Schema(), value); spoken(value) != "" && problems == nil && err == nil {
				return value
			}
		}
	}
	return nil
}

func examplesOf(place *shape.Place) []any {
	examples, _ := noted(place, "examples").([]any)
	return append(slices.Clip(examples), noted(place, "example"))
}

// usualValuesOf returns the default, and then the values of an enum. Nobody asks for something with "false".
func usualValuesOf(place *shape.Place) []any {
	listed, _ := place.Values()
	return append([]any{noted(place, "default")}, slices.DeleteFunc(slices.Clone(listed), func(value any) bool {
		_, isFlag := value.(bool)
		return isFlag
	})...)
}

func noted(place *shape.Place, keyword string) (value any) {
	if holder := place.Noted(keyword); holder != nil {
		value, _ = holder.Note(keyword)
	}
	return value
}

// spoken writes a value as a user would. It is "" for one that says nothing.
func spoken(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return strings.TrimSpace(value)
	case []any:
		var words []string
		for _, item := range value {
			if word := spoken(item); word != "" {
				words = append(words, word)
			}
		}
		return strings.Join(words, ", ")
	}
	return jsonvalue.String(value)
}
