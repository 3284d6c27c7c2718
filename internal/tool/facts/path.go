package facts

import (
	"slices"
	"strconv"
	"strings"
)

// A Path leads from the top of a file to a finding, in the contract's terms.
// Its methods return a longer copy, so paths can be shared.
type Path []Step

// A Step is one part of a [Path].
type Step struct {
	Kind Kind
	Text string
}

// Kind says who chose the text of a step, and so how it is spelt and whether it identifies a finding.
type Kind uint8

// The kinds of step.
const (
	Key        Kind = iota // of the format or of JSON Schema: ".args"
	Name                   // of an argument, a property or a mock error: ".seats"
	Definition             // in "$defs": ".Money"
	Index                  // in a list of the file: "[2]", or "[]" for any item of a value
	Tool                   // ".book"
	ListedTool             // after its index, where names may repeat: "(book)"
)

// OfTool returns "tools.NAME".
func OfTool(name string) Path { return Path{{Key, "tools"}, {Tool, name}} }

// OfListedTool returns "tools[INDEX](NAME)".
func OfListedTool(index int, name string) Path {
	return Path{}.Key("tools").Index(index).Then(Step{ListedTool, name})
}

// Then adds steps.
func (p Path) Then(steps ...Step) Path { return slices.Concat(p, steps) }

// Key adds a key of the format.
func (p Path) Key(key string) Path { return p.Then(Step{Key, key}) }

// Name adds a name that the user chose.
func (p Path) Name(name string) Path { return p.Then(Step{Name, name}) }

// Index adds a position in a list.
func (p Path) Index(i int) Path { return p.Then(Step{Index, strconv.Itoa(i)}) }

// Pointer adds the tokens of a JSON Pointer into a schema.
func (p Path) Pointer(tokens []string) Path {
	p = slices.Clip(p)
	var previous Step
	for _, token := range tokens {
		step := Step{Key, token}
		switch previous {
		case Step{Key, "properties"}:
			step.Kind = Name
		case Step{Key, "$defs"}, Step{Key, "definitions"}:
			step.Kind = Definition
		}
		p, previous = append(p, step), step
	}
	return p
}

// Argument adds "args" and a pointer into the argument schema, whose own properties need no keyword before them.
func (p Path) Argument(tokens []string) Path {
	if len(tokens) > 1 && tokens[0] == "properties" {
		return p.Key("args").Name(tokens[1]).Pointer(tokens[2:])
	}
	return p.Key("args").Pointer(tokens)
}

// String spells the path as reports do. Names may hold dots, so it cannot be read back.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Kind == Index:
			text.WriteString("[" + step.Text + "]")
		case step.Kind == ListedTool:
			text.WriteString("(" + step.Text + ")")
		case i > 0:
			text.WriteByte('.')
			fallthrough
		default:
			text.WriteString(step.Text)
		}
	}
	return text.String()
}

// Split returns the tool that the path goes through and the steps inside it, or "" and the whole path.
func (p Path) Split() (tool string, inside Path) {
	for i, step := range p {
		if step.Kind == Tool || step.Kind == ListedTool {
			return step.Text, p[i+1:]
		}
	}
	return "", p
}

// Field returns the key of the tool that the path enters, such as "args", or "".
func (p Path) Field() string {
	if tool, inside := p.Split(); tool != "" && len(inside) > 0 {
		return inside[0].Text
	}
	return ""
}

// HasPrefix reports whether p is outer, or lies inside it.
func (p Path) HasPrefix(outer Path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

// Identity returns the steps without what changes when entries move or a definition is renamed.
func (p Path) Identity() []string {
	texts := make([]string, len(p))
	for i, step := range p {
		if step.Kind != Index && step.Kind != Definition {
			texts[i] = step.Text
		}
	}
	return texts
}
