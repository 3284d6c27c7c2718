package gen_test

import (
	"fmt"
	"log"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/gen"
)

func ExampleSchemas() {
	contract, err := compile.Bytes("toolprobe.yaml", []byte(`
contract: v1
tools: [{name: orders/refund, description: Refund an order., args: {order_id: string}}]
`))
	if err != nil {
		log.Fatal(err)
	}
	files, err := gen.Schemas(contract, gen.SchemaOptions{YAML: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n%s", files[0].Path, files[0].Content)
	// Output:
	// orders%2Frefund.args.schema.yaml
	// $schema: https://json-schema.org/draft/2020-12/schema
	// properties:
	//   order_id:
	//     type: string
	// type: object
}

func ExampleLosses() {
	list, err := compile.Bytes("tools.json", []byte(`[{"type": "custom", "name": "sql", "description": "Run a query."}]`))
	if err != nil {
		panic(err)
	}
	for _, loss := range gen.Losses(list) {
		fmt.Println(loss.Message)
	}
	// Output: the custom tool 'sql' takes free text, so it is left out
}
