import assert from "node:assert/strict";
import { test } from "node:test";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Server as Server1 } from "@modelcontextprotocol/sdk/server/index.js";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { Agent, type AgentOutputItem, type ModelRequest, Runner, setTracingDisabled, Usage } from "@openai/agents";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as lists from "./lists/mcp.js";
import * as shop from "./shop/index.js";
import { createMcpClient, register } from "./shop/mcp.js";
import { createAiTools } from "./strict/ai.js";
import * as strict from "./strict/index.js";
import { createAgentTools } from "./strict/openai-agents.js";

const info = { name: "test", version: "1.0.0" };
const refusal = "invalid arguments for refund:\n- /order_id: is required";

async function connect(clientKind: string, serverVersion: string) {
  const server = { command: process.execPath, args: ["out/server.js", serverVersion] };
  if (clientKind === "1") {
    const client = new Client1(info);
    await client.connect(new Transport1(server));
    return client;
  }
  const client = new Client2(info, clientKind === "2" ? {} : { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(new Transport2(server));
  return client;
}

for (const [clientKind, serverVersion] of [
  ["1", "1"],
  ["1", "2"],
  ["2", "1"],
  ["2 on 2026-07-28", "2"],
] as const) {
  test(`MCP client ${clientKind} calls server ${serverVersion}`, async (t) => {
    const session = await connect(clientKind, serverVersion);
    t.after(() => session.close());
    assert.equal(session.getInstructions(), "Look an order up before you refund it.");
    assert.deepEqual((await session.listTools()).tools[0], shop.tools.refund.definition);
    const client = createMcpClient(session);
    assert.deepEqual(await client.refund({ order_id: "ord-1" }), { id: "r1", state: "done" });
    assert.deepEqual(await client.listOrders({}), await shop.createMock().listOrders({}));
    assert.equal(await client.greet({}), "aborted: false");
    const { content, isError } = await session.callTool({ name: "refund" });
    assert.deepEqual([content, isError], [[{ type: "text", text: refusal }], true]);
    await assert.rejects(session.getPrompt({ name: "none" }), { code: -32601 });
  });
}

test("a result that is no object reaches a 1.x client", async () => {
  for (const server of [new Server1(info), new McpServer(info).server]) {
    lists.register(server, { ids: () => ["a"] });
    const session = new Client1(info);
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far as never), session.connect(near as never)]);
    await session.listTools();
    assert.deepEqual(await lists.createMcpClient(session).ids({}), ["a"]);
    await session.close();
  }
});

test("a server with tools of its own is refused", () => {
  const server = new McpServer(info);
  server.registerTool("own", {}, () => ({ content: [] }));
  assert.throws(() => register(server.server, shop.createMock()), /already exists/);
});

/** What a scripted model calls, and what it must be told. */
const script = [
  { name: "refund", input: '{"order_id":"ord-1","amount":null,"day":null,"to":null,"memo":null}', told: '"r1"' },
  { name: "refund", input: "{}", told: JSON.stringify(refusal) },
  { name: "list-orders", input: "{}", told: "list-orders failed because of an internal error" },
];

function failingToList() {
  const logged: string[] = [];
  const handler = { ...strict.createMock(), listOrders: () => Promise.reject(new Error("secret")) };
  return { handler, logged, onError: (cause: Error, tool: string) => logged.push(`${tool}: ${cause.message}`) };
}

function assertTold(transcript: unknown, logged: string[]): void {
  const text = JSON.stringify(transcript).replaceAll('\\"', '"');
  for (const { told } of script) {
    assert.ok(text.includes(told), `${told} is not in ${text}`);
  }
  assert.doesNotMatch(text, /secret/);
  assert.deepEqual(logged, ["list-orders: secret"]);
}

test("the AI SDK offers the definitions and goes through dispatch", async () => {
  const { handler, logged, onError } = failingToList();
  const calls = script.map(({ name, input }, i) => ({ type: "tool-call", toolCallId: `c${i}`, toolName: name, input }));
  const turns = [calls, [{ type: "text", text: "Done." }]];
  const usage = { inputTokens: {}, outputTokens: {} };
  const model = new MockLanguageModelV3({
    doGenerate: async () =>
      ({ content: turns.shift(), finishReason: { unified: "stop" }, usage, warnings: [] }) as never,
  });
  await generateText({ model, prompt: "Go.", tools: createAiTools(handler, { onError }), stopWhen: stepCountIs(2) });
  const [offered] = model.doGenerateCalls[0]?.tools ?? [];
  assert.ok(offered?.type === "function" && offered.strict);
  assert.deepEqual(offered.inputSchema, strict.tools.refund.definition.inputSchema);
  assertTold(model.doGenerateCalls[1]?.prompt, logged);
});

test("OpenAI Agents offers the definitions and goes through dispatch", async () => {
  setTracingDisabled(true);
  const { handler, logged, onError } = failingToList();
  const turns: AgentOutputItem[][] = [
    script.map(({ name, input }, i) => ({ type: "function_call", callId: `c${i}`, name, arguments: input })),
    [{ type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text: "Done." }] }],
  ];
  const requests: ModelRequest[] = [];
  const getResponse = async (request: ModelRequest) => {
    requests.push(request);
    return { output: turns.shift() ?? [], usage: new Usage() };
  };
  const model = { getResponse, getStreamedResponse: () => assert.fail() };
  const agent = new Agent({ name: "clerk", model, tools: createAgentTools(handler, { onError }) });
  await new Runner({ tracingDisabled: true }).run(agent, "Go.");
  const [offered] = requests[0]?.tools ?? [];
  assert.ok(offered?.type === "function" && offered.strict);
  assert.deepEqual(offered.parameters, strict.tools.refund.definition.inputSchema);
  assertTold(requests[1]?.input, logged);
});
