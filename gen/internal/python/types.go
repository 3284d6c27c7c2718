package python

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/naming"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// typesIntroduction leaves out "from __future__ import annotations", which would spoil __required_keys__.
const typesIntroduction = `"""The types of the arguments and results. They carry data, and the schemas validate it."""
`

// A typesWriter declares each type after those that it uses, as far as recursion allows.
type typesWriter struct {
	names            names
	visited, written map[*typemodel.Type]bool
	imports          map[string]bool
	declarations     []string
}

func (e *emitter) typesModule() string {
	w := &typesWriter{
		names:   e.names,
		visited: map[*typemodel.Type]bool{}, written: map[*typemodel.Type]bool{},
		imports: map[string]bool{},
	}
	for _, tool := range e.model.Tools {
		named := e.names.tools[tool.Name]
		w.root(typemodel.Use{Type: tool.ArgsType}, named.args, typemodel.Origin{Tool: tool.Name, Side: typemodel.Args})
		w.root(tool.ResultType, named.result, typemodel.Origin{Tool: tool.Name, Side: typemodel.Result})
	}
	head := sections("\n",
		typesIntroduction,
		w.importsFrom("typing", "Any", "Literal", "TypeAlias"),
		w.importsFrom("typing_extensions", "NotRequired", "TypedDict", "Unpack"),
	)
	if len(w.declarations) == 0 {
		return head
	}
	// Sorters of imports want a second empty line only before a class.
	if strings.HasPrefix(w.declarations[0], "class ") {
		head += "\n"
	}
	return head + "\n" + strings.Join(w.declarations, "\n\n")
}

func (w *typesWriter) imported(name string) string {
	w.imports[name] = true
	return name
}

func (w *typesWriter) importsFrom(module string, names ...string) string {
	return importsFrom(module, slices.DeleteFunc(names, func(name string) bool { return !w.imports[name] })...)
}

func (w *typesWriter) root(use typemodel.Use, alias *naming.Claim, origin typemodel.Origin) {
	w.visit(use.Type)
	if alias != nil {
		w.declareAlias(alias.Name, annotator{w, true}.use(use), naming.Summary(origin))
	}
}

func (w *typesWriter) visit(t *typemodel.Type) {
	if t == nil || w.visited[t] {
		return
	}
	w.visited[t] = true
	for _, field := range t.Fields {
		if field.Tag == nil {
			w.visit(field.Type)
		}
	}
	w.visit(t.Rest.Type)
	w.declare(t)
}

func (w *typesWriter) declare(t *typemodel.Type) {
	if t.Kind == typemodel.Union && !w.written[t] {
		for _, variant := range t.Fields { // The operands of | are evaluated at once.
			w.declare(variant.Type)
		}
	}
	claim := w.names.types[t]
	if claim == nil || w.written[t] {
		return
	}
	doc := []string{t.Doc.Description, deprecation(t.Doc)}
	if strings.TrimSpace(doc[0]) == "" {
		doc[0] = naming.Summary(t.Origin)
	}
	if t.Kind == typemodel.Record && (len(t.Fields) > 0 || t.Rest.Type == nil) {
		w.declareRecord(claim.Name, t, doc)
	} else {
		w.declareAlias(claim.Name, annotator{w, true}.structure(t), append(doc, w.partsDoc(t))...)
	}
	w.written[t] = true
}

func (w *typesWriter) declareAlias(name string, a annotation, doc ...string) {
	start, text := name+": "+w.imported("TypeAlias")+" = ", a.String()
	if members := a.distinct(); len(members) > 1 && len(start+text) > lineWidth {
		text = "(\n" + indented(indent, strings.Join(members, "\n| ")) + "\n)"
	}
	w.declarations = append(w.declarations, start+text+"\n"+docstring("", doc...))
}

func (w *typesWriter) declareRecord(name string, t *typemodel.Type, doc []string) {
	if t.Rest.Type != nil {
		// Type checkers do not all know extra_items yet. The imports of what is only mentioned are not needed.
		mentioning := annotator{typesWriter: &typesWriter{names: w.names, imports: map[string]bool{}}}
		if values := mentioning.rest(t).bare(); values == "Any" {
			doc = append(doc, "It may have other keys.")
		} else {
			doc = append(doc, "It may have other keys, whose values are "+values+".")
		}
	}
	w.imported("TypedDict")
	var parts []string
	if !slices.ContainsFunc(t.Fields, func(field typemodel.Field) bool { return !isAttribute(field.Name) }) {
		for _, field := range t.Fields {
			parts = append(parts, indent+field.Name+": "+w.fieldType(field)+"\n"+docstring(indent, fieldDoc(field)...))
		}
		body := sections("\n", docstring(indent, doc...), strings.Join(parts, ""))
		w.declarations = append(w.declarations, "class "+name+"(TypedDict):\n"+body)
		return
	}
	for _, field := range t.Fields {
		parts = append(parts, quote(field.Name)+": "+w.fieldType(field))
	}
	call := onePerLine("TypedDict(", ")", quote(name), onePerLine("{", "}", parts...))
	doc = append(doc, w.partsDoc(t))
	w.declarations = append(w.declarations, name+" = "+call+"\n"+docstring("", doc...))
}

func (w *typesWriter) fieldType(field typemodel.Field) string {
	annotator := annotator{typesWriter: w}
	if literals := literalsOf(field.Tag); literals != nil {
		return annotator.literal(literals).String()
	}
	if field.Tag != nil {
		return "float"
	}
	a := annotator.use(field.Use)
	if field.Conditional {
		a.add(plain(w.imported("Any")))
	}
	if field.Required {
		return a.String()
	}
	return w.imported("NotRequired") + "[" + a.String() + "]"
}

func (w *typesWriter) labelOf(t *typemodel.Type, part typemodel.Field) string {
	if claim := w.names.types[part.Type]; claim != nil && t.Kind == typemodel.Union {
		return claim.Name
	}
	if t.Kind == typemodel.Record {
		return naming.Plain(part.Name)
	}
	return part.Name
}

// partsDoc lists what the contract says of parts that can have no docstring of their own.
func (w *typesWriter) partsDoc(t *typemodel.Type) string {
	var lines []string
	for _, part := range t.Fields {
		isRepeat := part.Doc == part.Type.Doc && t.Kind == typemodel.Union
		if text := sections(" ", fieldDoc(part)...); text != "" && !isRepeat {
			lines = append(lines, "- "+w.labelOf(t, part)+": "+text)
		}
	}
	return strings.Join(lines, "\n")
}

func fieldDoc(field typemodel.Field) []string {
	doc := []string{field.Doc.Description, deprecation(field.Doc)}
	if field.Default != nil {
		doc = append(doc, "When absent, it means "+jsonvalue.Brief(field.Default)+".")
	}
	if field.Conditional {
		doc = append(doc, "It has this type only under a condition of the schema.")
	}
	return doc
}

func deprecation(doc typemodel.Doc) string {
	if doc.Deprecated {
		return "Deprecated: the contract marks this for removal."
	}
	return ""
}
