package diff

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/toolprobe/toolprobe/diff/internal/likeness"
	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// maxFoldTargets bounds how many tools are read to find those that have taken over removed ones.
const maxFoldTargets = 2000

// relateTools ties together the tools that came and went: renamed ones, and families that left together.
func relateTools(changes []*change, contracts pair[*model.Contract]) {
	added := map[string]*change{}
	var renamed, removed []*change
	for _, c := range changes {
		switch {
		case c.Rule == addedTool:
			added[c.member.name], c.family = c, "added tools"
		case c.Rule == removedTool && c.RenamedTo != "":
			renamed, c.family = append(renamed, c), "renamed tools"
		case c.Rule == removedTool:
			removed = append(removed, c)
		}
	}
	for _, c := range renamed {
		if successor := added[c.RenamedTo]; successor != nil {
			successor.leader = c
		}
	}
	findFamilies(removed, contracts.new)
}

// A method is a value of an argument, by which one tool may do the jobs of several.
type method struct {
	tool, argument, value string
	toolTerms, terms      []string
}

func methodsOf(tool *model.Tool) (methods []method) {
	for _, v := range new(shape.Views).Of(tool.Borrow().Input().Root).Variants() {
		for _, tag := range v.Tags() {
			for _, value := range tag.Values {
				if text, ok := value.(string); ok && v.Requires(tag.Name) {
					toolTerms, terms := likeness.Terms(tool.Name), likeness.Terms(text)
					methods = append(methods, method{tool.Name, tag.Name, text, toolTerms, terms})
				}
			}
		}
	}
	return methods
}

// findFolds looks for each removed tool's name in a method, which its tool's name may complete:
// get_issue_comments is the method get_comments of issue_read.
func findFolds(removed []*model.Tool, contract *model.Contract) map[string]fate {
	fates := map[string]fate{}
	if len(removed) == 0 || len(contract.Tools) > maxFoldTargets {
		return fates
	}
	methods, frequency := slices.Concat(parallel.Map(contract.Tools, methodsOf)...), map[string]int{}
	for _, m := range methods {
		for _, term := range m.terms {
			frequency[term]++
		}
	}
	// A name that spells a method has all its terms, so the rarest will do to find it.
	byTerm := map[string][]method{}
	for _, m := range methods {
		if len(m.terms) > 0 {
			rarest := slices.MinFunc(m.terms, func(a, b string) int { return frequency[a] - frequency[b] })
			byTerm[rarest] = append(byTerm[rarest], m)
		}
	}
	for _, tool := range removed {
		terms := likeness.Terms(tool.Name)
		bestSpare := math.MaxInt
		for _, term := range terms {
			for _, m := range byTerm[term] {
				// A verb of the tool's own, such as "read", is no part of the job that was folded.
				// Another noun is another job.
				spare := slices.DeleteFunc(without(m.toolTerms, terms), func(term string) bool {
					return likeness.IsVerb(term) || slices.Contains(likeness.Terms("write manage"), term)
				})
				offered := slices.Concat(m.terms, m.toolTerms)
				isNamed := len(without(m.terms, terms)) == 0 && len(without(terms, offered)) == 0
				isSameJob := len(spare) == 0 || len(m.terms) == len(terms)
				if isNamed && len(terms) > 1 && isSameJob && len(spare) < bestSpare {
					fates[tool.Name] = fate{into: m.tool, as: m.argument + " " + jsonvalue.Brief(m.value)}
					bestSpare = len(spare)
				}
			}
		}
	}
	return fates
}

// findFamilies groups removed tools by the nouns in their names, the noun that most of them have first.
// A tool that is left over joins one that was folded into the same tool, or is a family of its own.
func findFamilies(removed []*change, remaining *model.Contract) {
	if len(removed) < 2 {
		return
	}
	inRemaining, isArea := map[string]int{}, map[string]bool{}
	for _, tool := range remaining.Tools {
		for i, term := range likeness.Terms(tool.Name) {
			inRemaining[term]++
			isArea[term] = isArea[term] || (i == 0 && !likeness.IsVerb(term))
		}
	}
	type noun struct {
		text    string
		members []*change
		// lateness sums where it stands in their names, since a family's own word tends to come first.
		lateness int
	}
	nouns := map[string]*noun{}
	for _, c := range removed {
		terms := likeness.Terms(c.member.name)
		for i, term := range terms {
			// A word that most tools have is the server's own prefix.
			isPrefix := len(remaining.Tools) > 2 && 2*inRemaining[term] > len(remaining.Tools)
			if !isPrefix && !likeness.IsVerb(term) {
				// The databases of postgres_ are not those of cosmos_.
				term += onlyIf(isArea[terms[0]], " in "+terms[0])
				nouns[term] = cmp.Or(nouns[term], &noun{text: term})
				nouns[term].members, nouns[term].lateness = append(nouns[term].members, c), nouns[term].lateness+i
			}
		}
	}
	for _, n := range slices.SortedFunc(maps.Values(nouns), func(a, b *noun) int {
		return cmp.Or(len(b.members)-len(a.members), a.lateness-b.lateness, cmp.Compare(a.text, b.text))
	}) {
		free := slices.DeleteFunc(n.members, func(c *change) bool { return c.family != "" })
		for i := 0; len(free) > 1 && i < len(free); i++ {
			free[i].family = "tools of " + n.text
		}
	}
	foldedWith := map[string]string{}
	for _, c := range removed {
		foldedWith[c.Edit.Into] = cmp.Or(foldedWith[c.Edit.Into], c.family)
	}
	for _, c := range removed {
		if c.family == "" && c.Edit.Into != "" {
			c.family = cmp.Or(foldedWith[c.Edit.Into], "folded into "+c.Edit.Into)
		}
	}
}
