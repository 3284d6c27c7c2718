package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// This file compares how a tool is called, where that is not with a plain object of arguments.

// compareTaskSupport follows MCP 2025-11-25, "Tasks": a server refuses a plain call
// to a tool that requires a task, and a task for a tool that forbids one, as is the default.
func (d *toolDiff) compareTaskSupport() {
	written := mapPair(d.tools, (*model.Tool).TaskSupport)
	support := mapPair(written, func(n *source.Node) string { return cmp.Or(n.Str(), "forbidden") })
	var refusal string
	switch {
	case support.old != "required" && support.new == "required":
		refusal = "every plain call is now refused"
	case d.tools.old.TakesTasks() && !d.tools.new.TakesTasks():
		refusal = "every call as a task is now refused"
	default:
		return
	}
	at := d.field("execution", rankTool, "").key("taskSupport", rankTool, "").at(mapPair(written, (*source.Node).Span))
	text := refusal + ": taskSupport changed from " + spell.Quote(support.old) + " to " + spell.Quote(support.new)
	d.refusal = d.report(refusedCalls, at, say(text, support.old, support.new))
}

// changesOfTextTools compares the tools that take free text. A contract cannot hold one, and so removes none.
func changesOfTextTools(contracts pair[*model.Contract]) (changes []*change) {
	if contracts.new.IsContract() {
		return nil
	}
	tools := mapPair(contracts, func(c *model.Contract) map[string]*model.Tool { return model.ByName(c.TextTools) })
	names := slices.AppendSeq(slices.Collect(maps.Keys(tools.old)), maps.Keys(tools.new))
	for _, name := range without(names, nil) {
		d := toolDiff{contracts: contracts, name: name, tools: pair[*model.Tool]{tools.old[name], tools.new[name]}}
		switch {
		case d.tools.old == nil:
			d.reportMember(addedTool, d.site(), member{name: name}, "custom tool %s was added")
		case d.tools.new == nil:
			at := d.site().at(pair[source.Span]{new: contracts.new.Source.SpanOf("tools")})
			d.reportMember(removedTool, at, member{name: name}, "custom tool %s was removed").gone()
		default:
			d.compareOwnFields()
			d.compareGrammar()
			d.compareToolParts()
		}
		changes = append(changes, d.finished()...)
	}
	return changes
}

func (d *toolDiff) compareGrammar() {
	grammars := mapPair(d.tools, func(t *model.Tool) *source.Node { return t.Definition.Grammar })
	at := d.field("format", rankArgs, "")
	switch {
	case sameValue(grammars):
	case grammars.new == nil:
		d.report(argWidened, at, say("the grammar was removed, so any text is accepted"))
	default:
		how := howChanged(grammars.old != nil, true)
		what := say("the grammar "+how+", and grammars cannot be compared", "grammar", how)
		d.report(unprovenChange, at, what).tie(valueText(grammars.old), valueText(grammars.new))
	}
}
