package gate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/write/importer"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// MetaSchemaName is the file beside a contract that editors are pointed at.
const MetaSchemaName = "toolprobe.schema.json"

// An Imported is a contract that is yet to be written.
type Imported struct {
	importer.Result
	// Faults are the errors that came with the tools.
	Faults []diag.Finding

	file     string
	existing []byte
	// onDisk is nil when there is no contract yet.
	onDisk   *compile.Contract
	coverage func() *report.Coverage
}

// Import brings the contract in file, which may be absent or unnamed, up to date with a list.
func Import(opts Options, list *compile.Contract, file string, prune bool) (im *Imported, err error) {
	im = &Imported{file: file}
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		if im.existing, err = source.ReadFile(file); err != nil {
			return nil, err
		}
	}
	if strings.TrimSpace(string(im.existing)) != "" {
		if im.onDisk, err = compile.NewLoader().Bytes(file, im.existing); err != nil {
			return nil, err
		}
	}
	if err := opts.checkToolNames(list, im.onDisk); err != nil {
		return nil, err
	}
	hasMetaSchema := file != "" && source.Exists(filepath.Join(filepath.Dir(file), MetaSchemaName))
	options := importer.Options{Prune: prune, Tools: opts.Tools, HasMetaSchema: hasMetaSchema}
	if im.Result, err = importer.Import(list, file, im.existing, options); err != nil {
		return nil, err
	}
	im.Warnings = append(im.Warnings, modelOf(opts.chosen(list)).Losses()...)
	im.Faults = slices.DeleteFunc(lint.Check(list, lint.Options{}), func(f diag.Finding) bool {
		return f.Severity != diag.SeverityError || (f.Tool != "" && !opts.takes(f.Tool))
	})
	im.coverage = func() *report.Coverage { return opts.coverageOfImport(im, list, prune) }
	return im, nil
}

func (opts Options) coverageOfImport(im *Imported, list *compile.Contract, prune bool) *report.Coverage {
	if im.onDisk == nil {
		return nil
	}
	own := opts.chosen(im.onDisk)
	coverage := coverageOfComparison(report.Baseline{File: im.file}, own, opts.chosen(list))
	if coverage.Removed > 0 && !prune {
		what := fmt.Sprintf("%d tool(s) that only the contract has (see --prune)", coverage.Removed)
		coverage.Removed, coverage.LeftOut = 0, slices.Insert(coverage.LeftOut, 0, report.Omission{What: what})
	}
	for _, what := range im.LeftOut {
		coverage.LeftOut = append(coverage.LeftOut, report.Omission{What: what})
	}
	opts.addUnchosen(coverage, im.onDisk, list)
	return coverage
}

// Check says whether the file would change, and how. command is what would change it.
func (im *Imported) Check(command string) (*report.Report, error) {
	outcome := &report.Report{Title: "ToolProbe import check", FailOn: diag.SeverityError, Coverage: im.coverage()}
	if bytes.Equal(im.existing, im.Contract) {
		return outcome, nil
	}
	imported, err := compile.NewLoader().Bytes(im.file, im.Contract)
	if err != nil {
		return nil, err
	}
	outcome.Findings = []diag.Finding{importer.Stale(im.onDisk, imported, command)}
	return outcome, nil
}
