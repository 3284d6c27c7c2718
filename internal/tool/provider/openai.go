package provider

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

var (
	openAIRootKeywords = []string{"oneOf", "anyOf", "allOf", "enum", "not"}
	openAIFormats      = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
)

var openAIStrict = &strictMode{
	allRequired: true, recursion: true, formats: openAIFormats,
	keepsRegexp: lacking(slices.Concat(beyondPython, []regexpFeature{lookaround})...),
	keepsLimit: func(l canon.Limit) bool {
		return l.Bound.Governs() == canon.Number || l.Bound == canon.MinItems || l.Bound == canon.MaxItems
	},
	mend: inTurn(withoutEnums("a line break", textWith("\n")), withoutEnums("a double quote", textWith(`"`)),
		withoutOddConst),
}

// breaksLiteral holds for a text that OpenAI's grammar cannot spell.
func breaksLiteral(text string) bool { return strings.ContainsAny(text, "\"\n") }

func withoutOddConst(w *writer, s *jsonvalue.Object, pointer []string) {
	value, _ := s.Get("const")
	if text, _ := value.(string); breaksLiteral(text) {
		s.Take("const")
		s.Set("type", "string")
		w.lose(pointer, "'const', since it has a line break or a double quote")
	}
}

var openAIChatFormat = &Format{
	Format: model.Format{Name: "openai"}, provider: "openai", strict: openAIStrict, wrap: inTools,
	read: func(entry *source.Node) (model.Definition, bool) {
		return openAIFunction(entry.Get("function")), entry.Get("function").Is(source.Mapping)
	},
	write: func(w *writer) jsonvalue.Object {
		function := w.nameAndDescription()
		function.Add("parameters", w.openAIParameters())
		w.addStrict(&function)
		w.loseOutput()
		return jsonvalue.Object{{Key: "type", Value: "function"}, {Key: "function", Value: function}}
	},
}

var openAIResponsesFormat = &Format{
	Format: model.Format{Name: "openai-responses"}, provider: "openai", strict: openAIStrict, wrap: inTools,
	writesOutput: true,
	read: func(entry *source.Node) (model.Definition, bool) {
		return openAIFunction(entry), entry.Get("type").Str() == "function"
	},
	write: func(w *writer) jsonvalue.Object {
		entry := append(jsonvalue.Object{{Key: "type", Value: "function"}}, w.nameAndDescription()...)
		entry.Add("parameters", w.openAIParameters())
		entry.Add("strict", w.strict != nil) // Left out, it would turn strict wherever it can.
		w.addOutput(&entry, "output_schema")
		return entry
	},
}

func openAIFunction(function *source.Node) model.Definition {
	return model.Definition{
		Source: function, Input: either(function, "parameters"), Output: either(function, "output_schema"),
		Strict: isTrue(function.Get("strict")),
	}
}

// customTool reads a tool that takes free text. The format is nil for any other entry.
func customTool(entry *source.Node) (model.Definition, *Format) {
	if entry.Get("type").Str() != "custom" {
		return model.Definition{}, nil
	}
	d, format := model.Definition{Source: entry, TakesText: true}, openAIResponsesFormat
	if wrapped := entry.Get("custom"); wrapped.Is(source.Mapping) {
		d.Source, format = wrapped, openAIChatFormat
	}
	written := either(d.Source, "format")
	if written == nil || (written.Get("type").Str() == "text" && written.Len() == 1) {
		return d, format
	}
	// Chat wraps the syntax and the definition once more than Responses does.
	d.Grammar = new(*written)
	if wrapped := written.Get("grammar"); wrapped.Is(source.Mapping) {
		drop(d.Grammar, "grammar")
		d.Grammar.Add(wrapped.Items()...)
	}
	return d, format
}

func (w *writer) openAIParameters() jsonvalue.Object {
	mend := inTurn(withItems, withPatterns(lacking(beyondPython...)), w.mend)
	return canon.Rewrite(w.arguments(openAIRootKeywords...), mend.by(w))
}

func rootHasProperties(c *checker, root schemaAt) {
	if root.hasType("object") && root.Get("properties").Absent() {
		c.rejectIn(root, "type", "a root object without 'properties'")
	}
}

func shortDescription(c *checker, tool *model.Definition) {
	if description := tool.Source.Get("description"); utf8.RuneCountInString(description.Str()) > 1024 {
		c.reject(description, "description", "a description of over 1,024 characters").fault = longText
	}
}

func everyPropertyRequired(c *checker, s schemaAt) {
	optional := slices.DeleteFunc(s.Get("properties").Keys(), s.requires())
	if len(optional) > 0 {
		const fault = "properties that are not required"
		c.rejectIn(s, "required", fault+": %s", spell.QuoteAll(optional)).fault = fault
	}
}

const besideRef = "a keyword beside '$ref'"

func refStandsAlone(c *checker, s schemaAt) {
	for _, key := range s.Keys() {
		if s.Get("$ref") != nil && !slices.Contains([]string{"$ref", "$defs", "definitions", "$schema"}, key) {
			c.rejectIn(s, key, "%s beside '$ref'", spell.Quote(key)).fault = besideRef
		}
	}
}

// refersToTop finds what zod-to-json-schema and .NET write for a type that is used twice: a reference to its first use.
func refersToTop(c *checker, s schemaAt) {
	reference := s.Get("$ref").Str()
	steps := strings.Split(reference, "/")
	if steps[0] == "#" && len(steps) > 1 && (len(steps) != 3 || !canon.HoldsDefinitions(steps[1])) {
		c.rejectIn(s, "$ref", "a reference to what is not a definition at the root: %s", prose{words: spell.Quote(reference)}).fault = innerRef
	}
}

func characters(texts ...source.Node) (n int) {
	for _, text := range texts {
		n += utf8.RuneCountInString(text.Text)
	}
	return n
}

func enumOf(s schemaAt) []source.Node {
	if enum := s.Get("enum"); enum.Is(source.List) {
		return enum.Items()
	}
	return nil
}

func namedCharacters(s schemaAt) int {
	n := characters(enumOf(s)...) + utf8.RuneCountInString(s.Get("const").Str())
	for _, name := range slices.Concat(s.Get("properties").Keys(), s.Get("$defs").Keys(), s.Get("definitions").Keys()) {
		n += utf8.RuneCountInString(name)
	}
	return n
}

func atMostInSchema(most int, what string, count func(schemaAt) int) check {
	return eachRoot(input, func(c *checker, root schemaAt) {
		if total := sumOver(count)(c.tool); total > most {
			c.rejectIn(root, "", "a schema with %d %s; the limit is %d", total, prose{words: what}, most)
		}
	})
}

func longEnums(c *checker, s schemaAt) {
	if values := enumOf(s); len(values) > 250 && characters(values...) > 15_000 {
		c.rejectIn(s, "enum", "an enum of over 250 values with over 15,000 characters")
	}
}

// nestedAtMost counts objects inside objects, through references but not round a cycle.
func nestedAtMost(most int) check {
	return eachRoot(input, func(c *checker, root schemaAt) {
		known := map[*source.Node]int{}
		var depth func(s schemaAt) int
		depth = func(s schemaAt) (deepest int) {
			if n, ok := known[s.Node]; ok || s.Node == nil {
				return n
			}
			known[s.Node] = 0
			deepest = depth(schemaAt{Node: c.refTarget(root, s)})
			for child := range s.children {
				if !canon.HoldsDefinitions(child.tokens[0]) {
					deepest = max(deepest, depth(child))
				}
			}
			if s.isObject() {
				deepest++
			}
			known[s.Node] = deepest
			return deepest
		}
		if n := depth(root); n > most {
			c.rejectIn(root, "", "objects nested %d deep; the limit is %d", n, most)
		}
	})
}

const (
	openAITypes     = "https://github.com/openai/openai-python/tree/e43b422/src/openai/types"
	openAIGuide     = "https://developers.openai.com/api/docs/guides/structured-outputs"
	openAIConverter = "https://github.com/openai/openai-node/blob/7b7d6ca/src/lib/transform.ts"

	objectRoot        = `write the root out, with "type": "object" and its "properties"`
	requireOrNull     = "require them, and allow null with anyOf"
	oneStrictItemType = oneItemType + ", and check their order in the tool"
	checkCall         = "remove it, and check the call in the tool"
	mergeIntoRoot     = "merge its members into the root"
	mergeMembers      = "merge its members into one schema"
	useAnyOf          = "below the root, use anyOf"
)

func openAILimits() []Limit {
	longestName := func(tool *model.Definition) int {
		if tool.Namespace != "" {
			return 128
		}
		return 64
	}
	return []Limit{
		{TopicName, Documented, "2026-08", openAITypes, "rename the tool", namesMatch("[A-Za-z0-9_-]+", longestName)},
		{TopicRoot, Reported, "2026-08", "https://github.com/chatanywhere/GPT_API_free/issues/403", objectRoot,
			rootIsObject(input)},
		{TopicRoot, Reported, "2026-08", "https://github.com/cecli-dev/cecli/issues/281", "move it under a property",
			noneAtRoot("oneOf", "anyOf")},
		{TopicRoot, Reported, "2026-08", "https://github.com/cecli-dev/cecli/issues/281", mergeIntoRoot,
			noneAtRoot("allOf")},
		{TopicRoot, Reported, "2026-08", "https://github.com/cecli-dev/cecli/issues/281", checkCall,
			noneAtRoot("enum", "not")},
		{TopicRoot, Reported, "2026-08", "https://github.com/containers/kubernetes-mcp-server/issues/340",
			`add "properties": {}`, eachRoot(input, rootHasProperties)},
		{TopicKeyword, Reported, "2026-08", "https://github.com/Automattic/wordpress-mcp/issues/103", typeItems,
			eachSchema(arraysHaveItems)},
		{TopicKeyword, Reported, "2026-12", "https://github.com/vercel/ai/issues/2271", oneItemType,
			eachSchema(noTuples)},
		{TopicPattern, Reported, "2026-08", "https://github.com/BerriAI/litellm/pull/40485",
			"write it so that Python's re compiles it", patternsLack(beyondPython...)},
		{TopicSize, Reported, "2026-08", "https://github.com/musistudio/claude-code-router/issues/686", sendFewer,
			atMostInRequest(128, "tools", once)},
		{TopicPattern, Uncertain, "2026-08", "https://github.com/cline/cline/pull/14019", checkInTool,
			patternsLack(lookaround)},
		{TopicKeyword, Uncertain, "2026-08", "https://github.com/vercel/ai/pull/20621", checkInTool,
			noKeywords("propertyNames")},
		{TopicDescription, Uncertain, "2026-08", "https://github.com/janwilmake/openapi-mcp-server/issues/23",
			"shorten it", eachTool(shortDescription)},
	}
}

func openAIStrictLimits() []Limit {
	const (
		untyped  = "https://github.com/can1357/oh-my-pi/issues/211"
		literals = "https://community.openai.com/t/limitations-on-enum-values-in-structured-outputs/984464"
	)
	hasOddConst := func(s schemaAt) bool { return breaksLiteral(s.Get("const").Str()) }
	return []Limit{
		{TopicObject, Documented, "2026-08", openAIGuide, `add "additionalProperties": false`,
			eachSchema(objectsAreClosed)},
		{TopicObject, Documented, "2026-08", openAIGuide, requireOrNull, eachSchema(everyPropertyRequired)},
		{TopicKeyword, Documented, "2026-08", openAIGuide, mergeMembers, noKeywords("allOf")},
		{TopicKeyword, Documented, "2026-08", openAIGuide, checkInTool,
			noKeywords("not", "if", "then", "else", "dependentRequired", "dependentSchemas", "dependencies")},
		{TopicKeyword, Documented, "2026-08", openAIGuide,
			"remove it, or use one of " + strings.Join(openAIFormats, ", "), formatsAmong(openAIFormats...)},
		{TopicKeyword, Documented, "2026-08", openAIConverter, checkInTool, noKeywords(
			"uniqueItems", "contains", "minContains", "maxContains", "prefixItems", "patternProperties",
			"propertyNames", "minProperties", "maxProperties",
			"unevaluatedItems", "unevaluatedProperties", "contentEncoding", "contentMediaType", "$anchor",
			"$dynamicAnchor", "$dynamicRef")},
		{TopicKeyword, Documented, "2026-08", openAIConverter, oneStrictItemType, eachSchema(noTuples)},
		{TopicKeyword, Reported, "2026-12", untyped, giveType, eachSchema(valuesHaveTypes)},
		{TopicKeyword, Reported, "2026-12", untyped, replaceBool, noBooleansUnder(valueKeywords...)},
		{TopicKeyword, Reported, "2026-12", literals, typeForEnum, all(
			enumsLack(prose{"break", "an enum value with a line break"}, textWith("\n")),
			enumsLack(prose{"quote", "an enum value with a double quote"}, textWith(`"`)),
			lacks("const", prose{"const", "a constant with a line break or a double quote"}, hasOddConst))},
		{TopicKeyword, Reported, "2026-12", "https://github.com/dotnet/extensions/issues/6918", moveToDefs,
			eachSchema(refersToTop)},
		{TopicKeyword, Reported, "2026-08", "https://github.com/openai/openai-agents-python/pull/1884", useAnyOf,
			noKeywords("oneOf")},
		{TopicPattern, Reported, "2026-08", "https://github.com/vercel/ai/pull/21037", checkInTool,
			patternsLack(lookaround)},
		{TopicKeyword, Reported, "2026-08",
			"https://community.openai.com/t/allow-annotation-only-keywords-like-description-title-and-examples-for-ref-keywords-when-using-json-structured-output/1374904",
			"move it into the definition, or wrap the reference in anyOf", eachSchema(refStandsAlone)},
		{TopicSize, Documented, "2026-08", openAIGuide, "make the schema smaller", all(
			atMostInSchema(5000, "properties", func(s schemaAt) int { return len(s.Get("properties").Keys()) }),
			atMostInSchema(1000, "enum values", func(s schemaAt) int { return len(enumOf(s)) }),
			atMostInSchema(120_000, "characters in names and values", namedCharacters),
			eachSchema(longEnums), nestedAtMost(10))},
		{TopicKeyword, Uncertain, "2026-08", openAIConverter, checkInTool,
			noKeywords("minLength", "maxLength", "default")},
	}
}
