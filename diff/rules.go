package diff

import "github.com/toolprobe/toolprobe/schema/diag"

func breaking(code, summary string) diag.Rule {
	return diag.Rule{Code: code, Severity: diag.SeverityError, Summary: summary}
}

func risky(code, summary string) diag.Rule {
	return diag.Rule{Code: code, Severity: diag.SeverityWarning, Summary: summary}
}

func harmless(code, summary string) diag.Rule {
	return diag.Rule{Code: code, Severity: diag.SeverityInfo, Summary: summary}
}

var (
	removedTool           = breaking("removed-tool", "A tool is gone.")
	removedArg            = breaking("removed-arg", "An argument is gone, so a call that carries it is refused or ignored in silence.")
	addedRequiredArg      = breaking("added-required-arg", "An argument is newly required.")
	addedForbiddenArg     = breaking("added-forbidden-arg", "An argument is newly forbidden.")
	argTypeChanged        = breaking("arg-type-changed", "An argument, or a part of one, no longer takes a type that it took.")
	argNarrowed           = breaking("arg-narrowed", "An argument no longer takes a value that it took.")
	removedProperty       = breaking("removed-property", "A declared property of an argument or of the output is gone.")
	addedRequiredProperty = breaking("added-required-property", "A property inside an argument is newly required.")
	addedItemsSchema      = breaking("added-items-schema", "An array argument that took any items now restricts them.")
	ignoredProperty       = breaking("ignored-property", "A value stays valid only through another alternative of a union, which ignores a property that it carries.")
	removedTrigger        = breaking("removed-trigger", "A trigger is gone.")

	outputTypeChanged       = breaking("output-type-changed", "A part of the output can have a type that it could not.")
	outputWidened           = breaking("output-widened", "A part of the output can have a value that it could not.")
	removedRequiredProperty = breaking("removed-required-property", "A property that every result had may now be missing.")
	removedItemsSchema      = breaking("removed-items-schema", "An array in the output no longer says what its items are.")
	addedClosedProperty     = breaking("added-closed-output-property", "An output that promised to have no other properties has gained one.")

	removedRecovery = breaking("removed-recovery", "A mock error's recovery expectation is gone.")
	changedRecovery = breaking("changed-recovery", "A mock error expects another recovery text.")
	unprovenChange  = breaking("unproven-change", "A schema changed, and neither a proof of compatibility nor a breaking example was found.")

	earlierSunset      = breaking("earlier-sunset", "The date on which a deprecated tool or argument may go was moved earlier, or dropped.")
	rejectedByProvider = breaking("newly-rejected", "A provider named with --target took the tool before, or the tool is new, and now rejects it.")

	removedRequiredArg  = risky("removed-required-arg", "An argument is no longer required.")
	removedForbiddenArg = risky("removed-forbidden-arg", "An argument is no longer forbidden.")
	removedMockError    = risky("removed-mock-error", "A mock error without a recovery expectation is gone.")
	changedDefault      = risky("changed-default", "An argument's default changed, so calls that leave it out may behave differently.")
	changedFormat       = risky("changed-format", "An argument gained or changed a format, or the output lost or changed one.")
	lessSafeHint        = risky("less-safe-hint", "A tool is no longer read-only, or has become destructive.")
	schemaCollapsed     = risky("schema-collapsed", "An argument schema now accepts anything, as after a broken upgrade of a generator.")

	addedTool          = harmless("added-tool", "A tool is new.")
	addedArg           = harmless("added-arg", "An optional argument is new.")
	addedProperty      = harmless("added-property", "An optional property of an argument, or a property of the output, is new.")
	addedOutputSchema  = harmless("added-output-schema", "A tool declares its output for the first time.")
	addedTrigger       = harmless("added-trigger", "A trigger is new.")
	argWidened         = harmless("arg-widened", "An argument takes values that it did not.")
	outputNarrowed     = harmless("output-narrowed", "The output promises more than it did.")
	changedDescription = harmless("changed-description", "A description changed. It breaks no call, but it steers the model.")
	changedAnnotation  = harmless("changed-annotation", "A title, a hint or another annotation changed.")
	changedMock        = harmless("changed-mock", "A mock was added or changed.")
	changedDeprecation = harmless("changed-deprecation", "A tool or an argument was deprecated, or its deprecation changed without harm.")
	respeltSchema      = harmless("respelt-schema", "A schema is written differently, with no effect on callers.")
)

// Rules returns every rule that [Compare] applies.
func Rules() []diag.Rule {
	return []diag.Rule{
		removedTool, removedArg, addedRequiredArg, addedForbiddenArg, argTypeChanged, argNarrowed, removedProperty,
		addedRequiredProperty, addedItemsSchema, ignoredProperty, removedTrigger, outputTypeChanged, outputWidened, removedRequiredProperty,
		removedItemsSchema, addedClosedProperty, removedRecovery, changedRecovery, unprovenChange, earlierSunset, rejectedByProvider,
		removedRequiredArg, removedForbiddenArg, removedMockError, changedDefault, changedFormat, lessSafeHint, schemaCollapsed,
		addedTool, addedArg, addedProperty, addedOutputSchema, addedTrigger, argWidened, outputNarrowed,
		changedDescription, changedAnnotation, changedMock, changedDeprecation, respeltSchema,
	}
}
