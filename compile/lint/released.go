package lint

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
)

// A fault is a finding in the making, with the details that its released fingerprint covers.
// Those leave out line numbers, and keep a wording that has since been improved.
type fault struct {
	*finding.Draft
	released []string
}

// detail adds a line that is worded as released.
func (f *fault) detail(line string) { f.detailKnownAs(line, line) }

// detailKnownAs adds a line that the fingerprint knows by other words.
func (f *fault) detailKnownAs(line, released string) {
	f.Details, f.released = append(f.Details, line), append(f.released, released)
}

// knownAsOutside keeps the one wording that every reference to another file had.
func (f *fault) knownAsOutside(reference *source.Node) {
	released := *f.Draft
	released.Message = reference.Key + " " + spell.Quote(reference.Text) + " " + canon.OutsideProblem
	f.Fingerprint = finding.LintFingerprint(&released, nil)
}

func (f *fault) fingerprinted() *finding.Draft {
	if f.Fingerprint == "" {
		f.Fingerprint = finding.LintFingerprint(f.Draft, f.released)
	}
	return f.Draft
}
