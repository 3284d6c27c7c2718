package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// advice holds the codes of the rules that are off by default, and were asked for.
type advice []string

func (a advice) has(rule finding.Rule) bool { return slices.Contains(a, rule.Code) }

// unknown has a finding for each code that is no advice.
func (a advice) unknown(c *model.Contract) (findings []diag.Finding) {
	for _, code := range slices.Compact(slices.Sorted(slices.Values(a))) {
		if rule := book.Rule(code); !slices.Contains(book.Rules(), rule) || !rule.Declared().IsAdvice {
			findings = append(findings,
				provider.InvalidOption(c, spell.Quote(code)+" is no rule of advice", "advice", code))
		}
	}
	return findings
}

func (p *pass) adviseOnTool() {
	if len(p.advice) == 0 {
		return
	}
	if p.advice.has(redundantDescription) && repeats(p.tool.Description, p.tool.Name) {
		p.reportf(redundantDescription, top.Key("description"), p.tool.Source.SpanOf("description"),
			"the description %s only repeats the tool's name", spell.Quote(p.tool.Description))
	}
	if p.advice.has(undescribedArg) {
		p.adviseOnUndescribed()
	}
	p.adviseOnSchemas(argsSide(p.tool))
}

func (p *pass) adviseOnUndescribed() {
	explained := namesExplainedIn(p.tool.Description)
	// An argument may be declared in several parts of the root, of which one describes it.
	var arguments []canon.Property
	for _, part := range canon.InPlace(p.tool.Input().Root) {
		for _, argument := range part.Properties {
			arguments = append(arguments, argument)
			explained[argument.Name] = explained[argument.Name] || needsNoWords(argument.Schema)
		}
	}
	for _, argument := range arguments {
		if name := argument.Name; !explained[name] {
			explained[name] = true
			f := p.reportf(undescribedArg, top.Key("args").Name(name), argument.Schema.Source.KeySpan(),
				"argument %s has no description", spell.Quote(name))
			f.Cause = undescribedArg.Code + "\n" + name
		}
	}
}

// needsNoWords holds for an argument that is described, by itself or by its items, or that leaves no choice.
func needsNoWords(argument *canon.Schema) bool {
	isDescribed := func(s *canon.Schema) bool { return strings.TrimSpace(s.Text("description")) != "" }
	return argument.IsNothing() || len(argument.Enum) == 1 ||
		slices.ContainsFunc(canon.InPlace(argument), func(s *canon.Schema) bool {
			return isDescribed(s) || (s.Items != nil && slices.ContainsFunc(canon.InPlace(s.Items), isDescribed))
		})
}

// namesExplainedIn finds the arguments that a docstring lists, as in "seats: ...",
// "- seats (int): ..." or ":param seats:".
func namesExplainedIn(description string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(description) {
		line = strings.TrimLeft(line, " \t-*•`")
		for _, lead := range []string{":param ", "@param ", "Args: "} {
			line = strings.TrimPrefix(line, lead)
		}
		if end := strings.IndexAny(line, " :(`*"); end > 0 {
			rest := strings.TrimLeft(line[end:], " `*")
			names[line[:end]] = names[line[:end]] || strings.IndexAny(rest, ":(-–—") == 0
		}
	}
	return names
}

func (p *pass) adviseOnSchemas(s side) {
	if !p.advice.has(redundantDescription) && !p.advice.has(unstatedLimit) {
		return
	}
	p.walk(s, func(schema *canon.Schema, path []string, edge canon.Edge) {
		description := schema.Text("description")
		if description == "" {
			return
		}
		if edge.Keyword == "properties" && p.advice.has(redundantDescription) && repeats(description, edge.Key) {
			f := p.reportIn(s, redundantDescription, path, schema.At("description"),
				"the description %s only repeats the name", spell.Quote(description))
			f.Cause = strings.Join([]string{redundantDescription.Code, edge.Key, description}, "\n")
		}
		if p.advice.has(unstatedLimit) && !edge.InPlace() {
			p.adviseOnLimits(s, schema, path, description)
		}
	})
}

// repeats holds for a description that has words, but none that the name lacks.
func repeats(description, name string) bool {
	said, named := termsOf(description), termsOf(name)
	return len(said) > 0 && !slices.ContainsFunc(said, func(term string) bool {
		_, isNamed := slices.BinarySearch(named, term)
		return !isNamed
	})
}

// termsOf returns the words that carry a text's meaning, sorted, each once and without a plural's ending.
func termsOf(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(termsInOrder(text))))
}

func termsInOrder(text string) (terms []string) {
	for _, word := range spell.Words(text) {
		switch word {
		case "a", "an", "the", "this", "that", "of", "for", "by", "in", "is", "it", "its", "s",
			"tool", "function", "parameter", "argument", "given", "specified":
		default:
			terms = append(terms, cmp.Or(stemOf(word), word))
		}
	}
	return terms
}

// stemOf is only ever compared, so "searches" and "search" need not come to a word.
func stemOf(word string) string {
	if !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	word = strings.TrimSuffix(word, "e")
	if stem, ok := strings.CutSuffix(word, "y"); ok {
		return stem + "i"
	}
	return word
}
