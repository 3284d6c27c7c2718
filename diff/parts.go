package diff

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A partGroup holds the parts of one version that share a path, such as a field of each request in a batch.
type partGroup []model.Part

// groupParts takes "x-meta" and "_meta" for one key when a contract meets a list, as import writes one for the other.
func (d *toolDiff) groupParts(parts []model.Part) map[string]partGroup {
	groups := map[string]partGroup{}
	for _, part := range parts {
		steps := make([]string, len(part.Path))
		for i, step := range part.Path {
			steps[i] = step.Text
			if d.isAcrossKinds() {
				steps[i] = model.BareKey(step.Text)
			}
		}
		key := strings.Join(steps, "\x00")
		groups[key] = append(groups[key], part)
	}
	return groups
}

// isAcrossKinds holds when a contract is compared with a tool list.
func (d *toolDiff) isAcrossKinds() bool {
	return d.contracts.old.IsContract() != d.contracts.new.IsContract()
}

// values returns what the parts hold, whatever their order and however often.
func (g partGroup) values() []string {
	texts := make([]string, len(g))
	for i, part := range g {
		texts[i] = valueText(part.Node)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (g partGroup) isWrittenLike(other partGroup) bool {
	return slices.EqualFunc(g, other, func(a, b model.Part) bool { return a.Node.WrittenLike(b.Node) })
}

func (g partGroup) node() *source.Node {
	if g == nil {
		return nil
	}
	return g[0].Node
}

func valueText(n *source.Node) string {
	if n == nil {
		return ""
	}
	return jsonvalue.String(n.Value())
}

func sameValue(nodes pair[*source.Node]) bool {
	if nodes.old == nil || nodes.new == nil {
		return nodes.old == nodes.new
	}
	return nodes.old.WrittenLike(nodes.new) || jsonvalue.Equal(nodes.old.Value(), nodes.new.Value())
}

// compareParts tells of every change to what the model has no field for, in a tool or at the top of the file.
func (d *toolDiff) compareParts(holder site, parts pair[[]model.Part]) {
	if parts.old == nil && parts.new == nil {
		return
	}
	groups := mapPair(parts, d.groupParts)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(groups.old)), maps.Keys(groups.new))
	for _, key := range without(keys, nil) {
		group := pair[partGroup]{groups.old[key], groups.new[key]}
		if d.isToldElsewhere(group) || group.old.isWrittenLike(group.new) {
			continue
		}
		values := mapPair(group, partGroup.values)
		if slices.Equal(values.old, values.new) || d.isOnlyInContract(group) {
			continue
		}
		byKind := func(a, b model.Part) int { return cmp.Compare(a.Kind, b.Kind) }
		part := slices.MaxFunc(slices.Concat(group.new, group.old), byKind)
		nodes := mapPair(group, partGroup.node)
		at := holder.key("", rankTool, key).at(mapPair(nodes, (*source.Node).Span))
		at.path = holder.path.Then(part.Path...)
		switch {
		case d.mayHideBreak(part.Kind, group):
			d.reportUnread(at, part, group).tie(slices.Concat(values.old, []string{""}, values.new)...)
		case (part.Kind == model.Field || part.Kind == model.Unmapped) && len(group.old) == 1 && len(group.new) == 1:
			d.compareField(at, part.Name, nodes)
		default:
			d.reportField(at, part.Name, nodes).tie(slices.Concat(values.old, []string{""}, values.new)...)
		}
	}
}

// isToldElsewhere holds for parts that have gone into tools, and for those that the other format has no place for.
func (d *toolDiff) isToldElsewhere(group pair[partGroup]) bool {
	isOneSided := group.old == nil || group.new == nil
	isAcrossFormats := d.contracts.old.Format != d.contracts.new.Format
	return !slices.ContainsFunc(slices.Concat(group.old, group.new), func(part model.Part) bool {
		isSpare := part.IsOfArgument || (isAcrossFormats && part.Kind == model.Unmapped)
		return !part.IsRead && (!isOneSided || !isSpare)
	})
}

// isOnlyInContract holds for a key of the user's, which no tool list is expected to repeat.
func (d *toolDiff) isOnlyInContract(group pair[partGroup]) bool {
	own, listed, list := group.old, group.new, d.contracts.new
	if d.contracts.new.IsContract() {
		own, listed, list = group.new, group.old, d.contracts.old
	}
	if !d.isAcrossKinds() || listed != nil {
		return false
	}
	isMCPs := d.name != "" && slices.Contains([]string{"x-meta", "x-icons", "x-execution"}, own[0].Path.String())
	return !isMCPs || list.Format.Name != "mcp"
}

func (d *toolDiff) mayHideBreak(kind model.PartKind, group pair[partGroup]) bool {
	if group.old != nil && group.new != nil {
		isRespelt := d.isAcrossKinds() && group.new[0].InSchema && canon.Asserts(group.new.node().Key) // By import.
		return kind >= model.Opaque && !isRespelt
	}
	if d.contracts.old.SharesComponents() != d.contracts.new.SharesComponents() && slices.Concat(group.old, group.new)[0].InSchema {
		return false // What one has in a component, the other has in its tools.
	}
	return kind == model.Unread && !d.isAcrossKinds() && !d.wasMovedIntoPlace(group.old)
}

// wasMovedIntoPlace holds for a part that the new version has where it is read, and so has been judged there.
func (d *toolDiff) wasMovedIntoPlace(old partGroup) bool {
	if len(old) != 1 || d.tools.new == nil {
		return false
	}
	unread := map[*source.Node]bool{}
	for _, part := range d.tools.new.Parts() {
		unread[part.Node] = true
	}
	var holds func(n *source.Node) bool
	holds = func(n *source.Node) bool {
		if unread[n] {
			return false
		}
		if n.WrittenLike(old.node()) {
			return true
		}
		for _, item := range n.Each {
			if holds(item) {
				return true
			}
		}
		return false
	}
	return holds(d.tools.new.Entry())
}

func (d *toolDiff) reportUnread(at site, part model.Part, group pair[partGroup]) *change {
	how := howChanged(group.old != nil, group.new != nil)
	c := d.report(unreadChange, at, say(part.Name+" "+how+", and is not read", part.Name, how))
	if part.Why != "" {
		c.detail("it " + part.Why)
	}
	if group.new == nil {
		c.gone()
	}
	if part.InSchema {
		d.withdrawRespelling(at.path.Field())
	}
	return c
}

// compareField names the innermost keys that differ.
func (d *toolDiff) compareField(at site, name string, nodes pair[*source.Node]) {
	if sameValue(nodes) {
		return
	}
	if !nodes.old.Is(source.Mapping) || !nodes.new.Is(source.Mapping) {
		d.reportField(at, name, nodes).tie(valueText(nodes.old), valueText(nodes.new))
		return
	}
	for key, members := range pairedMembers(nodes) {
		inside := at.key(key, rankTool, key).at(mapPair(members, (*source.Node).Span))
		if d.refusal == nil || d.refusal.at.pos != inside.pos {
			d.compareField(inside, spell.Quote(key), members)
		}
	}
}

// pairedMembers yields the members of two mappings by key, with nil for one that a version lacks.
func pairedMembers(nodes pair[*source.Node]) iter.Seq2[string, pair[*source.Node]] {
	return func(yield func(string, pair[*source.Node]) bool) {
		olds := map[string]*source.Node{}
		for _, member := range nodes.old.Each {
			olds[member.Key] = member
		}
		for _, member := range nodes.new.Each {
			old := olds[member.Key]
			delete(olds, member.Key)
			if !yield(member.Key, pair[*source.Node]{old, member}) {
				return
			}
		}
		for _, member := range nodes.old.Each {
			if olds[member.Key] != nil && !yield(member.Key, pair[*source.Node]{old: member}) {
				return
			}
		}
	}
}

// reportField shows no value, since a field may hold a secret, such as the header for a remote server.
func (d *toolDiff) reportField(at site, name string, nodes pair[*source.Node]) *change {
	c := d.report(changedField, at, presence(name, nodes.old != nil, nodes.new != nil))
	if nodes.new == nil {
		c.gone()
	}
	return c
}

// changesOutsideTools compares the rest of the file, given whether any tool has changed.
func changesOutsideTools(contracts pair[*model.Contract], anyChanged bool) []*change {
	d := toolDiff{contracts: contracts}
	parts := mapPair(contracts, func(c *model.Contract) []model.Part { return c.Parts })
	// Between two lists, instructions are a field like any other, as released.
	if contracts.old.IsContract() || contracts.new.IsContract() {
		d.compareInstructions()
		parts = mapPair(contracts, partsBesideInstructions)
	}
	d.compareParts(site{}, parts)
	if contracts.old.Format == contracts.new.Format {
		d.compareSharedAsWritten(site{}, anyChanged)
	}
	if contracts.old.IsContract() && contracts.new.IsContract() {
		d.compareNoCallTriggers()
		formats := mapPair(contracts, func(c *model.Contract) *source.Node { return c.Source.Get("formats") })
		at := site{}.key("formats", rankTool, "").at(mapPair(formats, (*source.Node).Span))
		d.compareSetting(at, "formats: assert", mapPair(formats, func(n *source.Node) bool { return n.Str() == model.Assert }))
	}
	return d.finished()
}
