package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// Bump returns the semantic version bump that the findings of [Compare] call for:
// "major", "minor", "patch" or "none". A break is major even when it was announced or accepted.
func Bump(changes []diag.Finding) string {
	bumps := []string{"none", "patch", "minor", "major"}
	largest, known := min(len(changes), 1), book.Rules()
	for _, f := range changes {
		if rule := book.Rule(f.Code); slices.Contains(known, rule) {
			largest = max(largest, slices.Index(bumps, rule.Declared().Bump))
		}
	}
	return bumps[largest]
}
