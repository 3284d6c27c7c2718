package golang

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"golang.org/x/mod/module"

	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// Hints are the keywords that steer Go.
var Hints = typemodel.Hints{Name: "x-go-name", Type: "x-go-type", Package: "x-go-package"}

// importKeyword gives the package of a type in the way that oapi-codegen has it.
const importKeyword = "x-go-type-import"

// A goType is a type that is not generated here. Its parts have been checked, so none can hold other code.
type goType struct {
	// containers are "[]" and "map[string]", any number of times.
	containers string
	// path is empty for a type of Go itself, or of the generated package.
	path, name string
}

func (t goType) code() *jen.Statement {
	if t.path == "" {
		return jen.Id(t.containers + t.name)
	}
	return jen.Id(t.containers).Qual(t.path, t.name)
}

var (
	typeSyntax = lazy.Regexp(`^((?:\[\]|map\[string\])*)(?:(.+)\.)?([^.]+)$`)
	// shortPaths are the standard packages that may be named as in code.
	shortPaths = map[string]string{
		"time": "time", "json": "encoding/json", "big": "math/big", "net": "net", "netip": "net/netip",
	}
)

func parseType(chooser *canon.Schema) (goType, error) {
	parts := typeSyntax().FindStringSubmatch(chooser.Text(Hints.Type))
	if parts == nil || !token.IsIdentifier(parts[3]) || parts[3] == "_" || strings.HasPrefix(parts[2], "*") {
		return goType{}, errors.New("must be a type such as int32, time.Time or github.com/google/uuid.UUID, and no pointer")
	}
	t := goType{containers: parts[1], path: parts[2], name: parts[3]}
	if token.IsIdentifier(t.path) {
		note, _ := chooser.Note(importKeyword)
		imported, _ := note.(map[string]any)
		path, _ := imported["path"].(string)
		t.path = cmp.Or(path, shortPaths[t.path])
		if t.path == "" {
			return t, errors.New("needs the whole import path, as in github.com/google/uuid.UUID")
		}
	}
	switch {
	case t.path == "":
		return t, nil
	case !token.IsExported(t.name):
		return t, fmt.Errorf("names %s, which its package does not export", spell.Quote(t.name))
	case module.CheckImportPath(t.path) != nil:
		return t, fmt.Errorf("has %s, which is no import path", spell.Quote(t.path))
	}
	return t, nil
}

// canHold is false where it is plain that no value of a kind would decode.
func (t goType) canHold(kind typemodel.Kind) bool {
	isNumber := slices.Contains([]typemodel.Kind{typemodel.Integer, typemodel.Unsigned, typemodel.Decimal, typemodel.Float}, kind)
	switch whole := t.containers + t.path + "." + t.name; {
	case kind == typemodel.Any || kind == typemodel.Union:
		return true
	case whole == ".string" || whole == "time.Time" || whole == "[].byte":
		return kind == typemodel.String
	case whole == ".bool":
		return kind == typemodel.Boolean
	case numberType().MatchString(whole):
		return isNumber
	}
	return true
}

var numberType = lazy.Regexp(`^(\.(u?int|float)(8|16|32|64)?|time\.Duration)$`)

// foreignTypes checks what the contract says of the types that are not generated.
func foreignTypes(m *typemodel.Model) (map[*typemodel.Type]goType, error) {
	own, err := packagePath(m, m.Package)
	if err != nil {
		return nil, err
	}
	types := map[*typemodel.Type]goType{}
	for _, t := range m.Foreign {
		if t.Imported != nil {
			types[t], err = importedType(m, t.Imported, own)
		} else {
			types[t], err = chosenType(m, t)
		}
		if err != nil {
			return nil, err
		}
	}
	return types, nil
}

func chosenType(m *typemodel.Model, t *typemodel.Type) (goType, error) {
	chosen, err := parseType(t.Replaced)
	if err == nil && !chosen.canHold(t.Kind) {
		err = fmt.Errorf("is %s, which cannot hold this schema's values", t.Replaced.Text(Hints.Type))
	}
	if err != nil {
		return chosen, m.Contract.Errorf(t.Replaced.At(Hints.Type), "%s %v", Hints.Type, err)
	}
	return chosen, nil
}

func importedType(m *typemodel.Model, imported *typemodel.Import, own string) (t goType, err error) {
	if t.path, err = packagePath(m, imported.Package); err != nil {
		return t, err
	}
	if t.path == own {
		return t, m.Contract.Errorf(imported.Package.Span(), "two files have this %s, but a package is made from one",
			Hints.Package)
	}
	t.name, err = offeredName(m, imported.Definition)
	return t, err
}

// packagePath reads the value of x-go-package, which may be nil.
func packagePath(m *typemodel.Model, value *source.Node) (string, error) {
	if value != nil && module.CheckImportPath(value.Str()) != nil {
		return "", m.Contract.Errorf(value.Span(), "%s must be an import path, such as example.com/shop/common",
			Hints.Package)
	}
	return value.Str(), nil
}

var majorVersion = lazy.Regexp(`([a-z][a-z0-9]*)/v\d+$`)

// importAlias names a package whose last element will not do, and otherwise returns "".
func importAlias(path string) string {
	name := path[strings.LastIndexByte(path, '/')+1:]
	if parts := majorVersion().FindStringSubmatch(path); parts != nil {
		name = parts[1]
	} else if name != "x" && name != "tabled" { // Generated code has a receiver and a type of these names.
		return ""
	}
	return name + "pkg"
}

// isNilable reports whether nil can stand for an absent value of t.
func isNilable(t *typemodel.Type) bool {
	if t.Replaced != nil {
		chosen, _ := parseType(t.Replaced)
		return chosen.containers != ""
	}
	return t.Kind == typemodel.List || t.Kind == typemodel.Map || t.Kind == typemodel.Any
}
