package schema_test

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema"
)

// An editor cannot see what takes two keywords or two fields to see, nor what lint spares.
var (
	shapeCodes     = []string{"misspelt-key", "unknown-key", "ignored-value", "invalid-arg-schema", "invalid-output-schema", "invalid-definition"}
	beyondAnEditor = regexp.MustCompile(`belongs to an|which is not in properties|the root must be|has no effect (in|on)|can never be sent|is invalid: |cannot be checked`)
)

func TestMetaSchemaAgreesWithTheParser(t *testing.T) {
	meta := jsonschema.MustCompileString("meta.json", string(schema.MetaSchema()))
	verdicts := map[bool]int{}
	check := func(name string, data []byte) {
		root, err := source.Parse(name, data)
		if err != nil || !strings.Contains(string(data), "tools") {
			return
		}
		contract, err := compile.Bytes(name, data)
		wellFormed := err == nil
		if wellFormed {
			for _, f := range lint.Check(contract, lint.Options{}) {
				if slices.Contains(shapeCodes, f.Code) && !beyondAnEditor.MatchString(f.Message+strings.Join(f.Details, "")) {
					wellFormed = false
				}
			}
		}
		verdicts[wellFormed]++
		if err := meta.Validate(root.Value()); wellFormed != (err == nil) {
			t.Errorf("%s: toolprobe says well-formed is %t; the meta-schema says %v", name, wellFormed, err)
		}
	}
	err := filepath.WalkDir("../testdata/script", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		archive, err := txtar.ParseFile(path)
		if err != nil {
			return err
		}
		for _, file := range archive.Files {
			if slices.Contains([]string{"old.yaml", "new.yaml", "c.yaml", "toolprobe.yaml"}, file.Name) {
				check(path+"/"+file.Name, file.Data)
			}
		}
		return nil
	})
	if err != nil || verdicts[true] < 100 || verdicts[false] < 20 {
		t.Errorf("checked %v contracts: %v", verdicts, err)
	}
}
