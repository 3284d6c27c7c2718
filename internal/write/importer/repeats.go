package importer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A repeat is a shape with the places where a list writes it out.
type repeat struct {
	first *canon.Schema
	uses  []use
	// descriptionsDiffer leaves each description with its use.
	descriptionsDiffer bool
}

// A use has the words that describe a place, and those of what holds it.
type use struct {
	words, holder []string
	isResult      bool
}

type repeatSearch struct {
	*shapes
	found []*repeat
	bySum map[uint64]*repeat
	// entered holds the sums of the list's own definitions, which each tool may repeat. taken holds their names.
	entered map[uint64]bool
	taken   map[string]bool
}

// defineRepeats adds a definition for each shape that the tools write out more than once.
func (k *shapes) defineRepeats(tools []*model.Tool) {
	search := repeatSearch{shapes: k, bySum: map[uint64]*repeat{}, entered: map[uint64]bool{}, taken: map[string]bool{}}
	for _, tool := range tools {
		words := spell.Words(tool.Name)
		search.inside(tool.Input().Root, use{words: words})
		if output := tool.Output(); output != nil && fitsContract(output) {
			search.visit(output, use{words: append(slices.Clip(words), "result"), isResult: true})
		}
	}
	for _, r := range search.found {
		if len(r.uses) < 2 {
			continue
		}
		definition := *r.first
		if r.descriptionsDiffer {
			definition = *undescribed(r.first)
		}
		definition.Name = r.name(search.taken)
		search.taken[definition.Name], k.definitions[k.sum(r.first)] = true, &definition
	}
}

// visit counts what is inside a repeated shape once, as it will be written.
func (s *repeatSearch) visit(schema *canon.Schema, at use) {
	if isShape(schema) {
		if r := s.bySum[s.sum(schema)]; r != nil {
			r.uses = append(r.uses, at)
			r.descriptionsDiffer = r.descriptionsDiffer || schema.Text("description") != r.first.Text("description")
			return
		}
		r := &repeat{first: schema, uses: []use{at}}
		s.found, s.bySum[s.sum(schema)] = append(s.found, r), r
	}
	s.inside(schema, at)
}

func (s *repeatSearch) inside(schema *canon.Schema, at use) {
	for edge, child := range schema.Children {
		switch {
		case edge.Keyword == "$ref":
			s.taken[child.SuggestedName()] = true
			if !s.entered[s.sum(child)] {
				s.entered[s.sum(child)] = true
				s.inside(child, use{words: spell.Words(child.SuggestedName())})
			}
		case !mayHoldShapes(edge):
		case edge.Keyword == "properties":
			s.visit(child, use{words: spell.Words(edge.Key), holder: at.words})
		case edge.InPlace():
			s.visit(child, use{words: slices.Concat(tagOf(child), at.words), holder: at.holder})
		default:
			s.visit(child, use{words: singular(at.words), holder: at.holder})
		}
	}
}

// tagOf returns the words of the constant that tells a branch of a union from the others.
func tagOf(branch *canon.Schema) []string {
	for _, p := range branch.Properties {
		if len(p.Schema.Enum) == 1 {
			tag, _ := p.Schema.Enum[0].(string)
			return spell.Words(tag)
		}
	}
	return nil
}

// singular names one item of a list, or one value of a map.
func singular(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	last := len(words) - 1
	endings := [][2]string{
		{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"tuses", "tus"},
		{"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""},
	}
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(words[last], ending[0]); ok && len(stem) > 1 {
			return append(slices.Clone(words[:last]), stem+ending[1])
		}
	}
	return append(slices.Clip(words), "item")
}

// name prefers a title, then what the uses have in common. One that is taken gets a word of its holder's.
func (r *repeat) name(taken map[string]bool) string {
	const longestTitle = 4
	uses := slices.DeleteFunc(slices.Clone(r.uses), func(u use) bool { return u.isResult })
	if len(uses) == 0 {
		uses = r.uses
	}
	words := spell.Words(r.first.Text("title"))
	if len(words) == 0 || len(words) > longestTitle {
		words = commonEnd(uses, func(u use) []string { return u.words })
	}
	if len(words) == 0 || (uses[0].isResult && slices.Equal(words, []string{"result"})) {
		words = slices.Concat(commonStart(uses), words)
	}
	if len(words) == 0 || slices.Equal(words, []string{"result"}) {
		words = uses[0].words
	}
	holder := commonEnd(uses, func(u use) []string { return u.holder })
	if len(holder) == 0 {
		holder = uses[0].holder
	}
	if taken[typeName(words)] && len(holder) > 0 {
		return typeName(slices.Concat(holder[len(holder)-1:], words))
	}
	return typeName(words)
}

func commonEnd(uses []use, wordsOf func(use) []string) []string {
	common := wordsOf(uses[0])
	for _, u := range uses[1:] {
		words := wordsOf(u)
		for len(common) > len(words) || !slices.Equal(common, words[len(words)-len(common):]) {
			common = common[1:]
		}
	}
	return common
}

func commonStart(uses []use) []string {
	common := uses[0].words
	for _, u := range uses[1:] {
		for len(common) > len(u.words) || !slices.Equal(common, u.words[:len(common)]) {
			common = common[:len(common)-1]
		}
	}
	return common
}

func typeName(words []string) string {
	var name []rune
	for _, word := range words {
		letters := []rune(word)
		name = append(append(name, unicode.ToUpper(letters[0])), letters[1:]...)
	}
	if len(name) == 0 || !unicode.IsLetter(name[0]) {
		return "Shape" + string(name)
	}
	return string(name)
}
