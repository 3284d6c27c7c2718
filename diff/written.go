package diff

import (
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A writtenDiff walks two schemas as they are written, for what the other walks do not look
// at: most annotations, unknown keywords, and definitions that nothing refers to.
type writtenDiff struct {
	*toolDiff
	// pathOf names a place by its JSON Pointer.
	pathOf func(pointer []string) facts.Path
	root   site
	// unread holds the keywords that are parts, and are compared as such.
	unread map[source.Pos]bool
	// roots lead to the definitions that are in use. used holds those, once they are needed.
	roots []*canon.Schema
	used  map[*source.Node]bool
	// differs is set when some other keyword has two values.
	differs bool
}

var idleKeyword = say("a keyword changed that has no effect where it stands")

// compareAsWritten runs after the other walks, and leaves no edit of a tool's schemas unmentioned.
func (d *toolDiff) compareAsWritten() {
	if d.isAcrossKinds() { // Import respells, and the user adds keys.
		return
	}
	parts := slices.Concat(d.tools.old.Parts(), d.tools.new.Parts())
	compare := func(at site, documents pair[*canon.Document], pathOf func([]string) facts.Path) {
		if documents.old == nil || documents.new == nil {
			return
		}
		w := d.newWrittenDiff(at, pathOf, parts)
		w.roots = []*canon.Schema{documents.old.Root, documents.new.Root}
		first := len(d.changes)
		w.compare(mapPair(documents, func(doc *canon.Document) *source.Node { return doc.Root.Source }), nil)
		if len(d.changes) > first {
			d.withdrawRespelling(at.path.Field())
		} else if w.differs && !slices.ContainsFunc(d.changes, func(c *change) bool { return isOnSide(c, at.path.Field()) }) {
			d.report(changedField, at, idleKeyword)
		}
	}
	tool, output := facts.OfTool(d.name), d.field("output_schema", rankOutput, "")
	compare(d.field("args", rankArgs, ""), mapPair(d.tools, (*model.Tool).Input), tool.Argument)
	compare(output, mapPair(d.tools, (*model.Tool).Result), output.path.Pointer)
}

func isOnSide(c *change, field string) bool {
	return c.Path.Field() == field || (field == "args" && c.Path.Field() == "required_args")
}

// withdrawRespelling takes back "no effect on callers" from a side, once there is more to say of it.
func (d *toolDiff) withdrawRespelling(field string) {
	d.changes = slices.DeleteFunc(d.changes, func(c *change) bool { return c.Rule == respeltSchema && isOnSide(c, field) })
}

// compareSharedAsWritten does the same for the $defs of two contracts, or the components of two descriptions.
func (d *toolDiff) compareSharedAsWritten(top site, anyChanged bool) {
	defs := mapPair(d.contracts, sharedAsWritten)
	if sameValue(defs) {
		return
	}
	w := d.newWrittenDiff(top, top.path.Pointer, slices.Concat(d.contracts.old.Parts, d.contracts.new.Parts))
	for _, tool := range slices.Concat(d.contracts.old.Tools, d.contracts.new.Tools) {
		w.roots = append(w.roots, tool.Input().Root)
		if output := tool.Output(); output != nil {
			w.roots = append(w.roots, output)
		}
	}
	w.compareDefinitions(defs, []string{"$defs"})
	if w.differs && !anyChanged && len(d.changes) == 0 {
		d.report(changedField, w.siteOf([]string{"$defs"}, defs), idleKeyword)
	}
}

func (d *toolDiff) newWrittenDiff(root site, pathOf func([]string) facts.Path, parts []model.Part) *writtenDiff {
	w := &writtenDiff{toolDiff: d, root: root, pathOf: pathOf, unread: map[source.Pos]bool{}}
	for _, part := range parts {
		w.unread[part.Node.KeyPos] = part.InSchema
	}
	return w
}

func (w *writtenDiff) siteOf(pointer []string, nodes pair[*source.Node]) site {
	at := w.root.at(mapPair(nodes, (*source.Node).Span))
	at.path = w.pathOf(pointer)
	for _, step := range at.path {
		if step.Kind == facts.Name || step.Kind == facts.Definition {
			at.subject = step.Text
		}
	}
	return at
}

func (w *writtenDiff) compare(schemas pair[*source.Node], pointer []string) {
	// What only one version has was added or removed as a whole, and what only one refers to has moved.
	if schemas.old == nil || schemas.new == nil || (schemas.old.Get("$ref") == nil) != (schemas.new.Get("$ref") == nil) {
		return
	}
	if schemas.old.Kind == schemas.new.Kind && schemas.old.Text != schemas.new.Text {
		w.differs = true
	}
	if schemas.old.Is(source.List) || schemas.new.Is(source.List) { // The names of a dependency.
		return
	}
	for keyword, values := range pairedMembers(schemas) {
		below := append(pointer, keyword) //nolint:gocritic // The walk shares one buffer.
		switch holding := canon.Holds(keyword); {
		case holding == canon.NoSchema:
			w.compareKeyword(keyword, values, pointer)
		case canon.HoldsDefinitions(keyword):
			w.compareDefinitions(values, below)
		case values.old.Is(source.List) && values.new.Is(source.List):
			w.compareBranches(values, below)
		case holding == canon.OneSchema:
			w.compare(values, below)
		case holding == canon.SchemaMap:
			for name, members := range pairedMembers(values) {
				if pointer != nil || !areWrittenAlike(members) { // To ask at every depth would take its square.
					w.compare(members, append(below, name))
				}
			}
		}
	}
}

func areWrittenAlike(nodes pair[*source.Node]) bool {
	return nodes.old != nil && nodes.new != nil && nodes.old.WrittenLike(nodes.new)
}

// compareBranches pairs the branches in order, apart from those that both versions have anywhere.
func (w *writtenDiff) compareBranches(lists pair[*source.Node], pointer []string) {
	var edited pair[[]int]
	for i := range max(lists.old.Len(), lists.new.Len()) {
		if i < min(lists.old.Len(), lists.new.Len()) && lists.old.Items()[i].WrittenLike(&lists.new.Items()[i]) {
			continue
		}
		if i < lists.old.Len() {
			edited.old = append(edited.old, i)
		}
		if i < lists.new.Len() {
			edited.new = append(edited.new, i)
		}
	}
	if len(edited.old) > 1 || len(edited.new) > 1 {
		edited = pair[[]int]{unmatched(lists.old, edited.old, lists.new), unmatched(lists.new, edited.new, lists.old)}
	}
	if len(edited.old) != len(edited.new) {
		return
	}
	for n, i := range edited.new {
		branches := pair[*source.Node]{&lists.old.Items()[edited.old[n]], &lists.new.Items()[i]}
		w.compare(branches, append(pointer, strconv.Itoa(i)))
	}
}

// unmatched returns those indexes of a list whose items the other list lacks.
func unmatched(list *source.Node, indexes []int, other *source.Node) []int {
	others := map[string]bool{}
	for _, item := range other.Each {
		others[valueText(item)] = true
	}
	return slices.DeleteFunc(indexes, func(i int) bool { return others[valueText(&list.Items()[i])] })
}

func (w *writtenDiff) compareDefinitions(definitions pair[*source.Node], pointer []string) {
	for name, versions := range pairedMembers(definitions) {
		switch below := append(pointer, name); { //nolint:gocritic // The walk shares one buffer.
		case sameValue(versions):
		case w.isUsed(versions.old) || w.isUsed(versions.new):
			w.compare(versions, below)
		default:
			at := w.siteOf(below, versions)
			at.subject = ""
			c := w.reportField(at, "the unused definition "+spell.Quote(name), versions)
			c.tie(valueText(versions.old), valueText(versions.new))
		}
	}
}

func (w *writtenDiff) isUsed(definition *source.Node) bool {
	if w.used == nil {
		w.used = map[*source.Node]bool{}
		for _, s := range canon.All(w.roots...).Reachable() {
			w.used[s.Source] = true
		}
	}
	return definition != nil && w.used[definition]
}

func (w *writtenDiff) compareKeyword(keyword string, values pair[*source.Node], pointer []string) {
	isUnread := func(n *source.Node) bool { return n != nil && w.unread[n.KeyPos] }
	if sameValue(values) || (values.old.Absent() && values.new.Absent()) || isUnread(values.old) || isUnread(values.new) {
		return
	}
	if !w.isJudgedElsewhere(keyword) {
		c := w.reportField(w.siteOf(pointer, values), spell.Quote(keyword), values)
		c.tie(valueText(values.old), valueText(values.new))
		return
	}
	// A reference may only name its target anew, a type be a list of one, and names be in another order.
	isList := mapPair(values, func(n *source.Node) bool { return n.Is(source.List) })
	if keyword != "$ref" && values.old != nil && values.new != nil && isList.old == isList.new {
		texts := mapPair(values, sortedScalars)
		w.differs = w.differs || !slices.Equal(texts.old, texts.new)
	}
}

func sortedScalars(n *source.Node) []string {
	texts := []string{n.Key + ":" + n.Text}
	for _, item := range n.Each {
		texts = append(texts, sortedScalars(item)...)
	}
	slices.Sort(texts)
	return texts
}

// isJudgedElsewhere holds for the keywords whose changes the other walks report.
func (w *writtenDiff) isJudgedElsewhere(keyword string) bool {
	switch keyword {
	case "description", "default", "deprecated", "nullable", canon.SunsetKeyword, canon.ReplacedByKeyword:
		return true
	case "format": // Those only report a format that a writer may fail, or one that is asserted.
		return slices.ContainsFunc(w.changes, func(c *change) bool {
			return c.Rule == changedFormat || (len(c.what.parts) > 0 && c.what.parts[0] == keyword)
		})
	}
	return canon.Asserts(keyword)
}
