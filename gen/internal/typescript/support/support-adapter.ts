import { specs } from "./contract.js";
import { dispatch, type Handler, type Tool, type ToolResult } from "./index.js";

/** The options of every adapter. */
export interface AdapterOptions {
  /** Receives the cause of each internal error. By default it goes to `console.error`. */
  onError?: (cause: Error, tool: string) => void;
}

/** Returns the tools in the contract's order. */
export function listTools(): Tool[] {
  return specs.map((spec) => spec.toTool());
}

/** Returns `dispatch` for one handler, with its internal errors reported. */
export function dispatcher<Context>(
  handler: Handler<Context>,
  { onError = (cause, tool) => console.error("tool %s failed:", tool, cause) }: AdapterOptions,
): (tool: string, args: unknown, context: Context) => Promise<ToolResult> {
  return async (tool, args, context) => {
    const result = await dispatch(handler as Handler, tool, args, context);
    if (result.cause) {
      onError(result.cause, tool);
    }
    return result;
  };
}
