package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A toolDiff compares the two versions of one tool, of which one may be nil.
type toolDiff struct {
	contracts pair[*model.Contract]
	name      string
	tools     pair[*model.Tool]
	fate      fate
	reading   listReading
	// today is a date, as YYYY-MM-DD.
	today string

	changes []*change
	// reported holds each change by its first fingerprint.
	reported map[string]*change
	// removal is that of the tool, once the comparison has moved on to its successor.
	removal *change
	// refusal is the change of task support, if that refuses calls.
	refusal *change

	views  shape.Views
	solver subset.Solver
	// spareSolver improves words and witnesses, so that this never uses up the steps of a verdict.
	spareSolver subset.Solver
	validator   validate.Validator
	// witnesses counts those that were made, and fittings the values that were tried in them.
	witnesses, fittings int
	digests             canon.Digests
	// comparer tells equal schemas, and meanings those that differ in annotations at most.
	meanings, comparer       canon.Comparer
	fingerprints             map[*canon.Schema]string
	guesses, releasedGuesses successorCache
}

func (d *toolDiff) site() site {
	return site{path: facts.OfTool(d.name), pos: mapPair(d.tools, func(tool *model.Tool) source.Span {
		if tool == nil {
			return source.Span{}
		}
		return tool.Source.SpanOf("name")
	})}
}

// field returns the site of one of the tool's own keys.
func (d *toolDiff) field(key string, r rank, name string) site {
	return d.site().key(key, r, name).at(d.spans(func(tool *source.Node) *source.Node { return tool.Get(key) }))
}

// spans locates the node that pick finds in each version of the tool.
func (d *toolDiff) spans(pick func(tool *source.Node) *source.Node) pair[source.Span] {
	return mapPair(d.tools, func(t *model.Tool) source.Span { return pick(t.Source).Span() })
}

func (d *toolDiff) compare() {
	switch {
	case d.tools.old == nil:
		d.reportMember(addedTool, d.site(), member{name: d.name}, "tool %s was added")
		return
	case d.tools.new == nil:
		at := d.site().at(pair[source.Span]{new: d.contracts.new.Source.SpanOf("tools")})
		removal := d.reportMember(removedTool, at, member{name: d.name}, "tool %s was removed").gone()
		d.tieSchemas(removal, d.tools.old.Borrow().Args())
		removal.tell(d.fate)
		if d.judgeRemoval(removal, d.tools.old.Deprecated) || d.fate.successor == nil {
			return
		}
		d.tools.new, d.removal = d.fate.successor, removal
	}
	if comparesOnlyNames(d.contracts) {
		return
	}
	if whole := d.tools; d.reading.keepsOutput(whole) {
		d.tools = mapPair(whole, (*model.Tool).WithoutOutput)
		defer whole.old.ShareFaultless(d.tools.old)
	}
	d.tools = mapPair(d.tools, (*model.Tool).BorrowAsMeant)
	d.compareOwnFields()
	d.compareArguments()
	d.compareOutput()
	d.compareToolDeprecation()
	if d.contracts.old.IsContract() && d.contracts.new.IsContract() {
		rejects := mapPair(d.tools, func(t *model.Tool) bool { return t.RejectsUnknown })
		d.compareSetting(d.field("unknown_args", rankTool, ""), "unknown_args: reject", rejects)
		d.compareToolTriggers()
		d.compareExampleCalls()
		d.compareMocks()
	}
	if !d.tools.old.Entry().WrittenLike(d.tools.new.Entry()) {
		d.compareAsWritten()
	}
	d.compareToolParts()
}

// compareOwnFields covers what a tool says beside its schemas, where both formats can say it.
func (d *toolDiff) compareOwnFields() {
	descriptions := mapPair(d.tools, func(t *model.Tool) string { return t.Description })
	d.compareDescription(d.field("description", rankTool, ""), descriptions)
	before, after := d.contracts.old.Format, d.contracts.new.Format
	if before == after || (before.HoldsHints && after.HoldsHints) {
		d.compareHints()
	}
	if before == after || (before.HoldsTasks && after.HoldsTasks) {
		d.compareTaskSupport()
	}
}

func (d *toolDiff) compareToolParts() {
	d.compareParts(d.site(), mapPair(d.tools, (*model.Tool).Parts))
}

func (d *toolDiff) compareDescription(at site, text pair[string]) {
	if text.old != text.new {
		c := d.report(changedDescription, at, vague("description "+howChanged(text.old != "", text.new != "")))
		c.Text = &diag.TextChange{Before: text.old, After: text.new}
		c.tie(text.old, text.new)
	}
}

func (d *toolDiff) compareHints() {
	titles := mapPair(d.tools, func(t *model.Tool) string { return cmp.Or(t.Title, t.Annotations.Title) })
	if titles.old != titles.new {
		what := presence("title", titles.old != "", titles.new != "")
		d.report(changedAnnotation, d.field("title", rankTool, ""), what)
	}
	// A tool's own title hides the one among its annotations.
	hidden := mapPair(d.tools, func(t *model.Tool) string { return t.Annotations.Title })
	if d.tools.old.Title != "" && d.tools.new.Title != "" && hidden.old != hidden.new {
		what := presence("title", hidden.old != "", hidden.new != "")
		d.report(changedAnnotation, d.field("annotations", rankTool, "").key("title", rankTool, ""), what)
	}
	hint := func(pick func(*model.Tool) *bool, byDefault bool) pair[bool] {
		return mapPair(d.tools, func(t *model.Tool) bool { return *cmp.Or(pick(t), &byDefault) })
	}
	readOnly := hint(func(t *model.Tool) *bool { return t.Annotations.ReadOnlyHint }, false)
	destructive := hint(func(t *model.Tool) *bool { return t.Annotations.DestructiveHint }, true)
	for _, h := range []struct {
		key   string
		value pair[bool]
		risk  string
	}{
		{"readOnlyHint", readOnly, onlyIf(readOnly.old, "the tool is no longer read-only")},
		// MCP gives this hint no meaning for a read-only tool.
		{"destructiveHint", destructive, onlyIf(destructive.new && !readOnly.old && !readOnly.new, "the tool may now be destructive")},
		{"idempotentHint", hint(func(t *model.Tool) *bool { return t.Annotations.IdempotentHint }, false), ""},
		{"openWorldHint", hint(func(t *model.Tool) *bool { return t.Annotations.OpenWorldHint }, true), ""},
	} {
		if h.value.old == h.value.new {
			continue
		}
		at := d.field("annotations", rankTool, "").key(h.key, rankTool, "").
			at(d.spans(func(tool *source.Node) *source.Node { return tool.Get("annotations").Get(h.key) }))
		text := fmt.Sprintf("%s changed from %t to %t", h.key, h.value.old, h.value.new)
		what := say(text, h.key, strconv.FormatBool(h.value.new))
		if h.risk == "" {
			d.report(changedAnnotation, at, what)
		} else {
			d.report(lessSafeHint, at, what.after(h.risk+": ")).
				detail("clients may have been running it without asking the user")
		}
	}
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// compareSetting tells that a setting of two contracts has come to hold, or no longer does.
func (d *toolDiff) compareSetting(at site, setting string, holds pair[bool]) {
	if holds.old != holds.new {
		d.report(changedField, at, presence(spell.Quote(setting), holds.old, holds.new))
	}
}

func (d *toolDiff) compareExampleCalls() {
	calls := mapPair(d.tools, func(t *model.Tool) []model.ExampleCall { return t.ExampleCalls })
	if !slices.EqualFunc(calls.old, calls.new, func(a, b model.ExampleCall) bool { return jsonvalue.Equal(a.Args, b.Args) }) {
		what := presence("example_calls", calls.old != nil, calls.new != nil)
		d.report(changedField, d.field("example_calls", rankTriggers, ""), what)
	}
}
