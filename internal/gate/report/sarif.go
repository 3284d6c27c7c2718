package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/toolprobe/toolprobe/internal/gate/rulebook"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

type object = map[string]any

var sarifLevels = map[diag.Severity]string{
	diag.SeverityError: "error", diag.SeverityWarning: "warning", diag.SeverityInfo: "note",
}

// sarifText keeps a message from being read as a link or a placeholder (SARIF 2.1.0, 3.11.5 and 3.11.6).
var sarifText = strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}")

func writeSARIF(w io.Writer, r *Report) error {
	rules, results, notifications := []any{}, []any{}, []any{}
	indexes, unique := map[string]int{}, fingerprints{}
	for _, f := range r.shown() {
		if _, ok := indexes[f.Code]; !ok {
			indexes[f.Code] = len(rules)
			rules = append(rules, sarifRule(f.Code))
		}
		result := sarifResult(f)
		result["ruleIndex"] = jsonvalue.Int(indexes[f.Code])
		result["partialFingerprints"] = object{"toolprobe/v1": unique.of(f)}
		results = append(results, result)
	}
	for _, line := range r.mutedLines(r.Verbose) {
		notifications = append(notifications, object{"level": "note", "message": sarifMessage(OneLine(line))})
	}
	_, isIncomplete := indexes[rulebook.UncheckedContract.Code]
	invocation := object{"executionSuccessful": !isIncomplete, "toolConfigurationNotifications": notifications}
	if lines := append(r.scoreLines(), r.coverageLines()...); lines != nil {
		covered := sarifMessage(OneLine(strings.Join(lines, "; ")))
		invocation["toolExecutionNotifications"] = []any{object{"level": "note", "message": covered}}
	}
	_, err := w.Write(jsonvalue.Indent(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []any{object{
			"tool":        object{"driver": object{"name": "toolprobe", "version": r.Version, "rules": rules}},
			"invocations": []any{invocation},
			"columnKind":  "unicodeCodePoints", "newlineSequences": []any{"\r\n", "\n", "\r"},
			"results": results,
		}},
	}))
	return err
}

func sarifMessage(text string) object { return object{"text": sarifText.Replace(text)} }

func sarifRule(code string) object {
	rule, _ := rulebook.Find(code)
	return object{
		"id":                   code,
		"shortDescription":     object{"text": rule.Summary},
		"fullDescription":      object{"text": rule.Summary + " " + rule.Why},
		"help":                 object{"text": rule.Text(), "markdown": rule.Markdown()},
		"defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
	}
}

func sarifResult(f diag.Finding) object {
	span := diag.Span{Position: f.Position, EndLine: f.EndLine, EndColumn: f.EndColumn}
	properties := object{"id": f.ID, "cause": f.Cause}
	if f.Contract != "" {
		properties["contract"] = f.Contract
	}
	result := object{
		"ruleId": f.Code, "level": sarifLevels[f.Severity], "message": sarifMessage(Describe(f)),
		"locations": []any{sarifLocation(span)}, "properties": properties,
	}
	if f.Accepted != nil {
		result["level"] = "note" // GitHub reads no suppressions, and would open an alert.
		result["suppressions"] = []any{
			object{"kind": "external", "status": "accepted", "justification": OneLine(f.Accepted.Reason)},
		}
	}
	var related, fixes []any
	for _, place := range f.Related {
		if place.File == f.File { // The old version is no file of the checkout.
			location := sarifLocation(place.Span)
			location["id"], location["message"] = jsonvalue.Int(len(related)), sarifMessage(OneLine(place.Message))
			related = append(related, location)
		}
	}
	for _, fix := range f.Fixes {
		replacement := object{"deletedRegion": sarifRegion(fix.Span), "insertedContent": object{"text": fix.Text}}
		change := object{"artifactLocation": object{"uri": fileURI(fix.File)}, "replacements": []any{replacement}}
		description := sarifMessage(OneLine(fix.Message))
		fixes = append(fixes, object{"description": description, "artifactChanges": []any{change}})
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	if fixes != nil {
		result["fixes"] = fixes
	}
	return result
}

func sarifLocation(span diag.Span) object {
	artifact := object{"uri": fileURI(span.File)}
	return object{"physicalLocation": object{"artifactLocation": artifact, "region": sarifRegion(span)}}
}

func sarifRegion(span diag.Span) object {
	region := object{"startLine": jsonvalue.Int(max(span.Line, 1)), "startColumn": jsonvalue.Int(max(span.Column, 1))}
	if span.EndLine > span.Line || span.EndColumn > span.Column {
		region["endLine"], region["endColumn"] = jsonvalue.Int(span.EndLine), jsonvalue.Int(span.EndColumn)
	}
	return region
}

func fileURI(file string) string {
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
