// Package lint finds the faults of a compiled contract or tool list, all in one run.
//
// Each tool is checked by itself, and the rest of the file once. That nothing can satisfy a schema is proved by the
// engine that diff uses, and mocks and examples go to the same validator as calls do. A provider's limits and
// advice on wording apply only when [Options] ask for them.
//
// A finding may carry fixes, as edits of the text that the user wrote. This package applies none of them.
package lint

import (
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Options adjust [Check]. The zero value applies the rules that hold for every provider.
type Options struct {
	// Targets adds the limits of providers and MCP clients: any of [Targets], or "all".
	// Any other name is the error finding "invalid-option".
	Targets []string
	// ServerName is what MCP clients make a prefix of. When it is empty, the shortest prefix is assumed.
	ServerName string
	// Advice holds the codes of rules that are off by default, such as "undescribed-arg".
	// Any other is "invalid-option" too.
	Advice []string
}

// Check returns the findings of the file as a whole, then those of each tool in file order.
func Check(contract *compile.Contract, opts Options) []diag.Finding {
	c := opaque.Open(*contract)
	edits := &editor{contract: c}
	whole := pass{contract: c, editor: edits, advice: opts.Advice}
	whole.checkFile()
	rejections := rejectionsByTool(c, opts, edits)
	whole.reportRejections(rejections[nil])

	first := make(map[string]*model.Tool, len(c.Tools))
	for _, tool := range slices.Backward(c.Tools) {
		first[tool.Name] = tool
	}
	names := make([]string, len(c.Tools))
	for i, tool := range c.Tools {
		names[i] = tool.Name
	}
	toolNames := spell.NewDictionary(names)
	var alike map[*model.Tool]*model.Tool
	if whole.advice.has(similarTools) {
		alike = lookalikes(c.Tools)
	}
	byTool := parallel.Map(c.Tools, func(tool *model.Tool) []diag.Finding {
		p := pass{contract: c, advice: opts.Advice, firstNamed: first, toolNames: toolNames}
		p.editor, p.tool = edits, tool.Borrow()
		p.checkDuplicate()
		p.checkTool()
		p.checkWording()
		p.reportLookalike(alike[tool])
		p.reportRejections(rejections[tool])
		return p.findings()
	})
	for _, tool := range c.TextTools {
		p := pass{contract: c, editor: edits, tool: tool}
		p.checkParts(tool.Parts())
		p.checkHiddenInTool()
		byTool = append(byTool, p.findings())
	}
	findings := slices.Concat(provider.UnknownTargets(c, opts.Targets), whole.advice.unknown(c), whole.findings(),
		slices.Concat(byTool...))
	edits.withdrawShared(findings)
	return findings
}

// A pass checks one tool, or the rest of the file when tool is nil.
type pass struct {
	contract   *model.Contract
	advice     advice
	firstNamed map[string]*model.Tool
	toolNames  *spell.Dictionary
	tool       *model.Tool
	faults     []*fault
	// pointer is room for the tokens of one walk at a time.
	pointer [8]string

	views       shape.Views
	solver      subset.Solver
	validator   validate.Validator
	digests     canon.Digests
	definitions finding.Definitions
	unread      map[*canon.Document]bool

	// The rest is for fixes.
	editor     *editor
	members    source.Index
	listed     map[*source.Node]map[string]*source.Node
	claims     map[claim][]diag.Position
	inTriggers map[string]bool
}

func (p *pass) checkFile() {
	for _, skipped := range p.contract.Skipped {
		rule := invalidTool
		if skipped.BuiltIn {
			rule = builtInTool
		}
		p.reportf(rule, top.Key("tools").Index(skipped.Index), skipped.Entry.Span(), "%s", skipped.Reason).
			about(skipped.Entry.Outline(), skipped.Entry.Get("type").Outline())
	}
	p.checkParts(p.contract.Parts)
	if p.contract.IsContract() {
		p.checkTopLevelKeys()
	}
	if shared := p.contract.Shared; shared != nil {
		p.checkSchemaFaults(sharedSide(shared))
		p.checkSchemaValues(sharedSide(shared))
		p.checkHiddenInSchemas(sharedSide(shared))
		p.adviseOnSchemas(sharedSide(shared))
	}
	if instructions := p.contract.Instructions; spell.HasHidden(instructions.Str()) {
		p.reportHidden(top.Key("instructions"), instructions.Span(), "the instructions", instructions.Text)
	}
}

// checkWording looks at what a model reads of a tool.
func (p *pass) checkWording() {
	p.checkHiddenInTool()
	p.checkHiddenInSchemas(argsSide(p.tool))
	if p.tool.Result() != nil {
		p.checkHiddenInSchemas(p.outputSide())
	}
	p.adviseOnTool()
}

// checkTool keeps the order of ToolProbe 0.1.0's findings.
func (p *pass) checkTool() {
	if p.contract.IsContract() {
		p.checkToolKeys()
	}
	p.checkParts(p.tool.Parts())
	p.checkDescription()
	if !p.isMalformed(p.tool.Source.Get("args"), source.Mapping) {
		p.checkArgumentsExist()
		p.checkSchemaFaults(argsSide(p.tool))
		p.checkRequiredArguments()
		p.checkTriggers()
		p.checkTriggerArgs()
		p.checkExampleCalls()
		p.checkSchemaValues(argsSide(p.tool))
	}
	if p.tool.Result() != nil {
		p.checkSchemaFaults(p.outputSide())
		p.checkSchemaValues(p.outputSide())
	}
	if !p.isMalformed(p.tool.Source.Get("output_schema"), source.Mapping) {
		p.checkMockResults()
	}
	p.checkMockErrors()
	p.checkMockCases()
}

// isMalformed holds for a field that kept a contract from loading. It must not be taken for a missing one as well.
func (p *pass) isMalformed(field *source.Node, kind source.Kind) bool {
	return p.contract.IsContract() && !field.Absent() && field.Kind != kind
}

// top is the path of what a pass checks: its tool, or the file.
var top facts.Path

// reportf adds a finding. In a tool's pass, path continues the tool's own.
func (p *pass) reportf(rule finding.Rule, path facts.Path, at source.Span, format string, args ...any) *fault {
	f := &fault{Draft: &finding.Draft{Rule: rule, Span: p.contract.Span(at), Message: fmt.Sprintf(format, args...)}}
	f.Path = path
	if p.tool != nil {
		f.Path = p.tool.LintPath().Then(path...)
	}
	p.faults = append(p.faults, f)
	return f
}

// about adds what tells the fault from others of its rule at its path.
func (f *fault) about(parts ...string) *fault {
	f.Identity = append(f.Identity, parts...)
	return f
}

func (p *pass) findings() (all []diag.Finding) {
	p.withdrawRivals()
	for _, f := range p.faults {
		all = append(all, finding.New(f.fingerprinted()))
	}
	return all
}
