package golang

import (
	"maps"
	"path"
	"slices"

	"github.com/toolprobe/toolprobe/gen/internal/naming"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

// manifestFile records what each identifier stands for. It declares nothing, so go doc shows none of it.
const manifestFile = "names.gen.go"

const manifestNote = `// The next run of toolprobe reads these lines, so that a new name in the
// contract cannot take an identifier that is in use.`

func (e *emitter) manifest() []byte {
	entries := e.names.memory().Comments("//")
	return []byte(Header + "\n\npackage " + e.packageName + "\n\n" + manifestNote + "\n\n" + entries)
}

// memory leaves out the identifiers that were claimed but are not declared, since nobody can be using those.
func (n names) memory() naming.Memory {
	m := naming.Memory{}
	for _, tool := range n.tools {
		m.Keep(toolScope, tool.method)
		m.Keep(naming.TopLevel, tool.constant, tool.args, tool.result)
		m.Keep(naming.TopLevel, tool.failures...)
	}
	for t, named := range n.types {
		m.Keep(naming.TopLevel, named.Claim)
		m.Keep(named.Name, named.unknown)
		if t.Kind == typemodel.Record || t.Kind == typemodel.Tuple {
			m.Keep(named.Name, named.rest)
		}
		for i, value := range t.Values {
			if isConstant(value, t.Kind) {
				m.Keep(naming.TopLevel, named.constants[i])
			}
		}
		for i, field := range t.Fields {
			if field.Tag == nil {
				m.Keep(named.Name, named.fields[i])
			}
			if field.Default != nil {
				m.Keep(named.Name, named.getters[i])
			}
		}
	}
	return m
}

// recall reads the identifiers of the previous output.
func recall(m *typemodel.Model, previous map[string][]byte) (naming.Memory, error) {
	for _, name := range slices.Sorted(maps.Keys(previous)) {
		if path.Base(name) == manifestFile {
			return naming.Read(name, string(previous[name]), "//")
		}
	}
	return recallReleased(m, previous), nil
}
