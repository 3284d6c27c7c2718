import { valueOrThrow } from "./support-check.js";
import type { Json } from "./support-json.js";
import { ValidationError } from "./support-problem.js";
import type { Spec } from "./support-tool.js";

export type Awaitable<T> = T | PromiseLike<T>;

/** A tool's answer. All but its cause is fit to hand to the model. */
export interface ToolResult {
  /** The answer as text: a result's JSON, or what went wrong. */
  content: string;
  /** The result of a tool that has an output schema. */
  structured?: unknown;
  isError: boolean;
  /** What the model was not told of an internal error. It is for your logs. */
  cause?: Error;
}

/** A failure whose message is meant for the model. Any other error reaches it only as a generic message. */
export class ToolError extends Error {
  override readonly name: string = "ToolError";
}

/** Carries a call to wherever the tools run. */
export type Caller = (tool: string, args: Record<string, unknown>) => Awaitable<ToolResult>;

export async function serve(spec: Spec, given: unknown, handle: (args: Json) => unknown): Promise<ToolResult> {
  const { name, output } = spec.data;
  let args: Json | undefined;
  try {
    args = spec.checkArgs(typeof given === "string" ? parse(given, `invalid arguments for ${name}`) : given);
    const result = valueOrThrow(spec.result.check(await handle(args)), `the result of ${name} breaks the contract`);
    return output === undefined
      ? { content: String(result), isError: false }
      : { content: JSON.stringify(result), structured: result, isError: false };
  } catch (error) {
    if (error instanceof (args === undefined ? ValidationError : ToolError)) {
      return { content: error.message, isError: true };
    }
    const cause = error instanceof Error ? error : Object.assign(new Error(`${name} threw`), { cause: error });
    return { content: `${name} failed because of an internal error`, isError: true, cause };
  }
}

export async function call(spec: Spec, caller: Caller, args: unknown): Promise<unknown> {
  const { name, output } = spec.data;
  const reply = await caller(name, spec.checkArgs(args) as Record<string, unknown>);
  if (reply.isError) {
    throw new ToolError(reply.content);
  }
  if (output === undefined) {
    return reply.content;
  }
  const heading = `invalid result of ${name}`;
  const result = reply.structured === undefined ? parse(reply.content, heading) : reply.structured;
  return valueOrThrow(spec.result.checkShape(result), heading);
}

/** Reads empty text as null, which is how some clients send no arguments. */
function parse(text: string, heading: string): unknown {
  try {
    return JSON.parse(text.trim() === "" ? "null" : text);
  } catch (error) {
    throw new ValidationError(heading, [{ path: [], message: `is not valid JSON: ${(error as Error).message}` }]);
  }
}
