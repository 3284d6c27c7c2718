package gen

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/yamlout"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// SchemaOptions adjust [Schemas] and [SchemaBundle].
type SchemaOptions struct {
	// YAML writes YAML in place of JSON.
	YAML bool
}

type namedSchema struct {
	// name is "TOOL.args" or "TOOL.output", made safe for a file.
	name   string
	schema *canon.Schema
}

// Schemas returns each tool's canonical schemas as self-contained files, named
// TOOL.args.schema.json and TOOL.output.schema.json. Characters that are not safe
// in a file's name are percent-encoded. A contract with lint errors gives a *[LintError].
// [Losses] names what has no file.
func Schemas(contract *compile.Contract, opts SchemaOptions) ([]File, error) {
	c, err := checked(contract)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, s := range namedSchemas(c) {
		content, err := opts.encode(canon.Standalone(s.schema, canon.Canonical))
		if err != nil {
			return nil, err
		}
		files = append(files, File{s.name + opts.suffix(), content})
	}
	return files, nil
}

// SchemaBundle returns the same schemas as one document. Each stands under
// "$defs", with the name of its file as its "$id".
func SchemaBundle(contract *compile.Contract, opts SchemaOptions) ([]byte, error) {
	c, err := checked(contract)
	if err != nil {
		return nil, err
	}
	defs := jsonvalue.Object{}
	for _, s := range namedSchemas(c) {
		id := jsonvalue.Object{{Key: "$id", Value: url.PathEscape(s.name + opts.suffix())}}
		defs.Add(s.name, append(id, canon.Encode(s.schema, canon.Canonical)...))
	}
	return opts.encode(jsonvalue.Object{{Key: "$schema", Value: canon.MetaSchema}, {Key: "$defs", Value: defs}})
}

func (o SchemaOptions) suffix() string {
	if o.YAML {
		return ".schema.yaml"
	}
	return ".schema.json"
}

func (o SchemaOptions) encode(document jsonvalue.Object) ([]byte, error) {
	if o.YAML {
		return yamlout.Sorted(document)
	}
	return jsonvalue.Indent(document), nil
}

func namedSchemas(c *model.Contract) (schemas []namedSchema) {
	spellings := map[string]int{}
	for _, tool := range c.Tools {
		spellings[strings.ToLower(fileStem(tool.Name))]++
	}
	for _, tool := range c.Tools {
		const longest = 150
		stem := fileStem(tool.Name)
		// Some file systems ignore case. No other stem has a tilde.
		if len(stem) > longest || (spellings[strings.ToLower(stem)] > 1 && tool.Name != strings.ToLower(tool.Name)) {
			stem = fmt.Sprintf("%.*s~%.4x", longest, stem, sha256.Sum256([]byte(tool.Name)))
		}
		schemas = append(schemas, namedSchema{stem + ".args", tool.Args()})
		if output := tool.Output(); output != nil {
			schemas = append(schemas, namedSchema{stem + ".output", output})
		}
	}
	return schemas
}

// unsafeInName also matches a leading dot or dash, and the names that Windows keeps for devices.
var unsafeInName = lazy.Regexp(`^[.-]|^(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)|[^A-Za-z0-9_.-]`)

func fileStem(tool string) string {
	return unsafeInName().ReplaceAllStringFunc(tool, func(unsafe string) string {
		var escaped strings.Builder
		for _, b := range []byte(unsafe) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
		return escaped.String()
	})
}
