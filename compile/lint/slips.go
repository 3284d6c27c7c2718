package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// offerForSchema mends a slip that the reader of schemas found.
func (p *pass) offerForSchema(f *fault, found canon.Fault) {
	if found.Slip == nil {
		return
	}
	slip := *found.Slip
	if found.Kind == canon.Misspelt && !p.contract.IsContract() { // The schema is valid as it stands.
		slip.IsSure = slip.IsSure && canon.OnlyDescribes(slip.Near[0])
	}
	p.respell(f, slip)
}

// offerForRequired mends a required name that is not declared: it is respelt, declared or removed.
func (p *pass) offerForRequired(f *fault, list, item *source.Node, common *shape.Variant) {
	name, root := item.Text, p.tool.Input().Root.Source
	guess := common.GuessName(name)
	// A definition's list may be right for another tool, and in a tool list the schema is valid as it stands.
	isSure := guess.IsClearName() && list == root.Get("required") && p.contract.IsContract() &&
		!p.isForbidden(name) && !p.isForbidden(guess.Near[0]) && !p.placeholders()[name]
	guess.Near = slices.DeleteFunc(guess.Near, common.Requires)
	p.respell(f, canon.Slip{Node: item, Holder: list, Guess: guess, IsSure: isSure})

	message, schema := "declare "+spell.Quote(name)+" as a string", any(map[string]any{"type": "string"})
	if p.contract.IsContract() {
		schema = "string"
	}
	holder, key, next := root, "properties", list
	if written := p.tool.Source.Get("required_args"); written != nil && p.contract.IsContract() {
		holder, key, next = p.tool.Source, "args", written
	}
	if declared := holder.Get(key); declared == nil {
		added := newMember(key, map[string]any{name: schema})
		f.Fixes = append(f.Fixes, p.editor.insertBefore(holder, next, added, message)...)
	} else {
		f.Fixes = append(f.Fixes, p.editor.insert(declared, newMember(name, schema), message)...)
	}
	p.offerRemoval(f, list, item, "do not require ")
}

func (p *pass) offerRemoval(f *fault, list, item *source.Node, action string) {
	if list != nil && item != nil {
		if list.Key == "required" && list.KeyPos == p.tool.Source.Get("required_args").Span().Pos {
			list = p.tool.Source.Get("required_args")
		}
		f.Fixes = append(f.Fixes, p.editor.removeItem(list, item, action+spell.Quote(item.Text))...)
	}
}

func (p *pass) isForbidden(name string) bool {
	return p.holds(p.tool.Source.Get("forbidden_args"), name)
}

// placeholders are the names in the tool's triggers. Where one is required as well, two places agree
// on its spelling, and the slip may be in the declaration.
func (p *pass) placeholders() map[string]bool {
	if p.inTriggers == nil {
		p.inTriggers = map[string]bool{}
		for _, trigger := range p.tool.Triggers {
			for _, path := range model.Placeholders(trigger.Text) {
				p.inTriggers[path] = true
			}
		}
	}
	return p.inTriggers
}

// placeholdersAsWritten returns where the name of each of a trigger's placeholders starts,
// or nil if an escape hides one.
func (p *pass) placeholdersAsWritten(trigger model.Trigger, paths []string) (starts []point) {
	text := trigger.Source
	if text.Is(source.Mapping) {
		text = text.Get("text")
	}
	at := p.editor.at(text.Pos)
	written := at.rest()
	if strings.HasPrefix(written, `"`) {
		written = at.QuotedAt(at.offset)
	}
	for start, path := range model.Placeholders(written) {
		if path != paths[len(starts)] {
			return nil
		}
		if starts = append(starts, at.plus(start)); len(starts) == len(paths) {
			return starts
		}
	}
	return nil
}

// A misstep is the part of a dotted path that names nothing.
type misstep struct {
	spell.Guess
	// left counts the bytes of the path from that part on.
	left int
	// isDoubtful is set when the branches of a union read it differently.
	isDoubtful bool
}

func (p *pass) offerForPlaceholder(f *fault, start point, path string, step misstep) {
	isRequired := p.holds(p.tool.Input().Root.Source.Get("required"), path)
	for _, meant := range step.Near {
		if !model.IsPlaceholderPath(meant) {
			continue
		}
		fix := start.plus(len(path)-step.left).replace(len(step.Word), meant, "write "+spell.Quote(meant))[0]
		fix.Safe = step.IsClearName() && !step.isDoubtful && !isRequired && !p.editor.isOutvoted(meant, step.Word)
		f.Fixes = append(f.Fixes, fix)
	}
}

// offerForValue mends the slips in a mock or an example: a key that is not declared, and a value that an enum lacks.
// The second is data, in which one letter often makes another right value, so it is never safe.
func (p *pass) offerForValue(f *fault, schema *canon.Schema, written *source.Node, problems []validate.Problem) {
	for _, problem := range problems {
		holder, n := (*source.Node)(nil), written
		all, owner := p.views.Merge(p.views.Of(schema)).Variants()[0], (*shape.Variant)(nil)
		for _, token := range problem.Path {
			holder, owner, n = n, all, p.members.Step(n, token)
			if index, err := strconv.Atoi(token); err == nil && holder.Is(source.List) {
				all = all.Item(index).Variants()[0]
			} else {
				all = all.Property(token).Variants()[0]
			}
		}
		isStray := problem.Keyword == "undeclared" || problem.Keyword == "false"
		switch {
		case n == nil:
		case isStray && holder.Is(source.Mapping) && !owner.HasKey(n.Key) && !owner.Forbids(n.Key):
			guess := owner.GuessName(n.Key)
			p.respell(f, canon.Slip{Node: n, InKey: true, Holder: holder, Guess: guess, IsSure: guess.IsClearName()})
		case n.Is(source.String):
			p.respell(f, canon.Slip{Node: n, Guess: spell.GuessAt(n.Text, problem.ListedTexts())})
		}
	}
}

// checkFormat finds a slip that lets a value go unchecked, although the contract asserts formats.
func (p *pass) checkFormat(s side, schema *canon.Schema, path []string) {
	name := schema.Text("format")
	if name == "" || schema.NamedFormat() != nil || p.contract.Source.Get("formats").Str() != model.Assert {
		return
	}
	guess := spell.GuessAt(name, pattern.Formats())
	isOtherID := slices.Contains([]string{"guid", "cuid", "ulid"}, name) // zod writes these.
	if written := schema.Source.Get("format"); guess.IsClear() && !isOtherID && written != nil {
		f := p.reportIn(s, ignoredValue, path, written.Span(), "format %s is not asserted%s",
			spell.Quote(name), guess.Hint())
		p.respell(f.about("format", name), canon.Slip{Node: written, Guess: guess})
	}
}

// offerObjectType gives a union's branch its type. With several to mend, the finding comes back for the next.
func (p *pass) offerObjectType(f *fault, branch *canon.Schema) {
	if branch.Source.Get("type") == nil {
		f.Fixes = p.editor.insert(branch.Source, newMember("type", "object"), "add 'type: object' to the branch")
	}
}

// offerPrefix makes an unknown key the user's own.
func (p *pass) offerPrefix(f *fault, holder, member *source.Node) {
	guess := spell.Guess{Word: member.Key, Near: []string{"x-" + member.Key}}
	p.respell(f, canon.Slip{Node: member, InKey: true, Holder: holder, Guess: guess})
}

// offerVisible takes the invisible characters out of a text.
// They may be an attack or an accident, so a person must look.
func (p *pass) offerVisible(f *fault, n *source.Node) {
	if !n.Is(source.String) {
		return
	}
	visible := spell.EscapeHidden(n.Text, func(rune) string { return "" })
	f.Fixes = p.editor.at(n.Pos).rewrite(n.Text, visible, "remove the invisible characters")
}
