// Calls the mock of examples/toolprobe.yaml with the official TypeScript client.
// Arguments: a URL, or a command line.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "peer", version: "1" });
await client.connect(
  command.startsWith("http") ? new StreamableHTTPClientTransport(new URL(command)) : new StdioClientTransport({ command, args }),
);
const { tools } = await client.listTools();
assert.deepEqual(Object.keys(tools[0].inputSchema.properties), ["from", "to", "seats", "card_number"]);
const good = await client.callTool({ name: "find_train", arguments: { from: "a", to: "b" } });
assert.deepEqual(good.structuredContent, { departs: "09:14", minutes: 52 });
const bad = await client.callTool({ name: "find_train", arguments: { from: "a" } });
assert.ok(bad.isError && bad.content[0].text.includes("'to' is required"));
await client.close();
