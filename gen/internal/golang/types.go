package golang

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

func (e *emitter) typesFile() *jen.File {
	f := e.newFile()
	if e.hasOnlyTypes() {
		f.PackageComment("// Package " + e.packageName + " holds definitions that several contracts share.")
	}
	for _, t := range e.model.Declared {
		named := e.names.types[t]
		if e.foreign[t] == (goType{name: named.Name}) {
			continue // The user has written it under this very name.
		}
		usage := ""
		if slices.ContainsFunc(t.Fields, func(f typemodel.Field) bool { return f.Overlaps }) {
			usage = "One field is set, or several when one object has the properties of each."
		} else if t.Kind == typemodel.Union && !t.IsForeign() {
			usage = "Exactly one field is set."
		}
		doc := introduce(introduction(named.Name, t.Origin), t.Doc.Description, usage, deprecation(t.Doc))
		declaration := doc.Type().Id(named.Name)
		switch {
		case t.IsForeign() || t.Kind == typemodel.Decimal: // A type of its own would not encode as that one does.
			f.Add(declaration.Op("=").Add(e.underlying(t))).Line()
		case t.Kind == typemodel.Record || t.Kind == typemodel.Tuple || t.Kind == typemodel.Union:
			f.Add(declaration.StructFunc(func(g *jen.Group) { e.structFields(g, t) })).Line()
			e.getters(f, t)
		default:
			f.Add(declaration.Add(e.underlying(t))).Line()
		}
		if t.Values != nil && t.Kind != typemodel.Decimal {
			e.enumeration(f, t)
		}
	}
	return f
}

func (e *emitter) typeName(t *typemodel.Type) *jen.Statement {
	if t.IsDeclared {
		return jen.Id(e.names.types[t].Name)
	}
	return e.underlying(t)
}

func (e *emitter) underlying(t *typemodel.Type) *jen.Statement {
	if t.IsForeign() {
		return e.foreign[t].code()
	}
	switch t.Kind {
	case typemodel.Null:
		return jen.Struct()
	case typemodel.Boolean:
		return jen.Bool()
	case typemodel.String:
		return jen.String()
	case typemodel.Integer:
		return jen.Int64()
	case typemodel.Unsigned:
		return jen.Uint64()
	case typemodel.Decimal:
		return jen.Qual("encoding/json", "Number")
	case typemodel.Float:
		return jen.Float64()
	case typemodel.List, typemodel.Tuple:
		return jen.Index().Add(e.present(t.Rest))
	case typemodel.Map, typemodel.Record:
		return jen.Map(jen.String()).Add(e.present(t.Rest))
	}
	return jen.Any()
}

// present is the type of a value that is always there.
func (e *emitter) present(use typemodel.Use) *jen.Statement {
	if use.Nullable {
		return jen.Op("*").Add(e.typeName(use.Type))
	}
	return e.typeName(use.Type)
}

// An optionality is the way in which a field shows that it is absent.
type optionality int

const (
	alwaysPresent optionality = iota
	nilPointer
	nilValue
	wrapped
)

func optionalityOf(field typemodel.Field, owner *typemodel.Type) optionality {
	kind := field.Type.Kind
	switch {
	case field.Recursive:
		return nilPointer
	case field.Required:
		return alwaysPresent
	case owner.Kind != typemodel.Union && (field.Nullable || kind == typemodel.Any || kind == typemodel.Null):
		return wrapped
	case isNilable(field.Type):
		return nilValue
	}
	return nilPointer
}

func (e *emitter) structFields(g *jen.Group, t *typemodel.Type) {
	named := e.names.types[t]
	for i, field := range t.Fields {
		if field.Tag != nil {
			continue
		}
		doc := field.Doc
		if doc.Description == field.Type.Doc.Description {
			doc.Description = "" // The type says it.
		}
		line := comment(doc.Description, deprecation(doc)).Id(named.fields[i].Name)
		switch optionalityOf(field, t) {
		case alwaysPresent, nilValue:
			line.Add(e.present(field.Use))
		case nilPointer:
			line.Op("*").Add(e.typeName(field.Type))
		case wrapped:
			line.Id("Nullable").Types(e.typeName(field.Type))
		}
		if t.Kind == typemodel.Record {
			line.Add(jsonTag(field, t))
		}
		g.Add(line)
	}
	if named.rest != nil {
		what := map[bool]string{true: " holds the later items.", false: " holds the keys that have no field."}[t.Kind == typemodel.Tuple]
		g.Add(comment(named.rest.Name + what).Id(named.rest.Name).Add(e.underlying(t)).Id(noJSONName))
	}
	if named.unknown != nil {
		const what = " holds the JSON of a variant that the contract lacks, as a newer server may send."
		g.Add(comment(named.unknown.Name + what).Id(named.unknown.Name).String().Id(noJSONName))
	}
}

const noJSONName = "`json:\"-\"`"

// jsonTag is for other tools to read. A name that encoding/json would not take from a tag gets none.
func jsonTag(field typemodel.Field, owner *typemodel.Type) *jen.Statement {
	isUnspellable := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	}
	if field.Name == "" || strings.ContainsFunc(field.Name, isUnspellable) {
		return jen.Id(noJSONName)
	}
	options := ",omitempty"
	switch {
	case optionalityOf(field, owner) == wrapped:
		options = ",omitzero"
	case field.Required && field.Name == "-":
		options = ","
	case field.Required:
		options = ""
	}
	return jen.Id("`json:\"" + field.Name + options + "\"`")
}

func (e *emitter) getters(f *jen.File, t *typemodel.Type) {
	named := e.names.types[t]
	for i, field := range t.Fields {
		if field.Default == nil {
			continue
		}
		value := jen.Id("x").Dot(named.fields[i].Name)
		var ifSet *jen.Statement
		unset := "absent"
		switch optionalityOf(field, t) {
		case wrapped:
			unset = "absent or null"
			ifSet = jen.If(jen.List(jen.Id("v"), jen.Id("ok")).Op(":=").Add(value).Dot("Get").Call(), jen.Id("ok")).Block(jen.Return(jen.Id("v")))
		case nilValue:
			ifSet = jen.If(value.Clone().Op("!=").Nil()).Block(jen.Return(value))
		default:
			ifSet = jen.If(value.Clone().Op("!=").Nil()).Block(jen.Return(jen.Op("*").Add(value)))
		}
		getter := named.getters[i].Name
		summary := getter + " returns " + named.fields[i].Name + ", or its default when it is " + unset + "."
		f.Add(comment(summary, deprecation(field.Doc))).
			Func().Params(jen.Id("x").Id(named.Name)).Id(getter).Params().Add(e.typeName(field.Type)).
			Block(ifSet, jen.Return(e.valueOf(field.Default, field.Type))).Line()
	}
}

// valueOf writes a default as a constant where Go has one for it.
func (e *emitter) valueOf(value any, t *typemodel.Type) *jen.Statement {
	for i, listed := range t.Values {
		if listed == value && t.Kind != typemodel.Decimal {
			return jen.Id(e.names.types[t].constants[i].Name)
		}
	}
	if isConstant(value, t.Kind) && !t.IsForeign() {
		return jen.Id(literal(value))
	}
	return jen.Id("decodeDefault").Types(e.typeName(t)).Call(rawJSON(jsonvalue.String(value)))
}

func isConstant(value any, kind typemodel.Kind) bool {
	number, _ := value.(json.Number)
	var err error
	switch kind {
	case typemodel.Boolean, typemodel.String:
	case typemodel.Integer:
		_, err = number.Int64()
	case typemodel.Unsigned:
		_, err = strconv.ParseUint(string(number), 10, 64)
	case typemodel.Float:
		_, err = number.Float64()
	default:
		return false
	}
	return err == nil
}

func (e *emitter) enumeration(f *jen.File, t *typemodel.Type) {
	named := e.names.types[t]
	var constants, cases []jen.Code
	rounded := map[float64]bool{}
	for i, value := range t.Values {
		if !isConstant(value, t.Kind) {
			continue
		}
		constants = append(constants, jen.Id(named.constants[i].Name).Id(named.Name).Op("=").Id(literal(value)))
		if number, ok := value.(json.Number); ok && t.Kind == typemodel.Float {
			nearest, _ := number.Float64()
			if rounded[nearest] {
				continue // Two cases may not be the same float64.
			}
			rounded[nearest] = true
		}
		cases = append(cases, jen.Id(named.constants[i].Name))
	}
	if cases == nil {
		return
	}
	for i := 1; i < len(cases) && len(cases) > 3; i++ {
		cases[i] = jen.Line().Add(cases[i])
	}
	f.Add(comment("The values of " + named.Name + ".")).Const().Defs(constants...).Line()
	f.Add(comment("Known reports whether v is one of the values in the contract.")).
		Func().Params(jen.Id("v").Id(named.Name)).Id("Known").Params().Bool().
		Block(jen.Switch(jen.Id("v")).Block(jen.Case(cases...).Block(jen.Return(jen.True()))), jen.Return(jen.False())).Line()
}
