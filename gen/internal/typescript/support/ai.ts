import { jsonSchema, type Tool } from "ai";
import { type Handler, ToolError, type ToolName, type ToolOutput } from "./index.js";
import { type AdapterOptions, dispatcher, listTools } from "./support-adapter.js";

/** What the AI SDK knows of a call, such as its `toolCallId` and `abortSignal`. */
export type AiContext = Parameters<NonNullable<Tool["execute"]>>[1];

/** The input is unknown, because the SDK also shows the calls that dispatch refuses. */
export type AiTools = { [Name in ToolName]: Tool<unknown, ToolOutput<Name>> };

/** Returns the `tools` of `generateText`, `streamText` or an agent of Vercel's AI SDK. */
export function createAiTools(handler: Handler<AiContext>, options: AdapterOptions = {}): AiTools {
  const run = dispatcher(handler, options);
  const entries = listTools().map(({ definition: { name, description = "", inputSchema }, strict }) => {
    const tool: Tool<unknown, unknown> = {
      description,
      inputSchema: jsonSchema(inputSchema),
      ...(strict ? { strict } : {}),
      execute: async (args, context) => {
        const result = await run(name, args, context);
        if (result.isError) {
          throw new ToolError(result.content); // The SDK hands the message to the model, marked as an error.
        }
        return result.structured === undefined ? result.content : result.structured;
      },
    };
    return [name, tool];
  });
  return Object.fromEntries(entries);
}
