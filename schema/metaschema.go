package schema

import _ "embed"

//go:generate go run ./internal/metagen

//go:embed toolprobe.schema.json
var metaSchema string

// MetaSchema returns the JSON Schema of a contract, for editors.
func MetaSchema() []byte { return []byte(metaSchema) }
