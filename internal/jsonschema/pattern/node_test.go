package pattern_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A question asks Node.js to try a RegExp on some texts.
type question struct {
	Source string   `json:"source"`
	Flags  string   `json:"flags"`
	Texts  []string `json:"texts"`
}

type answer struct {
	Valid   bool   `json:"valid"`
	Matches []bool `json:"matches"`
}

// answerScript tries each start itself, since V8's own search also starts inside a surrogate pair.
// The flag "g" asks for that search.
const answerScript = `
const answer = ({source, flags, texts}) => {
  let regexp;
  try { regexp = new RegExp(source, flags + "y"); } catch { return {valid: false}; }
  if (regexp.global) return {valid: true, matches: texts.map(text => new RegExp(source, flags).test(text))};
  const matchesAt = (text, start) => { regexp.lastIndex = start; return regexp.test(text); };
  const starts = text => [...text].reduce((all, rune) => [...all, all.at(-1) + rune.length], [0]);
  return {valid: true, matches: (texts ?? []).map(text => starts(text).some(start => matchesAt(text, start)))};
};
require("stream/consumers").json(process.stdin).then(all => console.log(JSON.stringify(all.map(answer))));
`

// needNode skips the test on a machine without Node.js 20, unless $TOOLPROBE_REQUIRE_NODE forbids that.
func needNode(t *testing.T) {
	t.Helper()
	err := exec.Command("node", "-e", `process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)`).Run()
	if err == nil {
		return
	}
	if os.Getenv("TOOLPROBE_REQUIRE_NODE") != "" {
		t.Fatalf("TOOLPROBE_REQUIRE_NODE is set, but Node.js 20 or later does not run: %v", err)
	}
	t.Skipf("needs Node.js 20 or later: %v", err)
}

func askNode(t *testing.T, questions []question) []answer {
	t.Helper()
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	node := exec.Command("node", "-e", answerScript)
	node.Stdin = bytes.NewReader(input)
	node.Stderr = &complaints
	output, err := node.Output()
	if err != nil {
		t.Fatalf("node: %v\n%s", err, &complaints)
	}
	var answers []answer
	if err := json.Unmarshal(output, &answers); err != nil {
		t.Fatalf("node's answer: %v", err)
	}
	if len(answers) != len(questions) {
		t.Fatalf("node gave %d answers to %d questions", len(answers), len(questions))
	}
	return answers
}
