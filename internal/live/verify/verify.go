// Package verify compares a contract with what a server offers now.
package verify

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/write/importer"
	"github.com/toolprobe/toolprobe/schema/diag"
)

var unlistedTool = diag.Rule{Code: "unlisted-tool", Severity: diag.SeverityWarning, Summary: "The server offers a tool that the contract does not list."}

// Rules returns the rules that [Check] adds to those of diff.
func Rules() []diag.Rule { return []diag.Rule{unlistedTool} }

// Check returns the lint errors of both sides, and the changes from the contract to the server.
// Each finding points into the contract, at fallback when nothing closer is there.
func Check(contract, offered *compile.Contract, fallback diag.Position, opts diff.Options) (faults, changes []diag.Finding) {
	errorsOf := func(c *compile.Contract) []diag.Finding {
		return slices.DeleteFunc(lint.Check(c, lint.Options{}), func(f diag.Finding) bool { return f.Severity != diag.SeverityError })
	}
	faults = errorsOf(contract)
	for _, f := range errorsOf(offered) {
		// A fault that was imported into the contract has been said already.
		if !slices.ContainsFunc(faults, func(own diag.Finding) bool { return own.Fingerprint == f.Fingerprint }) {
			f.Details = append(f.Details, "the fault is in the server's list")
			changes = append(changes, f)
		}
	}
	changes = append(changes, withoutImportNoise(contract, offered, diff.Compare(contract, offered, opts))...)
	for i := range changes {
		f := &changes[i]
		f.Details = slices.DeleteFunc(f.Details, func(line string) bool { return strings.HasSuffix(line, " at "+f.Before.String()) })
		if f.Position, f.Before = f.Before, (diag.Position{}); f.Line == 0 {
			f.Position = fallback
		}
		if f.Text != nil && f.Text.After != "" { // No file has it, for the reader to look up.
			f.Details = append(f.Details, "it is now: "+f.Text.After)
		}
		if f.Code == "added-tool" {
			f.Code, f.Severity, f.Message = unlistedTool.Code, unlistedTool.Severity, "the server offers "+spell.Quote(f.Tool)+", which the contract does not list"
		}
	}
	return faults, changes
}

// withoutImportNoise drops the re-spellings that importing itself makes, so that a pinned server passes until it changes.
func withoutImportNoise(contract, offered *compile.Contract, changes []diag.Finding) []diag.Finding {
	isRespelling := func(f diag.Finding) bool { return f.Code == "respelt-schema" }
	if !slices.ContainsFunc(changes, isRespelling) {
		return changes
	}
	imported, err := importer.Import(offered, "imported.yaml", nil)
	if err != nil {
		return changes
	}
	normalised, err := compile.Bytes("imported.yaml", imported.Contract)
	if err != nil {
		return changes
	}
	remaining := diff.Compare(contract, normalised, diff.Options{})
	return slices.DeleteFunc(changes, func(f diag.Finding) bool {
		return isRespelling(f) && !slices.ContainsFunc(remaining, func(other diag.Finding) bool { return other.Fingerprint == f.Fingerprint })
	})
}
