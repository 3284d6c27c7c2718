package gate

import (
	"path/filepath"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/base/partition"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// attribute says whose each finding is, when a report is about several contracts.
func attribute(checks []*check) (all []*diag.Finding) {
	for _, c := range checks {
		for _, findings := range [][]diag.Finding{c.faults, c.own} {
			for i := range findings {
				findings[i].Contract = c.file
				all = append(all, &findings[i])
			}
		}
	}
	return all
}

// joinCauses keeps the causes of contracts apart, but for what several of them find in the very same text,
// or miss in the same file.
func joinCauses(findings []*diag.Finding) {
	type sighting struct {
		code, edit  string
		at, earlier diag.Position
	}
	var causes, edits partition.Partition
	first := map[sighting]*diag.Finding{}
	// dangling holds the cause of each reference that fails to lead into another file.
	dangling := map[diag.Position]string{}
	for _, f := range findings {
		known := finding.Facts(*f)
		seen := sighting{f.Code, known.Edit.Text, f.Position, f.Before}
		switch other := first[seen]; {
		case known.Outward != "":
			name, fragment, _ := strings.Cut(known.Outward, "#")
			file := filepath.Join(filepath.Dir(f.File), name)
			dangling[f.Position] = owned(f, f.Cause)
			causes.Bind(owned(f, f.Cause), file)
			edits.Bind(owned(f, known.Edit.Key), file+"#"+fragment)
		case other == nil:
			first[seen] = f
		case other.Contract != f.Contract:
			causes.Join(owned(f, f.Cause), owned(other, other.Cause))
			edits.Join(owned(f, known.Edit.Key), owned(other, finding.Facts(*other).Edit.Key))
		}
	}
	for _, f := range findings {
		known, cause := finding.Facts(*f), causes.Least(owned(f, f.Cause))
		known.Edit.Key = edits.Least(owned(f, known.Edit.Key))
		for _, related := range f.Related { // What could not be decided for such a reference results from it.
			if leader := dangling[related.Position]; leader != "" {
				cause, known.Edit.Follows = causes.Least(leader), true
			}
		}
		f.Cause, f.Facts = finding.Hash(cause), diag.Facts(opaque.Wrap(&known))
	}
}

// owned makes a contract's name for a cause or an edit unique. A fault that stands alone may share its id.
func owned(f *diag.Finding, name string) string {
	if f.Cause == f.ID {
		name += f.Position.String()
	}
	return f.Contract + "\x00" + name
}
