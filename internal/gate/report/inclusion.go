package report

import (
	"strings"

	"github.com/toolprobe/toolprobe/diff"
)

// Inclusion words whether the schema in the file b accepts every value that the one in a does.
func Inclusion(answer diff.Inclusion, a, b string) string {
	var lines []string
	switch answer.Verdict {
	case diff.Yes:
		lines = []string{"yes: " + b + " accepts every value that " + a + " does"}
	case diff.No:
		lines = []string{
			"no: " + b + " rejects a value that " + a + " accepts", "  value: " + Witness(answer.Witness),
			"  reason: " + answer.Reason,
		}
	default:
		lines = []string{"unknown: " + answer.Reason}
	}
	for _, warning := range answer.Warnings {
		lines = append(lines, "  warning: "+warning)
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(OneLine(line) + "\n")
	}
	return text.String()
}
