package gate

import (
	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// coverageOf says what a check of contracts, each on its own, looks at.
func coverageOf(contracts ...*compile.Contract) *report.Coverage {
	coverage := &report.Coverage{LeftOut: []report.Omission{}}
	for _, contract := range contracts {
		coverage.Tools += len(modelOf(contract).AllTools())
		addOmissions(coverage, modelOf(contract), modelOf(contract).Omissions())
	}
	return coverage
}

// coverageOfComparison says what a comparison of two versions looks at.
func coverageOfComparison(baseline report.Baseline, before, after *compile.Contract) *report.Coverage {
	old, now := modelOf(before), modelOf(after)
	coverage := coverageOf(after, before)
	coverage.Baseline, coverage.Tools = &baseline, 0
	oldTools, newTools := model.ByName(old.AllTools()), model.ByName(now.AllTools())
	if now.IsContract() { // It cannot hold a tool that takes text.
		oldTools = old.ByName()
	}
	for name := range oldTools {
		if newTools[name] != nil {
			coverage.Tools++
		}
	}
	coverage.Added, coverage.Removed = len(newTools)-coverage.Tools, len(oldTools)-coverage.Tools
	addOmissions(coverage, now, now.OmissionsBeside(old))
	addOmissions(coverage, old, old.OmissionsBeside(now))
	return coverage
}

// addUnreadSchemas names the schemas that lint could not read in full, even if the configuration hides its findings.
func addUnreadSchemas(coverage *report.Coverage, faults []diag.Finding) {
	told := map[string]bool{}
	for _, f := range faults {
		if !finding.Facts(f).LeavesUnread || told[f.Tool] {
			continue
		}
		what := "a part of $defs"
		if f.Tool != "" {
			what = "a part of a schema of " + spell.Quote(f.Tool)
		}
		coverage.LeftOut, told[f.Tool] = append(coverage.LeftOut, report.Omission{What: what, Position: &f.Position}), true
	}
}

// Losses names what nothing that is made from a contract can have.
func Losses(contract *compile.Contract) []string { return modelOf(contract).Losses() }

// TaskTools names the tools that may be called as MCP tasks.
func TaskTools(contract *compile.Contract) (names []string) {
	for _, tool := range modelOf(contract).Tools {
		if tool.TakesTasks() {
			names = append(names, tool.Name)
		}
	}
	return names
}

func addOmissions(coverage *report.Coverage, contract *model.Contract, omissions []model.Omission) {
	for _, omission := range omissions {
		told := report.Omission{What: omission.What}
		if omission.Part != nil {
			told.Position = new(contract.Span(omission.Part.Span()).Position)
		}
		coverage.LeftOut = append(coverage.LeftOut, told)
	}
}
