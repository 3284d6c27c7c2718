package diff

import (
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// newlyRejected reports what a target rejects in a tool that it took before, or in a new one.
func newlyRejected(contracts pair[*model.Contract], targets []string) (findings []diag.Finding) {
	type subject struct{ target, tool string }
	subjectOf := func(r provider.Rejection) subject {
		if r.Tool == nil {
			return subject{target: r.Target}
		}
		return subject{r.Target, r.Tool.Name}
	}
	wasRejected := map[subject]bool{}
	for _, r := range provider.Check(contracts.old, targets) {
		wasRejected[subjectOf(r)] = wasRejected[subjectOf(r)] || r.Limit.Certain()
	}
	seen := map[[2]string]bool{}
	for _, r := range provider.Check(contracts.new, targets) {
		tool, path := subjectOf(r).tool, "tools"
		if tool != "" {
			path += "." + tool + r.Path
		}
		if key := [2]string{path, r.Message()}; r.Limit.Certain() && !wasRejected[subjectOf(r)] && !seen[key] {
			seen[key] = true
			finding := contracts.new.Finding(rejectedByProvider, tool, path, r.Pos, r.Message())
			finding.Details, finding.Fingerprint = r.Details(), model.Fingerprint(finding.Code, path, finding.Message)
			findings = append(findings, finding)
		}
	}
	return findings
}
