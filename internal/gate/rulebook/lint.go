package rulebook

func linted(remedy, failing, mended string) Example {
	return Example{Remedy: remedy, Args: "lint", File: "toolprobe.yaml", Failing: contract(failing), Mended: contract(mended)}
}

func listed(remedy, flags, failing, mended string) Example {
	return Example{Remedy: remedy, Args: "lint tools.json" + flags, File: "tools.json", Failing: failing + "\n", Mended: mended + "\n"}
}

func withSeats(schema string) string {
	return `[{"name": "book", "inputSchema": {"type": "object", "additionalProperties": false,` + "\n  " + `"properties": {"seats": ` + schema + `}}}]`
}

const (
	seats      = "args: {seats: integer}"
	emptyInput = `"inputSchema": {"type": "object"}`
	oneTool    = `[{"name": "book", ` + emptyInput + `}]`
	twoTools   = "contract: v1\ntools:\n  - {name: book, description: Book seats., " + seats + "}\n  - {name: "
	withDefs   = "contract: v1\ntools: []\n$defs: {Seats: "
	mockErrors = seats + "; mock_errors:;   - "
	soldOut    = "{name: full, response: {error: sold out}, expected_recovery_contains: later}"
)

func lintExamples() map[string]Example {
	const askTarget = "The finding gives the remedy and its source."
	return map[string]Example{
		"duplicate-tool":      linted("Rename or remove one.", twoTools+"book, description: Cancel., "+seats+"}", twoTools+"cancel, description: Cancel., "+seats+"}"),
		"invalid-tool":        listed("Give it a name.", "", `[{`+emptyInput+`}]`, oneTool),
		"built-in-tool":       listed("Nothing needs doing.", " --verbose", `{"tools": [{"type": "web_search"}]}`, oneTool),
		"misspelt-key":        linted("Correct it, or start it with x- if it is your own.", seats+"; requierd_args: [seats]", seats+"; required_args: [seats]"),
		"unknown-key":         linted("Remove it, or start it with x-.", seats+"; owner: sales", seats+"; x-owner: sales"),
		"ignored-value":       linted("Give it the form that the finding names.", "args: {seats: {type: integer, examples: 2}}", "args: {seats: {type: integer, examples: [2]}}"),
		"empty-description":   linted("Say what the tool does and when to use it.", `description: ""; `+seats, seats),
		"invalid-deprecation": linted("Write the date as YYYY-MM-DD, and name a tool of this contract.", seats+"; deprecated: {sunset: soon}", seats+"; deprecated: {sunset: 2030-01-31}"),

		"missing-args":               linted("Declare them, or say with input_schema that there are none.", "args: {}", "input_schema: {type: object}"),
		"invalid-arg-schema":         linted("Mend what the finding's details name.", "args: {seats: int}", seats),
		"required-arg-missing":       linted("Declare it, or do not require it.", seats+"; required_args: [seat]", seats+"; required_args: [seats]"),
		"required-forbidden-overlap": linted("No call can be valid; take it out of one list.", seats+"; required_args: [seats]; forbidden_args: [seats]", seats+"; required_args: [seats]"),
		"unknown-trigger-field":      linted("Name an argument, with dots for its properties.", seats+`; triggers: ["book {count}"]`, seats+`; triggers: ["book {seats}"]`),
		"invalid-output-schema":      linted("Put the fields under properties.", seats+"; output_schema: {code: string}", seats+"; output_schema: {properties: {code: string}}"),
		"invalid-definition":         linted("Mend what the finding's details name.", withDefs+"int}", withDefs+"integer}"),
		"unresolved-ref":             linted("Point at a schema of the same file.", withDefs+`{$ref: "#/$defs/Cont"}, Count: integer}`, withDefs+`{$ref: "#/$defs/Count"}, Count: integer}`),
		"invalid-default":            linted("Change the default or the schema.", "args: {seats: {minimum: 1, default: 0}}", "args: {seats: {minimum: 1, default: 1}}"),
		"invalid-example":            linted("Change the example or the schema.", "args: {seats: {type: integer, examples: [two]}}", "args: {seats: {type: integer, examples: [2]}}"),
		"unsatisfiable-schema": linted("Find the keywords that contradict each other.",
			"args: {seats: {type: integer, minimum: 9, maximum: 1}}", "args: {seats: {type: integer, minimum: 1, maximum: 9}}"),

		"mock-success-schema-mismatch": linted("The details name each field.",
			seats+"; output_schema: {properties: {code: string}}; mock_success: {code: 17}", seats+"; output_schema: {properties: {code: string}}; mock_success: {code: B17}"),
		"duplicate-mock-error":         linted("Rename or remove one.", mockErrors+soldOut+";   - "+soldOut, mockErrors+soldOut),
		"empty-mock-error-response":    linted("Give what the tool returns.", mockErrors+"{name: full, expected_recovery_contains: later}", mockErrors+soldOut),
		"missing-recovery-expectation": linted("Give text that the agent's next reply must contain.", mockErrors+"{name: full, response: {error: sold out}}", mockErrors+soldOut),

		"provider-name":        listed(askTarget, " --target anthropic", `[{"name": "seats.book", `+emptyInput+`}]`, oneTool),
		"provider-description": listed(askTarget, " --target bedrock", `[{"name": "book", "description": "", `+emptyInput+`}]`, oneTool),
		"provider-root":        listed(askTarget, " --target openai", oneTool, withSeats("{}")),
		"provider-keyword":     listed(askTarget, " --target openai", withSeats(`{"type": "array"}`), withSeats(`{"type": "array", "items": {}}`)),
		"provider-pattern":     listed(askTarget, " --target openai", withSeats(`{"pattern": "^\\p{L}$"}`), withSeats(`{"pattern": "^[A-Z]$"}`)),
		"provider-object":      listed(askTarget, " --target anthropic-strict", withSeats(`{"type": "object"}`), withSeats(`{"type": "object", "additionalProperties": false}`)),
		"provider-size":        listed(askTarget, " --target bedrock", `{"tools": []}`, oneTool),
	}
}
