package compile

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema"
)

func nodeOf(v schema.Value) *source.Node { return opaque.Open(v) }

func compileContract(file string, root *source.Node, set *files.Set) (*model.Contract, error) {
	written, err := schema.DecodePartial(file, schema.Value(opaque.Wrap(root)))
	if written == nil {
		return nil, err
	}
	contract := &model.Contract{File: file, Format: model.ContractFormat, Source: root, Files: set}
	opts := canon.Options{Dialect: canon.Contract, Patterns: new(pattern.Cache), Hints: new(canon.Hints), Files: set}
	if defs, outward := nodeOf(written.Defs.Value), outwardReferences(root, set); defs != nil || outward != nil {
		contract.Shared = canon.ReadShared(defs, opts, outward...)
		opts.Shared = contract.Shared
	}
	if contract.Shared == nil {
		opts.Files = nil // Or the tools, which are read in parallel, would open files themselves.
	}
	if err := set.PastLimit(); err != nil {
		return nil, err
	}
	contract.NoCallTriggers = noCallTriggers(root.Get("no_call_triggers"), written.NoCallTriggers)
	contract.Parts = contractParts(root, contract.Shared)
	for i, tool := range written.Tools {
		if strings.TrimSpace(tool.Name) != "" {
			contract.Tools = append(contract.Tools, &model.Tool{Index: i, Source: &root.Get("tools").Items()[i]})
		}
	}
	contract.Tools = parallel.Map(contract.Tools, func(tool *model.Tool) *model.Tool {
		own := &written.Tools[tool.Index]
		if !slices.Contains(model.Choices("unknown_args"), own.UnknownArgs) {
			own.UnknownArgs = written.UnknownArgs
		}
		compileTool(tool, own, opts)
		return tool
	})
	if written.Formats == model.Assert {
		contract = contract.AssertingFormats()
	}
	return contract, err
}

// outwardReferences returns those of the tools, for the reader of shared definitions to follow.
func outwardReferences(root *source.Node, set *files.Set) (found []*source.Node) {
	if set == nil {
		return nil
	}
	for _, tool := range root.Get("tools").Each {
		for _, argument := range tool.Get("args").Each {
			found = canon.OutwardReferences(found, argument)
		}
		found = canon.OutwardReferences(found, tool.Get("input_schema"))
		found = canon.OutwardReferences(found, tool.Get("output_schema"))
	}
	return found
}

func compileTool(tool *model.Tool, written *schema.Tool, opts canon.Options) {
	tool.Name, tool.Title, tool.Description = written.Name, written.Title, written.Description
	tool.Annotations, tool.Deprecated = written.Annotations, written.Deprecated
	tool.Forbidden = written.ForbiddenArgs

	var s model.Schemas
	if output := nodeOf(written.OutputSchema.Value); output != nil && output.Len() > 0 {
		s.Result = canon.Read(output, opts)
		s.Result.Root = asObject(s.Result.Root)
	}
	input := nodeOf(written.InputSchema.Value)
	tool.HasArgs = true
	if input == nil || !written.Args.IsZero() || written.RequiredArgs != nil {
		input = argsAsSchema(tool.Source)
		tool.HasArgs = input.Get("properties").Len() > 0
	}
	opts.Arguments = true
	s.Input = canon.Read(input, opts)
	s.Input.Root = asObject(s.Input.Root)
	s.Args = forbid(s.Input.Root, tool.Forbidden, tool.Source.Get("forbidden_args"))
	tool.RejectsUnknown = written.UnknownArgs == model.Reject
	if tool.RejectsUnknown {
		s.Args = closed(s.Args)
	}
	tool.SetSchemas(s)

	for _, call := range written.ExampleCalls {
		args := canon.ValueFor(nodeOf(call), s.Args).(map[string]any)
		tool.ExampleCalls = append(tool.ExampleCalls, model.ExampleCall{Source: nodeOf(call), Args: args})
	}
	compileTriggers(tool, written)
	compileMocks(tool, written)
	tool.KnownParts = toolParts(tool, input)
}

// argsAsSchema presents args and required_args as the object schema that they stand for.
func argsAsSchema(tool *source.Node) *source.Node {
	root := &source.Node{Kind: source.Mapping, Pos: tool.SpanOf("args").Pos}
	properties := source.Node{Kind: source.Mapping, Pos: root.Pos}
	if args := tool.Get("args"); !args.Absent() {
		properties = *args
	}
	properties.Key = "properties"
	root.Add(properties)
	if required := tool.Get("required_args"); required.Is(source.List) {
		root.Add(required.Renamed("required"))
	}
	return root
}

// asObject gives a contract's root schema the type that calls and results have.
func asObject(root *canon.Schema) *canon.Schema {
	if root.Types != 0 {
		return root
	}
	typed := *root // A copy, because references to the root mean it as written.
	typed.Types = canon.Object
	return &typed
}

// closed returns args without room for undeclared names. A schema that is given for those stays.
func closed(args *canon.Schema) *canon.Schema {
	if others := args.OtherKeys(); others != nil && !others.IsAnything() {
		return args
	}
	shut := *args
	shut.AdditionalProperties, shut.UnevaluatedProperties = nil, nil
	if len(canon.InPlace(args)) == 1 && args.If == nil {
		shut.AdditionalProperties = canon.Nothing()
	} else { // Other schemas declare arguments too.
		shut.UnevaluatedProperties = canon.Nothing()
	}
	return &shut
}

// forbid returns args with the schema false for each of names.
func forbid(args *canon.Schema, names []string, written *source.Node) *canon.Schema {
	if len(names) == 0 {
		return args
	}
	guarded := *args
	pending := make(map[string]bool, len(names))
	for _, name := range names {
		pending[name] = true
	}
	guarded.Properties = slices.DeleteFunc(slices.Clone(args.Properties), func(p canon.Property) bool {
		return pending[p.Name]
	})
	for i, name := range names {
		if pending[name] {
			delete(pending, name)
			guarded.Properties = append(guarded.Properties, canon.Property{
				Name: name, Schema: &canon.Schema{Source: &written.Items()[i], Never: true},
			})
		}
	}
	guarded.IndexProperties()
	return &guarded
}
