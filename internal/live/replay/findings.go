package replay

import (
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

var (
	unknownTool    = diag.Rule{Code: "unknown-tool", Severity: diag.SeverityError, Summary: "A call names a tool that the contract does not have."}
	invalidCall    = diag.Rule{Code: "invalid-call", Severity: diag.SeverityError, Summary: "A call's arguments are not JSON, or do not fit their schema."}
	undeclaredArg  = diag.Rule{Code: "undeclared-arg", Severity: diag.SeverityError, Summary: "A call carries an argument or a property that the contract does not declare."}
	forbiddenArg   = diag.Rule{Code: "forbidden-arg", Severity: diag.SeverityError, Summary: "A call carries a forbidden argument."}
	invalidResult  = diag.Rule{Code: "invalid-result", Severity: diag.SeverityError, Summary: "A successful result does not fit the output schema."}
	failedRecovery = diag.Rule{Code: "failed-recovery", Severity: diag.SeverityError, Summary: "After a known failure, the assistant's next reply lacks the expected text."}
	damagedRecord  = diag.Rule{Code: "damaged-log-line", Severity: diag.SeverityWarning, Summary: "A part of the log is not valid JSON. The rest is still read."}

	unexercisedTool      = diag.Rule{Code: "unexercised-tool", Severity: diag.SeverityInfo, Summary: "No call in the log uses a tool."}
	unexercisedMockError = diag.Rule{Code: "unexercised-mock-error", Severity: diag.SeverityInfo, Summary: "No result in the log matches a mock error."}
)

// Rules returns every rule that a [Checker] applies.
func Rules() []diag.Rule {
	return []diag.Rule{unknownTool, invalidCall, undeclaredArg, forbiddenArg, invalidResult, failedRecovery, damagedRecord, unexercisedTool, unexercisedMockError}
}

// maxFaults bounds the distinct faults that are kept, since a log can invent names without end.
const maxFaults = 10_000

// A tally counts equal faults, and keeps the first of each.
type tally struct {
	order []*diag.Finding
	byKey map[[3]string]*diag.Finding
}

func (t *tally) add(rule diag.Rule, tool, path, message string, at diag.Position, detail string) {
	key := [3]string{rule.Code, path, message}
	if t.byKey[key] == nil && len(t.order) >= maxFaults {
		tool, key = "", [3]string{rule.Code, "tools", "more faults of this kind, past the limit of " + Thousands(maxFaults) + " distinct ones"}
	}
	if t.byKey[key] == nil {
		if t.byKey == nil {
			t.byKey = map[[3]string]*diag.Finding{}
		}
		f := &diag.Finding{
			Severity: rule.Severity, Code: rule.Code, Tool: strings.Clone(tool), Path: key[1], Message: key[2], Position: at, Fingerprint: model.Fingerprint(key[:]...),
		}
		if detail != "" {
			f.Details = []string{detail}
		}
		t.byKey[key], t.order = f, append(t.order, f)
	}
	t.byKey[key].Count++
}

func (t *tally) findings() (all []diag.Finding) {
	for _, counted := range t.order {
		f := *counted
		if f.Count > 1 {
			f.Details = append([]string{Thousands(f.Count) + " times, of which this is the first"}, f.Details...)
		}
		all = append(all, f)
	}
	return all
}

// Thousands writes a count for people, such as "9,870".
func Thousands(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
