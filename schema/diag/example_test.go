package diag_test

import (
	"fmt"

	"github.com/toolprobe/toolprobe/schema/diag"
)

func ExampleSeverity_AtLeast() {
	for _, severity := range []diag.Severity{diag.SeverityInfo, diag.SeverityWarning, diag.SeverityError} {
		fmt.Println(severity, severity.AtLeast(diag.SeverityWarning))
	}
	// Output:
	// info false
	// warning true
	// error true
}
