package importer

import (
	"embed"
	"fmt"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

//go:embed rules
var ruleFiles embed.FS

// Book declares the rule that [Stale] reports.
var Book = &finding.Book{Files: ruleFiles, Folder: "rules"}

var staleContract = Book.Rule("stale-contract")

// Stale reports that an import would turn onDisk into imported, with what differs and the command that mends it.
// onDisk is nil when there is no contract yet.
func Stale(onDisk, imported *compile.Contract, command string) diag.Finding {
	d := finding.Draft{Rule: staleContract, Message: "the contract has not been written yet"}
	d.Path, d.Span.Position = facts.Path{}.Key("tools"), diag.Position{File: opaque.Open(*imported).File}
	if onDisk != nil {
		contract := opaque.Open(*onDisk)
		d.Message, d.Span = "the contract no longer matches the code", contract.Span(contract.Source.SpanOf("tools"))
		d.Details = differences(diff.Compare(onDisk, imported, diff.Options{}))
	}
	d.Details = append(d.Details, "to mend it, run: "+command)
	return finding.New(&d)
}

// IsStale reports whether a finding came from [Stale].
func IsStale(f diag.Finding) bool { return f.Code == staleContract.Code }

func differences(changes []diag.Finding) (lines []string) {
	const mostChanges = 10
	if len(changes) == 0 {
		return []string{"- the code says the same in other words"}
	}
	for _, change := range changes[:min(len(changes), mostChanges)] {
		lines = append(lines, "- "+change.Path+": "+change.Message)
	}
	if len(changes) > mostChanges {
		lines = append(lines, fmt.Sprintf("- and %d more", len(changes)-mostChanges))
	}
	return lines
}
