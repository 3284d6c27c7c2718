package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func (p *pass) checkDuplicate() {
	if first := p.firstNamed[p.tool.Name]; first.Source != p.tool.Source {
		at := p.tool.Source.SpanOf("name")
		f := p.reportf(duplicateTool, top, at, "tool %s is defined more than once", spell.Quote(p.tool.Name))
		earlier := p.contract.Span(first.Source.SpanOf("name"))
		where := fmt.Sprintf("on line %d", earlier.Line)
		if earlier.File != f.Span.File {
			where = "in " + earlier.File
		}
		f.detailKnownAs("it is first defined "+where, "")
		f.Related = []diag.Related{{Span: earlier, Message: "it is first defined here"}}
		f.Unusable = true
	}
}

func (p *pass) checkDescription() {
	if written := p.tool.Source.Get("description"); written.Is(source.String) && strings.TrimSpace(written.Text) == "" {
		p.reportf(emptyDescription, top.Key("description"), written.Span(),
			"the description is blank, and a model chooses tools by it")
	}
}

func (p *pass) checkArgumentsExist() {
	tool := p.tool.Source
	if !p.tool.HasArgs {
		p.reportf(missingArgs, top.Key("args"), tool.SpanOf("args"), "tool has no argument schema")
	}
	if input := tool.Get("input_schema"); p.contract.IsContract() && input.Is(source.Mapping) && input != p.tool.Input().Root.Source {
		p.reportf(invalidArgSchema, top.Key("input_schema"), input.Span(),
			"input_schema takes the place of args and required_args; keep one or the other")
	}
}

func (p *pass) checkRequiredArguments() {
	root := p.tool.Input().Root
	if p.tool.Forbidden == nil && plainlyDeclaresRequired(root) {
		return
	}
	variants := p.views.Of(root).Admitting(canon.Object)
	if len(variants) == 0 {
		return
	}
	common := shape.Common(variants)
	required := common.Required()
	listings, lists := map[string]*source.Node{}, map[string]*source.Node{}
	for _, part := range slices.Backward(common.Parts) {
		if part.Required == nil {
			continue
		}
		list := part.Source.Get("required")
		for name, item := range byText(list) {
			listings[name], lists[name] = item, list
		}
	}
	for _, name := range required {
		if !slices.ContainsFunc(variants, func(v *shape.Variant) bool { return describes(v, name) }) {
			at := listings[name].Span()
			f := p.reportf(requiredArgMissing, top.Key("required_args"), at,
				"required arg %s is not declared in args", spell.Quote(name)).about(name)
			if meant, ok := common.ClosestName(name); ok {
				f.detail(didYouMean(meant))
			}
			if listings[name] != nil {
				p.offerForRequired(f, lists[name], listings[name], common)
			}
		}
	}
	bans := byText(p.tool.Source.Get("forbidden_args"))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(p.tool.Forbidden))) {
		if common.Requires(name) {
			at := bans[name].Span()
			f := p.reportf(requiredForbiddenOverlap, top.Key("forbidden_args"), at,
				"arg %s is both required and forbidden", spell.Quote(name))
			f.about(name).Unusable = true // No call is valid.
			p.offerRemoval(f, p.tool.Source.Get("forbidden_args"), bans[name], "do not forbid ")
			p.offerRemoval(f, lists[name], listings[name], "do not require ")
		}
	}
}

// plainlyDeclaresRequired holds for most tools, and spares splitting them into variants.
func plainlyDeclaresRequired(root *canon.Schema) bool {
	return !root.Combines() &&
		!slices.ContainsFunc(root.Required, func(name string) bool { return root.Property(name) == nil })
}

// byText finds the first item of a list that has each text.
func byText(list *source.Node) map[string]*source.Node {
	items := map[string]*source.Node{}
	for _, item := range list.Each {
		items[item.Text] = cmp.Or(items[item.Text], item)
	}
	return items
}

// describes reports whether some schema speaks of a key's value, or might if it could be read.
func describes(v *shape.Variant, key string) bool {
	return slices.ContainsFunc(v.Everywhere(), func(s *canon.Schema) bool {
		return s.Naming(key) != nil || (s.OtherKeys() != nil && !s.OtherKeys().Never) || hasUnreadRef(s)
	})
}

func hasUnreadRef(s *canon.Schema) bool {
	return slices.ContainsFunc(s.Unread, func(n canon.Note) bool { return n.Keyword == "$ref" })
}

func didYouMean(meant string) string { return "did you mean " + spell.Quote(meant) + "?" }

// longestTriggerInID keeps each fault of a huge trigger from hashing all of it again.
const longestTriggerInID = 4096

func (p *pass) checkTriggers() {
	for i, trigger := range p.tool.Triggers {
		identity := trigger.Text
		if len(identity) > longestTriggerInID {
			identity = finding.Hash(identity)
		}
		var paths []string
		for _, path := range model.Placeholders(trigger.Text) {
			paths = append(paths, path)
		}
		starts := sync.OnceValue(func() []point { return p.placeholdersAsWritten(trigger, paths) })
		for j, path := range paths {
			var step misstep
			if reaches(p.views.Of(p.tool.Input().Root), path, &step) {
				continue
			}
			f := p.reportf(unknownTriggerField, top.Key("triggers").Index(i), trigger.Source.Span(),
				"trigger references %s, but args does not define it", spell.Quote(path))
			f.about(identity, path)
			if step.Near == nil {
				continue
			}
			f.detail(didYouMean(step.Near[0]))
			if starts() != nil {
				p.offerForPlaceholder(f, starts()[j], path, step)
			}
		}
	}
}

// reaches reports whether a dotted path names a property. Each dot may pass through one array.
func reaches(place *shape.Place, path string, near *misstep) bool {
	name, rest, nested := strings.Cut(path, ".")
	for _, v := range place.Admitting(canon.Object) {
		declares := func(name string) bool { return v.Declares(name) || v.Forbids(name) }
		switch {
		case declares(path):
			return true
		case !declares(name) && slices.ContainsFunc(v.Everywhere(), hasUnreadRef): // That has its own finding.
			return true
		case !declares(name):
			guess := v.GuessName(name)
			isDoubtful := near.isDoubtful || (near.Near != nil && !slices.Equal(near.Near, guess.Near))
			*near = misstep{guess, len(path), isDoubtful}
		case nested && reaches(v.Property(name), rest, near):
			return true
		case nested && slices.ContainsFunc(v.Property(name).Admitting(canon.Array), func(list *shape.Variant) bool {
			return len(list.Item(list.Prefix()).Sure) > 0 && reaches(list.Item(list.Prefix()), rest, near)
		}):
			return true
		}
	}
	return false
}
