package schema

import _ "embed"

//go:generate go run ./internal/metagen

//go:embed toolprobe.schema.json
var metaSchema string

// EditorLine is the comment that turns the meta-schema on in editors, when it is saved beside the contract.
const EditorLine = "# yaml-language-server: $schema=./toolprobe.schema.json"

// MetaSchema returns the JSON Schema of a contract, for editors.
func MetaSchema() []byte { return []byte(metaSchema) }
