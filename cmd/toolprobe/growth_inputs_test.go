package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
)

// An object is a JSON object.
type object = map[string]any

func listOf[T any](n int, item func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// objectOf has the keys PREFIX0, PREFIX1 and so on.
func objectOf[T any](prefix string, n int, value func(i int) T) object {
	members := object{}
	for i := range n {
		members[fmt.Sprint(prefix, i)] = value(i)
	}
	return members
}

func namesOf(prefix string, n int) []string {
	return listOf(n, func(i int) string { return fmt.Sprint(prefix, i) })
}

func atMost(most int) object { return object{"type": "integer", "maximum": most} }

func holding(properties object) object { return object{"type": "object", "properties": properties} }

func refTo(prefix string, i int) object { return object{"$ref": fmt.Sprint("#/$defs/", prefix, i)} }

func with(base object, key string, value any) object {
	copied := maps.Clone(base)
	copied[key] = value
	return copied
}

// toolOf is the contract's entry for the tool "tI".
func toolOf(i int, args object) object {
	return object{"name": fmt.Sprint("t", i), "description": "A tool.", "args": args}
}

func contractOf(tools ...object) object { return object{"contract": "v1", "tools": tools} }

// listedTool is MCP's entry for the tool "tI".
func listedTool(i int, input object) object {
	return object{"name": fmt.Sprint("t", i), "description": "A tool.", "inputSchema": input}
}

// session is what a client sends to call the tool "t0" with each of calls. It is also a log.
func session(calls ...object) string {
	var lines strings.Builder
	send := func(message object) { lines.WriteString(asJSON(with(message, "jsonrpc", "2.0")) + "\n") }
	hello := object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "c", "version": "1"}}
	send(object{"id": 0, "method": "initialize", "params": hello})
	send(object{"method": "notifications/initialized"})
	for i, args := range calls {
		send(object{"id": i + 1, "method": "tools/call", "params": object{"name": "t0", "arguments": args}})
	}
	return lines.String()
}

// narrowing makes two versions of a contract and of a tool list, in which a maximum goes from 9 to 8.
func narrowing(version func(most int) (contract object, list []object), call object) inputs {
	oldContract, oldList := version(9)
	newContract, newList := version(8)
	return inputs{
		"old.json": oldContract, "new.json": newContract,
		"list.json": oldList, "newlist.json": newList,
		"stdin": session(call),
	}
}

// oneTool is [narrowing] for a tool whose results are like its calls.
func oneTool(args func(most int) object, defs, call object) inputs {
	return narrowing(func(most int) (object, []object) {
		schema := holding(args(most))
		contract := contractOf(with(toolOf(0, args(most)), "output_schema", schema))
		if defs != nil {
			contract["$defs"], schema = defs, with(schema, "$defs", defs)
		}
		return contract, []object{with(listedTool(0, schema), "outputSchema", schema)}
	}, call)
}

func removedTools(n int) inputs {
	tools := listOf(n+1, func(i int) object { return toolOf(i, object{"a": "string"}) })
	return inputs{"old.json": contractOf(tools...), "new.json": contractOf(tools[0])}
}

func overrides(n int) inputs {
	files, rules := removedTools(n), object{"removed-tool": "info"}
	files["toolprobe.config.yaml"] = object{"config": "v1", "overrides": listOf(n, func(i int) object {
		if i%2 == 0 {
			return object{"tool": fmt.Sprint("t", i+1), "rules": rules}
		}
		return object{"path": fmt.Sprint("tools.t", i+1), "rules": rules}
	})}
	return files
}

// longReason has an approval already, which is written again with the next.
func longReason(n int) inputs {
	files := removedTools(1)
	const approval = "accepted:\n  - code: removed-tool\n    id: 0123456789abcdef\n    reason: >-\n      "
	files["toolprobe.config.yaml"] = approval + strings.Repeat("word ", n) + "end\n"
	return files
}

func description(piece string) func(int) inputs {
	return func(n int) inputs {
		return oneTool(func(most int) object {
			return object{"a": with(atMost(most), "description", fmt.Sprint(strings.Repeat(piece, n), most))}
		}, nil, object{})
	}
}

func definitions(n int) object {
	return objectOf("Def", n, func(i int) object { return holding(object{"count": atMost(i + 1)}) })
}

func flatDefinitions(n int) inputs {
	return oneTool(func(most int) object {
		return with(objectOf("arg", n, func(i int) object { return refTo("Def", i) }), "a", atMost(most))
	}, definitions(n), objectOf("arg", n, func(int) object { return object{"count": 1} }))
}

// rejectedDefinitions has a pattern that some providers refuse in each definition and in each argument.
func rejectedDefinitions(n int) inputs {
	text := func(int) object { return object{"type": "string", "pattern": "^(?!-)"} }
	return oneTool(func(int) object {
		args := objectOf("arg", n, func(i int) object { return refTo("Def", i) })
		maps.Copy(args, objectOf("text", n, text))
		return args
	}, objectOf("Def", n, text), object{})
}

func definitionPerTool(n int) inputs {
	defs := definitions(n)
	return narrowing(func(most int) (object, []object) {
		args := func(i int) object { return object{"a": atMost(most), "b": refTo("Def", i)} }
		contract := contractOf(listOf(n, func(i int) object { return toolOf(i, args(i)) })...)
		return with(contract, "$defs", defs), listOf(n, func(i int) object {
			name := fmt.Sprint("Def", i)
			return listedTool(i, with(holding(args(i)), "$defs", object{name: defs[name]}))
		})
	}, object{"a": 1})
}

// sameNamedDefinitions gives each tool a definition of its own, under one name.
func sameNamedDefinitions(n int) inputs {
	return narrowing(func(most int) (object, []object) {
		input := func(i int) object {
			defs := object{"Def0": holding(object{"count": atMost(i)})}
			return with(holding(object{"a": atMost(most), "b": refTo("Def", 0)}), "$defs", defs)
		}
		return contractOf(listOf(n, func(i int) object {
			return object{"name": fmt.Sprint("t", i), "description": "A tool.", "input_schema": input(i)}
		})...), listOf(n, func(i int) object { return listedTool(i, input(i)) })
	}, object{})
}

// repeatedShapes has n tools, each of which writes a shape of its own twice, under the same names.
func repeatedShapes(n int) inputs {
	return narrowing(func(most int) (object, []object) {
		return contractOf(), listOf(n, func(i int) object {
			shape := holding(object{"a": atMost(most), "b": atMost(i)})
			return listedTool(i, holding(object{"from": shape, "to": shape}))
		})
	}, object{})
}

func ringOfDefinitions(n int) inputs {
	defs := objectOf("Def", n, func(i int) object {
		return holding(object{"next": refTo("Def", (i+1)%n), "count": atMost(i)})
	})
	return oneTool(func(most int) object { return object{"a": atMost(most), "b": refTo("Def", 0)} }, defs, object{})
}

// sharedRecursion has n tools over ten definitions that all lead to each other.
func sharedRecursion(n int) inputs {
	const kinds = 10
	defs := objectOf("Node", kinds, func(i int) object {
		children := object{"type": "array", "items": refTo("Node", (i+3)%kinds)}
		return holding(object{"count": atMost(i + 1), "next": refTo("Node", (i+1)%kinds), "children": children})
	})
	return narrowing(func(most int) (object, []object) {
		args := func(i int) object { return object{"a": atMost(most), "b": refTo("Node", i%kinds)} }
		contract := contractOf(listOf(n, func(i int) object { return toolOf(i, args(i)) })...)
		list := listOf(n, func(i int) object { return listedTool(i, with(holding(args(i)), "$defs", defs)) })
		return with(contract, "$defs", defs), list
	}, object{"b": object{"next": object{}}})
}

func integers(n, most int) object {
	return objectOf("argument_", n, func(int) object { return atMost(most) })
}

func ones(prefix string, n int) object { return objectOf(prefix, n, func(int) int { return 1 }) }

func manyArguments(n int) inputs {
	return oneTool(func(most int) object { return integers(n, most) }, nil, ones("argument_", n))
}

func deepArguments(n int) inputs {
	call := object{}
	for range n {
		call = object{"inner": call}
	}
	return oneTool(func(most int) object {
		args := object{"a": atMost(most)}
		for range n {
			args = object{"inner": holding(args), "a": atMost(9)}
		}
		return args
	}, nil, call)
}

func longEnum(n int) inputs {
	return oneTool(func(most int) object {
		return object{"a": object{"type": "string", "enum": namesOf("value_", n+most)[9-most:]}}
	}, nil, object{"a": fmt.Sprint("value_", n)})
}

func triggersAndMocks(n int) inputs {
	tool := toolOf(0, integers(n, 9))
	tool["required_args"] = namesOf("argument_", n)
	tool["forbidden_args"] = namesOf("secret_", n)
	tool["triggers"] = listOf(n, func(i int) string { return fmt.Sprintf("use {argument_%d}", i) })
	tool["output_schema"] = with(holding(integers(n, 9)), "required", namesOf("argument_", n))
	tool["mock_success"] = ones("argument_", n)
	tool["mock_errors"] = listOf(n, func(i int) object {
		return object{"name": fmt.Sprint("e", i), "response": object{"error": "no"}, "expected_recovery_contains": "again"}
	})
	return inputs{"old.json": contractOf(tool), "stdin": session(ones("argument_", n))}
}

const misspelt = "argumnt_"

func misspeltRequiredArgs(n int) inputs {
	return inputs{"old.json": contractOf(with(toolOf(0, integers(n, 9)), "required_args", namesOf(misspelt, n)))}
}

func misspeltRequired(n int) inputs {
	nested := with(holding(integers(n, 9)), "required", namesOf(misspelt, n))
	return inputs{"old.json": contractOf(toolOf(0, object{"a": nested}))}
}

func misspeltKeys(n int) inputs {
	args := objectOf("argument_", n, func(int) object { return object{"type": "integer", "maximun": 9} })
	tool := toolOf(0, args)
	maps.Copy(tool, ones("key_", n))
	return inputs{"old.json": contractOf(tool)}
}

func misspeltPlaceholders(n int) inputs {
	triggers := listOf(n, func(i int) string { return fmt.Sprintf("use {%s%d}", misspelt, i) })
	return inputs{"old.json": contractOf(with(toolOf(0, integers(n, 9)), "triggers", triggers))}
}

func misspeltInOneTrigger(n int) inputs {
	trigger := "{" + strings.Join(namesOf(misspelt, n), "} {") + "}"
	return inputs{"old.json": contractOf(with(toolOf(0, integers(n, 9)), "triggers", []string{trigger}))}
}

// unknownNames requires names that are close to no argument, which takes the longest to find out.
func unknownNames(n int) inputs {
	r := rand.New(rand.NewPCG(0, 0))
	word := func(int) string { return string(listOf(12, func(int) rune { return 'a' + r.Int32N(26) })) }
	args := object{}
	for _, name := range listOf(n, word) {
		args[name] = "string"
	}
	return inputs{"old.json": contractOf(with(toolOf(0, args), "required_args", listOf(n, word)))}
}

func misspeltReferences(n int) inputs {
	args := objectOf("a", n, func(i int) object { return refTo(misspelt, i) })
	return inputs{"old.json": with(contractOf(toolOf(0, args)), "$defs", integers(n, 9))}
}

func misspeltMock(n int) inputs {
	tool := with(toolOf(0, object{"a": "string"}), "output_schema", holding(integers(n, 9)))
	return inputs{"old.json": contractOf(with(tool, "mock_success", ones(misspelt, n)))}
}

func misspeltSuccessors(n int) inputs {
	return inputs{"old.json": contractOf(listOf(n, func(i int) object {
		return with(toolOf(i, object{"a": "string"}), "deprecated", object{"replaced_by": fmt.Sprint("tt", i)})
	})...)}
}

func misspeltCalls(n int) inputs {
	calls := listOf(n, func(i int) object { return object{fmt.Sprint(misspelt, i): 1} })
	return inputs{"old.json": contractOf(toolOf(0, integers(n, 9))), "stdin": session(calls...)}
}
