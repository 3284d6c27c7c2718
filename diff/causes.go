package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/diff/internal/likeness"
	"github.com/toolprobe/toolprobe/internal/base/partition"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Causes are found in three steps. A change that only results from another follows it. The
// others are edits, of which equal ones in several places are one. Edits that belong together are one cause.

// fewestSweeping is how many different things must get an equal edit before that is taken for one sweep, and no chance.
const fewestSweeping = 3

// findLeaders links the changes that result from a removal or a rename.
func findLeaders(changes []*change) {
	byMember := map[member][]*change{}
	for _, c := range changes {
		if c.member.name != "" {
			byMember[c.member] = append(byMember[c.member], c)
		}
	}
	lead := func(leader *change, name string, rules ...finding.Rule) {
		for _, c := range byMember[member{leader.member.holder, name}] {
			if c.leader == nil && slices.Contains(rules, c.Rule) {
				c.leader = leader
			}
		}
	}
	for _, c := range changes {
		switch c.Rule {
		case addedForbiddenArg:
			lead(c, c.member.name, removedArg)
		case removedArg, removedProperty:
			lead(c, c.member.name, removedRequiredArg, removedRequiredProperty)
			if c.RenamedTo != "" {
				lead(c, c.RenamedTo, addedArg, addedProperty, addedClosedProperty)
			}
			if c.RenamedTo != "" && c.wasRequired {
				lead(c, c.RenamedTo, addedRequiredArg, addedRequiredProperty)
			}
		}
	}
}

// findCauses gives each change its cause, and the words in which a report lists its edit.
func findCauses(changes []*change) {
	findLeaders(changes)
	leaders := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return c.leader != nil })
	keyEdits(leaders)
	edits := map[string][]*change{}
	for _, c := range leaders {
		edits[c.Edit.Key] = append(edits[c.Edit.Key], c)
		c.wordEdit()
	}
	var causes partition.Partition
	trends := trendsOf(leaders)
	for key, made := range edits {
		for _, bond := range bonds(made, trends) {
			causes.Bind(key, bond)
		}
	}
	for _, c := range changes {
		root := c
		for root.leader != nil {
			root = root.leader
		}
		c.Cause = causes.Least(root.Edit.Key)
		if c != root {
			c.Edit.Key, c.Edit.Follows = c.sameness(), true
			c.wordEdit()
		}
	}
}

// sameness is equal for changes that do the same, to whatever.
func (c *change) sameness() string {
	parts := append([]string{c.Rule.Code}, c.what.parts...)
	switch {
	case c.RenamedTo != "" && c.Rule != removedTool:
		parts = append([]string{"renamed", c.member.name, c.RenamedTo}, c.alsoChanged...)
	default:
		parts = append(parts, c.Path.Field())
	}
	if c.what.isVague {
		parts = append(parts, c.ties...)
	}
	return finding.Hash(parts...)
}

// keyEdits makes one edit of the same change to one name, to one line of a file, within one tool,
// or to many things at once.
func keyEdits(changes []*change) {
	subjects := map[string]map[string]bool{}
	var edits partition.Partition
	for _, c := range changes {
		sameness := c.sameness()
		if c.member.name != "" {
			c.Edit.Key = sameness
			if c.Before.Line > 0 { // A definition may serve both sides.
				edits.Bind(c.Edit.Key, fmt.Sprint(c.Rule.Code, c.member.name, c.RenamedTo, c.at.pos))
			}
			continue
		}
		c.Edit.Key = finding.Hash(sameness, likeness.Spelling(c.at.subject))
		if subjects[sameness] == nil {
			subjects[sameness] = map[string]bool{}
		}
		subjects[sameness][c.Edit.Key] = true
		tool, _ := c.Path.Split()
		edits.Bind(c.Edit.Key, fmt.Sprint(sameness, c.at.pos))
		edits.Bind(c.Edit.Key, sameness+" in "+tool)
	}
	for sameness, keys := range subjects {
		for key := range keys {
			if len(keys) >= fewestSweeping {
				edits.Join(key, sameness)
			}
		}
	}
	for _, c := range changes {
		c.Edit.Key = edits.Least(c.Edit.Key)
	}
}

// trendsOf returns the trends that are seen in enough tools, through enough different edits.
func trendsOf(changes []*change) map[string]bool {
	tools, edits := map[string][]string{}, map[string][]string{}
	for _, c := range changes {
		if c.trend != "" {
			tool, _ := c.Path.Split()
			tools[c.trend], edits[c.trend] = append(tools[c.trend], tool), append(edits[c.trend], c.Edit.Key)
		}
	}
	trends := map[string]bool{}
	for trend := range tools {
		trends[trend] = min(len(without(tools[trend], nil)), len(without(edits[trend], nil))) >= fewestSweeping
	}
	return trends
}

// bonds returns what an edit would share with another of the same cause. It takes the changes that the edit made.
func bonds(made []*change, trends map[string]bool) (bonds []string) {
	var tools, paths []string
	for _, c := range made {
		tool, _ := c.Path.Split()
		tools, paths = append(tools, tool), append(paths, c.Path.String())
		if trends[c.trend] {
			bonds = append(bonds, c.trend)
		}
		if c.family != "" {
			bonds = append(bonds, c.family)
		}
	}
	switch first := made[0]; {
	case first.RenamedTo != "" || first.Rule == removedTool:
		return bonds
	case first.Rule == removedRequiredArg:
		// These break no call, so each tool needs telling only once.
		for _, tool := range tools {
			bonds = append(bonds, finding.Hash(tool, first.Rule.Code))
		}
		return bonds
	case first.member.name != "":
		// Names that came to or left the very same tools.
		return append(bonds, finding.Hash(append(without(tools, nil), first.Rule.Code, first.Path.Field())...))
	case first.Rule.Declared().Severity != diag.SeverityInfo && first.at.subject != "":
		// Keywords of the very same schemas.
		return append(bonds, finding.Hash(without(paths, nil)...))
	}
	return bonds
}

func (c *change) wordEdit() {
	edit := &c.Edit
	edit.Text = cmp.Or(c.what.gist, c.what.text)
	switch {
	case c.RenamedTo != "":
		edit.Text = spell.Quote(c.member.name) + " renamed to " + spell.Quote(c.RenamedTo)
		edit.Said, edit.Several = []string{renameHint(c.RenamedTo)}, "renames"
		if c.Rule == removedTool {
			edit.Text, edit.Several = "tool "+edit.Text, "tools renamed"
		}
	case c.member.name != "":
		if c.Rule == removedProperty && c.Path.Field() == "output_schema" {
			edit.Text = "output " + edit.Text
		}
		if edit.Several == "" {
			edit.Several, edit.Item = c.Rule.Declared().Several, cmp.Or(edit.Item, c.member.name)
		}
	default:
		edit.Subject = c.at.described()
	}
}
