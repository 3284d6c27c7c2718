package provider

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// cursorChecksTypes follows Cursor's own check of a call, which compares JavaScript's typeof with the text of a type.
func cursorChecksTypes(c *checker, s schemaAt) {
	switch {
	case !isArgument(s):
	case s.Get("type").Is(source.List):
		c.rejectIn(s, "type", "calls to an argument with a list of types").fault = typeList
	case s.Get("anyOf") != nil && c.hidesItsType(s, "integer"):
		c.rejectIn(s, "anyOf", "calls to an argument with 'integer' under 'anyOf'")
	case s.Get("anyOf") != nil && slices.ContainsFunc(s.Get("anyOf").Items(), isReference):
		c.rejectIn(s, "anyOf", "calls to an argument with a reference under 'anyOf'").fault = hiddenType
	}
}

func isReference(s source.Node) bool { return s.Get("$ref") != nil && s.Get("type") == nil }

func noClosedTuples(c *checker, root schemaAt) {
	for s := range root.all {
		if s.Get("prefixItems") != nil && s.Get("items").Is(source.Bool) && !isTrue(s.Get("items")) {
			c.rejectIn(s, "items", "results with 'prefixItems' beside 'items: false', which it reads as draft-07")
		}
	}
}

func cursorLimits() []Limit {
	// Cursor reports a sum of 60 as too long, so it counts what stands between the names.
	prefix := func(server string) string { return server + ":" }
	return append(mcpListLimits(), []Limit{
		{TopicName, Reported, "2026-12", "https://github.com/ComposioHQ/composio/issues/2788", shortenName,
			prefixedUpTo(60, prefix)},
		{TopicName, Reported, "2026-12", "https://github.com/bavix/gripmock/issues/875", "rename the tool",
			nameCharacters("A-Za-z0-9_-")},
		{TopicRewrite, Uncertain, "2026-12", "https://github.com/anyproto/anytype-mcp/issues/5",
			"offer fewer tools; newer versions take more",
			does("cut", atMostInRequest(40, "tools", once))},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/cursor/cursor/issues/3540",
			"give it one type, and let it be left out in place of null",
			eachSchema(cursorChecksTypes)},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/ScriptedAlchemy/agent-bundle/pull/580",
			"limit the length with maxItems instead",
			eachRoot(output, noClosedTuples)},
	}...)
}
