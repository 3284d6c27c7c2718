package lint

import (
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
)

// Targets lists the names that Options.Targets may hold, besides "all".
func Targets() []string { return provider.TargetNames() }

// rejectionsByTool files those of the request as a whole under nil.
func rejectionsByTool(c *model.Contract, targets []string) map[*model.Tool][]provider.Rejection {
	byTool := map[*model.Tool][]provider.Rejection{}
	for _, r := range provider.Distinct(provider.Check(c, targets)) {
		byTool[r.Tool] = append(byTool[r.Tool], r)
	}
	return byTool
}

func (p *pass) reportRejections(rejections []provider.Rejection) {
	for _, r := range rejections {
		p.faults = append(p.faults, &fault{Draft: r.Draft(p.contract)})
	}
}
