package provider

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

var (
	anthropicRootKeywords = []string{"oneOf", "anyOf", "allOf"}
	anthropicFormats      = append(slices.Clip(openAIFormats), "uri")
)

var anthropicStrict = &strictMode{
	formats: anthropicFormats, keepsRegexp: lacking(backReference, lookaround, wordBoundary, largeCount),
	keepsLimit: func(l canon.Limit) bool { return l.Bound == canon.MinItems && (l.Value == "0" || l.Value == "1") },
	mend:       withBareEnums,
}

// withBareEnums leaves out a list of types beside an enum, whose values say as much.
func withBareEnums(_ *writer, s *jsonvalue.Object, _ []string) {
	types, _ := s.Get("type")
	_, isList := types.([]any)
	if _, hasEnum := s.Get("enum"); hasEnum && isList {
		s.Take("type")
	}
}

// hasEnumBesideTypes passes over an enum that must go, and leave its types behind.
func hasEnumBesideTypes(s schemaAt) bool {
	return s.Get("enum") != nil && s.Get("type").Is(source.List) && !slices.ContainsFunc(enumOf(s), isContainer)
}

func isContainer(value source.Node) bool {
	return value.Kind == source.List || value.Kind == source.Mapping
}

var anthropicFormat = &Format{
	Format: model.Format{Name: "anthropic"}, provider: "anthropic", strict: anthropicStrict, wrap: inTools,
	read: func(entry *source.Node) (model.Definition, bool) {
		d := model.Definition{
			Source: entry, Input: entry.Get("input_schema"), NeedsInput: true, Strict: isTrue(entry.Get("strict")),
		}
		return d, d.Input != nil
	},
	write: func(w *writer) jsonvalue.Object {
		entry := w.nameAndDescription()
		entry.Add("input_schema", w.arguments(anthropicRootKeywords...))
		w.addStrict(&entry)
		w.loseOutput()
		return entry
	},
}

func noRecursion(c *checker, root schemaAt) {
	open, done := map[*source.Node]bool{}, map[*source.Node]bool{}
	places := map[*source.Node]schemaAt{}
	for s := range root.all {
		places[s.Node] = s
	}
	var visit func(s schemaAt)
	visit = func(s schemaAt) {
		if s.Node == nil || done[s.Node] {
			return
		}
		open[s.Node], done[s.Node] = true, true
		if target := c.refTarget(root, s); open[target] {
			c.rejectIn(s, "$ref", "a recursive schema")
		} else {
			visit(places[target])
		}
		for child := range s.children {
			if !canon.HoldsDefinitions(child.tokens[0]) {
				visit(child)
			}
		}
		delete(open, s.Node)
	}
	visit(root)
}

func scalarEnums(c *checker, s schemaAt) {
	if slices.ContainsFunc(enumOf(s), isContainer) {
		c.rejectIn(s, "enum", "objects or arrays in 'enum'")
	}
}

func noneBesideAnyOf(keywords ...string) check {
	return eachSchema(func(c *checker, s schemaAt) {
		for _, key := range keywords {
			if s.Get("anyOf") != nil && s.Get(key) != nil && !isRoot(s) {
				c.rejectIn(s, key, "%s beside 'anyOf'", spell.Quote(key)).fault = "a keyword beside 'anyOf'"
			}
		}
	})
}

func plainAllOf(c *checker, s schemaAt) {
	members := s.Get("allOf")
	if !members.Is(source.List) || members.Len() < 2 {
		return
	}
	types := map[string]bool{}
	for _, member := range members.Each {
		if inner := either(member, "$ref", "anyOf", "allOf", "oneOf"); inner != nil {
			c.rejectIn(s, "allOf", "an 'allOf' of several members, of which one holds %s", spell.Quote(inner.Key))
			return
		}
		if t := member.Get("type").Str(); t != "" {
			types[strings.Replace(t, "integer", "number", 1)] = true
		}
	}
	if len(types) > 1 {
		c.rejectIn(s, "allOf", "an 'allOf' whose members have different types")
	}
}

func smallMinItems(c *checker, s schemaAt) {
	if least := s.Get("minItems"); least != nil && least.Text != "0" && least.Text != "1" {
		c.rejectIn(s, "minItems", "a 'minItems' over 1")
	}
}

func countProperties(matches func(property *source.Node, isRequired bool) bool) func(*model.Definition) int {
	return sumOver(func(s schemaAt) (n int) {
		requires := s.requires()
		for _, property := range s.Get("properties").Each {
			if matches(property, requires(property.Key)) {
				n++
			}
		}
		return n
	})
}

const (
	anthropicTypes = "https://github.com/anthropics/anthropic-sdk-python/tree/009b035/src/anthropic/types"
	anthropicRules = "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules"
	// The limits on numbers and patterns were read in this edition of the page.
	anthropicRulesChinese = "https://platform.claude.com/docs/zh-CN/build-with-claude/structured-outputs/schema-rules"
	anthropicConverter    = "https://github.com/anthropics/anthropic-sdk-typescript/blob/0334c58/src/lib/transform-json-schema.ts"

	anthropicKeys    = "[A-Za-z0-9_.-]{1,64}"
	useBareAnyOf     = useAnyOf + ", and move the keywords beside it into each branch"
	closeBranches    = `add "additionalProperties": false to each branch of its union`
	typeForEnum      = "remove it and keep a type, and check the value in the tool"
	moveIntoBranches = "move it into each branch that needs it"
	moveEnum         = moveIntoBranches + ", in place of a list of types"
	use2020          = "use the 2020-12 spelling"
)

func anthropicLimits() []Limit {
	const keysSource = "https://github.com/decocms/studio/pull/6874"
	return []Limit{
		{TopicName, Documented, "2026-08", "https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools",
			"rename the tool", namesMatch("[A-Za-z0-9_-]+", upTo(128))},
		{TopicRoot, Documented, "2026-08", anthropicTypes, `set "type": "object"`,
			all(eachTool(hasInput), rootIsObject(input))},
		{TopicKeyword, Reported, "2026-08", "https://github.com/Dokploy/mcp/issues/74", use2020,
			eachSchema(oldSpellings)},
		{TopicRoot, Reported, "2026-08", "https://github.com/kenn-io/kata/pull/365", "move it under a property",
			noneAtRoot("oneOf", "anyOf")},
		{TopicRoot, Reported, "2026-08", "https://github.com/kenn-io/kata/pull/365", mergeIntoRoot,
			noneAtRoot("allOf")},
		{TopicName, Reported, "2026-08", keysSource, "rename the argument", keysMatch(anthropicKeys, isRoot)},
		{TopicName, Uncertain, "2026-08", keysSource, "rename the property",
			keysMatch(anthropicKeys, func(s schemaAt) bool { return !isRoot(s) })},
	}
}

func anthropicStrictLimits() []Limit {
	optional := countProperties(func(_ *source.Node, isRequired bool) bool { return !isRequired })
	unions := countProperties(func(property *source.Node, _ bool) bool {
		return property.Get("anyOf") != nil || property.Get("type").Is(source.List)
	})
	// Nothing may stand beside a union, so one needs a remedy of its own.
	closedIf := func(isUnion bool) func(*checker, schemaAt) {
		return func(c *checker, s schemaAt) {
			if isUnion == (!isRoot(s) && either(s.Node, "anyOf", "oneOf") != nil) {
				objectsAreClosed(c, s)
			}
		}
	}
	return []Limit{
		{TopicObject, Documented, "2026-08", anthropicRules, `add "additionalProperties": false`,
			eachSchema(closedIf(false))},
		{TopicObject, Documented, "2026-08", anthropicRules, closeBranches, eachSchema(closedIf(true))},
		{TopicKeyword, Documented, "2026-08", anthropicRules, unroll, eachRoot(input, noRecursion)},
		{TopicKeyword, Documented, "2026-08", anthropicRules, useBareAnyOf, noKeywords("oneOf")},
		{TopicKeyword, Documented, "2026-08", anthropicRules, checkInTool, noKeywords("not")},
		{TopicKeyword, Documented, "2026-08", anthropicRules, typeForEnum, eachSchema(scalarEnums)},
		{TopicKeyword, Documented, "2026-08", anthropicRules,
			"remove it, or use one of " + strings.Join(anthropicFormats, ", "), formatsAmong(anthropicFormats...)},
		{TopicKeyword, Documented, "2026-08", anthropicRules, moveIntoBranches,
			noneBesideAnyOf("type", "properties", "required", "additionalProperties", "items", "const")},
		{TopicKeyword, Documented, "2026-08", anthropicRules, moveEnum, noneBesideAnyOf("enum")},
		{TopicKeyword, Documented, "2026-08", anthropicRules, "merge the members into one schema",
			eachSchema(plainAllOf)},
		{TopicKeyword, Documented, "2026-08", anthropicRulesChinese, checkInTool, all(eachSchema(smallMinItems), noKeywords(
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
			"maxItems", "uniqueItems", "contains", "minContains", "maxContains"))},
		{TopicPattern, Documented, "2026-08", anthropicRulesChinese, checkInTool,
			patternsLack(backReference, lookaround, wordBoundary)},
		{TopicKeyword, Documented, "2026-12", anthropicConverter, giveType, eachSchema(valuesHaveTypes)},
		{TopicKeyword, Documented, "2026-12", anthropicConverter, replaceBool, noBooleansUnder(valueKeywords...)},
		{TopicKeyword, Reported, "2026-12", "https://github.com/BerriAI/litellm/pull/37882",
			"remove 'type'; the enum says as much",
			lacks("type", prose{"enum", "an enum beside a list of types"}, hasEnumBesideTypes)},
		// The SDK's converter takes these out of a schema, and into its description.
		{TopicKeyword, Uncertain, "2026-12", anthropicConverter, checkInTool, noKeywords(
			"prefixItems", "patternProperties", "propertyNames", "minProperties", "maxProperties", "if",
			"dependentRequired", "dependentSchemas")},
		// The page does not say how large a count is too large.
		{TopicPattern, Uncertain, "2026-08", anthropicRulesChinese, checkInTool, patternsLack(largeCount)},
		{TopicSize, Reported, "2026-08", "https://github.com/elizaOS/eliza/issues/16499", "mark fewer tools as strict",
			atMostInRequest(20, "strict tools", once)},
		{TopicSize, Reported, "2026-08", "https://github.com/alphaXiv/agents/pull/51",
			"require more of them, or mark fewer tools as strict",
			atMostInRequest(24, "optional parameters in strict tools", optional)},
		{TopicSize, Reported, "2026-08", "https://github.com/mozilla/bugbug/pull/6129",
			"use fewer unions, or mark fewer tools as strict",
			atMostInRequest(16, "parameters of union types in strict tools", unions)},
	}
}
