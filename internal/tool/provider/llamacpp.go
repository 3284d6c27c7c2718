package provider

import (
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

func isAnchored(pattern string) bool {
	return strings.HasPrefix(pattern, "^") && strings.HasSuffix(pattern, "$")
}

// hasEscapeBeyondGBNF finds the escapes that llama.cpp copies into a grammar that has none such.
func hasEscapeBeyondGBNF(pattern string) bool {
	for _, rest := range strings.Split(strings.ReplaceAll(pattern, `\\`, ""), `\`)[1:] {
		if strings.IndexAny(rest, "dDwWsSbB/") == 0 {
			return true
		}
	}
	return false
}

func mendForLlamaCpp(w *writer, s *jsonvalue.Object, pointer []string) {
	isTaken := func(pattern string) bool { return isAnchored(pattern) && !hasEscapeBeyondGBNF(pattern) }
	inTurn(withPatterns(isTaken), withoutBooleans)(w, s, pointer)
}

func repeatsLittle(c *checker, s schemaAt) {
	for _, keyword := range []string{"minLength", "maxLength", "minItems", "maxItems"} {
		if bound := s.Get(keyword); bound != nil {
			if n, _ := strconv.ParseFloat(bound.Text, 64); n >= 2000 {
				c.rejectIn(s, keyword, "a %s of 2,000 or more", keyword)
			}
		}
	}
}

func llamaCppLimits() []Limit {
	const (
		repository = "https://github.com/ggml-org/llama.cpp/"
		converter  = repository + "blob/011c6c3/common/json-schema-to-grammar.cpp"
	)
	isLoose := func(s schemaAt) bool { return s.Get("pattern") != nil && !isAnchored(s.Get("pattern").Str()) }
	hasEscape := func(s schemaAt) bool { return hasEscapeBeyondGBNF(s.Get("pattern").Str()) }
	// An empty schema is taken for any value, and one with properties or items for an object or an array.
	isUnrecognised := func(s schemaAt) bool {
		return isUntypedValue(s) && s.Len() > 0 &&
			either(s.Node, "properties", "items", "prefixItems", "pattern") == nil
	}
	return []Limit{
		{TopicPattern, Documented, "2026-12", converter, "put ^ and $ round it, with .* where any text may stand",
			lacks("pattern", prose{"anchors", "a pattern that does not start with ^ and end with $"}, isLoose)},
		{TopicPattern, Reported, "2026-12", repository + "issues/27580 and 27397",
			`write the characters out, as [0-9] for \d`,
			lacks("pattern", prose{"escape", `a pattern with \d, \w, \s, \b, their capitals or \/`}, hasEscape)},
		{TopicKeyword, Reported, "2026-12", "https://github.com/mezmo/aura/issues/358", replaceBool,
			noBooleansUnder(valueKeywords...)},
		{TopicKeyword, Uncertain, "2026-12", repository + "issues/19716", giveType,
			lacks("type", prose{"type", noType}, isUnrecognised)},
		{TopicKeyword, Uncertain, "2026-12", repository + "pull/28469",
			checkInTool + "; builds since September 2026 take a large maximum",
			eachSchema(repeatsLittle)},
		{TopicRewrite, Documented, "2026-12", converter, checkInTool, does("misread", patternsLack(lookaround))},
	}
}
