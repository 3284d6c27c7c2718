package schema_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolprobe/toolprobe/schema"
)

func ExampleDecode() {
	document, err := schema.Read("toolprobe.yaml", []byte(`
contract: v1
tools: [{name: find_train, description: Find a train., args: {to: string, from: string}}]
`))
	if err != nil {
		log.Fatal(err)
	}
	contract, err := schema.Decode("toolprobe.yaml", document)
	if err != nil {
		log.Fatal(err)
	}
	args, err := json.Marshal(contract.Tools[0].Args)
	fmt.Println(contract.Tools[0].Name, string(args), err)
	// Output:
	// find_train {"to":"string","from":"string"} <nil>
}
