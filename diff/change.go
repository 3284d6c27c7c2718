package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A change is a finding in the making, with what it takes to find its cause.
type change struct {
	finding.Draft
	at   site
	what phrase
	// ties condense what the message leaves out, so that approving the change approves no other.
	ties []string
	// extensions are the texts that were added to the first fingerprint.
	extensions [][]string

	// member is set when the change is about a tool, a property or another thing with a name, and not about its values.
	member member
	// wasRequired is set on the removal of a required property, and wasDeclared when an optional one became required.
	wasRequired, wasDeclared bool
	// alsoChanged is set on a rename whose successor has another schema.
	alsoChanged []string
	// leader is the change from which this one results, or nil.
	leader *change
	// family is shared by changes that belong together wherever they are, or is empty.
	family string
	// trend is shared by changes that belong together if there are many, as when a generator changes.
	trend string
}

// A member is a name, with the path of what has it.
type member struct{ holder, name string }

// report adds a change, or returns the one that an earlier branch of a union led to.
// Two are one when their fingerprints start alike, since stored approvals know them as one.
func (d *toolDiff) report(rule finding.Rule, at site, what phrase) *change {
	fingerprint := firstFingerprint(rule, at, what)
	if d.reported[fingerprint] == nil {
		c := &change{at: at, what: what}
		c.Rule, c.Path, c.Message, c.Fingerprint = rule, at.path, what.text, fingerprint
		c.Span = d.contracts.new.Span(at.pos.new)
		if at.pos.old.Line > 0 {
			c.Before = d.contracts.old.Span(at.pos.old)
		}
		if d.reported == nil {
			d.reported = map[string]*change{}
		}
		d.changes, d.reported[fingerprint] = append(d.changes, c), c
	}
	return d.reported[fingerprint]
}

// reportMember is report for something with a name, which format takes in quotes.
func (d *toolDiff) reportMember(rule finding.Rule, at site, m member, format string) *change {
	c := d.report(rule, at, say(fmt.Sprintf(format, spell.Quote(m.name)), m.name))
	c.member = m
	return c
}

func memberOf(holder site, name string) member { return member{holder.path.String(), name} }

// gone marks a change about something that only the old file can show.
func (c *change) gone() *change {
	c.Gone = true
	if c.Before.Line > 0 {
		c.Related = []diag.Related{{Span: c.Before, Message: "it was here"}}
	}
	return c
}

// detail adds a line under the message.
func (c *change) detail(line string) *change {
	if line != "" && !slices.Contains(c.Details, line) {
		c.Details = append(c.Details, line)
	}
	return c
}

// tie makes texts a part of what identifies the change.
func (c *change) tie(texts ...string) {
	c.extendFingerprint(texts...)
	c.ties = append(c.ties, finding.Hash(texts...))
}

// tieSchemas makes schemas a part of what identifies the change, without their descriptions.
func (d *toolDiff) tieSchemas(c *change, schemas ...*canon.Schema) {
	d.extendFingerprintBy(c, schemas...)
	digests := make([]string, len(schemas))
	for i, s := range schemas {
		digests[i] = d.digests.Of(s)
	}
	c.ties = append(c.ties, finding.Hash(digests...))
}

// finished returns the tool's changes in order, free of its schemas.
func (d *toolDiff) finished() []*change {
	slices.SortStableFunc(d.changes, func(a, b *change) int {
		return slices.CompareFunc(a.at.order, b.at.order, func(x, y step) int {
			return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(x.name, y.name))
		})
	})
	for _, c := range d.changes {
		qualification := c.at.qualification()
		c.detail(qualification.text).Qualifier = qualification.text
		slices.Sort(c.ties)
		c.ties = slices.Compact(c.ties)
		c.Identity = []string{
			finding.Hash(c.what.parts...), finding.Hash(qualification.parts...), finding.Hash(c.ties...),
		}
		isOnArguments := slices.Contains([]string{"args", "required_args", "forbidden_args"}, c.Path.Field())
		c.OnCalls = c.Rule == removedTool || isOnArguments
		c.at.qualifiers = nil
		if c.FingerprintAt == nil {
			c.extensions = nil
		}
	}
	if d.removal != nil {
		under := d.removal.ID()
		for _, c := range d.changes {
			if c != d.removal {
				c.Under = under
			}
		}
	}
	return d.changes
}
