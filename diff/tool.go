package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A toolDiff compares the two versions of one tool, of which one may be nil.
type toolDiff struct {
	contracts pair[*model.Contract]
	name      string
	tools     pair[*model.Tool]
	// successor is the new tool that a removed one evidently became, or nil.
	successor *model.Tool
	// today is a date, as YYYY-MM-DD.
	today string

	findings []*orderedFinding
	reported map[findingKey]*diag.Finding

	atlas     shape.Atlas
	solver    subset.Solver
	validator validate.Validator
}

func (d *toolDiff) site() site {
	return site{path: "tools." + d.name, pos: mapPair(d.tools, func(tool *model.Tool) source.Span {
		if tool == nil {
			return source.Span{}
		}
		return tool.Source.PlaceOf("name")
	})}
}

// field returns the site of one of the tool's own keys.
func (d *toolDiff) field(key string, r rank, name string) site {
	return d.site().then("."+key, r, name).at(mapPair(d.tools, func(tool *model.Tool) source.Span { return tool.Source.Get(key).Place() }))
}

func (d *toolDiff) compare() {
	switch {
	case d.tools.old == nil:
		d.reportf(addedTool, d.site(), "tool %s was added", spell.Quote(d.name))
		return
	case d.tools.new == nil:
		at := d.site().at(pair[source.Span]{new: d.contracts.new.Source.PlaceOf("tools")})
		finding := d.reportRemoval(removedTool, at, "tool %s was removed", spell.Quote(d.name))
		bind(finding, canon.Fingerprint(d.tools.old.Borrow().Args()))
		if d.successor != nil {
			finding.Details = append(finding.Details, renameHint(d.successor.Name))
		}
		if d.judgeRemoval(finding, d.tools.old.Deprecated) || d.successor == nil {
			return
		}
		d.tools.new = d.successor
	case d.isUntouched():
		return
	}
	d.tools = mapPair(d.tools, (*model.Tool).Borrow)
	d.compareDescription(d.field("description", rankTool, ""), mapPair(d.tools, func(t *model.Tool) string { return t.Description }))
	if d.contracts.old.Format.HoldsHints && d.contracts.new.Format.HoldsHints {
		d.compareHints()
	}
	d.compareArguments()
	d.compareOutput()
	if d.contracts.old.IsContract() && d.contracts.new.IsContract() {
		d.compareDeprecation(d.field("deprecated", rankTool, ""), mapPair(d.tools, func(t *model.Tool) *schema.Deprecation { return t.Deprecated }))
		d.compareTriggers()
		d.compareMocks()
	}
}

// isUntouched spares reading the schemas of a list's entry, which has nothing outside itself to refer to.
func (d *toolDiff) isUntouched() bool {
	before, after := d.tools.old.Definition, d.tools.new.Definition
	return before != nil && after != nil && d.contracts.old.Format == d.contracts.new.Format &&
		before.Provider == after.Provider && before.Source.WrittenLike(after.Source)
}

func (d *toolDiff) compareDescription(at site, text pair[string]) {
	if text.old != text.new {
		finding := d.reportf(changedDescription, at, "description %s", howChanged(text.old != "", text.new != ""))
		finding.Text = &diag.TextChange{Before: text.old, After: text.new}
		bind(finding, text.old, text.new)
	}
}

func howChanged(had, has bool) string {
	switch {
	case !had:
		return "was added"
	case !has:
		return "was removed"
	}
	return "changed"
}

func (d *toolDiff) compareHints() {
	titles := mapPair(d.tools, func(t *model.Tool) string { return cmp.Or(t.Title, t.Annotations.Title) })
	if titles.old != titles.new {
		d.reportf(changedAnnotation, d.field("title", rankTool, ""), "title %s", howChanged(titles.old != "", titles.new != ""))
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
		at := d.field("annotations", rankTool, "").then("."+h.key, rankTool, "").
			at(mapPair(d.tools, func(t *model.Tool) source.Span { return t.Source.Get("annotations").Get(h.key).Place() }))
		if h.risk == "" {
			d.reportf(changedAnnotation, at, "%s changed from %t to %t", h.key, h.value.old, h.value.new)
		} else {
			d.reportf(lessSafeHint, at, "%s: %s changed from %t to %t", h.risk, h.key, h.value.old, h.value.new).
				Details = []string{"clients may have been running it without asking the user"}
		}
	}
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// listed returns the site of a text in one of the tool's lists.
func (d *toolDiff) listed(key string, r rank, text string) site {
	return d.field(key, r, text).at(mapPair(d.tools, func(t *model.Tool) source.Span { return t.Source.Get(key).Item(text).Place() }))
}

func (d *toolDiff) compareTriggers() {
	for _, trigger := range without(d.tools.old.Triggers, d.tools.new.Triggers) {
		d.reportRemoval(removedTrigger, d.listed("triggers", rankTriggers, trigger), "trigger was removed: %s", spell.Quote(trigger))
	}
	for _, trigger := range without(d.tools.new.Triggers, d.tools.old.Triggers) {
		d.reportf(addedTrigger, d.listed("triggers", rankTriggers, trigger), "trigger was added: %s", spell.Quote(trigger))
	}
}

func (d *toolDiff) compareMocks() {
	if old, now := d.tools.old.MockSuccess, d.tools.new.MockSuccess; !jsonvalue.Equal(old, now) || (old == nil) != (now == nil) {
		d.reportf(changedMock, d.field("mock_success", rankMocks, ""), "mock_success %s", howChanged(old != nil, now != nil))
	}
	mocks := mapPair(d.tools, func(t *model.Tool) map[string]model.MockError {
		byName := map[string]model.MockError{}
		for _, mock := range t.MockErrors {
			byName[mock.Name] = mock
		}
		return byName
	})
	for _, name := range without(slices.Concat(slices.Collect(maps.Keys(mocks.old)), slices.Collect(maps.Keys(mocks.new))), nil) {
		d.compareMockError(name, pair[model.MockError]{mocks.old[name], mocks.new[name]})
	}
}

func (d *toolDiff) compareMockError(name string, mock pair[model.MockError]) {
	at := func(r rank, key string) site {
		return d.field("mock_errors", r, name).at(mapPair(mock, func(m model.MockError) source.Span { return m.Source.PlaceOf(key) }))
	}
	const recoveryKey = "expected_recovery_contains"
	quoted, recovery := spell.Quote(name), mapPair(mock, model.MockError.RecoveryText)
	switch {
	case recovery.old != "" && recovery.new == "":
		d.reportRemoval(removedRecovery, at(rankRemovedRecovery, recoveryKey), "recovery expectation for %s was removed", quoted)
	case recovery.old != "" && recovery.old != recovery.new:
		finding := d.reportf(changedRecovery, at(rankChangedRecovery, recoveryKey).then("."+name, rankTool, ""), "recovery expectation for %s changed", quoted)
		finding.Details = []string{"from " + spell.Quote(recovery.old) + " to " + spell.Quote(recovery.new)}
		bind(finding, recovery.old, recovery.new)
	case mock.new.Source == nil:
		d.reportRemoval(removedMockError, at(rankMocks, "name"), "mock error %s was removed", quoted)
	case mock.old.Source == nil || recovery.old != recovery.new || !jsonvalue.Equal(mock.old.Response, mock.new.Response):
		d.reportf(changedMock, at(rankMocks, "name"), "mock error %s %s", quoted, howChanged(mock.old.Source != nil, true))
	}
}
