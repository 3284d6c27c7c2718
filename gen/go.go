package gen

import (
	"fmt"
	"go/token"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen/internal/golang"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// GoHeader is the first line of every Go file that [Go] generates.
const GoHeader = golang.Header

// GoOptions adjust [Go].
type GoOptions struct {
	// Package is the name of the generated package.
	Package string
	// MCPImportPath, when set, is the import path of the generated package,
	// and adds a sub-package that serves it with the official MCP Go SDK.
	MCPImportPath string
	// Previous is the last output, if any, with all of its files.
	// Its identifiers are kept when a new name collides with one.
	Previous []File
}

// Go generates typed bindings. A contract with lint errors gives a *[LintError].
// [Losses] names what the bindings lack.
func Go(contract *compile.Contract, opts GoOptions) ([]File, error) {
	switch {
	case !token.IsIdentifier(opts.Package) || opts.Package == "_":
		return nil, fmt.Errorf("%q cannot be the name of a Go package", opts.Package)
	case opts.Package == "main" && opts.MCPImportPath != "":
		return nil, fmt.Errorf("the MCP sub-package cannot import package %s; generate into a folder of its own", opts.Package)
	}
	c, err := checked(contract)
	if err == nil {
		err = fullyRead(c)
	}
	if err != nil {
		return nil, err
	}
	types, err := typemodel.Build(c)
	if err != nil {
		return nil, err
	}
	previous := map[string][]byte{}
	for _, file := range opts.Previous {
		previous[file.Path] = file.Content
	}
	files, err := golang.Emit(types, opts.Package, opts.MCPImportPath, previous)
	if err != nil {
		return nil, err
	}
	return sortedFiles(files), nil
}

// fullyRead refuses what lint only warns of, such as a pattern that cannot be
// checked: output without it would accept more than the contract does.
func fullyRead(c *model.Contract) error {
	for _, tool := range c.Tools {
		for _, root := range []*canon.Schema{tool.Args(), tool.Output()} {
			if root == nil {
				continue
			}
			for _, s := range root.Reachable() {
				if s.Unread != nil {
					keyword := s.Unread[0].Keyword
					return c.Errorf(s.At(keyword),
						"this %s cannot be checked, so nothing generated could hold it; 'toolprobe lint' says why",
						keyword)
				}
			}
		}
	}
	return nil
}
