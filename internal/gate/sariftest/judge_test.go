// Package sariftest holds the SARIF of the built command against the OASIS schema, as
// go-sarif carries it. It is a module of its own, so that toolprobe does not need go-sarif.
//
// Run it with -count=1: the test cache cannot see the sources of the command.
package sariftest

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

// officialSchema reads the schema out of go-sarif's source, which does not export it. Its own
// Validate would judge a decoded copy, without our unknown keys and with missing ones filled in.
func officialSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	const library = "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", library).Output()
	if err != nil {
		t.Fatalf("go list %s: %v", library, err)
	}
	path := filepath.Join(strings.TrimSpace(string(folder)), "schema.go")
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		literal, ok := node.(*ast.BasicLit)
		if !ok {
			continue
		}
		text, err := strconv.Unquote(literal.Value)
		if err == nil && strings.Contains(text, "docs.oasis-open.org/sarif/sarif/v2.1.0") {
			return jsonschema.MustCompileString("sarif.json", text)
		}
	}
	t.Fatalf("%s no longer holds the schema", path)
	return nil
}

// judge returns the run of a valid log. It also checks some rules that the specification gives only in prose.
func judge(schema *jsonschema.Schema, log []byte) (*sarif.Run, error) {
	var document any
	if err := json.Unmarshal(log, &document); err != nil {
		return nil, err
	}
	if err := schema.Validate(document); err != nil {
		return nil, err
	}
	report, err := sarif.FromBytes(log, sarif.WithStrictValidation())
	if err != nil {
		return nil, err
	}
	if len(report.Runs) != 1 || report.Runs[0].Results == nil {
		return nil, errors.New("want one run with results, which are absent only when a tool failed (3.14.23)")
	}
	run := report.Runs[0]
	var faults []error
	for _, result := range run.Results {
		faults = append(faults, checkRule(result, run.Tool.Driver.Rules))
		for _, region := range regionsOf(result) {
			faults = append(faults, checkRegion(region))
		}
	}
	return run, errors.Join(faults...)
}

func checkRule(result *sarif.Result, rules []*sarif.ReportingDescriptor) error {
	i := result.RuleIndex
	if result.RuleID == nil || i < 0 || i >= len(rules) || *rules[i].ID != *result.RuleID {
		return fmt.Errorf("ruleIndex %d is not the rule of its ruleId (3.27.6)", i)
	}
	return nil
}

func regionsOf(result *sarif.Result) (regions []*sarif.Region) {
	for _, location := range slices.Concat(result.Locations, result.RelatedLocations) {
		if location.PhysicalLocation != nil && location.PhysicalLocation.Region != nil {
			regions = append(regions, location.PhysicalLocation.Region)
		}
	}
	for _, fix := range result.Fixes {
		for _, change := range fix.ArtifactChanges {
			for _, replacement := range change.Replacements {
				regions = append(regions, replacement.DeletedRegion)
			}
		}
	}
	return regions
}

func checkRegion(region *sarif.Region) error {
	startLine := valueOr(region.StartLine, 1)
	startColumn := valueOr(region.StartColumn, 1)
	endLine := valueOr(region.EndLine, startLine)
	endColumn := valueOr(region.EndColumn, startColumn)
	if endLine < startLine || (endLine == startLine && endColumn < startColumn) {
		return fmt.Errorf("a region ends at %d:%d, before its start (3.30)", endLine, endColumn)
	}
	return nil
}

func valueOr(number *int, otherwise int) int {
	if number == nil {
		return otherwise
	}
	return *number
}
