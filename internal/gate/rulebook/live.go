package rulebook

func verifyExamples() map[string]Example {
	return map[string]Example{"unlisted-tool": {
		Remedy: "Review the tool, then add it with toolprobe import.", Args: "verify -- toolprobe mock server.yaml",
		GivenFile: "server.yaml", Given: contract(seats), File: "toolprobe.yaml", Failing: contract("contract: v1\ntools: []"), Mended: contract(seats),
	}}
}

func replayExamples() map[string]Example {
	call := func(tool, args string) string {
		return `{"type": "tool_use", "id": "1", "name": "` + tool + `", "input": ` + args + "}\n"
	}
	result := func(value string) string {
		return `{"type": "tool_result", "tool_use_id": "1", "content": ` + value + "}\n"
	}
	reply := func(text string) string { return `{"role": "assistant", "content": "` + text + "\"}\n" }
	good, failure := call("book", `{"seats": 2}`), result(`{"error": "sold out"}`)
	logged := func(remedy, flags, failing, mended string) Example {
		return Example{
			Remedy: remedy, Args: "replay calls.jsonl" + flags, File: "calls.jsonl", Failing: failing, Mended: mended, GivenFile: "toolprobe.yaml",
			Given: contract("forbidden_args: [card]; output_schema: {properties: {code: string}}; " + mockErrors + soldOut),
		}
	}
	const steerModel = "Mend the description that led the model there, or the contract."
	return map[string]Example{
		"unknown-tool":           logged(steerModel, "", call("reserve", "{}"), good),
		"invalid-call":           logged(steerModel, "", call("book", `{"seats": "two"}`), good),
		"undeclared-arg":         logged(steerModel, "", call("book", `{"count": 2}`), good),
		"forbidden-arg":          logged("Find out where the model got it from.", "", call("book", `{"card": "1234"}`), good),
		"invalid-result":         logged("Mend the tool, or the contract.", "", good+result(`{"code": 17}`), good+result(`{"code": "B17"}`)),
		"failed-recovery":        logged("Mend the agent's prompt.", "", good+failure+reply("Done!"), good+failure+reply("It is full; try later.")),
		"damaged-log-line":       logged("Check what writes the log.", "", `{"type": "tool_u`+"\n"+good, good),
		"unexercised-tool":       logged("Add a scenario that needs it.", " --verbose", call("reserve", "{}"), good),
		"unexercised-mock-error": logged("Play it with toolprobe mock --fail.", " --verbose", good, good+failure),
	}
}
