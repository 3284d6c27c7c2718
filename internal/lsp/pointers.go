package lsp

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// This file finds definitions, and the names in each $ref. It reads the files as written, since
// a rename must also reach the parts of a shared file that the contract does not use.

// readPointers walks the contract's own file, and each that references lead to.
func (r reader) readPointers() {
	r.walk(r.contract.Source, nil, false)
	walked := map[*files.File]bool{}
	for len(walked) < len(r.contract.Files.Others()) && !r.contract.IsFolder { // A walk may add files.
		for _, file := range slices.Clone(r.contract.Files.Others()) {
			if !walked[file] {
				walked[file] = true
				r.walk(file.Root, nil, false)
			}
		}
	}
}

// holdsNames is true of a keyword whose keys are the user's, and holdsData of one with no schema in it.
func holdsNames(keyword string) bool {
	return keyword == "args" || canon.Holds(keyword) == canon.SchemaMap
}

func holdsData(keyword string) bool {
	data := []string{"enum", "const", "default", "examples", "example", "example_calls", "triggers"}
	return slices.Contains(data, keyword) || strings.HasPrefix(keyword, "mock_")
}

// walk takes the nodes around n, the outermost first.
func (r reader) walk(n *source.Node, around []*source.Node, hasNames bool) {
	around = append(around, n)
	for _, member := range n.Each {
		switch {
		case hasNames:
			if canon.HoldsDefinitions(n.Key) {
				r.declare(member)
			}
			r.walk(member, around, false)
		case canon.IsReference(member.Key) && member.Is(source.String):
			r.readPointer(member, slices.Clone(around))
		case !holdsData(member.Key):
			r.walk(member, around, holdsNames(member.Key) && member.Is(source.Mapping))
		}
	}
}

// startsOf returns the nodes at which a pointer may start, in the order in which they count.
func (r reader) startsOf(ref *source.Node, around []*source.Node) []*source.Node {
	address, pointer, _ := strings.Cut(ref.Text, "#")
	if address != "" {
		if file, _ := canon.FileOf(r.contract.Files, ref); file != nil {
			return []*source.Node{file.Root}
		}
		return identified(around[0], address)
	}
	starts := slices.Clone(around)
	if first, _, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/"); canon.HoldsDefinitions(first) {
		slices.Reverse(starts)
	}
	return starts
}

// identified returns the schemas whose $id is an address.
func identified(n *source.Node, address string) (found []*source.Node) {
	if n.Get("$id").Str() == address {
		return []*source.Node{n}
	}
	for _, item := range n.Each {
		found = append(found, identified(item, address)...)
	}
	return found
}

// follow returns the node after each token, as far as there is one.
func follow(n *source.Node, tokens []string) (passed []*source.Node) {
	for _, token := range tokens {
		if token == "properties" && n.Get(token) == nil {
			token = "args"
		}
		n = n.Step(token)
		if n == nil {
			break
		}
		passed = append(passed, n)
	}
	return passed
}

func tokensOf(ref string) []string {
	_, pointer, _ := strings.Cut(ref, "#")
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	return jsonvalue.Tokens(pointer)
}

func (r reader) readPointer(ref *source.Node, around []*source.Node) {
	tokens, starts, whole := tokensOf(ref.Text), r.startsOf(ref, around), r.textOf(ref)
	var passed []*source.Node
	for _, start := range starts {
		if further := follow(start, tokens); len(further) > len(passed) {
			passed = further
		}
	}
	// The tokens are found from the end, where no escape in the file's name can shift them.
	raw := r.view.text(whole.path).content[whole.start:whole.end]
	last := mention{region: whole, name: ref.Text, reach: whole.extent}
	for i, token := range slices.Backward(tokens) {
		slash := strings.LastIndexByte(raw, '/')
		m := mention{region: region{whole.path, extent{whole.start + slash + 1, whole.start + len(raw)}}, name: token}
		m.reach, raw = m.extent, strings.TrimSuffix(raw[:max(slash, 0)], `\`)
		if isName(tokens, i) && slash >= 0 && i < len(passed) && passed[i].KeyPos.Line > 0 {
			m.declarations = []region{r.declare(passed[i])}
		}
		if i == len(tokens)-1 {
			last, last.reach = m, whole.extent
		} else if m.declarations != nil {
			r.mentions = append(r.mentions, m)
		}
	}
	last.choices = func() []choice {
		if len(tokens) > 1 {
			return membersAt(starts, tokens[:len(tokens)-1], last.extent)
		}
		return r.addressesFor(ref, starts, whole)
	}
	r.mentions = append(r.mentions, last)
}

// isName tells a token that the user chose from a keyword, or a field of a tool.
func isName(tokens []string, i int) bool {
	if i > 0 && holdsNames(tokens[i-1]) {
		return true
	}
	return i == len(tokens)-1 && !canon.IsKeyword(tokens[i]) && tokens[0] != "tools"
}

// membersAt offers the next token of a pointer.
func membersAt(starts []*source.Node, tokens []string, replaces extent) (choices []choice) {
	for _, start := range starts {
		passed := follow(start, tokens)
		if len(passed) < len(tokens) || !passed[len(passed)-1].Is(source.Mapping) {
			continue
		}
		for _, member := range passed[len(passed)-1].Each {
			token := strings.TrimPrefix(canon.DefinitionRef(member.Key), canon.DefinitionRef(""))
			choices = append(choices, choice{member.Key, token, member, replaces})
		}
	}
	return choices
}

// addressesFor offers whole references: to the file that ref names, or else to its own and those already in use.
func (r reader) addressesFor(ref *source.Node, starts []*source.Node, whole region) (choices []choice) {
	offer := func(address string, holder *source.Node) {
		for _, definition := range holder.Get("$defs").Each {
			label := address + canon.DefinitionRef(definition.Key)
			written := label
			if ref.Unquoted && address == "" { // YAML would take it for a comment.
				written = jsonvalue.String(label)
			}
			choices = append(choices, choice{label, written, definition, whole.extent})
		}
	}
	address, _, hasFragment := strings.Cut(ref.Text, "#")
	if !hasFragment {
		address, starts = "", []*source.Node{r.contract.Source}
		if r.contract.Files != nil {
			starts[0] = r.contract.Files.Holding(ref.Pos).Root
		}
	}
	for _, start := range starts {
		offer(address, start)
	}
	for _, file := range r.contract.Files.Others() {
		path, err := filepath.Rel(filepath.Dir(whole.path), r.view.path(file.Name))
		if err == nil && !hasFragment && file.Root != starts[0] {
			offer((&url.URL{Path: filepath.ToSlash(path)}).String(), file.Root)
		}
	}
	return choices
}
