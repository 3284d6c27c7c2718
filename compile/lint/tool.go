package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

func (p *pass) checkDuplicate() {
	if first := p.firstNamed[p.tool.Name]; first.Source != p.tool.Source {
		p.reportf(duplicateTool, "", p.tool.Source.PlaceOf("name"), "tool %s is defined more than once", spell.Quote(p.tool.Name)).
			Details = []string{fmt.Sprintf("it is first defined on line %d", first.Source.PlaceOf("name").Line)}
	}
}

func (p *pass) checkDescription() {
	if written := p.tool.Source.Get("description"); written.Is(source.String) && strings.TrimSpace(written.Text) == "" {
		p.reportf(emptyDescription, ".description", written.Place(), "the description is blank, and a model chooses tools by it")
	}
}

func (p *pass) checkArgumentsExist() {
	tool := p.tool.Source
	if !p.tool.HasArgs {
		p.reportf(missingArgs, ".args", tool.PlaceOf("args"), "tool has no argument schema")
	}
	if input := tool.Get("input_schema"); p.contract.IsContract() && input.Is(source.Mapping) && input != p.tool.Input().Root.Source {
		p.reportf(invalidArgSchema, ".input_schema", input.Place(), "input_schema takes the place of args and required_args; keep one or the other")
	}
}

func (p *pass) checkRequiredArguments() {
	root := p.tool.Input().Root
	variants := p.atlas.Of(root).Admitting(canon.Object)
	if len(variants) == 0 {
		return
	}
	common := shape.Common(variants)
	required := common.Required()
	at := func(name string) source.Span {
		part := common.Find(func(s *canon.Schema) bool { return slices.Contains(s.Required, name) })
		return part.Source.Get("required").Item(name).Place()
	}
	for _, name := range required {
		if !slices.ContainsFunc(variants, func(v *shape.Variant) bool { return describes(v, name) }) {
			finding := p.reportf(requiredArgMissing, ".required_args", at(name), "required arg %s is not declared in args", spell.Quote(name))
			finding.Details = didYouMean(name, common.Names())
		}
	}
	for _, name := range slices.Sorted(slices.Values(required)) {
		if slices.Contains(p.tool.Forbidden, name) {
			at := p.tool.Source.Get("forbidden_args").Item(name).Place()
			p.reportf(requiredForbiddenOverlap, ".forbidden_args", at, "arg %s is both required and forbidden", spell.Quote(name))
		}
	}
}

// describes reports whether some schema speaks of a key's value, or might if it could be read.
func describes(v *shape.Variant, key string) bool {
	return slices.ContainsFunc(v.Everywhere(), func(s *canon.Schema) bool {
		return s.Naming(key) != nil || (s.OtherKeys() != nil && !s.OtherKeys().Never) ||
			slices.ContainsFunc(s.Unread, func(n canon.Note) bool { return n.Keyword == "$ref" })
	})
}

func didYouMean(word string, known []string) []string {
	if meant, ok := spell.Closest(word, known); ok {
		return []string{"did you mean " + spell.Quote(meant) + "?"}
	}
	return nil
}

var placeholder = regexp.MustCompile(`\{([\pL_][\pL\pN_-]*(?:\.[\pL_][\pL\pN_-]*)*)\}`)

func (p *pass) checkTriggers() {
	for i, trigger := range p.tool.Triggers {
		for _, match := range placeholder.FindAllStringSubmatch(trigger, -1) {
			var near []string
			if !reaches(p.atlas.Of(p.tool.Input().Root), match[1], &near) {
				at := p.tool.Source.Get("triggers").Items[i].Place()
				p.reportf(unknownTriggerField, fmt.Sprintf(".triggers[%d]", i), at,
					"trigger references %s, but args does not define it", spell.Quote(match[1])).Details = near
			}
		}
	}
}

// reaches reports whether a dotted path names a property. Each dot may pass through one array.
func reaches(place *shape.Place, path string, near *[]string) bool {
	name, rest, nested := strings.Cut(path, ".")
	for _, v := range place.Admitting(canon.Object) {
		declares := func(name string) bool { return v.Declares(name) || slices.Contains(v.Forbidden(), name) }
		switch {
		case declares(path):
			return true
		case !declares(name):
			*near = didYouMean(name, v.Names())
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
