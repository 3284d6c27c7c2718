package diff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// maxRenamePairs bounds the search for successors when a whole file is replaced.
const maxRenamePairs = 250_000

func renameHint(successor string) string { return "renamed to " + spell.Quote(successor) + "?" }

// A resemblance is what a removed thing and an added one are compared by.
type resemblance struct {
	name, description string
	words             []string
	// parts are a tool's argument names, or a property's types.
	parts []string
}

func resemblanceOf(name, description string, parts []string) resemblance {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return resemblance{name, description, words, parts}
}

// overlap is the share of all the items that both lists have. Two empty lists are alike.
func overlap(a, b []string) float64 {
	all := without(slices.Concat(a, b), nil)
	if len(all) == 0 {
		return 1
	}
	return 1 - float64(len(without(a, b))+len(without(b, a)))/float64(len(all))
}

// evidence is zero unless two of name, description and parts agree.
func (r resemblance) evidence(other resemblance) float64 {
	name, text, parts := overlap(r.words, other.words), 0.0, overlap(r.parts, other.parts)
	if _, isClose := spell.Closest(other.name, []string{r.name}); isClose {
		name = 1
	}
	if r.description != "" && other.description != "" {
		text = overlap(strings.Fields(r.description), strings.Fields(other.description))
	}
	agreeing := 0
	for _, agrees := range []bool{name >= 0.5, text >= 0.7, parts >= 0.6} {
		if agrees {
			agreeing++
		}
	}
	// add_user and remove_user take the same arguments, but their descriptions tell them apart.
	if contradicted := r.description != "" && other.description != "" && text < 0.4 && name < 1; agreeing < 2 || contradicted {
		return 0
	}
	return name + text + parts
}

// clearBest returns the index of the one candidate with the most evidence, or -1.
func (r resemblance) clearBest(candidates []resemblance) int {
	best, most := -1, 0.0
	for i, candidate := range candidates {
		if evidence := r.evidence(candidate); evidence > most {
			best, most = i, evidence
		} else if evidence == most {
			best = -1
		}
	}
	return best
}

// successors pairs removed and added things that are each other's clear best.
func successors(removed, added []resemblance) map[string]string {
	found := map[string]string{}
	if len(removed)*len(added) > maxRenamePairs {
		return found
	}
	for i, gone := range removed {
		if j := gone.clearBest(added); j >= 0 && added[j].clearBest(removed) == i {
			found[gone.name] = added[j].name
		}
	}
	return found
}

func renamedTools(contracts pair[*model.Contract], byName pair[map[string]*model.Tool]) map[string]*model.Tool {
	only := func(c *model.Contract, other map[string]*model.Tool) (tools []resemblance) {
		for _, tool := range c.Tools {
			if other[tool.Name] != nil {
				continue
			}
			var names []string
			for _, v := range new(shape.Atlas).Of(tool.Input().Root).Variants() {
				names = append(names, v.Names()...)
			}
			tools = append(tools, resemblanceOf(tool.Name, tool.Description, names))
		}
		return tools
	}
	removed := only(contracts.old, byName.new)
	if removed == nil {
		return nil
	}
	renamed := map[string]*model.Tool{}
	for old, now := range successors(removed, only(contracts.new, byName.old)) {
		renamed[old] = byName.new[now]
	}
	for _, gone := range removed {
		if announced := byName.old[gone.name].Deprecated; announced != nil && byName.new[announced.ReplacedBy] != nil {
			renamed[gone.name] = byName.new[announced.ReplacedBy]
		}
	}
	return renamed
}

func renamedProperty(objects pair[*shape.Variant], name string) (string, bool) {
	if announced := deprecationOf(objects.old.Property(name)); announced != nil && objects.new.Declares(announced.ReplacedBy) {
		return announced.ReplacedBy, true
	}
	only := func(v, other *shape.Variant) (properties []resemblance) {
		for _, name := range without(v.Names(), other.Names()) {
			place := v.Property(name)
			properties = append(properties, resemblanceOf(name, noteOf(place, "description").text(), []string{place.Types().String()}))
		}
		return properties
	}
	removed, added := only(objects.old, objects.new), only(objects.new, objects.old)
	if successor, ok := successors(removed, added)[name]; ok || len(removed) != 1 || len(added) != 1 {
		return successor, ok
	}
	// One goes and one comes, with the same schema: telling, unless both are plain and optional.
	old, now := objects.old.Property(name).Schema(), objects.new.Property(added[0].name).Schema()
	isTelling := !old.IsOnlyType() || (objects.old.Requires(name) && objects.new.Requires(added[0].name))
	return added[0].name, isTelling && canon.Fingerprint(old) == canon.Fingerprint(now)
}
