package lint

import (
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Targets lists the names that Options.Targets may hold, besides "all".
func Targets() []string { return provider.TargetNames() }

// rejectionsByTool files those of the request as a whole under nil.
func rejectionsByTool(c *model.Contract, targets []string) map[*model.Tool][]provider.Rejection {
	byTool := map[*model.Tool][]provider.Rejection{}
	type said struct {
		tool          *model.Tool
		path, message string
	}
	seen := map[said]bool{}
	for _, r := range provider.Check(c, targets) {
		// A provider's strict and plain targets share some limits.
		if key := (said{r.Tool, r.Path, r.Message()}); !seen[key] {
			byTool[r.Tool], seen[key] = append(byTool[r.Tool], r), true
		}
	}
	return byTool
}

func (p *pass) reportRejections(rejections []provider.Rejection) {
	for _, r := range rejections {
		rule, path := providerRules[r.Limit.Topic], r.Path
		if !r.Limit.Certain() {
			rule.Severity = diag.SeverityWarning
		}
		if r.Tool == nil {
			path = "tools"
		}
		p.reportf(rule, path, r.Pos, "%s", r.Message()).Details = r.Details()
	}
}
