package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A Loss is something of a tool that an export could not carry over.
type Loss struct {
	// Tool is "" for what belongs to all of them.
	Tool string
	// Path is where in the tool, such as "args.date", or "" for the tool itself.
	Path string
	What string
}

// A writer writes one tool.
type writer struct {
	tool   *model.Tool
	strict *strictMode
	// mend is nil unless a dialect is written.
	mend   mender
	losses []Loss
	lost   map[Loss]bool
	// carried are the tool's parts that the format has a place for.
	carried []*source.Node
}

// Export writes tools in a format, and names what that format cannot hold.
// Triggers and mocks are for tests, and no format is expected to hold them.
func Export(contract *model.Contract, formatName string, strict bool) (document any, losses []Loss, err error) {
	format := formatNamed(formatName)
	switch {
	case format == nil:
		return nil, nil, fmt.Errorf("unknown format %q; the formats are %s",
			formatName, strings.Join(FormatNames(), ", "))
	case strict && format.strict == nil:
		return nil, nil, fmt.Errorf("%s has no strict mode", formatName)
	}
	if err := contract.RefuseRepetition(format.writesOutput); err != nil {
		return nil, nil, err
	}
	entries := []any{}
	for _, tool := range contract.Tools {
		w := writer{tool: tool, lost: map[Loss]bool{}}
		if strict {
			w.strict = format.strict
		}
		entries = append(entries, format.write(&w))
		w.loseOwnFields()
		if tool.Deprecated != nil {
			w.lose(nil, "the deprecation")
		}
		if !format.HoldsHints && (len(Annotations(tool)) > 0 || tool.Title != "") {
			w.lose(nil, "the title and annotations")
		}
		losses = append(losses, w.losses...)
	}
	if !contract.IsContract() || contract.Instructions.Str() == "" {
		return format.wrap(entries), losses, nil
	}
	if format.Name != mcpFormat.Name {
		return format.wrap(entries), append(losses, Loss{
			What: "the instructions, which belong in the system prompt",
		}), nil
	}
	return jsonvalue.Object{{Key: "tools", Value: entries}, {Key: "instructions", Value: contract.Instructions.Text}}, losses, nil
}

// lose takes the tokens of a JSON Pointer into the argument schema, or nil for the tool itself.
func (w *writer) lose(pointer []string, format string, args ...any) {
	loss := Loss{Tool: w.tool.Name, What: fmt.Sprintf(format, args...)}
	if pointer != nil {
		loss.Path = facts.Path{}.Argument(pointer).String()
	}
	if !w.lost[loss] {
		w.losses, w.lost[loss] = append(w.losses, loss), true
	}
}

// loseOwnFields names what only the source's provider knows, also where import has kept it under an x- key.
func (w *writer) loseOwnFields() {
	if w.strict == nil && (isTrue(w.tool.Source.Get("strict")) || isTrue(w.tool.Source.Get("x-strict"))) {
		w.lose(nil, "strict mode")
	}
	for _, part := range w.tool.Parts() {
		key := part.Path.String()
		isFromProvider := w.tool.Definition != nil || (key == "x-execution" && w.tool.TakesTasks())
		isToldApart := part.InSchema || part.Kind == model.Unmapped || key == "strict" || key == "namespace"
		if isFromProvider && !isToldApart && !slices.Contains(w.carried, part.Node) {
			w.lose(nil, "the field %s", spell.Quote(key))
		}
	}
}

func (w *writer) nameAndDescription() jsonvalue.Object {
	name := w.tool.Name
	if d := w.tool.Definition; d != nil && d.Namespace != "" {
		if short, isQualified := strings.CutPrefix(name, d.Namespace+"."); isQualified {
			name = d.Namespace + "_" + short // Most providers refuse a dot.
		}
		w.lose(nil, "the namespace; the tool is named %s", spell.Quote(name))
	}
	entry := jsonvalue.Object{{Key: "name", Value: name}}
	addText(&entry, "description", w.tool.Description)
	return entry
}

func addText(object *jsonvalue.Object, key, text string) {
	if strings.TrimSpace(text) != "" {
		object.Add(key, text)
	}
}

func (w *writer) loseOutput() {
	if w.tool.Output() != nil {
		w.lose(nil, "the output schema")
	}
}

func (w *writer) addOutput(entry *jsonvalue.Object, key string) {
	if output := w.tool.Output(); output != nil {
		entry.Add(key, shown(output))
	}
}

// shown writes a schema for a model, without the keys that steer generated Go.
func shown(s *canon.Schema) jsonvalue.Object {
	isForGo := func(member jsonvalue.Member) bool { return model.SteersGo(member.Key) }
	return canon.Rewrite(canon.Encode(s, canon.Authored), func(schema jsonvalue.Object, _ []string) jsonvalue.Object {
		return slices.DeleteFunc(schema, isForGo)
	})
}

func (w *writer) addStrict(entry *jsonvalue.Object) {
	if w.strict != nil {
		entry.Add("strict", true)
	}
}

// arguments returns the argument schema without the root keywords that a provider refuses.
func (w *writer) arguments(refusedAtRoot ...string) jsonvalue.Object {
	root := *ObjectRoot(w.tool.Args())
	var forbidden []string
	root.Properties = slices.DeleteFunc(append([]canon.Property{}, root.Properties...), func(p canon.Property) bool {
		if p.Schema.IsNothing() {
			forbidden = append(forbidden, p.Name)
		}
		return p.Schema.IsNothing()
	})
	root.IndexProperties()
	if forbidden != nil {
		root.Required = slices.DeleteFunc(slices.Clone(root.Required), func(name string) bool {
			return slices.Contains(forbidden, name)
		})
	}
	// Naming a forbidden argument would only suggest it to the model.
	if forbidden != nil && w.strict == nil && (root.OtherKeys() == nil || !root.OtherKeys().Never) {
		w.lose(nil, "the ban on %s", spell.QuoteAll(forbidden))
	}
	if w.strict != nil {
		w.mergeRoot(&root, []string{"allOf", "anyOf", "oneOf"})
		return canon.Rewrite(shown(w.strictForm(&root)), w.strict.mend.by(w))
	}
	w.mergeRoot(&root, refusedAtRoot)
	return shown(&root)
}

// mergeRoot replaces combinators at the root with one object that has all their properties.
func (w *writer) mergeRoot(root *canon.Schema, refused []string) {
	if root.Not != nil && slices.Contains(refused, "not") {
		root.Not = nil
		w.lose([]string{}, "'not' at the root")
	}
	if root.Enum != nil && slices.Contains(refused, "enum") {
		root.Enum, root.IsConst = nil, false
		w.lose([]string{}, "'enum' at the root")
	}
	if !root.Combines() ||
		!slices.Contains(refused, "anyOf") {
		return
	}
	variants := new(shape.Views).Of(new(*root)).Admitting(canon.Object)
	if len(variants) != 1 {
		w.lose([]string{}, "the choice between the root's alternatives; their properties are merged")
	}
	root.Ref, root.AllOf, root.AnyOf, root.OneOf, root.Properties = nil, nil, nil, nil, []canon.Property{}
	merged := map[string]bool{}
	for i, v := range variants {
		if i == 0 {
			root.Required = slices.Clone(v.Required())
		}
		root.Required = slices.DeleteFunc(root.Required, func(name string) bool { return !v.Requires(name) })
		for _, name := range v.Names() {
			if !merged[name] {
				merged[name] = true
				root.Properties = append(root.Properties, canon.Property{
					Name: name, Schema: propertyOf(variants, name),
				})
			}
		}
		if slices.ContainsFunc(v.Parts[1:], saysMoreThanProperties) {
			w.lose([]string{}, "what the root's combinators say beyond properties and required")
		}
	}
	// What only a pattern or additionalProperties described must be declared, now that those are gone.
	root.Required = slices.DeleteFunc(slices.Clone(root.Required), func(name string) bool {
		return !merged[name] && (len(variants) == 0 || variants[0].Property(name).Types() == 0)
	})
	for _, name := range root.Required {
		if !merged[name] && root.Naming(name) == nil && root.OtherKeys() == nil {
			root.Properties = append(root.Properties, canon.Property{Name: name, Schema: canon.Anything()})
		}
	}
}

func saysMoreThanProperties(s *canon.Schema) bool {
	rest := *s
	rest.Properties, rest.Required = nil, nil
	return rest.Constrains()
}

// propertyOf returns a schema for whatever any of variants allows under name.
func propertyOf(variants []*shape.Variant, name string) *canon.Schema {
	var alternatives []*canon.Schema
	for _, v := range variants {
		if v.Declares(name) {
			alternatives = append(alternatives, v.Property(name).Schema())
		}
	}
	alternatives = canon.Distinct(alternatives)
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return &canon.Schema{AnyOf: alternatives}
}

// ObjectRoot returns s with "type: object" and its properties at the root, where providers look for them.
func ObjectRoot(s *canon.Schema) *canon.Schema {
	for s.Ref != nil {
		wrapper := *s
		wrapper.Ref = nil
		if !wrapper.IsOnlyType() {
			break
		}
		s = s.Inlined()
	}
	if s.Types == canon.Object {
		return s
	}
	typed := *s
	typed.Types = canon.Object
	return &typed
}
