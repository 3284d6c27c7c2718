package fix_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/write/fix"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A slip may be planted in each word between « and ».
const inYAML = `# Trains 🚆
contract: v1
x-limits: &limits {«type»: «integer», «maximum»: 9}   # per booking
«$defs»:
  Station:
    «properties»: {code: {"«type»": '«string»', «pattern»: "^[A-Z]+$"}, platform: «integer»}
    «required»: [«code»]
«tools»:
  - «name»: find_train
    «description»: Find the "maximun" train.
    «annotations»: {«readOnlyHint»: true}
    «args»:
      origin: {$ref: "#/$defs/«Station»"}
      seats: *limits

      bags: {<<: *limits, «default»: 1}
      stops: {«type»: «array», «items»: {$ref: '#/$defs/«Station»'}, «uniqueItems»: true}
    «required_args»:
      - «origin»   # always
    «triggers»:
      - >-
        🚆 from {origin.«code»}
        with {«seats»} seats
    «example_calls»: [{«origin»: {«code»: OSL}}]
    «output_schema»: {«properties»: {minutes: «number»}}
    «mock_success»: {«minutes»: 5}
    «mock_errors»:
      - {«name»: timeout, «response»: {error: late}, expected_recovery_any: {«calls»: [«find_train»]}}
    mock_cases: [{«when»: {«seats»: 2}, «error»: «timeout»}]
  - {name: old, description: Old., args: {a: «boolean»}, «deprecated»: {«replaced_by»: «find_train»}}
`

const inJSON = `{"contract":"v1","«tools»":[{"«name»":"é🚆","«description»":"a` + "\u2028" + `b",
	"«input_schema»": {"«type»": "«object»", "«properties»": {"seats": {"«type»": ["«integer»", "null"], "«maximum»": 9}},
	"«required»": ["«seats»"]}}]}`

func open(name string) (io.ReadCloser, error) { return os.Open(name) }

func findIn(path string) func(fix.Opener) []diag.Finding {
	return func(open fix.Opener) []diag.Finding {
		file, _ := open(path)
		data, _ := io.ReadAll(file)
		contract, _ := compile.Partial(path, data)
		return lint.Check(contract, lint.Options{})
	}
}

// slipOf doubles a letter inside the word, or swaps two.
func slipOf(word string, random *rand.Rand) string {
	i := 1 + random.IntN(len(word)-2)
	if random.IntN(2) == 0 {
		return word[:i+1] + word[i:]
	}
	return word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]
}

// The original's bytes are more than its canonical schemas: they have its comments, layout and encoding too.
func TestPlantedSlipsAreUndone(t *testing.T) {
	marked, path := regexp.MustCompile(`«.*?»`), filepath.Join(t.TempDir(), "c.yaml")
	for seed := range schematest.Rounds(60) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		template := []string{inYAML, inYAML, inJSON}[random.IntN(3)]
		template = strings.ReplaceAll(template, "\n", []string{"\n", "\r\n", "\r"}[random.IntN(3)])
		mark := []string{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}[random.IntN(4)]
		percent, planted := []int{0, 5, 30, 100}[random.IntN(4)], 0
		isUsed := map[string]bool{} // Two places that agree on a slip may outvote the declaration.
		faulty := marked.ReplaceAllStringFunc(template, func(word string) string {
			word = strings.Trim(word, "«»")
			if slip := slipOf(word, random); random.IntN(100) < percent && slip != word && !isUsed[slip] {
				planted, isUsed[slip] = planted+1, true
				return slip
			}
			return word
		})
		want, _ := source.EncodeLike([]byte(mark), strings.NewReplacer("«", "", "»", "").Replace(template))
		written, _ := source.EncodeLike([]byte(mark), faulty)
		if err := os.WriteFile(path, written, 0o600); err != nil || !bytes.HasPrefix(written, []byte(mark)) {
			t.Fatalf("seed %d: %v", seed, err)
		}
		edits, err := fix.All(open, findIn(path))
		got, _ := os.ReadFile(path)
		if err != nil || len(edits) != planted || !bytes.Equal(got, want) {
			text, _ := source.Text(path, got)
			t.Fatalf("seed %d: %d edits for %d slips (%v) leave %v in\n%s", seed, len(edits), planted, err, findIn(path)(open), text)
		}
	}
}

func TestAFileThatIsSavedMeanwhileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.yaml")
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("contract: v1\ntols: []\n")
	_, err := fix.All(open, func(open fix.Opener) []diag.Finding {
		defer save("# newer\n")
		return findIn(path)(open)
	})
	if got, _ := os.ReadFile(path); err == nil || string(got) != "# newer\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
