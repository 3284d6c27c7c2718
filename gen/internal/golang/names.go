package golang

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A claim asks for an identifier. Its name is filled in when its scope is settled.
type claim struct {
	wanted string
	// owner says what the identifier stands for, in the words by which a memory knows it.
	owner string
	// rank settles a collision between kinds of thing: the lower keeps the plain name.
	rank int
	name string
}

// A scope hands out distinct identifiers. Of the claims that collide, one keeps
// the plain name, and the others add a hash of what they stand for.
type scope struct {
	reserved []string
	claims   []*claim
}

func (s *scope) claim(wanted, owner string, rank int) *claim {
	s.claims = append(s.claims, &claim{wanted: wanted, owner: owner, rank: rank})
	return s.claims[len(s.claims)-1]
}

func (c *claim) hashed(digits int) string {
	return fmt.Sprintf("%s_%X", c.wanted, sha256.Sum256([]byte(c.owner)))[:len(c.wanted)+1+digits]
}

// oddness prefers plain snake_case, whatever the order in the contract.
func (c *claim) oddness() (n int) {
	for _, r := range c.owner {
		if (r < 'a' || r > 'z') && r != '_' {
			n++
		}
	}
	return n
}

// settle names every claim. remembered maps the identifiers of the last output to their owners, who keep them.
func (s *scope) settle(remembered map[string]string) {
	const shortHash = 4
	taken := map[string]bool{}
	for _, name := range s.reserved {
		taken[name] = true
	}
	claims := slices.SortedStableFunc(slices.Values(s.claims), func(a, b *claim) int {
		return cmp.Or(a.rank-b.rank, a.oddness()-b.oddness(), cmp.Compare(a.owner, b.owner))
	})
	give := func(c *claim, name string) {
		if c.name == "" && !taken[name] {
			c.name, taken[name] = name, true
		}
	}
	for _, c := range claims {
		for _, name := range []string{c.wanted, c.hashed(shortHash)} {
			if owner, ok := remembered[name]; ok && owner == c.owner {
				give(c, name)
			}
		}
	}
	for _, c := range claims {
		give(c, c.wanted)
	}
	for _, c := range claims {
		give(c, c.hashed(shortHash))
		for n := 2; c.name == ""; n++ {
			give(c, c.hashed(shortHash)+"_"+strconv.Itoa(n))
		}
	}
}

// A memory holds the identifiers of the last output, by scope and then by
// name, with what each stood for. The package's scope is "".
type memory map[string]map[string]string

func (m memory) note(scope, name, owner string) {
	if m[scope] == nil {
		m[scope] = map[string]string{}
	}
	m[scope][name] = owner
}

// recall reads generated code. A file that no longer parses is simply forgotten.
func recall(files map[string][]byte) memory {
	m := memory{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.GenDecl:
				m.noteDeclaration(decl)
			case *ast.FuncDecl:
				m.noteMethod(decl)
			}
		}
	}
	return m
}

func (m memory) noteDeclaration(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			introduction, _, _ := strings.Cut(decl.Doc.Text(), "\n")
			m.note("", spec.Name.Name, strings.TrimPrefix(introduction, spec.Name.Name+" "))
		case *ast.ValueSpec:
			if len(spec.Values) != 1 {
				continue
			}
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
				typeName, _ := spec.Type.(*ast.Ident)
				m.note("", spec.Names[0].Name, constantOwner(typeName.String(), literal.Value))
				if tool, err := strconv.Unquote(literal.Value); typeName == nil && err == nil {
					m.note(toolScope, strings.TrimPrefix(spec.Names[0].Name, "Tool"), tool)
				}
			}
		}
	}
}

func constantOwner(typeName, literal string) string { return typeName + " " + literal }

// getterOwner is what a memory has for a method that returns a default.
const getterOwner = "getter"

// noteMethod reads a getter, or a jsonTable, whose calls pair each name with its field.
func (m memory) noteMethod(method *ast.FuncDecl) {
	if method.Recv == nil {
		return
	}
	if owner, ok := method.Recv.List[0].Type.(*ast.Ident); ok && strings.HasPrefix(method.Name.Name, "Get") {
		m.note(owner.Name, method.Name.Name, getterOwner)
	}
	receiver, ok := method.Recv.List[0].Type.(*ast.StarExpr)
	if !ok || method.Name.Name != "jsonTable" {
		return
	}
	key := ""
	ast.Inspect(method.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			key = ""
		case *ast.BasicLit:
			key = n.Value
		case *ast.UnaryExpr:
			if field, ok := n.X.(*ast.SelectorExpr); ok {
				m.note(fmt.Sprint(receiver.X), field.Sel.Name, key)
			}
		case *ast.Ident:
			if strings.HasSuffix(n.Name, "Rest") { // The field that withRest takes has no key.
				key = ""
			}
		}
		return true
	})
}
