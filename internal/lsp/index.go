package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A mention is one region in which the name of a definition or a property is written.
type mention struct {
	region
	name string
	// reach is where a cursor means this mention: the name, or more.
	reach extent
	// declarations are the keys that the name stands for. A union may declare one property several times.
	declarations []region
	// choices, when set, lists what could be written here.
	choices func() []choice
	// tool is set where the name is that of an argument, or of a part of one.
	tool *model.Tool
}

// A choice is a text to put in a region.
type choice struct {
	label, text string
	schema      *source.Node
	replaces    extent
}

// An index holds the mentions of some contracts.
type index struct {
	view     *view
	mentions []mention
	// meanings are by the regions of declarations, and of the names of tools.
	meanings map[region]meaning
	// contracts are the paths of those that were read, and unread of those that do not parse.
	contracts, unread []string
	// foreign holds the paths of the tool lists and API descriptions among them, with the files that they have led to.
	foreign map[string]bool
}

// A meaning is what hover shows of a name. A tool's own name has no schema, and a definition no tool.
type meaning struct {
	schema   *canon.Schema
	tool     *model.Tool
	contract *model.Contract
}

// A reader adds one contract to an index.
type reader struct {
	*index
	contract *model.Contract
	// tool is set while its arguments are read.
	tool *model.Tool
}

func (v *view) compile(contract string) *model.Contract {
	if compiled := v.options.LoadPartial(v.nameOf(contract)); compiled != nil {
		return opaque.Open(*compiled)
	}
	return nil
}

func (v *view) indexOf(contracts []string) *index {
	x := &index{view: v, meanings: map[region]meaning{}, foreign: map[string]bool{}}
	for _, path := range contracts {
		r := reader{index: x, contract: v.compile(path)}
		if r.contract == nil {
			x.unread = append(x.unread, path)
			continue
		}
		x.contracts = append(x.contracts, path)
		r.readProperties()
		r.readPointers()
		r.readUnreached()
		if !r.contract.IsContract() {
			x.foreign[path] = true
			for _, file := range r.contract.Files.Others() {
				x.foreign[v.path(file.Name)] = true
			}
		}
	}
	return x
}

// contractsOf returns enough contracts to tell what the names in a file stand for.
func (v *view) contractsOf(ctx context.Context, path string) []string {
	if isPlainlyContract(path, v.text(path)) {
		return []string{path}
	}
	return v.ownersOf(ctx, path)
}

// contractsSharing returns the contracts that might mention the same names as a file.
func (v *view) contractsSharing(ctx context.Context, path string) []string {
	contracts := v.contractsAround(ctx, path)
	// Its owners are among those. To find them takes loading each, which matters only if it may stand for itself.
	if isPlainlyContract(path, v.text(path)) || v.options.HoldsTools(v.nameOf(path)) {
		contracts = append(contracts, v.contractsOf(ctx, path)...)
	}
	slices.Sort(contracts)
	return slices.Compact(contracts)
}

// at returns the mention under a cursor, or the zero mention.
func (x *index) at(cursor region) (found mention) {
	for _, m := range x.mentions {
		if m.path != cursor.path || !m.reach.touches(cursor.extent) {
			continue
		}
		if m.touches(cursor.extent) {
			return m
		}
		found = m
	}
	return found
}

// namesakes returns the regions that must be spelt like a mention, in order, and which of them declare the name.
// A name that several tools share, through a definition or an alias, ties their mentions together.
func (x *index) namesakes(of mention) (regions []region, declares map[region]bool) {
	links, declares := map[region][]region{}, map[region]bool{}
	for _, m := range x.mentions {
		if m.name != of.name {
			continue
		}
		for _, declaration := range m.declarations {
			links[m.region] = append(links[m.region], declaration)
			links[declaration] = append(links[declaration], m.region)
			declares[declaration] = true
		}
	}
	regions, seen := []region{of.region}, map[region]bool{of.region: true}
	for i := 0; i < len(regions); i++ {
		for _, linked := range links[regions[i]] {
			if !seen[linked] {
				seen[linked], regions = true, append(regions, linked)
			}
		}
	}
	slices.SortFunc(regions, func(a, b region) int {
		if a.path != b.path {
			return strings.Compare(a.path, b.path)
		}
		return a.start - b.start
	})
	return regions, declares
}

// written returns where a key or a scalar stands, with any anchor and quotes.
// One that does not end on its line is taken to go on to the end of the file.
func (r reader) written(at source.Span) (region, string) {
	span := r.contract.Span(at)
	p := region{path: r.view.path(span.File)}
	t := r.view.text(p.path)
	p.extent = t.extentOf(span)
	if at.Width == 0 {
		p.end = len(t.content)
	}
	return p, t.content[p.start:p.end]
}

// inside returns where the content of a key or a scalar stands, with any escapes, and without quotes.
func (r reader) inside(at source.Span, content string) region {
	p, raw := r.written(at)
	find := strings.LastIndex // An anchor may have the same name.
	if at.Width == 0 {
		find = strings.Index
	}
	i := find(raw, content)
	switch quote := strings.IndexAny(raw, `"'`); {
	case i >= 0:
		p.extent = extent{p.start + i, p.start + i + len(content)}
	case at.Width == 0:
		p.end = p.start
	case quote >= 0:
		p.extent = extent{p.start + quote + 1, max(p.end-1, p.start+quote+1)}
	}
	return p
}

func (r reader) keyOf(member *source.Node) region  { return r.inside(member.KeySpan(), member.Key) }
func (r reader) textOf(scalar *source.Node) region { return r.inside(scalar.ValueSpan(), scalar.Text) }

// declare adds the key of a member, as a mention of itself.
func (r reader) declare(member *source.Node) region {
	key := r.keyOf(member)
	r.mentions = append(r.mentions, mention{
		region: key, name: member.Key, reach: key.extent, declarations: []region{key},
	})
	return key
}
