package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// fanOut has 2^40 paths to its last definition.
func fanOut(keyword string, maxLength int) string {
	const levels = 40
	var defs strings.Builder
	for i := range levels {
		fmt.Fprintf(&defs, `"d%d": {%q: [{"$ref": "#/$defs/d%[3]d"}, {"$ref": "#/$defs/d%[3]d"}]},`, i, keyword, i+1)
	}
	return fmt.Sprintf(`{"type": "object", "properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": {%s "d%d": {"type": "string", "maxLength": %d}}}`, &defs, levels, maxLength)
}

func TestABreakBehindReferencesThatFanOutStillFails(t *testing.T) {
	t.Parallel()
	for _, keyword := range []string{"allOf", "anyOf"} {
		findings := diff.Compare(toolList(t, diag.SideArgs, fanOut(keyword, 9)), toolList(t, diag.SideArgs, fanOut(keyword, 5)), diff.Options{})
		if !slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.SeverityError }) {
			t.Errorf("%s: no error in %+v", keyword, findings)
		}
	}
}
