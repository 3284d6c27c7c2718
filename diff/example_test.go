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
