package lint

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// checkHiddenInTool looks at the texts of a tool outside its schemas.
func (p *pass) checkHiddenInTool() {
	written := p.tool.Source
	p.checkHiddenIn(p.tool.Name, "name", written)
	p.checkHiddenIn(p.tool.Title, "title", written)
	p.checkHiddenIn(p.tool.Description, "description", written)
	if title := p.tool.Annotations.Title; title != p.tool.Title && spell.HasHidden(title) {
		at := written.Get("annotations").SpanOf("title")
		p.reportHidden(top.Key("annotations").Key("title"), at, "the title", title)
	}
}

func (p *pass) checkHiddenIn(text, key string, holder *source.Node) {
	if spell.HasHidden(text) {
		p.offerVisible(p.reportHidden(top.Key(key), holder.SpanOf(key), "the "+key, text), holder.Get(key))
	}
}

func (p *pass) checkHiddenInSchemas(s side) {
	p.walk(s, func(schema *canon.Schema, path []string, edge canon.Edge) {
		if edge.Keyword != "patternProperties" && spell.HasHidden(edge.Key) {
			p.reportHidden(s.path(path), schema.Source.KeySpan(), "the name", edge.Key)
		}
		p.checkHiddenInKeywords(s, schema, path)
	})
}

func (p *pass) checkHiddenInKeywords(s side, schema *canon.Schema, path []string) {
	report := func(keyword string, texts []string) {
		if texts != nil {
			f := p.reportHidden(s.path(path), schema.At(keyword), "the "+keyword, texts...).about(keyword)
			p.offerVisible(f, schema.Source.Get(keyword))
		}
	}
	for _, note := range schema.Notes {
		report(note.Keyword, appendHidden(nil, note.Value))
	}
	if schema.IsConst {
		report("const", appendHidden(nil, schema.Enum[0]))
	} else if schema.Enum != nil {
		report("enum", appendHidden(nil, schema.Enum))
	}
	if schema.Pattern != nil {
		report("pattern", appendHidden(nil, outsideClasses(schema.Source.Get("pattern").Str())))
	}
}

// outsideClasses drops a pattern's classes, which may well list invisible characters in order to ban them.
func outsideClasses(pattern string) string {
	if !spell.HasHidden(pattern) {
		return ""
	}
	isInClass := false
	return strings.Map(func(r rune) rune {
		isInClass = r == '[' || (isInClass && r != ']')
		if _, spellsText := spell.Untag(r); isInClass && !spellsText {
			return -1
		}
		return r
	}, pattern)
}

// appendHidden adds those of a JSON value's texts that hide something. A lone control character is a delimiter.
func appendHidden(texts []string, value any) []string {
	switch v := value.(type) {
	case string:
		if spell.HasHidden(v) && (len(v) > 1 || !unicode.IsControl(rune(v[0]))) {
			texts = append(texts, v)
		}
	case []any:
		for _, item := range v {
			texts = appendHidden(texts, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			texts = appendHidden(appendHidden(texts, key), v[key])
		}
	}
	return texts
}

// reportHidden names the characters, and never has one in its words.
func (p *pass) reportHidden(path facts.Path, at source.Span, what string, texts ...string) *fault {
	const mostNamed, context, longestTold = 3, 24, 200
	var named []string
	var untagged []rune
	count, where, seen := 0, "", map[rune]bool{}
	for _, text := range texts {
		for offset, r := range spell.Hidden(text) {
			count++
			if count == 1 {
				where = placeAfter(text[:offset], context)
			}
			if !seen[r] {
				named = append(named, spell.CodePoint(r))
			}
			seen[r] = true
			if ascii, ok := spell.Untag(r); ok && len(untagged) < longestTold {
				untagged = append(untagged, ascii)
			}
		}
	}
	list := spell.FirstOf(named, mostNamed)
	const format = "%s invisible or direction-changing character(s) in %s: %s"
	f := p.reportf(invisibleCharacter, path, at, format, spell.Thousands(count), what, list).about(texts...)
	f.Cause = strings.Join(append([]string{invisibleCharacter.Code, what}, texts...), "\n")
	f.detail("the first is " + where)
	if untagged != nil {
		f.detail("the tag characters spell " + spell.Quote(string(untagged)))
	}
	return f
}

func placeAfter(before string, longest int) string {
	runes := []rune(before)
	switch {
	case len(runes) == 0:
		return "at the start"
	case len(runes) > longest:
		before = "…" + string(runes[len(runes)-longest:])
	}
	return "after " + spell.Quote(before)
}
