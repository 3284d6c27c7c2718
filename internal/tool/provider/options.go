package provider

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

var invalidOption = Book.Rule("invalid-option")

// UnknownTargets has a finding for each of names that [Check] would pass over.
func UnknownTargets(c *model.Contract, names []string) (findings []diag.Finding) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if err := ValidateTargets([]string{name}); err != nil {
			findings = append(findings, InvalidOption(c, err.Error(), "targets", name))
		}
	}
	return findings
}

// InvalidOption is how a function of the library that returns no error refuses one of its options.
func InvalidOption(c *model.Contract, message string, identity ...string) diag.Finding {
	d := finding.Draft{Rule: invalidOption, Span: c.Span(source.Span{}), Message: message, Identity: identity}
	d.Path = facts.Path{}.Key("options")
	return finding.New(&d)
}
