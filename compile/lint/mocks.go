package lint

import (
	"fmt"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

func (p *pass) checkMockSuccess() {
	mock, output := p.tool.MockSuccess, p.tool.Output()
	if mock == nil || (output == nil && len(mock) == 0) {
		return
	}
	written := p.tool.Source.Get("mock_success")
	at, details := written.Place(), []string{"the tool has no output_schema; add one that declares the mock's fields"}
	if output != nil {
		problems, err := p.validator.Problems(output, mock)
		problems = validate.Sorted(append(problems, p.atlas.Of(output).Undeclared(mock, listsProperties, &p.validator)...))
		if len(problems) == 0 && err == nil {
			return
		}
		if details = describeProblems(problems, err); len(problems) > 0 {
			at = placeOfPath(written, problems[0].Path)
		}
	}
	p.reportf(mockMismatch, ".mock_success", at, "mock_success does not match output_schema").Details = details
}

// listsProperties closes an object for mocks. Unlike elsewhere, an empty "properties" counts.
func listsProperties(v *shape.Variant, _ bool) bool {
	return v.Find(func(s *canon.Schema) bool { return s.Properties != nil }) != nil
}

func describeProblems(problems []validate.Problem, stopped error) []string {
	var details []string
	if stopped != nil {
		details = append(details, "it could not be checked: "+stopped.Error())
	}
	for _, problem := range problems {
		details = append(details, problem.String())
	}
	return capped(details)
}

// placeOfPath follows path into n as far as it leads.
func placeOfPath(n *source.Node, path []string) source.Span {
	for _, token := range path {
		next := n.Step(token)
		if next == nil {
			break
		}
		n = next
	}
	return n.Place()
}

func (p *pass) checkMockErrors() {
	seen := map[string]bool{}
	for i, mock := range p.tool.MockErrors {
		path, name := fmt.Sprintf(".mock_errors[%d]", i), spell.Quote(mock.Name)
		if seen[mock.Name] {
			p.reportf(duplicateMockError, path, mock.Source.PlaceOf("name"), "mock error %s is defined more than once", name)
		}
		seen[mock.Name] = true
		if len(mock.Response) == 0 {
			p.reportf(emptyMockErrorResponse, path, mock.Source.PlaceOf("response"), "mock error %s has an empty response", name)
		}
		if mock.Recovery == nil {
			p.reportf(missingRecovery, path, mock.Source.Place(), "mock error %s has no expected recovery text", name)
		}
	}
}
