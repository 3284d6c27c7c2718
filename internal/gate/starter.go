package gate

import (
	_ "embed"
	"fmt"
	"path/filepath"

	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/schema"
)

//go:embed starter.yaml
var starterContract []byte

// Init writes a starter contract, and beside it the meta-schema unless that is there. It returns their names.
func Init(contract string) (written []string, _ error) {
	if source.Exists(contract) {
		atomicfile.Sweep(contract) // The run that wrote it may have been killed.
		return nil, fmt.Errorf("%s exists already, and init overwrites nothing", contract)
	}
	contents := map[string][]byte{contract: starterContract}
	written = []string{contract}
	if meta := filepath.Join(filepath.Dir(contract), files.MetaSchemaName); !source.Exists(meta) {
		contents[meta] = schema.MetaSchema()
		written = append(written, meta)
	}
	return written, atomicfile.Apply(contents, nil)
}
