// Package scene turns a tool's mocks into what is played, for the mock server and the generated mocks alike.
//
// A case's condition becomes a schema and its answer becomes text. So a player needs only its validator and a
// count for each case, and lint can ask the engine which calls reach one.
package scene

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A Case is played for a valid call that fits When, unless it is used up or an earlier one is played.
type Case struct {
	When *canon.Schema
	// Times is 0 for a case that is never used up.
	Times, DelayMS int
	// Answer is nil where the case gives the [Usual] one.
	Answer *Answer
}

// An Answer is what the model reads. Only the success of a tool without an output schema is not JSON.
type Answer struct {
	Text            string
	IsJSON, IsError bool
}

// Cases leaves out those with faults, which a configuration may have let pass.
func Cases(tool *model.Tool) (cases []Case) {
	for _, written := range tool.MockCases {
		if written.Faults != nil {
			continue
		}
		c := Case{When: Matching(written.When), Times: written.Times, DelayMS: written.DelayMS}
		if written.Error != nil {
			c.Answer = Failure(written.Error)
		} else if written.Result != nil {
			c.Answer = answer(tool, written.Result)
		}
		cases = append(cases, c)
	}
	return cases
}

// Usual returns the answer to a call that no case takes.
// It is nil when the contract gives none and none can be made up.
func Usual(tool *model.Tool) *Answer { return answer(tool, tool.MockSuccess) }

// Failure returns the answer that plays a mock error.
func Failure(failure *model.MockError) *Answer {
	return &Answer{Text: jsonvalue.String(failure.Response), IsJSON: true, IsError: true}
}

func answer(tool *model.Tool, written any) *Answer {
	if tool.Output() == nil {
		if text, isText := written.(string); isText {
			return &Answer{Text: text}
		}
		return nil
	}
	fields, _ := written.(map[string]any)
	if value, ok := sample.Result(tool.Output(), fields); ok {
		return &Answer{Text: jsonvalue.String(value), IsJSON: true}
	}
	return nil
}
