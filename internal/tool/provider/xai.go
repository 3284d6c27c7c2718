package provider

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

func rootBranchesAreObjects(c *checker, root schemaAt) {
	isNoObject := func(branch source.Node) bool { return branch.Get("type").Str() != "object" }
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := root.Get(keyword); branches != nil && slices.ContainsFunc(branches.Items(), isNoObject) {
			const format = `%s at the root, with a branch whose type is not "object"`
			c.rejectIn(root, keyword, format, spell.Quote(keyword)).fault = spell.Quote(keyword) + " at the root"
		}
	}
}

func mendForXAI(w *writer, s *jsonvalue.Object, pointer []string) {
	inTurn(withoutBooleans, withoutEnums("a slash", textWith("/")))(w, s, pointer)
	for _, keyword := range []string{"minContains", "maxContains"} {
		if bound, has := s.Take(keyword); has {
			w.lose(pointer, "%s %s", keyword, bound)
			if jsonvalue.String(bound) == "0" { // Without it, one item would have to match.
				s.Take("contains")
			}
		}
	}
}

func xAILimits() []Limit {
	const (
		guide  = "https://docs.x.ai/developers/model-capabilities/text/structured-outputs (read in a copy)"
		hermes = "https://github.com/NousResearch/hermes-agent/pull/"
	)
	isClosedProperties := func(s schemaAt) bool {
		return s.standsUnder("properties") && s.Key == "properties" && s.Get("additionalProperties").Is(source.Bool)
	}
	propertyClass := beyondPython[:1]
	return []Limit{
		{TopicRoot, Reported, "2026-12", "https://github.com/braytonstafford/grok_conversation/issues/25", objectRoot,
			rootIsObject(input)},
		{TopicRoot, Reported, "2026-12", "https://github.com/tetsuo-ai/agenc-core/pull/1324",
			"move it under a property",
			eachRoot(input, rootBranchesAreObjects)},
		{TopicKeyword, Reported, "2026-12", hermes + "28122", "remove the enum, and list its values in the description",
			enumsLack(prose{"slash", "an enum value with a slash"}, textWith("/"))},
		{TopicKeyword, Documented, "2026-12", guide, replaceBool, noBooleansUnder("properties")},
		{TopicKeyword, Documented, "2026-12", guide, oneItemType, eachSchema(noTuples)},
		{TopicKeyword, Documented, "2026-12", guide, checkInTool,
			all(noKeywords("minContains", "maxContains"), eachSchema(noEmptyLists))},
		{TopicSize, Reported, "2026-12", "https://github.com/router-for-me/CLIProxyAPI/issues/5214", sendFewer,
			atMostInRequest(200, "tools", once)},
		// The guide calls these unsupported, but does not list them as refused.
		{TopicPattern, Uncertain, "2026-12", guide, checkInTool,
			patternsLack(slices.Concat(propertyClass, []regexpFeature{lookaround, backReference, wordBoundary})...)},
		{TopicKeyword, Uncertain, "2026-12", guide, unroll, eachRoot(input, noRecursion)},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/vercel/ai/pull/15283",
			"remove it; it was taken again by September 2026",
			lacks("additionalProperties",
				prose{"closed", "a boolean 'additionalProperties' in a property named 'properties'"},
				isClosedProperties)},
		// Users report these as refused, though the guide allows them.
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/tailcallhq/forgecode/pull/2809",
			"allow null with anyOf instead",
			enumsLack(prose{"null", "null in 'enum'"}, func(value any) bool { return value == nil })},
		{TopicKeyword, Uncertain, "2026-12", hermes + "27575", checkInTool, noKeywords("pattern", "format")},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/openclaw/openclaw/pull/32080", checkInTool,
			noKeywords("minLength", "maxLength", "minItems", "maxItems")},
	}
}
