package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A side is one schema document, with the way in which findings name its parts.
type side struct {
	doc     *canon.Document
	prefix  string
	invalid diag.Rule
	// unit is the keyword whose members are reported on their own, with the message for one of them.
	unit, unitMessage string
	message           string
	// rootTypes are the types that the root may have.
	rootTypes canon.Types
}

func argsSide(tool *model.Tool) side {
	return side{
		doc: tool.Input(), prefix: ".args", invalid: invalidArgSchema, rootTypes: canon.AnyType,
		unit: "properties", unitMessage: "argument %s has an invalid schema", message: "the argument schema is invalid",
	}
}

func (p *pass) outputSide() side {
	s := side{doc: p.tool.Result(), prefix: ".output_schema", invalid: invalidOutputSchema, message: "output_schema is not a supported schema"}
	if p.contract.IsContract() {
		s.rootTypes = canon.Object
	}
	return s
}

func sharedSide(shared *canon.Document) side {
	return side{doc: shared, prefix: "$defs", invalid: invalidDefinition, unit: "$defs", unitMessage: "definition %s has an invalid schema"}
}

// path names a part of the document, given the tokens of its JSON Pointer.
func (s side) path(tokens []string) string {
	if len(tokens) > 1 && tokens[0] == s.unit {
		tokens = tokens[1:]
	}
	return strings.Join(append([]string{s.prefix}, tokens...), ".")
}

func (p *pass) checkSchemaFaults(s side) {
	faults := slices.Concat(s.doc.Faults, s.rootTypeFault())
	if len(faults) > 1 {
		s.sortByUnit(faults)
	}
	// One finding covers all that is invalid in an argument, as in ToolProbe 0.1.0.
	reported := map[string]int{}
	for _, fault := range faults {
		if fault.Kind != canon.Invalid {
			p.reportFault(s, fault)
			continue
		}
		path, message := s.prefix, s.message
		if name, ok := s.unitOf(fault); ok {
			path, message = s.path(fault.Path[:2]), fmt.Sprintf(s.unitMessage, spell.Quote(name))
		}
		detail := fault.Message
		if _, ok := reported[path]; ok {
			detail = fmt.Sprintf("also at %d:%d: %s", fault.Pos.Line, fault.Pos.Column, detail)
		} else {
			reported[path] = len(p.findings)
			p.reportf(s.invalid, path, fault.Pos, "%s", message)
		}
		finding := &p.findings[reported[path]]
		finding.Details = append(finding.Details, detail)
	}
}

func (s side) unitOf(fault canon.Fault) (string, bool) {
	if len(fault.Path) < 2 || fault.Path[0] != s.unit {
		return "", false
	}
	return fault.Path[1], true
}

// sortByUnit orders faults as their arguments are written, since references are resolved last.
func (s side) sortByUnit(faults []canon.Fault) {
	ranks := map[string]int{}
	for i, unit := range s.doc.Root.Source.Get(s.unit).Each {
		ranks[unit.Key] = i + 1
	}
	rank := func(fault canon.Fault) int {
		if name, ok := s.unitOf(fault); ok {
			return ranks[name]
		}
		return 0
	}
	slices.SortStableFunc(faults, func(a, b canon.Fault) int { return cmp.Compare(rank(a), rank(b)) })
}

func (p *pass) reportFault(s side, fault canon.Fault) {
	rule := map[canon.FaultKind]diag.Rule{
		canon.Unresolved: unresolvedRef, canon.Misspelt: misspeltKey, canon.Unknown: unknownKey, canon.Ignored: ignoredValue,
	}[fault.Kind]
	if fault.Kind == canon.Misspelt && !p.contract.IsContract() {
		rule.Severity = diag.SeverityWarning // JSON Schema allows any keyword, and a generator may mean this one.
	}
	p.reportf(rule, s.path(fault.Path), fault.Pos, "%s", fault.Message)
}

func (s side) rootTypeFault() []canon.Fault {
	for part := s.doc.Root; part != nil && s.rootTypes != 0; part = part.Ref {
		if part.Types != 0 && (!part.Types.Has(canon.Object) || part.Types&^s.rootTypes != 0) {
			message := "the root must be an object, not " + part.Types.String() + "; wrap the value in a property"
			return []canon.Fault{{Kind: canon.Invalid, Pos: part.At("type"), Message: message}}
		}
	}
	return nil
}
