package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// Bump returns the semantic version bump that the findings of [Compare] call for:
// "major", "minor", "patch" or "none". A break is major even when it was announced or accepted.
func Bump(changes []diag.Finding) string {
	has := func(rules ...diag.Rule) bool {
		return slices.ContainsFunc(changes, func(f diag.Finding) bool {
			return slices.ContainsFunc(rules, func(rule diag.Rule) bool { return rule.Code == f.Code })
		})
	}
	switch {
	case has(slices.DeleteFunc(Rules(), func(rule diag.Rule) bool { return rule.Severity != diag.SeverityError })...):
		return "major"
	case has(addedTool, addedArg, addedProperty, addedOutputSchema, addedTrigger, argWidened, outputNarrowed,
		removedRequiredArg, removedForbiddenArg, changedDefault, changedDeprecation, lessSafeHint, schemaCollapsed):
		return "minor"
	case len(changes) > 0:
		return "patch"
	}
	return "none"
}
