package provider

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

func hasKeywordBesideRef(s schemaAt) bool {
	return s.Get("$ref") != nil && slices.ContainsFunc(s.Items(), func(member source.Node) bool {
		return !strings.HasPrefix(member.Key, "$") && member.Key != "description" && member.Key != "default"
	})
}

// geminiCLILimits has none of those of Gemini's Schema message, since the client sends JSON Schema.
func geminiCLILimits() []Limit {
	const (
		release    = "https://www.npmjs.com/package/@google/gemini-cli-core/v/0.61.0 (dist/src/tools/mcp-tool.js)"
		repository = "https://github.com/google-gemini/gemini-cli/"
	)
	prefix := func(server string) string { return "mcp_" + strings.TrimPrefix(server+"_", "mcp_") }
	isReferringBranch := func(s schemaAt) bool { return s.standsUnder("anyOf") && s.Get("$ref") != nil }
	return append(mcpListLimits(), []Limit{
		{TopicSize, Documented, "2026-08", geminiSDK, "offer fewer tools; those of other servers count too",
			atMostInRequest(512, "tools", once)},
		{TopicRewrite, Documented, "2026-12", release, shortenName, does("cut", prefixedUpTo(63, prefix))},
		{TopicRewrite, Documented, "2026-12", release, "rename the tool",
			does("change", nameCharacters("A-Za-z0-9_.:-"))},
		{TopicKeyword, Uncertain, "2026-12", repository + "pull/5609", unroll, eachRoot(input, noRecursion)},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/anomalyco/opencode/issues/12295",
			"move it into the definition",
			lacks("$ref", prose{"beside", besideRef}, hasKeywordBesideRef)},
		{TopicKeyword, Uncertain, "2026-12", repository + "issues/13326",
			"write the definition in place; this was reported in November 2025",
			lacks("$ref", prose{"branch", "a reference under 'anyOf'"}, isReferringBranch)},
		{TopicKeyword, Uncertain, "2026-12", repository + "issues/17235",
			"remove $schema; this was reported of version 0.25",
			lacks("$schema", prose{"draft", "calls to a tool whose schema declares 2020-12"}, declares2020)},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/Gitlawb/openclaude/issues/82", declareNames,
			eachSchema(requiredAreDeclared)},
		{TopicKeyword, Uncertain, "2026-12", repository + "pull/9574",
			giveType + "; only versions before October 2025 skip the tool",
			eachSchema(valuesHaveTypes)},
	}...)
}
