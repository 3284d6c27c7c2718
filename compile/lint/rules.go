package lint

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/tool/provider"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func errorRule(code, summary string) diag.Rule {
	return diag.Rule{Code: code, Severity: diag.SeverityError, Summary: summary}
}

func warningRule(code, summary string) diag.Rule {
	return diag.Rule{Code: code, Severity: diag.SeverityWarning, Summary: summary}
}

var (
	duplicateTool      = errorRule("duplicate-tool", "Two tools have one name.")
	invalidTool        = errorRule("invalid-tool", "An entry of a tool list is not a tool definition.")
	builtInTool        = diag.Rule{Code: "built-in-tool", Severity: diag.SeverityInfo, Summary: "A provider's own tool was passed over."}
	misspeltKey        = errorRule("misspelt-key", "An unknown key is close to a known one, so its value is being lost. In a tool list, this is a warning.")
	unknownKey         = warningRule("unknown-key", "A contract has a key that means nothing and does not start with x-.")
	ignoredValue       = warningRule("ignored-value", "A field or keyword has no effect as it is written, or cannot be checked.")
	emptyDescription   = warningRule("empty-description", "A tool's description is blank.")
	invalidDeprecation = errorRule("invalid-deprecation", "A sunset is not a date, or replaced_by names no other tool.")

	missingArgs              = warningRule("missing-args", "A tool declares no arguments.")
	invalidArgSchema         = errorRule("invalid-arg-schema", "The schema of an argument is malformed or contradicts itself.")
	requiredArgMissing       = errorRule("required-arg-missing", "A required argument is not declared.")
	requiredForbiddenOverlap = errorRule("required-forbidden-overlap", "An argument is both required and forbidden.")
	unknownTriggerField      = errorRule("unknown-trigger-field", "A placeholder in a trigger names no argument.")
	invalidOutputSchema      = errorRule("invalid-output-schema", "The output schema is malformed, or a contract's is not an object schema.")
	invalidDefinition        = errorRule("invalid-definition", "A schema in the top-level $defs is malformed.")
	unresolvedRef            = errorRule("unresolved-ref", "A reference points at nothing, outside the file, or only at itself.")
	invalidDefault           = warningRule("invalid-default", "A default does not fit its own schema.")
	invalidExample           = warningRule("invalid-example", "An example does not fit its own schema.")
	unsatisfiableSchema      = warningRule("unsatisfiable-schema", "A schema accepts no value at all.")

	mockMismatch           = errorRule("mock-success-schema-mismatch", "mock_success does not fit output_schema, or has a field that it does not declare.")
	duplicateMockError     = errorRule("duplicate-mock-error", "Two mock errors of a tool have one name.")
	emptyMockErrorResponse = warningRule("empty-mock-error-response", "A mock error has no response.")
	missingRecovery        = warningRule("missing-recovery-expectation", "A mock error does not say how the agent should recover.")
)

// Each is a warning where the evidence for the limit is uncertain.
var providerRules = map[provider.Topic]diag.Rule{
	provider.TopicName:        errorRule("provider-name", "A target rejects the name of a tool or a property."),
	provider.TopicDescription: errorRule("provider-description", "A target rejects a tool's description, or its lack of one."),
	provider.TopicRoot:        errorRule("provider-root", "A target rejects the root of a schema."),
	provider.TopicKeyword:     errorRule("provider-keyword", "A target rejects a keyword, or needs one that is missing."),
	provider.TopicPattern:     errorRule("provider-pattern", "A target cannot run a pattern."),
	provider.TopicObject:      errorRule("provider-object", "A target rejects an open object, or an optional property."),
	provider.TopicSize:        errorRule("provider-size", "A schema, or the request as a whole, is past a target's limit."),
}

// Rules returns every rule that [Check] applies.
func Rules() []diag.Rule {
	byCode := func(a, b diag.Rule) int { return cmp.Compare(a.Code, b.Code) }
	return append([]diag.Rule{
		duplicateTool, invalidTool, builtInTool, misspeltKey, unknownKey, ignoredValue, emptyDescription, invalidDeprecation,
		missingArgs, invalidArgSchema, requiredArgMissing, requiredForbiddenOverlap, unknownTriggerField,
		invalidOutputSchema, invalidDefinition, unresolvedRef, invalidDefault, invalidExample, unsatisfiableSchema,
		mockMismatch, duplicateMockError, emptyMockErrorResponse, missingRecovery,
	}, slices.SortedFunc(maps.Values(providerRules), byCode)...)
}
