import { specs } from "./contract.js";
import { type Caller, call, serve, type ToolResult } from "./support-call.js";
import type { Definition } from "./support-tool.js";
import type { Client, Handler, Tools } from "./tools.js";

export { instructions } from "./contract.js";
export { createMock, type Mock, type MockCall, type MockError, mockErrors } from "./mock.js";
export { type Awaitable, type Caller, ToolError, type ToolResult } from "./support-call.js";
export { ValidationError } from "./support-problem.js";
export type { Definition, Tool, ToolSchema } from "./support-tool.js";
export type * from "./tools.js";
export type * from "./types.js";

const specsByName = new Map(specs.map((spec) => [spec.data.name, spec]));

/** The tools by name, each with its definition and Standard Schemas. */
export const tools = Object.fromEntries(specs.map((spec) => [spec.data.name, spec.toTool()])) as unknown as Tools;

/** Returns the tools as a model is told of them, in the contract's order. */
export function definitions(): Definition[] {
  return specs.map((spec) => JSON.parse(spec.data.definition));
}

/**
 * Validates a call, runs it and validates its result. It never rejects.
 *
 * @param args The arguments, or their JSON text.
 * @param context Goes to the handler unchanged.
 */
export async function dispatch<Context = unknown>(
  handler: Handler<Context>,
  tool: string,
  args: unknown,
  ...context: undefined extends Context ? [context?: Context] : [context: Context]
): Promise<ToolResult> {
  const spec = specsByName.get(tool);
  if (!spec) {
    const names = [...specsByName.keys()].join(", ");
    return { content: `unknown tool ${JSON.stringify(tool)}; the tools are ${names}`, isError: true };
  }
  const method = spec.data.method;
  return serve(spec, args, (valid) => Reflect.apply(Reflect.get(handler, method), handler, [valid, ...context]));
}

/** Returns a client that sends its calls through a caller. */
export function createClient(caller: Caller): Client {
  const methods = specs.map((spec) => [spec.data.method, (args: unknown) => call(spec, caller, args)]);
  return Object.fromEntries(methods);
}
