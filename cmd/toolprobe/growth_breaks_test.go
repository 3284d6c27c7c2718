package main

import "fmt"

// These inputs have one break, or one kind of break, inside a schema that grows.

// breaking makes two versions of a contract, in which a maximum goes from 9 to 8.
func breaking(version func(most int) object) inputs {
	return inputs{"old.json": version(9), "new.json": version(8)}
}

func requiring(properties object, names ...string) object {
	return with(holding(properties), "required", names)
}

// lastOf gives the changing maximum to the last of n things.
func lastOf(n, i, most int) object {
	if i == n-1 {
		return atMost(most)
	}
	return atMost(9)
}

// expressionTree writes the union of its n operators and a number out at each use.
func expressionTree(n int) inputs {
	return breaking(func(most int) object {
		operand := object{"oneOf": listOf(n+1, func(i int) object { return refTo("Op", i) })}
		defs := objectOf("Op", n, func(i int) object {
			return requiring(object{"op": object{"const": i}, "left": operand, "right": operand}, "op", "left", "right")
		})
		defs[fmt.Sprint("Op", n)] = requiring(object{"op": object{"const": n}, "value": atMost(most)}, "op", "value")
		return with(contractOf(toolOf(0, object{"expr": operand})), "$defs", defs)
	})
}

func recursiveFilter(n int) inputs {
	return breaking(func(most int) object {
		filter := objectOf("column_", n, func(int) object { return object{"anyOf": []object{refTo("Test", 0), atMost(9)}} })
		filter["and"], filter["not"] = object{"type": "array", "items": refTo("Filter", 0)}, refTo("Filter", 0)
		defs := object{"Filter0": holding(filter), "Test0": holding(object{"equals": atMost(most)})}
		return with(contractOf(toolOf(0, object{"where": refTo("Filter", 0)})), "$defs", defs)
	})
}

func conditionPairs(n int) inputs {
	return breaking(func(most int) object {
		properties := objectOf("p", n, func(i int) object { return lastOf(n, i, most) })
		properties["op"] = object{"enum": namesOf("op", n)}
		conditions := listOf(n, func(i int) object {
			isOp := object{"properties": object{"op": object{"const": fmt.Sprint("op", i)}}}
			return object{"if": isOp, "then": object{"required": []string{fmt.Sprint("p", i)}}}
		})
		return contractOf(toolOf(0, object{"job": with(requiring(properties, "op"), "allOf", conditions)}))
	})
}

func untaggedUnion(n int) inputs {
	return breaking(func(most int) object {
		branches := listOf(n, func(i int) object {
			name := fmt.Sprint("p", i)
			return requiring(object{name: lastOf(n, i, most)}, name)
		})
		return contractOf(toolOf(0, object{"choice": object{"anyOf": branches}}))
	})
}

func renamedArguments(n int) inputs {
	return breaking(func(version int) object {
		described := func(i int) object { return object{"type": "string", "description": fmt.Sprint("Thing ", i)} }
		return contractOf(toolOf(0, objectOf(fmt.Sprint("v", version, "_"), n, described)))
	})
}

// webOfDefinitions has tools over definitions that all lead to each other, and to the one that changes.
func webOfDefinitions(tools, n int) inputs {
	return breaking(func(most int) object {
		defs := objectOf("Def", n, func(i int) object {
			return holding(object{"x": lastOf(n, i, most), "l": refTo("Def", (i+1)%n), "r": refTo("Def", (i*7+3)%n)})
		})
		tool := func(i int) object { return toolOf(i, object{"a": refTo("Def", i%n)}) }
		return with(contractOf(listOf(tools, tool)...), "$defs", defs)
	})
}

// lostValues drops a tenth of an enum.
func lostValues(n int) inputs {
	return breaking(func(most int) object {
		values := namesOf("value_", n+1)[(9-most)*(n/10+1):]
		return contractOf(toolOf(0, object{"a": object{"type": "string", "enum": values}}))
	})
}
