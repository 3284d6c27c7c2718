package lint_test

import (
	"fmt"
	"log"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/compile/lint"
)

func ExampleCheck() {
	contract, err := compile.Bytes("toolprobe.yaml", []byte(`contract: v1
tools:
  - name: refund
    description: Refund an order.
    args: {order_id: string}
    required_args: [order]
`))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range lint.Check(contract, lint.Options{}) {
		fmt.Println(f.Position, f.Code, f.Message)
	}
	// Output:
	// toolprobe.yaml:6:21 required-arg-missing required arg 'order' is not declared in args
}
