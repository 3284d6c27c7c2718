package provider

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// These checks serve several providers.

func namesMatch(allowed string, longest func(*model.Definition) int) check {
	syntax := regexp.MustCompile("^" + allowed + "$")
	return eachTool(func(c *checker, tool *model.Definition) {
		name := tool.Source.Get("name")
		if !syntax.MatchString(name.Text) {
			c.reject(name, "name", "the name %s, which must match %s", spell.Quote(name.Text), allowed)
		} else if len(name.Text) > longest(tool) {
			c.reject(name, "name", "a name of %d characters; the limit is %d", len(name.Text), longest(tool))
		}
	})
}

func upTo(n int) func(*model.Definition) int { return func(*model.Definition) int { return n } }

func keysMatch(allowed string, where func(schemaAt) bool) check {
	syntax := regexp.MustCompile("^" + allowed + "$")
	return eachSchema(func(c *checker, s schemaAt) {
		for _, property := range s.Get("properties").Each {
			if where(s) && !syntax.MatchString(property.Key) {
				c.rejectIn(s.child(property, "properties", property.Key), "", "the property name %s, which must match %s", spell.Quote(property.Key), allowed)
			}
		}
	})
}

func isRoot(s schemaAt) bool { return s.parent == nil }

func rootIsObject(of side) check {
	return eachRoot(of, func(c *checker, root schemaAt) {
		if root.Get("type").Str() != "object" {
			c.rejectIn(root, "type", `a root schema whose type is not "object"`)
		}
	})
}

func hasInput(c *checker, tool *model.Definition) {
	if tool.Input == nil && tool.NeedsInput {
		c.reject(tool.Source, "args", "a tool without an argument schema")
	}
}

func noneAtRoot(keywords ...string) check {
	return eachRoot(input, func(c *checker, root schemaAt) { rejectKeywords(c, root, " at the root", keywords) })
}

func noKeywords(keywords ...string) check {
	return eachSchema(func(c *checker, s schemaAt) { rejectKeywords(c, s, "", keywords) })
}

func rejectKeywords(c *checker, s schemaAt, where string, keywords []string) {
	for _, member := range s.Each {
		if slices.Contains(keywords, member.Key) {
			c.rejectIn(s, member.Key, "%s%s", spell.Quote(member.Key), prose{words: where})
		}
	}
}

func arraysHaveItems(c *checker, s schemaAt) {
	if s.hasType("array") && s.Get("items").Absent() {
		c.rejectIn(s, "type", "an array without 'items'")
	}
}

func objectsAreClosed(c *checker, s schemaAt) {
	if closed := s.Get("additionalProperties").Flag(); s.isObject() && (closed == nil || *closed) {
		c.rejectIn(s, "additionalProperties", "an object without 'additionalProperties: false'")
	}
}

func formatsAmong(allowed ...string) check {
	return eachSchema(func(c *checker, s schemaAt) {
		if format := s.Get("format").Str(); format != "" && s.hasType("string") && !slices.Contains(allowed, format) {
			c.rejectIn(s, "format", "the format %s", spell.Quote(format))
		}
	})
}

// oldSpellings finds what earlier drafts allowed and 2020-12 does not.
func oldSpellings(c *checker, s schemaAt) {
	for _, keyword := range []string{"exclusiveMinimum", "exclusiveMaximum"} {
		if s.Get(keyword).Is(source.Bool) {
			c.rejectIn(s, keyword, "a boolean %s, which is not valid in 2020-12", keyword)
		}
	}
	if s.Get("items").Is(source.List) {
		c.rejectIn(s, "items", "a list as 'items', which is not valid in 2020-12")
	}
	if t := s.Get("type").Str(); t != strings.ToLower(t) {
		c.rejectIn(s, "type", "the type %s, which must be in lower case", spell.Quote(t))
	}
}

// atMostInRequest limits a sum over all the tools.
func atMostInRequest(most int, what string, count func(*model.Definition) int) check {
	return func(c *checker, tools []*model.Definition) {
		total := 0
		var tipping *source.Node
		for _, tool := range tools {
			if total += count(tool); total > most && tipping == nil {
				tipping = tool.Source
			}
		}
		if c.tool = nil; tipping != nil {
			c.reject(tipping, "", "a request with %d %s; the limit is %d", total, prose{words: what}, most)
		}
	}
}

func once(*model.Definition) int { return 1 }

// sumOver adds count up over every schema of a tool's arguments.
func sumOver(count func(schemaAt) int) func(*model.Definition) int {
	return func(tool *model.Definition) (total int) {
		for s := range (schemaAt{Node: tool.Input}).all {
			total += count(s)
		}
		return total
	}
}
