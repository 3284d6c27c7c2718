package diff_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/diff"
	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// harmless matches the pointers of the values that may change unmentioned: the routing
// of a request, its model and its conversation, and the address of a contract's meta-schema.
var harmless = regexp.MustCompile(`^(/\d*|/requests|/result|/setup|/params|/body)*/(` +
	`jsonrpc|id|custom_id|method|url|ttlMs|model|modelId|max_tokens|temperature|messages?(/.*)?|input//(role|content)|\$schema)$|^/type$`)

// eachScalar visits the scalars below n. A pointer leaves the indexes of lists empty.
func eachScalar(n *source.Node, pointer string, visit func(pointer string, scalar *source.Node)) {
	if n.Kind != source.List && n.Kind != source.Mapping {
		visit(pointer, n)
	}
	for _, item := range n.Each {
		eachScalar(item, pointer+"/"+item.Key, visit)
	}
}

// another returns a different value, of the same kind more often than not.
func another(scalar source.Node, random *rand.Rand) source.Node {
	choices := map[source.Kind][]string{
		source.Bool:   {"true", "false"},
		source.Number: {"0", "1", "6", "40"},
		source.String: {scalar.Text + "x", "other", "boolean", "integer", "object", "required", "2032-01-01"},
	}
	changed := scalar
	for changed.Kind == scalar.Kind && changed.Text == scalar.Text {
		if changed.Kind = scalar.Kind; random.IntN(4) == 0 {
			changed.Kind = []source.Kind{source.Bool, source.Number, source.String}[random.IntN(3)]
		}
		changed.Text = choices[changed.Kind][random.IntN(len(choices[changed.Kind]))]
	}
	return changed
}

// mentions holds when diff has a finding that it would not have without the change.
func mentions(before, after *compile.Contract) bool {
	known := lint.Check(before, lint.Options{})
	return len(diff.Compare(before, after, diff.Options{})) > 0 ||
		slices.ContainsFunc(lint.Check(after, lint.Options{}), func(f diag.Finding) bool {
			return !slices.ContainsFunc(known, func(old diag.Finding) bool { return old.ID == f.ID })
		})
}

func TestEveryChangedValueIsMentioned(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/inputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			root, err := source.Parse(file.Name, file.Data)
			if err != nil {
				t.Fatal(err)
			}
			compiled := func() (*compile.Contract, error) {
				return compile.Bytes("tools.json", jsonvalue.Indent(root.Ordered()))
			}
			before, err := compiled()
			if err != nil {
				t.Fatal(err)
			}
			if mentions(before, before) {
				t.Fatal("the file differs from itself")
			}
			for seed := range schematest.Rounds(3) {
				random := rand.New(rand.NewPCG(uint64(seed), 0))
				eachScalar(root, "", func(pointer string, scalar *source.Node) {
					written := *scalar
					*scalar = another(written, random)
					after, err := compiled() // A file that is refused does not pass either.
					if err == nil && !harmless.MatchString(pointer) && !mentions(before, after) {
						t.Errorf("seed %d: %s went from %q to %q in silence", seed, pointer, written.Text, scalar.Text)
					}
					*scalar = written
				})
			}
		})
	}
}
