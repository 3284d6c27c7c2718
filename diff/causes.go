package diff

import (
	"cmp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Causes are found in three steps. A change that only results from another follows it. The
// others are edits, of which equal ones in several places are one. Edits that belong together are one cause.

// fewestSweeping is how many different things must get an equal edit before that is taken for one sweep, and no chance.
const fewestSweeping = 3

// findLeaders links the changes of one tool that result from a removal or a rename.
func findLeaders(changes []*change) {
	byMember := map[member][]*change{}
	for _, c := range changes {
		byMember[c.member] = append(byMember[c.member], c)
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
	leaders := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return c.leader != nil })
	keyEdits(leaders)
	edits := map[string][]*change{}
	for _, c := range leaders {
		edits[c.Edit.Key] = append(edits[c.Edit.Key], c)
		c.wordEdit()
	}
	causes, firstWith := partition{}, map[string]string{}
	for key, made := range edits {
		for _, bond := range bonds(made) {
			firstWith[bond] = cmp.Or(firstWith[bond], key)
			causes.join(key, firstWith[bond])
		}
	}
	for _, c := range changes {
		root := c
		for root.leader != nil {
			root = root.leader
		}
		c.Cause = causes.least(root.Edit.Key)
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
		parts = []string{"renamed", c.member.name, c.RenamedTo}
	case c.member.name == "":
		parts = append(parts, c.Path.Field())
	}
	if c.what.isVague {
		parts = append(parts, c.ties...)
	}
	return finding.Hash(parts...)
}

// keyEdits makes one edit of the same change to one name, to one line of a file, or to many things at once.
func keyEdits(changes []*change) {
	type line struct {
		sameness string
		at       pair[source.Span]
	}
	subjects, subjectAt := map[string]map[string]bool{}, map[line]string{}
	subjectOf := make([]string, len(changes))
	for i, c := range changes {
		c.Edit.Key = c.sameness()
		if c.member.name != "" {
			continue
		}
		written := line{c.Edit.Key, c.at.pos}
		subjectAt[written] = cmp.Or(subjectAt[written], c.at.subject)
		subjectOf[i] = subjectAt[written]
		if subjects[c.Edit.Key] == nil {
			subjects[c.Edit.Key] = map[string]bool{}
		}
		subjects[c.Edit.Key][subjectOf[i]] = true
	}
	for i, c := range changes {
		if len(subjects[c.Edit.Key]) < fewestSweeping {
			c.Edit.Key = finding.Hash(c.Edit.Key, subjectOf[i])
		}
	}
}

// bonds returns what an edit would share with another of the same cause. It takes the changes that the edit made.
func bonds(made []*change) (bonds []string) {
	var tools, paths []string
	for _, c := range made {
		tool, _ := c.Path.Split()
		tools, paths = append(tools, tool), append(paths, c.Path.String())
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
		edit.Said, edit.Several = []string{renameHint(c.RenamedTo)}, "names respelt"
		if c.Rule == removedTool {
			edit.Text, edit.Several = "tool "+edit.Text, "tools renamed"
		}
	case c.member.name != "":
		edit.Several, edit.Item = cmp.Or(edit.Several, c.Rule.Declared().Several), onlyIf(edit.Several == "", c.member.name)
	default:
		edit.Subject = c.at.described()
	}
}

// A partition puts keys into classes. It maps a key to a lesser one of its class.
type partition map[string]string

func (p partition) least(key string) string {
	root := key
	for p[root] != "" {
		root = p[root]
	}
	for key != root {
		next := p[key]
		p[key], key = root, next
	}
	return root
}

func (p partition) join(a, b string) {
	a, b = p.least(a), p.least(b)
	if a != b {
		p[max(a, b)] = min(a, b)
	}
}
