// Package importer writes a contract from a provider's tool list, or brings an
// existing contract up to date with one. It invents no text, and checks that
// what it wrote compiles to the schemas that it was given.
package importer

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/syntax/yamlout"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Result is a contract, with what its reader should know.
type Result struct {
	Contract []byte
	// Compiled is Contract as it loads.
	Compiled *compile.Contract
	Warnings []string
	// LeftOut names the parts of the list's tools that a contract cannot hold.
	LeftOut []string
}

// Options adjust [Import].
type Options struct {
	// Prune drops what the contract has and the list no longer does.
	Prune bool
	// Tools, when set, names the only tools to write or prune.
	Tools []string
	// HasMetaSchema says that the meta-schema stands beside the file, so a new contract can point editors at it.
	HasMetaSchema bool
}

type importer struct {
	Options
	list              *model.Contract
	loader            *compile.Loader
	spelling          *respeller
	defs              definitions
	warnings, leftOut []string
	// written pairs each imported tool with its entry in the contract.
	written []writtenTool
}

type writtenTool struct {
	*model.Tool
	entry jsonvalue.Object
}

// Import writes the contract of a tool list. When existing is not empty, it is the content of file, which is updated.
// If nothing but its layout would change, the result is existing itself.
func Import(list *compile.Contract, file string, existing []byte, opts Options) (Result, error) {
	im := &importer{Options: opts, list: opaque.Open(*list), defs: newDefinitions(), spelling: newRespeller()}
	im.loader = compile.NewLoader()
	if im.list.IsContract() {
		return Result{}, fmt.Errorf("%s is a contract already", im.list.File)
	}
	chosen := *im.list
	chosen.Tools = slices.DeleteFunc(slices.Clone(chosen.Tools), func(t *model.Tool) bool { return !im.takes(t.Name) })
	im.list = &chosen
	var text []byte
	var err error
	isUpdate := strings.TrimSpace(string(existing)) != ""
	if isUpdate {
		text, err = im.update(file, existing)
	} else {
		text, err = im.create()
	}
	if err != nil {
		return Result{}, err
	}
	compiled, err := im.loader.Bytes(file, text)
	if err != nil {
		return Result{}, wouldNotLoad(err)
	}
	if err = im.verify(compiled); err == nil && isUpdate {
		im.warnOfNewFaults(compiled)
	}
	return Result{text, compiled, im.warnings, im.leftOut}, err
}

func wouldNotLoad(cause error) error {
	return fmt.Errorf("the imported contract would not load, so nothing was written: %w", cause)
}

func (opts Options) takes(tool string) bool {
	return opts.Tools == nil || slices.Contains(opts.Tools, tool)
}

func (im *importer) warnf(format string, args ...any) {
	im.warnings = append(im.warnings, fmt.Sprintf(format, args...))
}

func (im *importer) create() ([]byte, error) {
	im.spelling.defineRepeats(im.list.Tools)
	im.writeTools(nil, nil)
	contract := jsonvalue.Object{{Key: "contract", Value: schema.Version}}
	if instructions := im.list.Instructions; instructions != nil {
		contract.Add("instructions", instructions.Text) // Even when empty, so that a pin notices the first ones.
	}
	if len(im.defs.written) > 0 {
		contract.Add("$defs", im.defs.written)
	}
	tools := []any{}
	for _, tool := range im.written {
		tools = append(tools, tool.entry)
	}
	contract.Add("tools", tools)
	document := &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{yamlout.Tidy(contract)}}
	if im.HasMetaSchema {
		document.HeadComment = schema.EditorLine
	}
	return yamlout.Document(document)
}

// writeTools takes the tools that the contract has now, by name, and those of them that stay.
func (im *importer) writeTools(current map[string]*model.Tool, staying []*model.Tool) {
	drafts := map[*model.Tool]draft{}
	for _, tool := range im.list.Tools {
		im.defs.avoidDangling(tool.Input())
		im.defs.avoidDangling(tool.Result())
		if !isNoSchema(tool.Input().Root) {
			drafts[tool] = im.spelling.draft(current[tool.Name], tool)
		}
	}
	im.spelling.keepNames()
	im.reserveKept(staying, drafts)
	for _, tool := range im.list.Tools {
		if isNoSchema(tool.Input().Root) {
			im.warnf("tool %s is left out, because its argument schema is no schema", spell.Quote(tool.Name))
			im.leftOut = append(im.leftOut, "the tool "+spell.Quote(tool.Name))
		} else {
			im.written = append(im.written, writtenTool{tool, im.entry(tool, drafts[tool])})
		}
	}
}

func isNoSchema(s *canon.Schema) bool {
	return slices.ContainsFunc(s.Unread, func(n canon.Note) bool { return n.Keyword == "schema" })
}

func fitsContract(output *canon.Schema) bool { return new(shape.Views).Of(output).MeantAsObject() }

func (im *importer) entry(tool *model.Tool, schemas draft) jsonvalue.Object {
	entry := jsonvalue.Object{{Key: "name", Value: tool.Name}}
	if tool.Title != "" {
		entry.Add("title", tool.Title)
	}
	entry.Add("description", tool.Description)
	if tool.Deprecated != nil {
		entry.Add("deprecated", true)
	}
	annotations, ownFields := provider.Annotations(tool), jsonvalue.Object{}
	for _, part := range tool.Parts() {
		key := "x-" + model.BareKey(part.Path[len(part.Path)-1].Text)
		switch {
		case part.InSchema || part.Kind == model.Unmapped || (len(part.Path) > 1 && part.Path[0].Text != "annotations"):
		case len(part.Path) == 1:
			ownFields.Set(key, part.Node.Ordered())
		default:
			annotations.Set(key, part.Node.Ordered())
		}
	}
	if len(annotations) > 0 {
		entry.Add("annotations", annotations)
	}
	// A schema that stays is not encoded, or its definitions would be written for nothing.
	if schemas.input != nil {
		im.addArguments(&entry, schemas.input)
	}
	switch output := tool.Output(); {
	case output != nil && !fitsContract(output):
		im.warnf("the output schema of %s is left out, because a contract's output is an object",
			spell.Quote(tool.Name))
		im.leftOut = append(im.leftOut, "the output schema of "+spell.Quote(tool.Name))
	case schemas.output != nil:
		entry.Add("output_schema", im.defs.root(schemas.output))
	}
	return append(entry, ownFields...)
}

// addArguments uses args and required_args where they say all that the schema does.
func (im *importer) addArguments(entry *jsonvalue.Object, root *canon.Schema) {
	rest := *root
	var forbidden []string
	rest.Properties = slices.DeleteFunc(slices.Clone(root.Properties), func(p canon.Property) bool {
		if p.Schema.IsNothing() {
			forbidden = append(forbidden, p.Name)
		}
		return p.Schema.IsNothing()
	})
	input := im.defs.root(&rest)
	properties, _ := input.Get("properties")
	isPlain := len(rest.Properties) > 0 && !slices.ContainsFunc(input, func(m jsonvalue.Member) bool {
		return m.Key != "properties" && m.Key != "required" && (m.Key != "type" || m.Value != "object")
	})
	if !isPlain {
		entry.Add("input_schema", input)
	} else if entry.Add("args", properties); len(rest.Required) > 0 {
		required, _ := input.Get("required")
		entry.Add("required_args", required)
	}
	if forbidden != nil {
		entry.Add("forbidden_args", jsonvalue.Strings(forbidden))
	}
}

// warnOfNewFaults tells where the triggers, mocks and bans that stayed no longer fit the schemas.
func (im *importer) warnOfNewFaults(contract *compile.Contract) {
	kept := []string{"triggers", "mock_success", "mock_errors", "mock_cases", "forbidden_args"}
	for _, f := range lint.Check(contract, lint.Options{}) {
		if f.Severity == diag.SeverityError && slices.Contains(kept, finding.Facts(f).Path.Field()) {
			im.warnf("%s: %s; mend it, or lint will fail", f.Position, f.Message)
		}
	}
}
