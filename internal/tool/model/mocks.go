package model

import "github.com/toolprobe/toolprobe/internal/syntax/source"

// A MockError is one way in which a tool can fail.
type MockError struct {
	Source   *source.Node
	Name     string
	Response map[string]any
	// Recovery is nil when no expectation was written.
	Recovery *string
}

// RecoveryText returns the expected text, or "".
func (m MockError) RecoveryText() string {
	if m.Recovery == nil {
		return ""
	}
	return *m.Recovery
}

// The limits of a tool's mock cases.
const (
	MaxMockCases   = 1_000
	MaxMockTimes   = 1_000_000
	MaxMockDelayMS = 3_600_000
)

// A MockCase is how the mock answers some calls.
type MockCase struct {
	Source *source.Node
	When   map[string]any
	// Times is 0 for a case that is never used up.
	Times, DelayMS int
	// Result is like [Tool.MockSuccess].
	Result any
	// Error is nil for a case that succeeds.
	Error *MockError
	// Faults keep the case from being played.
	Faults []CaseFault
}

// A CaseFault says what is wrong with one field of a [MockCase].
type CaseFault struct{ Key, Text string }
