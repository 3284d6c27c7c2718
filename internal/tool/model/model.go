// Package model holds compiled tools: canonical schemas, the other promises of
// a contract, and the way back to the file that the user wrote.
package model

import (
	"fmt"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/schema"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Contract is a compiled file of any format.
type Contract struct {
	File   string
	Format Format
	// IsFolder is set when File has a file for each tool.
	IsFolder bool
	// Text is the file's content, in UTF-8.
	Text   string
	Source *source.Node
	// Files holds the other files that positions may be in. It is nil where none can be read.
	Files *files.Set
	Tools []*Tool
	// NoCallTriggers are requests that must lead to no call.
	NoCallTriggers []Trigger
	// Instructions are an MCP server's, as a string. They are nil when the file does not say what they are.
	Instructions *source.Node
	// Shared holds a contract's top-level $defs and what it reaches in other files, or OpenAPI's components, or is nil.
	Shared *canon.Document
	// Skipped are the entries of a tool list that are no tools of the user's.
	Skipped []Skipped
	// TextTools take free text in place of arguments, as OpenAI's custom tools do. They have no schemas.
	TextTools []*Tool
	// Parts are what the file holds outside its tools.
	Parts []Part
	// IsIncomplete is set when the file says that its server has further tools.
	IsIncomplete bool
	// AssertsFormats is set when the common formats are constraints.
	AssertsFormats bool
	annotating     *Contract
	// Refusals are what clients hold against the live server that the tools came from.
	Refusals []diag.Finding
	// MayHideOutputs is set for a live server whose protocol version has no place for an output that is no object.
	MayHideOutputs bool
	// Review, when set, returns a finding as the user's configuration has it.
	// Its severity is empty if it is turned off.
	Review func(diag.Finding) (diag.Finding, error)
}

// A Format is a kind of file, with what it can hold.
type Format struct {
	Name string
	// HoldsOutput and HoldsHints are true where tools usually carry their output schemas and annotations.
	HoldsOutput, HoldsHints bool
	// HoldsTasks is true where a tool can say whether it is called as an MCP task.
	HoldsTasks bool
	// HoldsDeprecations is true where a tool can say that it is deprecated.
	HoldsDeprecations bool
	// HoldsOnlyNames is true where tools have no schemas by design, and no text that a model reads.
	HoldsOnlyNames bool
}

// ContractFormat is toolprobe.yaml. It alone holds triggers, mocks, forbidden arguments and sunsets.
var ContractFormat = Format{
	Name: "contract", HoldsOutput: true, HoldsHints: true, HoldsTasks: true, HoldsDeprecations: true,
}

// IsContract reports whether the file is a toolprobe.yaml.
func (c *Contract) IsContract() bool { return c.Format == ContractFormat }

// HoldsInstructions reports whether the file's "instructions" are a server's. In a request, they are a prompt.
func (c *Contract) HoldsInstructions() bool { return c.IsContract() || c.Format.Name == "mcp" }

// Skipped is an entry of a tool list that was not compiled.
type Skipped struct {
	Index int
	Entry *source.Node
	// BuiltIn is set for a provider's own tool. Any other entry is malformed.
	BuiltIn bool
	Reason  string
}

// A Definition is a tool as a provider's format has it. Any node but Source and Entry may be nil.
type Definition struct {
	Index           int
	Name, Namespace string
	// Provider is whose format it is in, or "" when nothing tells.
	Provider string
	// Source is the mapping that holds the tool's name and description. Entry is that, or its wrapper.
	Source, Entry              *source.Node
	Input, Output, Annotations *source.Node
	// NeedsInput is set where the format has no way to leave the argument schema out.
	NeedsInput           bool
	Strict, IsDeprecated bool
	// Standardise, when set, turns the format's own dialect into JSON Schema.
	Standardise func(*source.Node) *source.Node
	// TakesText marks one of [Contract.TextTools]. Grammar is what the text must follow, if anything.
	TakesText bool
	Grammar   *source.Node
	// Parts are what else the entry holds, outside its schemas.
	Parts []Part
}

// Schemas returns Input and Output as JSON Schema.
func (d *Definition) Schemas() (input, output *source.Node) {
	if d.Standardise == nil {
		return d.Input, d.Output
	}
	return d.Standardise(d.Input), d.Standardise(d.Output)
}

// A Tool is one compiled tool.
type Tool struct {
	// Index is the tool's position in the file.
	Index  int
	Source *source.Node

	Name, Title, Description string
	Annotations              schema.Annotations
	Deprecated               *schema.Deprecation
	// Definition is set for a tool of a provider's format.
	Definition *Definition

	schemas *keptSchemas
	// HasArgs is false when the file gives no argument schema.
	HasArgs   bool
	Forbidden []string
	// RejectsUnknown is set when a contract closes the arguments by its setting.
	RejectsUnknown bool

	Triggers     []Trigger
	ExampleCalls []ExampleCall
	// MockSuccess is a JSON object or text, or nil when there is none.
	MockSuccess any
	MockErrors  []MockError
	MockCases   []MockCase

	// KnownParts are those of [Tool.Parts] that were found with the tool. Its [SchemaReader] finds any others.
	KnownParts []Part
}

// An ExampleCall is a call that is known to succeed.
type ExampleCall struct {
	Source *source.Node
	Args   map[string]any
}

// LintPath is how lint names the tool, such as "tools[0](refund)".
func (t *Tool) LintPath() facts.Path { return facts.OfListedTool(t.Index, t.Name) }

// ByName maps each name to its tool. Of two with one name, the last counts.
func (c *Contract) ByName() map[string]*Tool { return ByName(c.Tools) }

// ByName is [Contract.ByName] for any tools.
func ByName(tools []*Tool) map[string]*Tool {
	named := make(map[string]*Tool, len(tools))
	for _, tool := range tools {
		named[tool.Name] = tool
	}
	return named
}

// Span places a part of the contract in the file that has it. The top of the file stands in for an unknown place.
func (c *Contract) Span(at source.Span) diag.Span {
	if at.Line == 0 {
		at = c.Source.Span()
	}
	return c.Files.Place(at, c.File)
}

// Errorf returns an error that points at a part of the contract.
func (c *Contract) Errorf(at source.Span, format string, args ...any) error {
	return &diag.Error{Position: c.Span(at).Position, Cause: fmt.Sprintf(format, args...)}
}

// AddTexts adds the content of each of the contract's files, by its name.
func (c *Contract) AddTexts(texts map[string]string) {
	texts[c.File] = c.Text
	for _, file := range c.Files.Others() {
		texts[file.Name] = file.Text
	}
}
