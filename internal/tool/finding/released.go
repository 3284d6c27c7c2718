package finding

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// LintFingerprint is the released recipe for a fault of a file. It hashes wording, so when a message
// or a detail must change, the released one has to be passed here instead. The tool's index is left out.
func LintFingerprint(d *Draft, details []string) string {
	path := d.Path
	if len(path) > 1 && path[0].Text == "tools" && path[1].Kind == facts.Index {
		path = path[2:]
	}
	return Hash(slices.Concat([]string{d.Rule.Code, path.String(), d.Message}, details)...)
}
