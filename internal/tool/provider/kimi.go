package provider

import (
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

func startsWithNoDigit(c *checker, tool *model.Definition) {
	if name := tool.Source.Get("name"); strings.IndexAny(name.Text, "0123456789") == 0 {
		c.reject(name, "name", "a name that starts with a digit").fault = oddName
	}
}

func nameFitsKimi(c *checker, tool *model.Definition) { nameFits(c, tool, 64) }

func refersToDefinitions(c *checker, s schemaAt) {
	if reference := s.Get("$ref").Str(); reference != "" && reference != "#" && !strings.HasPrefix(reference, "#/$defs/") {
		c.rejectIn(s, "$ref", "a reference that does not start with #/$defs/: %s", prose{words: spell.Quote(reference)}).fault = innerRef
	}
}

func fitsKimi(c *checker, root schemaAt) {
	const most = 120_000
	if size := len(jsonvalue.Append(nil, root.Ordered())); size > most {
		c.rejectIn(root, "", "a schema of %s bytes; the limit is %s", count(size), count(most)).fault = largeSchema
	}
}

// repeatsItsDefinition finds what Moonshot called "conflicting keywords found after $ref expansion".
func repeatsItsDefinition(c *checker, s schemaAt) {
	target := c.refTarget(schemaAt{Node: c.tool.Input}, s)
	for _, member := range s.Each {
		isAnnotation := member.Key == "description" || member.Key == "title" || member.Key == "default"
		isExempt := strings.HasPrefix(member.Key, "$") || canon.HoldsDefinitions(member.Key)
		if target != nil && !isExempt && (!isAnnotation || target.Get(member.Key) != nil) {
			c.rejectIn(s, member.Key, "%s beside '$ref'", spell.Quote(member.Key)).fault = besideRef
		}
	}
}

func kimiLimits() []Limit {
	const (
		rules  = "https://github.com/MoonshotAI/walle/blob/1c465b9/docs/validation-principles.md"
		guide  = "https://platform.kimi.ai/docs/api/tool-use (read where others quote it)"
		issues = "https://github.com/MoonshotAI/kimi-cli/issues/"
	)
	hasSlash := func(s schemaAt) bool { return s.standsUnder("$defs") && strings.Contains(s.Key, "/") }
	hasLongEnum := func(s schemaAt) bool { return len(enumOf(s)) > 1000 }
	hasWideUnion := func(s schemaAt) bool { return s.Get("anyOf") != nil && s.Get("anyOf").Len() > 500 }
	return []Limit{
		{TopicName, Reported, "2026-12", issues + "2531", "rename the tool", eachTool(startsWithNoDigit)},
		{TopicName, Reported, "2026-12", issues + "1773", "rename the tool", nameCharacters("A-Za-z0-9_-")},
		{TopicName, Documented, "2026-12", guide, "rename the tool", eachTool(nameFitsKimi)},
		// A request with 255 tools is reported to have failed only for its schemas.
		{TopicSize, Uncertain, "2026-12", guide, sendFewer, atMostInRequest(128, "tools", once)},
		{TopicRoot, Reported, "2026-12", "https://github.com/14790897/MiqroForge-Desktop/issues/1165", objectRoot,
			rootIsObject(input)},
		{TopicKeyword, Documented, "2026-12", rules, moveToDefs, eachSchema(refersToDefinitions)},
		{TopicName, Documented, "2026-12", rules, "rename the definition",
			lacks("", prose{"slash", "a definition with a slash in its name"}, hasSlash)},
		{TopicKeyword, Documented, "2026-12", rules, replaceBool, noBooleansUnder("properties", "items")},
		{TopicKeyword, Documented, "2026-12", rules, oneItemType, eachSchema(noTuples)},
		{TopicKeyword, Documented, "2026-12", rules, checkInTool, eachSchema(noEmptyLists)},
		{TopicSize, Documented, "2026-12", rules, "make the schema smaller", all(
			eachRoot(input, fitsKimi), nestedAtMost(30),
			atMostInSchema(3000, "properties", func(s schemaAt) int { return len(s.Get("properties").Keys()) }),
			lacks("enum", prose{"values", "an enum of over 1,000 values"}, hasLongEnum),
			lacks("anyOf", prose{"branches", "an 'anyOf' of over 500 branches"}, hasWideUnion))},
		// These were refused in 2026. Moonshot's validator has since been relaxed, but not every host need have it.
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/vercel/ai/pull/18921", moveIntoBranches,
			noneBesideAnyOf("type")},
		{TopicRoot, Uncertain, "2026-12", issues + "2531", "move it under a property", noneAtRoot("anyOf")},
		{TopicKeyword, Uncertain, "2026-12", issues + "2061", "move it into the definition",
			eachSchema(repeatsItsDefinition)},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/earendil-works/pi/issues/4138", giveType, all(
			eachSchema(valuesHaveTypes), lacks("enum", prose{"type", "an enum without a type"}, isUntypedEnum))},
		{TopicKeyword, Uncertain, "2026-12", "https://github.com/MoonshotAI/kimi-code/issues/1610", declareNames,
			eachSchema(requiredAreDeclared)},
	}
}

func isUntypedEnum(s schemaAt) bool { return s.Get("enum") != nil && s.Get("type") == nil }
