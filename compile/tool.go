package compile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// An Extension is the value of a key that starts with "x-".
type Extension struct {
	Value    json.RawMessage
	Position diag.Position
}

// A Trigger is a request that should lead to a tool.
type Trigger struct {
	Text     string
	Position diag.Position
}

// An Argument is a name that a tool declares for its calls.
type Argument struct {
	Name string
	// Required is set when every call must carry it.
	Required bool
	// Schema is canonical and self-contained. Where the argument is a reference, it is what that leads to.
	Schema json.RawMessage
	// Position is where the name is declared, which may be in a file that the contract refers to.
	Position diag.Position
}

// Extensions returns the tool's own "x-" keys, each under its whole name.
func (t Tool) Extensions() map[string]Extension {
	extensions := map[string]Extension{}
	if t.compiled == nil {
		return extensions
	}
	add := func(member *source.Node) {
		if strings.HasPrefix(member.Key, "x-") {
			extensions[member.Key] = Extension{jsonvalue.Append(nil, member.Ordered()), t.positionOf(member)}
		}
	}
	// A provider's format may wrap a tool.
	for _, holder := range []*source.Node{t.compiled.Entry(), t.compiled.Source} {
		for _, member := range holder.Each {
			add(member)
		}
	}
	for _, part := range t.compiled.Parts() { // An operation's keys are only there.
		if len(part.Path) == 1 && !part.InSchema {
			add(part.Node)
		}
	}
	return extensions
}

// Triggers returns the tool's triggers in the order written.
func (t Tool) Triggers() (triggers []Trigger) {
	if t.compiled == nil {
		return nil
	}
	for _, trigger := range t.compiled.Triggers {
		triggers = append(triggers, Trigger{trigger.Text, t.positionOf(trigger.Source)})
	}
	return triggers
}

// Arguments returns what the tool declares in the order written, also through references, allOf and
// the alternatives of a union. Forbidden names are not among them.
func (t Tool) Arguments() (arguments []Argument) {
	if t.compiled == nil {
		return nil
	}
	variants := new(shape.Views).Of(t.compiled.Args()).Admitting(canon.Object)
	seen := map[string]bool{}
	for _, variant := range variants {
		for _, name := range variant.Names() {
			if seen[name] || variant.Forbids(name) {
				continue
			}
			seen[name] = true
			parts := variant.Everywhere()
			declaring := parts[slices.IndexFunc(parts, func(s *canon.Schema) bool { return s.Property(name) != nil })]
			arguments = append(arguments, Argument{
				Name: name, Schema: canonical(schemaOf(name, variants)),
				Required: !slices.ContainsFunc(variants, func(v *shape.Variant) bool { return !v.Requires(name) }),
				Position: t.positionOf(declaring.Property(name).Source),
			})
		}
	}
	return arguments
}

// schemaOf returns what an argument may be in the variants that declare it.
func schemaOf(name string, variants []*shape.Variant) *canon.Schema {
	var choices []*canon.Schema
	for _, variant := range variants {
		if !variant.Declares(name) {
			continue
		}
		place := variant.Property(name)
		if len(place.Sure) > 0 {
			choices = append(choices, place.Schema())
		} else {
			choices = append(choices, place.Conditional...)
		}
	}
	choices = canon.Distinct(choices)
	if len(choices) > 1 {
		return &canon.Schema{AnyOf: choices}
	}
	s := choices[0]
	for s.IsAnnotatedRef() {
		s = s.Inlined()
	}
	return s
}

func (t Tool) positionOf(n *source.Node) diag.Position { return t.contract.Span(n.Span()).Position }
