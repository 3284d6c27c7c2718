// Package finding makes findings, and reads the files that declare their rules.
//
// A check fills in a [Draft], and [New] is the one way from there to a finding.
// A message is for people alone. What programs need of a finding is in its
// typed path and the parts that identify it, so rewording one voids no approval.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"

	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A Draft is a finding that a check is still filling in.
type Draft struct {
	Rule Rule
	facts.Facts
	Span diag.Span
	// Identity tells the finding from others of its rule and path. It holds data, and never wording or hints.
	Identity []string
	// Cause is equal for the findings that a reviewer would list as one. Without it, a finding stands alone.
	Cause   string
	Message string
	// Fingerprint is what the release would have called the finding. Under a newer rule, the id stands in.
	Fingerprint string

	// The rest is optional. Severity is the rule's own unless it is set.
	Severity  diag.Severity
	Details   []string
	Before    diag.Span
	Related   []diag.Related
	Fixes     []diag.Fix
	Proof     *diag.Witness
	Text      *diag.TextChange
	RenamedTo string
	Count     int
}

// ID returns the id that the finding will have. Users store it, so the recipe may not change.
func (d *Draft) ID() string {
	return Hash(d.Rule.Code, Hash(d.Path.Identity()...), Hash(d.Identity...))
}

// New makes the finding.
func New(d *Draft) diag.Finding {
	id, known := d.ID(), d.Facts
	cause := id
	if d.Cause != "" {
		cause = Hash(d.Cause)
	}
	known.IsInherited = d.Rule.Declared().Inherited
	known.BeforeWidth = d.Before.EndColumn - d.Before.Column
	known.Edit.Key = cmp.Or(known.Edit.Key, cause)
	known.Edit.Text = cmp.Or(known.Edit.Text, d.Message)
	tool, _ := d.Path.Split()
	return diag.Finding{
		Severity: cmp.Or(d.Severity, d.Rule.Declared().Severity), Code: d.Rule.Code,
		Tool: tool, Path: d.Path.String(), Message: d.Message, Details: d.Details,
		Position: d.Span.Position, EndLine: d.Span.EndLine, EndColumn: d.Span.EndColumn,
		Before: d.Before.Position, Related: d.Related, Fixes: d.Fixes,
		Witness: d.Proof, Text: d.Text, RenamedTo: d.RenamedTo, Count: d.Count,
		ID: id, Cause: cause, Fingerprint: cmp.Or(d.Fingerprint, id),
		Facts: diag.Facts(opaque.Wrap(&known)),
	}
}

// Facts returns what is known of a finding beyond its fields: nothing, unless [New] made it.
func Facts(f diag.Finding) facts.Facts {
	if known := opaque.Open(f.Facts); known != nil {
		return *known
	}
	return facts.Facts{}
}

// Hash condenses parts into an id or a fingerprint. Users store the result, so the recipe may not change.
func Hash(parts ...string) string {
	sum := sha256.Sum256(jsonvalue.AppendStrings(make([]byte, 0, 256), parts))
	return hex.EncodeToString(sum[:8])
}
