package diff

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// editedDefinitions holds, by "$ref", the shared definitions of a list that differ or lead to one that does.
// They are found once, so that a tool which reaches none of them costs only its own text.
type editedDefinitions map[string]bool

func editedDefinitionsOf(contracts pair[*model.Contract]) editedDefinitions {
	if contracts.new.IsContract() { // Its tools are always compared.
		return nil
	}
	var pending []string
	users := map[string][]string{}
	for name, versions := range pairedMembers(mapPair(contracts, sharedAsWritten)) {
		ref := canon.DefinitionRef(name)
		if !areWrittenAlike(versions) {
			pending = append(pending, ref)
			continue
		}
		eachReference(versions.new, func(target string) {
			users[target] = append(users[target], ref)
			if !canon.IsDefinitionRef(target) {
				pending = append(pending, ref)
			}
		})
	}
	edited := editedDefinitions{}
	for ; len(pending) > 0; pending = pending[1:] {
		if ref := pending[0]; !edited[ref] {
			edited[ref], pending = true, append(pending, users[ref]...)
		}
	}
	return edited
}

// areReachedFrom takes a reference that is not plainly to a definition to reach any of them.
func (edited editedDefinitions) areReachedFrom(d *model.Definition) (reached bool) {
	if len(edited) == 0 {
		return false
	}
	for _, schema := range []*source.Node{d.Input, d.Output} {
		eachReference(schema, func(target string) { reached = reached || edited[target] || !canon.IsDefinitionRef(target) })
	}
	return reached
}

func eachReference(n *source.Node, visit func(target string)) {
	if n == nil {
		return
	}
	if n.Key == "$ref" && n.Kind == source.String {
		visit(n.Text)
	}
	for _, item := range n.Each {
		eachReference(item, visit)
	}
}

func sharedAsWritten(c *model.Contract) *source.Node {
	if c.Shared == nil {
		return nil
	}
	return c.Shared.Root.Source.Get("$defs")
}
