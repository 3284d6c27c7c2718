package config

import (
	"fmt"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/yamlout"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func (e Entry) matches(f diag.Finding) bool {
	return e.Code == f.Code && e.Fingerprint == f.Fingerprint
}

// Apply returns findings with their configured severities and acceptances. today is a date, as YYYY-MM-DD.
func (f *File) Apply(findings []diag.Finding, today string) (applied []diag.Finding) {
	entries := make(map[string][]Entry, len(f.Accepted))
	for _, e := range f.Accepted {
		entries[e.Fingerprint] = append(entries[e.Fingerprint], e)
	}
	for _, finding := range findings {
		if level := f.Rules[finding.Code]; level == off {
			continue
		} else if level != "" {
			finding.Severity = diag.Severity(level)
		}
		expired := ""
		for _, e := range entries[finding.Fingerprint] {
			if e.matches(finding) && e.Expires != "" && e.Expires < today {
				expired = fmt.Sprintf("its acceptance expired on %s (%s:%d)", e.Expires, f.Path, e.line)
			} else if e.matches(finding) {
				finding.Accepted = &diag.Acceptance{Reason: e.Reason, Expires: e.Expires}
			}
		}
		if expired != "" && finding.Accepted == nil {
			finding.Details = append(slices.Clip(finding.Details), expired)
		}
		applied = append(applied, finding)
	}
	return applied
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
	for _, e := range f.Accepted {
		if (e.File == "" || e.File == f.relative(file)) && e.Command == command && !slices.ContainsFunc(findings, e.matches) {
			lines = append(lines, fmt.Sprintf("stale: the acceptance of %s %s matches nothing here; once it is merged, remove it (%s:%d)", e.Code, e.Path, f.Path, e.line))
		}
	}
	return lines
}

// Accept returns the file's content with entries for findings in the checked file. Comments stay.
func (f *File) Accept(file, command string, findings []diag.Finding, approval diag.Acceptance) ([]byte, error) {
	editor, err := yamlout.Edit(f.Path, f.content)
	if err != nil {
		return nil, err
	}
	if len(editor.Root.Content) == 0 {
		editor.Set(editor.Root, "config", Version, "")
	}
	list := editor.Own(editor.Root, "accepted", yaml.SequenceNode)
	written := map[string]bool{}
	for _, finding := range findings {
		if written[finding.Fingerprint] {
			continue
		}
		written[finding.Fingerprint] = true
		index := slices.IndexFunc(f.Accepted, func(e Entry) bool { return e.matches(finding) })
		if index < 0 {
			index = len(list.Content)
			editor.Append(list, jsonvalue.Object{
				{Key: "code", Value: finding.Code}, {Key: "path", Value: finding.Path}, {Key: "message", Value: finding.Message},
				{Key: "file", Value: f.relative(file)}, {Key: "command", Value: command}, {Key: "fingerprint", Value: finding.Fingerprint},
			})
		}
		entry := editor.OwnItem(list, index)
		editor.Set(entry, "reason", approval.Reason, "")
		if approval.Expires == "" {
			editor.Remove(entry, "expires")
		} else {
			editor.Set(entry, "expires", approval.Expires, "")
		}
	}
	return editor.Bytes()
}
