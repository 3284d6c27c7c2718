package diff_test

import (
	"fmt"
	"log"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/diff"
)

func ExampleCompare() {
	version := func(maximum int) *compile.Contract {
		contract, err := compile.Bytes("toolprobe.yaml", fmt.Appendf(nil, `contract: v1
tools: [{name: book, description: Book seats., args: {seats: {type: integer, maximum: %d}}}]`, maximum))
		if err != nil {
			log.Fatal(err)
		}
		return contract
	}
	for _, f := range diff.Compare(version(9), version(8), diff.Options{}) {
		fmt.Printf("%s: %s, so %s fails\n", f.Path, f.Message, f.Witness.Value)
	}
	// Output:
	// tools.book.args.seats: maximum lowered from 9 to 8, so {"seats":9} fails
}

func ExampleSubset() {
	letters := diff.Schema{File: "letters.json", Data: []byte(`{"type": "string", "pattern": "^[a-z]+$"}`)}
	slugs := diff.Schema{File: "slugs.json", Data: []byte(`{"type": "string", "pattern": "^[a-z0-9]+$"}`)}
	for _, question := range [][2]diff.Schema{{letters, slugs}, {slugs, letters}} {
		answer, err := diff.Subset(question[0], question[1])
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s [%s]\n", answer.Verdict, answer.Witness)
	}
	// Output:
	// yes []
	// no ["0"]
}
