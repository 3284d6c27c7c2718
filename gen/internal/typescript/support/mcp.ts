// This file imports no SDK. It asks only for what @modelcontextprotocol/sdk 1.x has in common with
// @modelcontextprotocol/server and @modelcontextprotocol/client 2.x.

import { type Client, createClient, type Definition, definitions, type Handler, instructions } from "./index.js";
import { type AdapterOptions, dispatcher } from "./support-adapter.js";

interface McpRequest {
  method: string;
  params?: Record<string, unknown> | undefined;
}

interface McpReply {
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
}

/** The SDK's `Server`, which an `McpServer` has as its `server`. */
export interface SdkServer {
  registerCapabilities(capabilities: { tools: Record<string, never> }): void;
  assertCanSetRequestHandler(method: string): void;
  fallbackRequestHandler?: ((request: never, context: never) => Promise<unknown>) | undefined;
  /** Only 2.x has this, and can serve a result that is not an object. */
  projectCallToolResult?(result: never, outputSchema: Record<string, unknown> | undefined): unknown;
}

/** What a server's SDK knows of a request, such as its signal of cancellation. */
export type McpContext<Server extends SdkServer> = Parameters<NonNullable<Server["fallbackRequestHandler"]>>[1];

/** Makes a server of the SDK's class `Server`, with the contract's tools and instructions. */
export function createServer<Info, Server extends SdkServer>(
  serverClass: new (info: Info, options: { instructions?: string }) => Server,
  info: Info,
  handler: Handler<McpContext<Server>>,
  options: AdapterOptions = {},
): Server {
  const server = new serverClass(info, instructions === "" ? {} : { instructions });
  register(server, handler, options);
  return server;
}

/** Adds every tool to a server that has no tools of its own, and is not yet connected. */
export function register<Server extends SdkServer>(
  server: Server,
  handler: Handler<McpContext<Server>>,
  options: AdapterOptions = {},
): void {
  server.assertCanSetRequestHandler("tools/call");
  server.registerCapabilities({ tools: {} });
  const run = dispatcher(handler, options);
  const tools = definitions().map((tool) => (server.projectCallToolResult ? tool : withObjectOutput(tool)));
  const outputSchemas = new Map(tools.map((tool) => [tool.name, tool.outputSchema]));

  const callTool = async ({ name, arguments: args }: Record<string, unknown>, context: McpContext<Server>) => {
    if (typeof name !== "string") {
      throw protocolError(-32602, "the call names no tool");
    }
    // Text would be read as JSON, which MCP does not allow.
    const result = await run(name, typeof args === "string" ? JSON.stringify(args) : args, context);
    const outputSchema = outputSchemas.get(name);
    const reply: McpReply = { content: [{ type: "text", text: result.content }], isError: result.isError };
    if (outputSchema && !result.isError) {
      reply.structuredContent = result.structured;
    }
    return server.projectCallToolResult?.(reply as never, outputSchema) ?? reply;
  };

  // The two versions differ in setRequestHandler, but not in this.
  const earlier = server.fallbackRequestHandler;
  server.fallbackRequestHandler = async (request: McpRequest, context: never) => {
    if (request.method === "tools/list") {
      return { tools };
    }
    if (request.method === "tools/call") {
      return callTool(request.params ?? {}, context);
    }
    if (earlier) {
      return earlier(request as never, context);
    }
    throw protocolError(-32601, "Method not found");
  };
}

/** The SDK's `Client`. */
export interface SdkClient {
  callTool(params: { name: string; arguments: Record<string, unknown> }): Promise<unknown>;
}

/** Returns a typed client for the tools of the server that the SDK's client is connected to. */
export function createMcpClient(client: SdkClient): Client {
  // Older protocols wrap any other result in an object, so its text is read.
  const withObjects = definitions().filter((tool) => withObjectOutput(tool).outputSchema);
  const returnsObject = new Set(withObjects.map((tool) => tool.name));
  return createClient(async (name, args) => {
    const reply = (await client.callTool({ name, arguments: args })) as McpReply;
    const texts = (reply.content ?? []).filter((block) => block.type === "text").map((block) => block.text);
    const structured = returnsObject.has(name) ? reply.structuredContent : undefined;
    return { content: texts.join("\n"), structured, isError: reply.isError === true };
  });
}

/** Leaves out an output schema for which a 1.x client would refuse the whole list. */
function withObjectOutput(tool: Definition): Definition {
  const { outputSchema, ...rest } = tool;
  const { type } = outputSchema ?? {};
  return type === "object" ? tool : rest;
}

function protocolError(code: number, message: string): Error {
  return Object.assign(new Error(message), { code });
}
