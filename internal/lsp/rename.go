package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

func (s *server) PrepareRename(
	ctx context.Context, params *protocol.PrepareRenameParams,
) (protocol.PrepareRenameResult, error) {
	v := s.viewFor(ctx)
	cursor := v.cursorOf(params.TextDocumentPositionParams)
	x := v.indexOf(v.contractsOf(ctx, cursor.path))
	m := x.at(cursor)
	if m.declarations == nil {
		return nil, x.refuseUnread([]region{cursor})
	}
	return &protocol.PrepareRenamePlaceholder{Range: v.locationOf(m.region).Range, Placeholder: m.name}, nil
}

func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	v := s.viewFor(ctx)
	cursor, name := v.cursorOf(params.TextDocumentPositionParams), params.NewName
	x := v.indexOf(v.contractsSharing(ctx, cursor.path))
	m := x.at(cursor)
	if m.declarations == nil {
		return nil, x.refuseUnread([]region{cursor})
	}
	if !isPlainName(name) {
		const format = "%s cannot stand everywhere that a name does; use letters, digits, _ and -, and start with a letter"
		return nil, refusal(format, spell.Quote(name))
	}
	regions, _ := x.namesakes(m)
	if i := slices.IndexFunc(regions, func(p region) bool { return x.foreign[p.path] }); i >= 0 {
		const format = "%s belongs to a format other than the contract, in which not every mention can be found"
		return nil, refusal(format, v.nameOf(regions[i].path))
	}
	if err := x.refuseUnread(regions); err != nil {
		return nil, err
	}
	if err := x.refuseHarm(regions, name); err != nil {
		return nil, err
	}
	return v.replacing(regions, name), nil
}

// isPlainName holds for a name that needs no quotes in YAML, no escape in a pointer, and can be a placeholder.
func isPlainName(name string) bool {
	if !model.IsPlaceholderPath(name) || strings.Contains(name, ".") {
		return false
	}
	read, _ := source.Parse("", []byte(name))
	return read.Is(source.String)
}

// refuseUnread fails if a contract that does not parse might mention one of the files.
func (x *index) refuseUnread(regions []region) error {
	for _, unread := range x.unread {
		mayMention := func(p region) bool {
			return p.path == unread || strings.Contains(x.view.text(unread).content, filepath.Base(p.path))
		}
		if slices.ContainsFunc(regions, mayMention) {
			return refusal("%s does not load, so not every mention can be found; mend it first", x.view.nameOf(unread))
		}
	}
	return nil
}

// refuseHarm tries a rename out. It fails if the name then stands for more than it did, or lint finds more errors.
func (x *index) refuseHarm(regions []region, name string) error {
	taken := refusal("%s is already in use there", spell.Quote(name))
	texts := x.view.rewritten(regions, name)
	for path, t := range texts {
		// A repeated key does not parse, and one that hides another behind "<<" takes that one's values away.
		before, _ := source.Parse(path, []byte(x.view.text(path).content))
		if after, err := source.Parse(path, []byte(t.content)); err != nil || sizeOf(after) != sizeOf(before) {
			return taken
		}
	}
	renamed := x.view.with(texts)
	after := renamed.indexOf(x.contracts)
	first := after.at(region{regions[0].path, extent{regions[0].start, regions[0].start}})
	if namesakes, _ := after.namesakes(first); len(namesakes) != len(regions) {
		return taken
	}
	for _, contract := range x.contracts {
		if harm, ok := furtherError(x.view, renamed, contract); ok {
			return refusal("after the rename, %s would have an error: %s",
				x.view.nameOf(contract), harm.finding.Message)
		}
	}
	return nil
}

// rewritten returns the texts with a name in each of the regions, which are in order.
func (v *view) rewritten(regions []region, name string) map[string]*text {
	kept, done := map[string][]string{}, map[string]int{}
	for _, p := range regions {
		kept[p.path] = append(kept[p.path], v.text(p.path).content[min(done[p.path], p.start):p.start])
		done[p.path] = p.end
	}
	texts := map[string]*text{}
	for path, parts := range kept {
		texts[path] = newText(strings.Join(append(parts, v.text(path).content[done[path]:]), name))
	}
	return texts
}

func sizeOf(n *source.Node) int {
	size := 1
	for _, item := range n.Each {
		size += sizeOf(item)
	}
	return size
}

// furtherError returns an error of a rule that the later view breaks more often.
func furtherError(before, after *view, contract string) (problem, bool) {
	allowed := map[string]int{}
	old, _ := before.lint(contract)
	for _, p := range old {
		allowed[p.finding.Code]++
	}
	now, _ := after.lint(contract)
	for _, p := range now {
		allowed[p.finding.Code]--
		if allowed[p.finding.Code] < 0 && fails(p) {
			return p, true
		}
	}
	return problem{}, false
}
