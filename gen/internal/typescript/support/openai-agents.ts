import type { FunctionTool, RunContext } from "@openai/agents";
import type { Handler } from "./index.js";
import { type AdapterOptions, dispatcher, listTools } from "./support-adapter.js";

/** Returns the `tools` of an `Agent` of the OpenAI Agents SDK. */
export function createAgentTools<Context = unknown>(
  handler: Handler<RunContext<Context>>,
  options: AdapterOptions = {},
): FunctionTool<Context>[] {
  const run = dispatcher(handler, options);
  // The SDK's own tool() would respell names, and rewrite a strict schema once more.
  return listTools().map(({ definition: { name, description = "", inputSchema }, strict }) => ({
    type: "function",
    name,
    description,
    parameters: inputSchema as FunctionTool["parameters"],
    strict,
    invoke: async (context, input) => (await run(name, input, context)).content,
    needsApproval: async () => false,
    isEnabled: async () => true,
  }));
}
