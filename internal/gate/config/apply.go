package config

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func (e Entry) matches(f diag.Finding) bool {
	if e.Code != f.Code {
		return false
	}
	fingerprintAt := finding.Facts(f).FingerprintAt
	return e.ID == f.ID || e.Fingerprint == f.Fingerprint ||
		(fingerprintAt != nil && e.Fingerprint != "" && e.Fingerprint == fingerprintAt(e.Path))
}

// entriesFor returns the indexes of the entries that name a finding, in order.
func (f *File) entriesFor(found diag.Finding) []int {
	indexes := slices.Concat(f.byName[found.ID], f.byName[found.Fingerprint])
	if finding.Facts(found).FingerprintAt != nil {
		indexes = append(indexes, f.byMessage[found.Message]...)
	}
	slices.Sort(indexes)
	return slices.DeleteFunc(slices.Compact(indexes), func(i int) bool { return !f.Accepted[i].matches(found) })
}

// level returns what the last setting for a finding says, or "".
func (f *File) level(found diag.Finding) string {
	for _, i := range slices.Backward(f.overrides.candidates(found)) {
		o := f.Overrides[i]
		if level := o.Rules[found.Code]; level != "" && o.covers(found) {
			return level
		}
	}
	return f.Rules[found.Code]
}

func (o Override) covers(f diag.Finding) bool {
	coversTool := o.Tool == "" || (f.Tool != "" && o.tool.Matches(f.Tool))
	return coversTool && (o.Path == "" || o.path.Covers(finding.Facts(f).Path))
}

// Review returns a finding with its configured severity, which is empty when it is turned off, and its approval.
// today is a date, as YYYY-MM-DD.
func (f *File) Review(found diag.Finding, today string) diag.Finding {
	switch level := f.level(found); level {
	case "":
	case off:
		found.Severity = ""
	default:
		found.Severity = diag.Severity(level)
	}
	expired := ""
	for _, i := range f.entriesFor(found) {
		if e := f.Accepted[i]; e.Expires != "" && e.Expires < today {
			expired = fmt.Sprintf("its acceptance expired on %s (%s:%d)", e.Expires, f.Path, e.line)
		} else {
			found.Accepted = &diag.Acceptance{Reason: e.Reason, Expires: e.Expires}
		}
	}
	if expired != "" && found.Accepted == nil {
		found.Details = append(slices.Clip(found.Details), expired)
	}
	return found
}

// ReviewAll is Review for the findings of one run, where the approval of a removed
// tool also covers how it differs from its successor.
func (f *File) ReviewAll(findings []diag.Finding, today string) []diag.Finding {
	reviewed, approvals := make([]diag.Finding, len(findings)), map[string]*diag.Acceptance{}
	for i, found := range findings {
		reviewed[i] = f.Review(found, today)
		if reviewed[i].Accepted != nil {
			approvals[found.ID] = reviewed[i].Accepted
		}
	}
	for i, found := range reviewed {
		if found.Accepted == nil && found.Severity != diag.SeverityInfo {
			reviewed[i].Accepted = approvals[finding.Facts(found).Under]
		}
	}
	return reviewed
}

// relative names a checked file as entries do.
func (f *File) relative(file string) string {
	dir, _ := filepath.Abs(filepath.Dir(f.Path))
	if absolute, err := filepath.Abs(file); err == nil {
		if name, err := filepath.Rel(dir, absolute); err == nil {
			file = name
		}
	}
	return filepath.ToSlash(file)
}

// Stale points out the entries for a file and a command that match none of its findings.
func (f *File) Stale(file, command string, findings []diag.Finding) (lines []string) {
	if len(f.Accepted) == 0 {
		return nil
	}
	file, used := f.relative(file), map[int]bool{}
	for _, found := range findings {
		for _, i := range f.entriesFor(found) {
			used[i] = true
		}
	}
	for i, e := range f.Accepted {
		if (e.File == "" || e.File == file) && e.Command == command && !used[i] {
			const format = "stale: the acceptance of %s %s matches nothing here; once it is merged, remove it (%s:%d)"
			lines = append(lines, fmt.Sprintf(format, e.Code, e.Path, f.Path, e.line))
		}
	}
	return lines
}
