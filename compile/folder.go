package compile

import (
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
)

// Folder compiles the files in and below the folder at path as one tool list. Positions call the folder name.
func (l *Loader) Folder(path, name string) (*Contract, error) {
	folder, err := opaque.Open(*l).Folder(path, name)
	if err != nil {
		return nil, err
	}
	root := &source.Node{Kind: source.List}
	for _, file := range folder.Read {
		if kind := wholeKind(file.Root); kind != "" {
			const format = "this is %s, and a folder is read as a file for each tool; name the file itself"
			return nil, source.Errorf(file.Name, source.Pos{}, format, kind)
		}
		if file.Root.Kind == source.List {
			root.Add(file.Root.Items()...)
		} else {
			root.Add(*file.Root)
		}
	}
	list, ok := provider.Read(root, true)
	if !ok || len(folder.Read) == 0 {
		const cause = "the folder has no .json, .yaml, .yml or .snap file with a tool in it"
		return nil, source.Errorf(name, source.Pos{}, cause)
	}
	for _, path := range folder.Unread {
		node := &source.Node{Kind: source.String, Text: path}
		part := model.Part{
			Kind: model.Opaque, Path: facts.Path{}.Name(path), Node: node, Name: "the file " + spell.Quote(path),
		}
		list.Parts = append(list.Parts, part)
	}
	compiled := compileList(name, root, list, nil)
	compiled.Files, compiled.IsFolder = folder.Set, true
	compiled.RecordShadowedTools()
	return new(Contract(opaque.Wrap(compiled))), nil
}

// wholeKind names a document that can only be read by itself.
func wholeKind(root *source.Node) string {
	if hasContractKeys(root) {
		return "a contract"
	}
	return provider.WholeKind(root)
}
