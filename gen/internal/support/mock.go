package support

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A MockError is one of the contract's mock_errors.
type MockError struct {
	Tool, Name string
	Response   json.RawMessage
	// ExpectedRecovery is text that the agent's next reply must contain.
	ExpectedRecovery string
}

// Recovered reports whether an agent's reply meets the expectation.
func (e MockError) Recovered(reply string) bool { return strings.Contains(reply, e.ExpectedRecovery) }

// A MockCall is a call that a Mock has received.
type MockCall struct {
	Tool string
	Args json.RawMessage
}

type mockState struct {
	mu       sync.Mutex
	received []MockCall
	failures []MockError
}

func mockErrorsOf(specs []*toolSpec) (all []MockError) {
	for _, spec := range specs {
		for _, failure := range spec.mockErrors {
			failure.Tool = spec.Name
			all = append(all, failure)
		}
	}
	return all
}

func (m *mockState) failNext(specs []*toolSpec, tool, name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, failure := range mockErrorsOf(specs) {
		if failure.Tool == tool && failure.Name == name {
			m.failures = append(m.failures, failure)
			return nil
		}
	}
	return fmt.Errorf("tool %q has no mock error %q", tool, name)
}

func (m *mockState) calls() []MockCall {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.received)
}

func mockFailure(t *toolSpec, index int) *ToolError {
	return &ToolError{string(t.mockErrors[index].Response)}
}

func playMock[R, A any](m *mockState, t *toolSpec, args A) (answer R, err error) {
	data, err := marshalValue(&args)
	if err != nil {
		return answer, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.received = append(m.received, MockCall{t.Name, data})
	for i, failure := range m.failures {
		if failure.Tool == t.Name {
			m.failures = slices.Delete(m.failures, i, i+1)
			return answer, &ToolError{string(failure.Response)}
		}
	}
	err = t.readResult(Result{Content: t.mockSuccess}, &answer)
	return answer, err
}
