package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/naming"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

// A releasedReader finds the identifiers in the output of the first release, which wrote no manifest.
// That output is fixed for good, so this file does not follow changes to the emitter.
type releasedReader struct {
	naming.Memory
	// types holds the owner of each seed. The release opened a type's doc comment with its name and its seed.
	types map[string]naming.Owner
	// fields holds the key of each field by "Type.Field".
	fields map[string]string
	// getters pairs a type with each of its methods that start with Get.
	getters [][2]string
}

// recallReleased forgets a file that no longer parses, and a type that the model no longer has.
func recallReleased(m *typemodel.Model, files map[string][]byte) naming.Memory {
	r := releasedReader{Memory: naming.Memory{}, types: ownersBySeed(m), fields: map[string]string{}}
	const mode = parser.ParseComments | parser.SkipObjectResolution
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], mode)
		if err != nil {
			continue
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.GenDecl:
				r.declaration(decl)
			case *ast.FuncDecl:
				r.method(decl)
			}
		}
	}
	for _, getter := range r.getters {
		typeName, name := getter[0], getter[1]
		if key, ok := r.fields[typeName+"."+strings.TrimPrefix(name, "Get")]; ok {
			r.Note(typeName, name, naming.Getter(key))
		}
	}
	return r.Memory
}

func ownersBySeed(m *typemodel.Model) map[string]naming.Owner {
	owners := map[string]naming.Owner{}
	add := func(origin typemodel.Origin) { owners[naming.TypeSeed(origin)] = naming.Type(origin) }
	for _, tool := range m.Tools {
		add(originOf(tool, typemodel.Args))
		add(originOf(tool, typemodel.Result))
	}
	for _, t := range m.Declared {
		add(t.Origin)
	}
	return owners
}

func (r *releasedReader) declaration(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			firstLine, _, _ := strings.Cut(decl.Doc.Text(), "\n")
			if owner, ok := r.types[strings.TrimPrefix(firstLine, spec.Name.Name+" ")]; ok {
				r.Note(naming.TopLevel, spec.Name.Name, owner)
			}
		case *ast.ValueSpec:
			r.constant(spec)
		}
	}
}

// constant reads a value of an enumeration, which has a type, or the name of a tool, which has none.
func (r *releasedReader) constant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	value, ok := spec.Values[0].(*ast.BasicLit)
	if !ok {
		return
	}
	name, text := spec.Names[0].Name, textOf(value)
	if typeName, ok := spec.Type.(*ast.Ident); ok {
		r.Note(naming.TopLevel, name, naming.Value(typeName.Name, text))
	} else if method, ok := strings.CutPrefix(name, "Tool"); ok {
		r.Note(naming.TopLevel, name, naming.Tool(text))
		r.Note(toolScope, method, naming.Tool(text))
	}
}

func textOf(value *ast.BasicLit) string {
	if text, err := strconv.Unquote(value.Value); err == nil {
		return text
	}
	return value.Value
}

func (r *releasedReader) method(method *ast.FuncDecl) {
	if method.Recv.NumFields() != 1 || method.Body == nil {
		return
	}
	switch receiver := method.Recv.List[0].Type.(type) {
	case *ast.Ident:
		if strings.HasPrefix(method.Name.Name, "Get") {
			r.getters = append(r.getters, [2]string{receiver.Name, method.Name.Name})
		}
	case *ast.StarExpr:
		if typeName, ok := receiver.X.(*ast.Ident); ok && method.Name.Name == "jsonTable" {
			r.table(typeName.Name, method.Body)
		}
	}
}

// table reads calls such as requiredField("key", &x.Key) and withRest(&x.Extra).
func (r *releasedReader) table(typeName string, body *ast.BlockStmt) {
	for n := range ast.Preorder(body) {
		call, ok := n.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		address, ok := call.Args[len(call.Args)-1].(*ast.UnaryExpr)
		if !ok {
			continue
		}
		field, ok := address.X.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		owner := naming.Rest
		if key, ok := call.Args[0].(*ast.BasicLit); ok {
			owner = naming.Field(textOf(key))
			r.fields[typeName+"."+field.Sel.Name] = textOf(key)
		}
		r.Note(typeName, field.Sel.Name, owner)
	}
}
