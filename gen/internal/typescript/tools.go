package typescript

import (
	"fmt"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/prose"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

const toolsImports = `import type { Awaitable } from "./support-call.js";
import type { Tool } from "./support-tool.js";
import type * as types from "./types.js";
`

const toolsTemplate = `%s
/**
 * Implements the tools. A tool without an output schema returns text.
 * To tell the model why a call failed, throw a ToolError.
 */
export interface Handler<%s = unknown> {
%s}

/**
 * Calls tools that run elsewhere. It validates arguments, and tolerates new fields, enum values and
 * union variants in results. It rejects with a ToolError when the tool fails, and with a
 * ValidationError for bad arguments or a result that lacks a required field.
 */
export type Client = {
  [Method in keyof Handler]: (args: Parameters<Handler[Method]>[0]) => Promise<Awaited<ReturnType<Handler[Method]>>>;
};

/** The tools by name. */
export interface Tools {
%s}

export type ToolName = keyof Tools;

/** The arguments of a tool. */
export type ToolArgs<Name extends ToolName> = Tools[Name] extends Tool<infer Args> ? Args : never;

/** What a tool returns. */
export type ToolOutput<Name extends ToolName> = Tools[Name] extends Tool<unknown, infer Output> ? Output : never;

/** The names of the mock errors of each tool. */
export interface MockErrorNames {
%s}
`

// toolsModule ties each tool to its types. Methods are written as properties, whose parameters are checked strictly.
func (e emitter) toolsModule() string {
	var methods, tools, mockErrors strings.Builder
	for _, tool := range e.model.Tools {
		args, result := e.signature(tool)
		methods.WriteString(comment(indent, inert(tool.Description), e.toolDeprecation(tool)))
		fmt.Fprintf(&methods, "  %s: (args: %s, context: Context) => Awaitable<%s>;\n",
			e.names.tools[tool.Name].method.Name, args, result)
		fmt.Fprintf(&tools, "  readonly %s: Tool<%s, %s>;\n", propertyKey(tool.Name), args, result)
		fmt.Fprintf(&mockErrors, "  %s: %s;\n", propertyKey(tool.Name), mockErrorNames(tool))
	}
	imports, context := toolsImports, "Context"
	if len(e.model.Tools) == 0 { // Nothing may be unused.
		imports, context = `import type { Tool } from "./support-tool.js";`+"\n", "_Context"
	}
	return fmt.Sprintf(toolsTemplate, imports, context, &methods, &tools, &mockErrors)
}

func (e emitter) signature(tool typemodel.Tool) (args, result string) {
	spelt := []string{"", "string"}
	for i, side := range sidesOf(tool) {
		if claim := e.names.tools[tool.Name].aliases[side.Origin.Side]; claim != nil {
			spelt[i] = "types." + claim.Name
		} else {
			spelt[i] = "types." + union(e.alternatives(side.Use))
		}
	}
	return spelt[0], spelt[1]
}

func mockErrorNames(tool typemodel.Tool) string {
	if len(tool.MockErrors) == 0 {
		return "never"
	}
	var names []string
	for _, failure := range tool.MockErrors {
		names = append(names, quote(failure.Name))
	}
	return union(names)
}

func (e emitter) toolDeprecation(tool typemodel.Tool) string {
	if tool.Deprecated == nil {
		return ""
	}
	successor := ""
	if named := e.names.tools[tool.Deprecated.ReplacedBy]; named != nil {
		successor = named.method.Name
	}
	return "@deprecated " + inert(prose.Removal(tool.Deprecated.Sunset, successor))
}
