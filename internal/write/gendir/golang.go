package gendir

import (
	"bytes"
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/toolprobe/toolprobe/gen"
	"github.com/toolprobe/toolprobe/internal/base/lazy"
)

// OpenGo is [Open] for a Go package with its MCP sub-package.
func OpenGo(dir string) (*Folder, error) {
	f, err := open(dir, gen.GoHeader, func(entry fs.DirEntry) string {
		switch name := entry.Name(); {
		case entry.IsDir():
			return name + "/mcp.gen.go" // Anything else below may be another contract's package.
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			return name
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	f.generated = slices.DeleteFunc(f.generated, func(file gen.File) bool {
		isCopy := !strings.HasSuffix(file.Path, ".gen.go")
		if isCopy {
			f.others = append(f.others, file)
		}
		return isCopy
	})
	return f, nil
}

// packageOf returns the package that files declare at the top of the folder, or "".
func packageOf(files []gen.File) string {
	for _, file := range files {
		if path.Dir(file.Path) != "." || bytes.Contains(file.Content, []byte("//go:build ignore")) {
			continue
		}
		if parsed, err := parser.ParseFile(token.NewFileSet(), file.Path, file.Content, parser.PackageClauseOnly); err == nil {
			return parsed.Name.Name
		}
	}
	return ""
}

var notInPackageName = lazy.Regexp(`[^a-z0-9]`)

// GoOptions works out what the command line left open.
func (f *Folder) GoOptions(packageName string, withMCP bool) (gen.GoOptions, error) {
	dir, err := filepath.Abs(f.dir)
	if err != nil {
		return gen.GoOptions{}, err
	}
	fromFolder := notInPackageName().ReplaceAllString(strings.ToLower(filepath.Base(dir)), "")
	if !token.IsIdentifier(fromFolder) {
		fromFolder = "tools"
	}
	ownPackage := packageOf(f.others)
	opts := gen.GoOptions{
		Package: cmp.Or(packageName, ownPackage, packageOf(f.generated), fromFolder), Previous: f.generated,
	}
	if ownPackage != "" && opts.Package != ownPackage {
		return opts, fmt.Errorf("%s already holds package %s, so it cannot hold package %s",
			f.dir, ownPackage, opts.Package)
	}
	if withMCP {
		opts.MCPImportPath, err = importPath(dir)
	}
	return opts, err
}

func importPath(dir string) (string, error) {
	for root, below := dir, ""; ; root, below = filepath.Dir(root), path.Join(filepath.Base(root), below) {
		if content, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil && modfile.ModulePath(content) != "" {
			return path.Join(modfile.ModulePath(content), below), nil
		}
		if root == filepath.Dir(root) {
			return "", fmt.Errorf("--mcp needs the import path of %s, but no go.mod is above it; run 'go mod init' first", dir)
		}
	}
}
