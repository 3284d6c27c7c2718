package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// invalidOptions reports what a caller has asked for in vain.
func invalidOptions(contract *model.Contract, opts Options) []diag.Finding {
	findings := provider.UnknownTargets(contract, opts.Targets)
	for _, code := range slices.Sorted(maps.Keys(opts.RuleOptions)) {
		for _, name := range slices.Sorted(maps.Keys(opts.RuleOptions[code])) {
			if fault := optionFault(book.Rule(code), name, opts.RuleOptions[code][name]); fault != "" {
				findings = append(findings, provider.InvalidOption(contract, fault, code, name))
			}
		}
	}
	return findings
}

// optionFault returns "" for a sound setting.
func optionFault(rule finding.Rule, name string, value int) string {
	if !slices.Contains(book.Rules(), rule) {
		return spell.Quote(rule.Code) + " is no rule of diff"
	}
	options := rule.Declared().Options
	i := slices.IndexFunc(options, func(o finding.Option) bool { return o.Name == name })
	switch {
	case i < 0:
		return rule.Code + " has no option " + spell.Quote(name)
	case value < options[i].Least || value > options[i].Most:
		return fmt.Sprintf("the option %s of %s must be from %d to %d", name, rule.Code, options[i].Least, options[i].Most)
	}
	return ""
}
