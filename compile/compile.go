// Package compile turns a contract, or a provider's tool list, into two
// canonical JSON Schemas per tool: its arguments and its output.
//
// A canonical schema is self-contained, standard 2020-12. Equal input gives
// equal bytes, whatever its key order, shorthand or draft. Compiling fails only
// when a file cannot be read; faults in its schemas are for package lint to report.
package compile

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Contract is a compiled file. It is safe for concurrent use.
type Contract opaque.Box[model.Contract]

// A Tool shows one tool of a [Contract].
type Tool struct {
	Name        string
	Description string
	// Args is the canonical schema of a call. Output is that of a result, or nil.
	// A keyword that could not be understood stands under "x-toolprobe-unread".
	Args, Output json.RawMessage
	Position     diag.Position

	contract *model.Contract
	compiled *model.Tool
}

// File compiles the file at path, with what it refers to in other files, or a folder with a file
// for each tool. Its errors are of type *diag.Error.
func File(path string) (*Contract, error) {
	if source.IsFolder(path) {
		return NewLoader().Folder(path, path)
	}
	data, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return NewLoader().Bytes(path, data)
}

// Bytes compiles YAML or JSON, which it tells from a tool list by its content.
// The file's name is used in positions, and no other file is read. Its errors are of type *diag.Error.
func Bytes(file string, data []byte) (*Contract, error) {
	return whole(Partial(file, data))
}

func whole(contract *Contract, err error) (*Contract, error) {
	if err != nil {
		return nil, err
	}
	return contract, nil
}

// Partial is like [Bytes], but when a contract only has missing or malformed fields, it returns the
// rest of it with the error. That is for lint, so that one slip does not hide the other faults.
func Partial(file string, data []byte) (*Contract, error) {
	return partial(nil, file, file, bytes.NewReader(data))
}

// partial follows references through tree, if there is one, which has the file at path.
func partial(tree *files.Tree, path, file string, content io.Reader) (*Contract, error) {
	text, err := source.ReadText(file, content)
	if err != nil {
		return nil, err
	}
	root, err := source.ParseText(file, text, provider.SchemaKeys...)
	if err != nil {
		return nil, err
	}
	values, err := source.Count(file, root)
	if err != nil {
		return nil, err
	}
	var set *files.Set
	if tree != nil {
		set = tree.From(path, &files.File{Name: file, Text: text, Root: root}, values)
	}
	compiled, err := compileDocument(file, root, set)
	if compiled == nil {
		return nil, err
	}
	compiled.Text = text
	if instructions := root.Get("instructions"); instructions.Is(source.String) && compiled.HoldsInstructions() {
		compiled.Instructions = instructions
	}
	compiled.RecordShadowedTools()
	return new(Contract(opaque.Wrap(compiled))), err
}

func compileDocument(file string, root *source.Node, set *files.Set) (*model.Contract, error) {
	if !hasContractKeys(root) {
		isYAML := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(file)))
		list, ok := provider.ReadAmong(set, root, !isYAML)
		switch {
		case set.PastLimit() != nil:
			return nil, set.PastLimit()
		case list.Refusal != nil:
			return nil, &diag.Error{
				Position: set.Place(list.Refusal.Node.Span(), file).Position, Cause: list.Refusal.Reason,
			}
		case ok:
			return compileList(file, root, list, set), nil
		}
		if !isYAML || root.Get("tools") == nil {
			if part, found := firstUnread(list); found {
				return nil, source.Errorf(file, part.Node.Span().Pos, "%s %s; expected %s",
					part.Name, part.Why, provider.Shapes)
			}
			if root.Get("$defs") != nil || root.Get("definitions") != nil {
				return nil, source.Errorf(file, root.Span().Pos,
					"the file has definitions and no tools; name or list only the contracts that refer to it")
			}
			return nil, source.Errorf(file, root.Span().Pos,
				"expected a contract, which starts with 'contract: v1', or %s", provider.Shapes)
		}
	}
	return compileContract(file, root, set)
}

// firstUnread returns what kept a file from being a tool list, where that is known.
func firstUnread(list provider.List) (model.Part, bool) {
	parts := list.Parts
	for _, d := range list.Definitions {
		parts = append(parts, d.Parts...)
		parts = append(parts, leftover.InSchemas(d.Schemas())...)
	}
	if i := slices.IndexFunc(parts, func(part model.Part) bool { return part.Kind == model.Unread }); i >= 0 {
		return parts[i], true
	}
	return model.Part{}, false
}

// hasContractKeys also recognises a contract that has lost its first line.
func hasContractKeys(root *source.Node) bool {
	if root.Get("contract") != nil {
		return true
	}
	for _, tool := range root.Get("tools").Each {
		for _, member := range tool.Each {
			switch member.Key {
			case "args", "required_args", "forbidden_args", "triggers", "mock_success", "mock_errors", "mock_cases":
				return true
			}
		}
	}
	return false
}

// Tools returns the tools in the order of the file.
func (c *Contract) Tools() []Tool {
	compiled := opaque.Open(*c)
	tools := make([]Tool, len(compiled.Tools))
	for i, tool := range compiled.Tools {
		tools[i] = Tool{
			contract: compiled, compiled: tool,
			Name: tool.Name, Description: tool.Description,
			Args: canonical(tool.Args()), Output: canonical(tool.Output()),
			Position: compiled.Span(tool.Source.Span()).Position,
		}
	}
	return tools
}

func canonical(s *canon.Schema) json.RawMessage {
	if s == nil {
		return nil
	}
	return jsonvalue.Append(nil, canon.Standalone(s, canon.Canonical))
}
