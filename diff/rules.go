package diff

import (
	"github.com/toolprobe/toolprobe/diff/rules"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

var book = &finding.Book{Files: rules.Files}

var (
	removedTool             = book.Rule("removed-tool")
	removedArg              = book.Rule("removed-arg")
	addedRequiredArg        = book.Rule("added-required-arg")
	addedForbiddenArg       = book.Rule("added-forbidden-arg")
	argTypeChanged          = book.Rule("arg-type-changed")
	argNarrowed             = book.Rule("arg-narrowed")
	removedProperty         = book.Rule("removed-property")
	addedRequiredProperty   = book.Rule("added-required-property")
	addedItemsSchema        = book.Rule("added-items-schema")
	ignoredProperty         = book.Rule("ignored-property")
	removedTrigger          = book.Rule("removed-trigger")
	outputTypeChanged       = book.Rule("output-type-changed")
	outputWidened           = book.Rule("output-widened")
	removedRequiredProperty = book.Rule("removed-required-property")
	removedItemsSchema      = book.Rule("removed-items-schema")
	addedClosedProperty     = book.Rule("added-closed-output-property")
	removedRecovery         = book.Rule("removed-recovery")
	changedRecovery         = book.Rule("changed-recovery")
	unprovenChange          = book.Rule("unproven-change")
	unreadChange            = book.Rule("unread-change")
	refusedCalls            = book.Rule("refused-calls")
	earlierSunset           = book.Rule("earlier-sunset")
	rejectedByProvider      = book.Rule("newly-rejected")

	removedRequiredArg  = book.Rule("removed-required-arg")
	removedForbiddenArg = book.Rule("removed-forbidden-arg")
	removedMockError    = book.Rule("removed-mock-error")
	changedDefault      = book.Rule("changed-default")
	changedFormat       = book.Rule("changed-format")
	lessSafeHint        = book.Rule("less-safe-hint")
	schemaCollapsed     = book.Rule("schema-collapsed")
	lostDescriptions    = book.Rule("lost-descriptions")

	addedTool           = book.Rule("added-tool")
	addedArg            = book.Rule("added-arg")
	addedProperty       = book.Rule("added-property")
	addedOutputSchema   = book.Rule("added-output-schema")
	addedTrigger        = book.Rule("added-trigger")
	argWidened          = book.Rule("arg-widened")
	outputNarrowed      = book.Rule("output-narrowed")
	changedDescription  = book.Rule("changed-description")
	changedInstructions = book.Rule("changed-instructions")
	changedAnnotation   = book.Rule("changed-annotation")
	changedField        = book.Rule("changed-field")
	changedMock         = book.Rule("changed-mock")
	changedDeprecation  = book.Rule("changed-deprecation")
	respeltSchema       = book.Rule("respelt-schema")
)

// Rules returns every rule that [Compare] applies.
func Rules() []diag.Rule { return finding.Public(book.Rules()) }
