package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// Decode fills a Contract from a document that [Read] returned. A field of the wrong
// shape is an error, of type *diag.Error, that names file and leads on to any others.
//
// Unknown keys are passed over, and so are malformed values of the fields that
// ToolProbe 0.1.0 did not have, since it accepted those files. Lint reports both.
func Decode(file string, document Value) (*Contract, error) {
	contract, err := DecodePartial(file, document)
	if err != nil {
		return nil, err
	}
	return contract, nil
}

// DecodePartial is like [Decode], but with an error it also returns the contract without the
// faulty fields. That is nil only when the document is no contract of this version.
func DecodePartial(file string, document Value) (*Contract, error) {
	d := decoder{source.Faults{File: file}}
	contract := d.contract(document.node())
	return contract, d.Err()
}

type decoder struct{ source.Faults }

// A record is a mapping with its path, such as "tools[0]".
type record struct {
	*source.Node
	path string
}

func (r record) pathOf(key string) string {
	return strings.TrimPrefix(r.path+"."+key, ".")
}

func (d *decoder) contract(root *source.Node) *Contract {
	if !root.Is(source.Mapping) {
		d.Addf(root.Span().Pos, "a contract must be a mapping that starts with 'contract: %s'", Version)
		return nil
	}
	top := record{Node: root}
	if version := d.required(top, "contract", "; start the file with 'contract: "+Version+"'"); version != nil && version.Str() != Version {
		d.Addf(version.Pos, "contract is %s, but this toolprobe reads %q", jsonvalue.Brief(version.Value()), Version)
		return nil
	}
	contract := &Contract{MetaSchema: root.Get("$schema").Str(), Version: Version, Tools: []Tool{}}
	if instructions := root.Get("instructions"); instructions.Is(source.String) {
		contract.Instructions = new(instructions.Text)
	}
	contract.Formats, contract.UnknownArgs = root.Get("formats").Str(), root.Get("unknown_args").Str()
	if defs := root.Get("$defs"); defs.Is(source.Mapping) {
		contract.Defs.Value = valueOf(defs)
	}
	contract.NoCallTriggers = usableTexts(root.Get("no_call_triggers"))
	d.required(top, "tools", "")
	for _, tool := range d.records(top, "tools") {
		contract.Tools = append(contract.Tools, d.tool(tool))
	}
	return contract
}

func (d *decoder) tool(r record) Tool {
	tool := Tool{Name: d.name(r), Title: r.Get("title").Str()}
	d.required(r, "description", "")
	tool.Description = d.optional(r, "description", source.String).Str()
	tool.Annotations = annotations(r.Get("annotations"))
	tool.Deprecated = deprecation(r.Get("deprecated"))
	tool.Args.Value = valueOf(d.optional(r, "args", source.Mapping))
	tool.RequiredArgs = d.texts(r, "required_args")
	if input := r.Get("input_schema"); input.Is(source.Mapping) {
		tool.InputSchema.Value = valueOf(input)
	}
	tool.ForbiddenArgs = d.texts(r, "forbidden_args")
	tool.UnknownArgs = r.Get("unknown_args").Str()
	tool.Triggers, tool.TriggerArgs = d.triggers(r)
	if calls := r.Get("example_calls"); calls.Is(source.List) {
		for _, call := range calls.Each {
			if call.Is(source.Mapping) {
				tool.ExampleCalls = append(tool.ExampleCalls, valueOf(call))
			}
		}
	}
	tool.OutputSchema.Value = valueOf(d.optional(r, "output_schema", source.Mapping))
	if success := r.Get("mock_success"); isResult(success) {
		tool.MockSuccess = valueOf(success)
	} else if !success.Absent() {
		d.Addf(success.Pos, "%s must be a mapping or a string, not %s", r.pathOf("mock_success"), success.Kind)
	}
	for _, failure := range d.records(r, "mock_errors") {
		mock := MockError{Name: d.name(failure), Response: valueOf(d.optional(failure, "response", source.Mapping))}
		if recovery := d.optional(failure, "expected_recovery_contains", source.String); recovery != nil {
			mock.ExpectedRecoveryContains = new(recovery.Text)
		}
		if ways := failure.Get("expected_recovery_any"); ways.Is(source.Mapping) {
			mock.ExpectedRecoveryAny = &Recovery{usableTexts(ways.Get("contains")), usableTexts(ways.Get("calls"))}
		}
		tool.MockErrors = append(tool.MockErrors, mock)
	}
	if cases := r.Get("mock_cases"); cases.Is(source.List) {
		for _, item := range cases.Each {
			tool.MockCases = append(tool.MockCases, mockCase(item))
		}
	}
	return tool
}

func (d *decoder) triggers(tool record) (texts []string, args []Value) {
	list := d.optional(tool, "triggers", source.List)
	for i, item := range list.Each {
		r := record{item, fmt.Sprintf("%s[%d]", tool.pathOf("triggers"), i)}
		if item.Get("text") == nil && item.Get("args") == nil { // Any other mapping is likely a text that lacks its quotes.
			texts = append(texts, d.text(item, r.path))
			continue
		}
		if text := d.required(r, "text", ""); text != nil {
			texts = append(texts, d.text(text, r.pathOf("text")))
		} else {
			texts = append(texts, "")
		}
		if given := d.optional(r, "args", source.Mapping); given != nil {
			if args == nil {
				args = make([]Value, list.Len())
			}
			args[i] = valueOf(given)
		}
	}
	return texts, args
}

// usableTexts passes over what is blank or no text, which lint reports.
func usableTexts(list *source.Node) (texts []string) {
	if !list.Is(source.List) {
		return nil
	}
	for _, item := range list.Each {
		if strings.TrimSpace(item.Str()) != "" {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func isResult(n *source.Node) bool { return n.Is(source.Mapping) || n.Is(source.String) }

func mockCase(n *source.Node) MockCase {
	c := MockCase{Times: integer(n.Get("times")), DelayMS: integer(n.Get("delay_ms")), Error: n.Get("error").Str()}
	if when := n.Get("when"); when.Is(source.Mapping) {
		c.When = valueOf(when)
	}
	if result := n.Get("result"); isResult(result) {
		c.Result = valueOf(result)
	}
	return c
}

func integer(n *source.Node) *int {
	if !n.Is(source.Number) {
		return nil
	}
	value, err := strconv.Atoi(n.Text)
	if err != nil {
		return nil
	}
	return &value
}

func annotations(n *source.Node) Annotations {
	return Annotations{
		Title:        n.Get("title").Str(),
		ReadOnlyHint: n.Get("readOnlyHint").Flag(), DestructiveHint: n.Get("destructiveHint").Flag(),
		IdempotentHint: n.Get("idempotentHint").Flag(), OpenWorldHint: n.Get("openWorldHint").Flag(),
	}
}

func deprecation(n *source.Node) *Deprecation {
	if flag, _ := n.Boolean(); !flag && !n.Is(source.Mapping) {
		return nil
	}
	return &Deprecation{Sunset: n.Get("sunset").Str(), ReplacedBy: n.Get("replaced_by").Str()}
}

func (d *decoder) required(r record, key, remedy string) *source.Node {
	n := r.Get(key)
	if !n.Absent() || r.Kind != source.Mapping { // That fault has been told.
		return n
	}
	for _, member := range r.Each {
		if _, near := spell.Closest(member.Key, []string{key}); near {
			d.Addf(member.Span().Pos,
				"%s is missing; is %s a misspelling of it?", r.pathOf(key), spell.Quote(member.Key))
			return nil
		}
	}
	d.Addf(r.SpanOf(key).Pos, "%s is missing%s", r.pathOf(key), remedy)
	return nil
}

// optional returns nil for a field that is absent, null or of the wrong kind.
func (d *decoder) optional(r record, key string, kind source.Kind) *source.Node {
	n := r.Get(key)
	if n.Absent() {
		return nil
	}
	if n.Kind != kind {
		d.wrongKind(n, r.pathOf(key), kind)
		return nil
	}
	return n
}

func (d *decoder) wrongKind(n *source.Node, path string, kind source.Kind) {
	remedy := ""
	if kind == source.String && n.Kind != source.Null && n.Kind != source.List {
		remedy = "; put it in quotes"
	}
	d.Addf(n.Pos, "%s must be %s, not %s%s", path, kind, n.Kind, remedy)
}

func (d *decoder) name(r record) string {
	d.required(r, "name", "")
	name := d.optional(r, "name", source.String)
	if name != nil && strings.TrimSpace(name.Text) == "" {
		d.Addf(name.Pos, "%s must not be blank", r.pathOf("name"))
	}
	return name.Str()
}

func (d *decoder) records(r record, key string) (records []record) {
	for i, item := range d.optional(r, key, source.List).Each {
		path := fmt.Sprintf("%s[%d]", r.pathOf(key), i)
		if item.Kind != source.Mapping {
			d.wrongKind(item, path, source.Mapping)
		}
		records = append(records, record{item, path})
	}
	return records
}

func (d *decoder) texts(r record, key string) (texts []string) {
	for i, item := range d.optional(r, key, source.List).Each {
		texts = append(texts, d.text(item, fmt.Sprintf("%s[%d]", r.pathOf(key), i)))
	}
	return texts
}

func (d *decoder) text(n *source.Node, path string) string {
	if n.Kind != source.String {
		d.wrongKind(n, path, source.String)
	} else if strings.TrimSpace(n.Text) == "" {
		d.Addf(n.Pos, "%s must not be blank", path)
	}
	return n.Text
}
