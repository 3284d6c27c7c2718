package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

type object = map[string]any

var sarifLevels = map[diag.Severity]string{diag.SeverityError: "error", diag.SeverityWarning: "warning", diag.SeverityInfo: "note"}

// sarifText keeps a message from being read as a link or a placeholder (SARIF 2.1.0, 3.11.5 and 3.11.6).
var sarifText = strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}")

func writeSARIF(w io.Writer, r *Report) error {
	rules, results := []any{}, []any{}
	indexes, unique := map[string]int{}, fingerprints{}
	for _, f := range r.shown() {
		if _, ok := indexes[f.Code]; !ok {
			indexes[f.Code] = len(rules)
			help := r.Help(f.Code)
			rules = append(rules, object{
				"id": f.Code, "shortDescription": object{"text": help.Summary}, "fullDescription": object{"text": help.Summary},
				"help": object{"text": help.Text, "markdown": help.Markdown}, "defaultConfiguration": object{"level": sarifLevels[help.Severity]},
			})
		}
		result := object{
			"ruleId": f.Code, "ruleIndex": jsonvalue.Int(indexes[f.Code]), "level": sarifLevels[f.Severity],
			"message": object{"text": sarifText.Replace(describe(f))}, "partialFingerprints": object{"toolprobe/v1": unique.of(f)},
			"locations": []any{object{"physicalLocation": object{
				"artifactLocation": object{"uri": fileURI(f.File)},
				"region":           object{"startLine": jsonvalue.Int(max(f.Line, 1)), "startColumn": jsonvalue.Int(max(f.Column, 1))},
			}}},
		}
		if f.Accepted != nil {
			result["suppressions"] = []any{object{"kind": "external", "status": "accepted", "justification": OneLine(f.Accepted.Reason)}}
		}
		results = append(results, result)
	}
	_, err := w.Write(jsonvalue.Indent(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []any{object{
			"tool":       object{"driver": object{"name": "toolprobe", "version": r.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints", "results": results,
		}},
	}))
	return err
}

func fileURI(file string) string {
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
