package main

import "fmt"

// sharedComponents has n operations that each reach a ring of n components. One operation changes.
func sharedComponents(n int) inputs {
	type object = map[string]any
	ref := func(i int) object { return object{"$ref": fmt.Sprintf("#/components/schemas/S%d", i%n)} }
	description := func(most int) object {
		paths, schemas := object{}, object{}
		for i := range n {
			limit := object{"name": "limit", "in": "query", "schema": object{"type": "integer", "maximum": max(most, i)}}
			content := object{"content": object{"application/json": object{"schema": ref(i)}}}
			operation := object{"parameters": []any{limit}, "requestBody": content, "responses": object{"200": content}}
			paths[fmt.Sprintf("/p%d", i)] = object{"post": operation}
			properties := object{"id": object{"type": "string", "readOnly": true}, "next": ref(i + 1)}
			schemas[fmt.Sprintf("S%d", i)] = object{"type": "object", "properties": properties}
		}
		return object{"openapi": "3.0.3", "paths": paths, "components": object{"schemas": schemas}}
	}
	return inputs{"old.json": description(1), "new.json": description(0), "list.json": description(1)}
}
