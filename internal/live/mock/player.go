package mock

import (
	"cmp"
	"sync"
	"time"

	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/scene"
)

// A player answers the valid calls of one tool, one at a time.
type player struct {
	tool  *model.Tool
	usual func() *scene.Answer
	cases []scene.Case
	// played counts the calls that each case has answered.
	played    []int
	validator validate.Validator
}

// newPlayer takes the failure that answers every call, if there is one.
func newPlayer(tool *model.Tool, failure *model.MockError) *player {
	if failure != nil {
		return &player{tool: tool, usual: func() *scene.Answer { return scene.Failure(failure) }}
	}
	cases := scene.Cases(tool)
	usual := sync.OnceValue(func() *scene.Answer { return cmp.Or(scene.Usual(tool), lastResort(tool)) })
	return &player{tool: tool, usual: usual, cases: cases, played: make([]int, len(cases))}
}

func lastResort(tool *model.Tool) *scene.Answer {
	if tool.Output() == nil {
		return &scene.Answer{Text: "{}"}
	}
	const text = "the mock found no value that fits this tool's output schema; give it a mock_success"
	return &scene.Answer{Text: text, IsError: true}
}

func (p *player) play(args any) (answer *scene.Answer, delay time.Duration) {
	for i, c := range p.cases {
		if c.Times > 0 && p.played[i] == c.Times {
			continue
		}
		fits, err := p.validator.Accepts(c.When, args)
		if err != nil {
			return &scene.Answer{Text: "the arguments could not be checked: " + err.Error(), IsError: true}, 0
		}
		if fits {
			p.played[i]++
			answer, delay = c.Answer, time.Duration(c.DelayMS)*time.Millisecond
			break
		}
	}
	if answer == nil {
		answer = p.usual()
	}
	return answer, delay
}
