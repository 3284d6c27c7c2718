// Package lint finds the faults of a compiled contract or tool list, all in one run.
package lint

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Options adjust [Check]. The zero value applies the rules that hold for every provider.
type Options struct {
	// Targets adds the limits of providers: any of [Targets], or "all". Other names are ignored.
	Targets []string
}

// Check returns the findings of the file as a whole, then those of each tool in file order.
func Check(contract *compile.Contract, opts Options) []diag.Finding {
	c := opaque.Open(*contract)
	whole := pass{contract: c}
	whole.checkFile()
	rejections := rejectionsByTool(c, opts.Targets)
	whole.reportRejections(rejections[nil])

	first := make(map[string]*model.Tool, len(c.Tools))
	for _, tool := range slices.Backward(c.Tools) {
		first[tool.Name] = tool
	}
	byTool := parallel.Map(c.Tools, func(tool *model.Tool) []diag.Finding {
		p := pass{contract: c, firstNamed: first, tool: tool.Borrow()}
		p.checkDuplicate()
		p.checkTool()
		p.reportRejections(rejections[tool])
		return p.findings
	})
	findings := slices.Concat(whole.findings, slices.Concat(byTool...))
	for i := range findings {
		findings[i].Fingerprint = fingerprint(findings[i])
	}
	return findings
}

// positional matches what changes when lines or tools merely move, and the date of a provider's limit.
var positional = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^tools\[\d+\]|^also at \d+:\d+: |^it is first defined on line \d+$|^\w+, checked .*`)
})

func fingerprint(f diag.Finding) string {
	parts := append([]string{f.Code, f.Path, f.Message}, f.Details...)
	for i, part := range parts {
		parts[i] = positional().ReplaceAllString(part, "")
	}
	return model.Fingerprint(parts...)
}

// A pass checks one tool, or the rest of the file when tool is nil.
type pass struct {
	contract   *model.Contract
	firstNamed map[string]*model.Tool
	tool       *model.Tool
	findings   []diag.Finding

	atlas     shape.Atlas
	solver    subset.Solver
	validator validate.Validator
}

func (p *pass) checkFile() {
	for _, skipped := range p.contract.Skipped {
		rule := invalidTool
		if skipped.BuiltIn {
			rule = builtInTool
		}
		p.reportf(rule, fmt.Sprintf("tools[%d]", skipped.Index), skipped.Pos, "%s", skipped.Reason)
	}
	if p.contract.IsContract() {
		p.checkTopLevelKeys()
	}
	if shared := p.contract.Shared; shared != nil {
		p.checkSchemaFaults(sharedSide(shared))
		p.checkSchemaValues(sharedSide(shared))
	}
}

// checkTool keeps the order of ToolProbe 0.1.0's findings.
func (p *pass) checkTool() {
	if p.contract.IsContract() {
		p.checkToolKeys()
	}
	p.checkDescription()
	p.checkArgumentsExist()
	p.checkSchemaFaults(argsSide(p.tool))
	p.checkRequiredArguments()
	p.checkTriggers()
	p.checkSchemaValues(argsSide(p.tool))
	if p.tool.Result() != nil {
		p.checkSchemaFaults(p.outputSide())
		p.checkSchemaValues(p.outputSide())
	}
	p.checkMockSuccess()
	p.checkMockErrors()
}

// reportf adds a finding. In a tool's pass, path continues the tool's own.
// The result is valid until the next report.
func (p *pass) reportf(rule diag.Rule, path string, at source.Span, format string, args ...any) *diag.Finding {
	name := ""
	if p.tool != nil {
		name, path = p.tool.Name, p.tool.LintPath()+path
	}
	p.findings = append(p.findings, p.contract.Finding(rule, name, path, at, fmt.Sprintf(format, args...)))
	return &p.findings[len(p.findings)-1]
}

// maxDetails keeps one finding from filling the screen.
const maxDetails = 10

func capped(details []string) []string {
	if len(details) <= maxDetails {
		return details
	}
	return append(details[:maxDetails], fmt.Sprintf("and %d more", len(details)-maxDetails))
}
