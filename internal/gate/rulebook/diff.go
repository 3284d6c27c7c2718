package rulebook

import "strings"

func changed(remedy, before, failing, mended string) Example {
	return Example{
		Remedy: remedy, Args: "diff old.yaml toolprobe.yaml", GivenFile: "old.yaml", Given: contract(before),
		File: "toolprobe.yaml", Failing: contract(failing), Mended: contract(mended),
	}
}

// edited is changed where each version differs in one spot of the same lines, marked "%".
func edited(remedy, lines, before, failing, mended string) Example {
	fill := func(spot string) string { return strings.TrimSuffix(strings.ReplaceAll(lines, "%", spot), "; ") }
	return changed(remedy, fill(before), fill(failing), fill(mended))
}

func noted(lines, before, after string) Example {
	e := edited("Nothing needs doing.", lines, before, after, before)
	e.Args += " --verbose"
	return e
}

func diffExamples() map[string]Example {
	const (
		orAccept = ", or approve the change with --accept."
		arg      = "args: {seats: %}"
		extra    = seats + "; %"
		output   = seats + "; output_schema: %"
		field    = seats + "; output_schema: {properties: {code: %}}"
		mock     = mockErrors + "{name: full, response: {error: sold out}%}"
		later    = ", expected_recovery_contains: later"
		noTools  = "contract: v1\ntools: []"
	)
	rejected := edited("The finding gives the remedy and its source.", "args: {seats: integer%}", "", ", $filter: string", ", filter: string")
	rejected.Args += " --target anthropic"
	added := changed("Nothing needs doing.", noTools, seats, noTools)
	added.Args += " --verbose"
	return map[string]Example{
		"removed-tool":            changed("Deprecate it first; its removal is then a warning.", seats, noTools, seats+"; deprecated: {sunset: 2030-01-31}"),
		"removed-arg":             edited("Deprecate it first; its removal is then a warning.", "args: {seats: integer%}", ", note: string", "", ", note: {type: string, deprecated: true}"),
		"added-required-arg":      edited("Keep it optional, with a default"+orAccept, "args: {seats: {type: integer, default: 1}}; %", "", "required_args: [seats]", ""),
		"added-forbidden-arg":     edited("Make sure that no caller sends it, then approve the change with --accept.", extra, "", "forbidden_args: [card]", ""),
		"arg-type-changed":        edited("Take both types"+orAccept, arg, "integer", "string", "{type: [integer, string]}"),
		"arg-narrowed":            edited("Keep taking the old values"+orAccept, arg, "{type: integer, maximum: 9}", "{type: integer, maximum: 6}", "{type: integer, maximum: 12}"),
		"removed-property":        edited("Keep it"+orAccept, output, "{properties: {code: string}}", "{properties: {id: string}}", "{properties: {code: string, id: string}}"),
		"added-required-property": edited("Keep it optional"+orAccept, "args: {rider: {properties: {name: string}%}}", "", ", required: [name]", ""),
		"added-items-schema":      edited("Leave the items open"+orAccept, arg, "array", "{items: integer}", "{type: array, description: Seat numbers.}"),
		"ignored-property": edited("Keep its own alternative taking the old values"+orAccept,
			"args:;   seat:;     anyOf:;       - {type: object, properties: {id: %}, required: [id]};       - {type: object, properties: {near: string}}",
			"string", "integer", "{type: [string, integer]}"),
		"removed-trigger": edited("Keep it beside the new one"+orAccept, seats+"; triggers: [%]", "book a seat", "reserve a seat", "book a seat, reserve a seat"),

		"output-type-changed":          edited("Return the new type in a new field"+orAccept, field, "string", "integer", "string, number: integer"),
		"output-widened":               edited("Prepare the readers first, then approve the change with --accept.", field, "{enum: [held, paid]}", "{enum: [held, paid, lost]}", "{enum: [paid]}"),
		"removed-required-property":    edited("Keep returning it"+orAccept, seats+"; output_schema: {properties: {code: string}%}", ", required: [code]", "", ", required: [code]"),
		"removed-items-schema":         edited("Keep describing the items"+orAccept, field, "{items: string}", "array", "{items: string, minItems: 1}"),
		"added-closed-output-property": edited("Clients that cached the old schema will refuse the result. Leave it out"+orAccept, seats+"; output_schema: {properties: {code: string%}, additionalProperties: false}", "", ", price: number", ""),

		"removed-recovery": edited("Keep it"+orAccept, mock, later, "", later),
		"changed-recovery": edited("Keep the text"+orAccept, mock, later, ", expected_recovery_contains: sorry", later),
		"unproven-change":  edited("Say it without what the finding names"+orAccept, arg, `{pattern: '^(a+)\1$'}`, "{pattern: '^(aa)+$'}", "{pattern: '^a+$'}"),
		"earlier-sunset":   edited("Keep the date, or move it later.", seats+"; deprecated: {sunset: %}", "2999-06-01", "2999-01-01", "2999-12-01"),
		"newly-rejected":   rejected,

		"removed-required-arg":  edited("Check that the tool copes without it.", extra, "required_args: [seats]", "", "required_args: [seats]"),
		"removed-forbidden-arg": edited("Check that the ban is meant to end.", extra, "forbidden_args: [card]", "", "forbidden_args: [card]"),
		"removed-mock-error":    edited("Check that the tool can no longer fail this way.", seats+"; mock_errors: [%]", "{name: full, response: {error: sold out}}", "", soldOut),
		"changed-default":       edited("Check the callers that leave it out.", arg, "{default: 1}", "{default: 2}", "{default: 1, examples: [2]}"),
		"changed-format":        edited("Formats are not validated here, but the tool may enforce one.", "args: {day: %}", "string", "{type: string, format: date}", "{type: string, examples: [2030-01-31]}"),
		"less-safe-hint":        edited("Put the new behaviour in a new tool, if clients approve this one by its hints.", seats+"; annotations: {%}", "readOnlyHint: true", "", "readOnlyHint: true"),
		"schema-collapsed":      edited("Check the generator and its dependencies.", arg, "integer", "{}", "number"),

		"added-tool":          added,
		"added-arg":           noted("args: {seats: integer%}", "", ", note: string"),
		"added-property":      noted(field, "string", "string, price: number"),
		"added-output-schema": noted(extra, "", "output_schema: {properties: {code: string}}"),
		"added-trigger":       noted(extra, "", "triggers: [book a seat]"),
		"arg-widened":         noted(arg, "integer", "number"),
		"output-narrowed":     noted(field, "number", "integer"),
		"changed-description": noted("description: %; "+seats, "Book seats.", "Book seats on a train."),
		"changed-annotation":  noted(extra, "", "title: Booking"),
		"changed-mock":        noted(extra, "", "mock_success: {}"),
		"changed-deprecation": noted(extra, "", "deprecated: true"),
		"respelt-schema":      noted(arg, "{type: integer, minimum: 1}", "{type: integer, exclusiveMinimum: 0}"),
	}
}
