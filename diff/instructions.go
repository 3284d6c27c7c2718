package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// compareInstructions holds a list to a contract's instructions only if both say what they are.
func (d *toolDiff) compareInstructions() {
	nodes := mapPair(d.contracts, func(c *model.Contract) *source.Node { return c.Instructions })
	text := mapPair(nodes, (*source.Node).Str)
	if text.old == text.new || (d.isAcrossKinds() && (nodes.old == nil || nodes.new == nil)) {
		return
	}
	what := "instructions changed"
	if text.old == "" {
		what = "instructions were added"
	} else if text.new == "" {
		what = "instructions were removed"
	}
	at := site{}.key("instructions", rankTool, "").at(mapPair(nodes, (*source.Node).Span))
	c := d.report(changedInstructions, at, vague(what))
	c.Text = &diag.TextChange{Before: text.old, After: text.new}
	c.tie(text.old, text.new)
}

func partsBesideInstructions(c *model.Contract) []model.Part {
	return slices.DeleteFunc(slices.Clone(c.Parts), func(part model.Part) bool { return part.Node == c.Instructions })
}
