package gate

import (
	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// coverageOf says what a check of contracts, each on its own, looks at.
func coverageOf(contracts ...*compile.Contract) *report.Coverage {
	coverage := &report.Coverage{LeftOut: []report.Omission{}}
	for _, contract := range contracts {
		coverage.Tools += len(modelOf(contract).Tools)
		addOmissions(coverage, modelOf(contract), modelOf(contract).Omissions())
	}
	return coverage
}

// coverageOfComparison says what a comparison of two versions looks at.
func coverageOfComparison(baseline report.Baseline, before, after *compile.Contract) *report.Coverage {
	old, now := modelOf(before), modelOf(after)
	coverage := coverageOf(after, before)
	coverage.Baseline, coverage.Tools = &baseline, 0
	oldTools, newTools := old.ByName(), now.ByName()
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

func addOmissions(coverage *report.Coverage, contract *model.Contract, omissions []model.Omission) {
	for _, omission := range omissions {
		told := report.Omission{What: omission.What}
		if omission.Part != nil {
			told.Position = new(contract.Span(omission.Part.Span()).Position)
		}
		coverage.LeftOut = append(coverage.LeftOut, told)
	}
}
