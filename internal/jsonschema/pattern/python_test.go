package pattern_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
)

const pythonScript = `
import json, regex, sys
print(json.dumps([[bool(regex.search(q["source"], text)) for text in q["texts"]] for q in json.load(sys.stdin.buffer)]))
`

func TestPythonTranslationsAgree(t *testing.T) {
	python := os.Getenv("TOOLPROBE_PYTHON")
	if python == "" {
		t.Skip("needs $TOOLPROBE_PYTHON, a Python with the regex package")
	}
	var patterns []*pattern.Pattern
	var questions []question
	ask := func(source string, texts ...string) {
		p, err := pattern.Parse(source)
		if err != nil {
			return // A grammar also makes what is refused.
		}
		translation, err := p.Python()
		if err != nil {
			t.Fatal(err)
		}
		patterns, questions = append(patterns, p), append(questions, question{Source: translation, Texts: texts})
	}
	ask(`^([ab])*(?:([ab]b?)a|\1)\1?$`, "baab") // The last loop fails, and then matches at the same place.
	for _, g := range []grammar{structures, backReferences, smallCaptures, emptyLoops, characters, annexB} {
		for seed := range schematest.Rounds(300) {
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			ask(pick(r, []string{"", "", "(?i)"})+g.pattern(r), g.texts(r)...)
		}
	}
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(python, "-c", pythonScript)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers [][]bool
	if err := json.Unmarshal(output, &answers); err != nil || len(answers) == 0 {
		t.Fatalf("no answers: %v", err)
	}
	for i, p := range patterns {
		for j, text := range questions[i].Texts {
			if want, err := p.Match(text); err == nil && answers[i][j] != want {
				t.Errorf("/%s/ on %q: Python says %v of %s", p.Source, text, !want, questions[i].Source)
				break
			}
		}
	}
	t.Logf("%d patterns", len(patterns))
}
