// MCP servers that each misbehave in one way. Run with a name, it is that server on stdio.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const hello = (edit) => ({ initialize: (message) => edit(message.result) });
const list = (edit) => ({ "tools/list": (message) => edit(message.result) });
const tool = (edit) => list((result) => edit(result.tools[0]));
const output = (a, more) => tool((t) => (t.outputSchema = { type: "object", properties: { a }, ...more }));
const reply = (edit) => ({ "tools/list": edit });
const before = (text) => ({ before: typeof text === "string" ? text : JSON.stringify(text) });
const error = { code: -32601, message: "no such method" };

// Each has the finding that it must get, if any, and its behaviour. "over" limits it to some transports.
export const servers = {
  sound: ["", {}],
  "vendor fields": ["", tool((t) => (t.vendor = null))],
  "oldest protocol": ["", hello((r) => (r.protocolVersion = "2024-11-05"))],
  "null default": ["", tool((t) => (t.inputSchema.properties.bed = { default: null }))],
  "output with a sound pattern": ["", output({ type: "string", nullable: true, pattern: "^[a\\-]\\.\\d{2}$" })],
  "unused output definition": ["", output({ $ref: "#" }, { $defs: { A: { pattern: "(?i)a" } } })],
  "input with Python's flags": ["", tool((t) => (t.inputSchema.properties.bed.pattern = "(?i)a"))],
  "a notification": ["", before({ jsonrpc: "2.0", method: "notifications/message", params: { level: "info", data: 1 } })],
  "a ping": ["", before({ jsonrpc: "2.0", id: "p", method: "ping" })],
  "carriage returns": ["", { over: ["stdio"], line: (text) => text + "\r\n" }],
  "content type with a charset": ["", { over: ["json"], type: "application/json; charset=utf-8" }],
  "reply in a batch": ["", { over: ["json"], line: (text) => `[${text}]` }],
  "byte-order mark in a body": ["", { over: ["json"], line: (text) => "\ufeff" + text }],
  "a body for a notification": ["", { over: ["json", "events"], notified: { jsonrpc: "2.0", id: null, error } }],

  "log line": ["stray-output", before("garden server is up")],
  "JSON log line": ["stray-output", before({ level: "info", id: 2, error: "none" })],
  "notification without jsonrpc": ["stray-output", before({ method: "notifications/message" })],
  "notification with null params": ["stray-output", before({ jsonrpc: "2.0", method: "notifications/message", params: null })],
  "notification with a null id": ["stray-output", before({ jsonrpc: "2.0", id: null, method: "notifications/message" })],
  "empty line": ["stray-output", { over: ["stdio"], line: (text) => "\n" + text + "\n" }],
  "error for a notification": ["stray-answer", { over: ["stdio"], notified: { jsonrpc: "2.0", id: null, error } }],
  "result for a notification": ["stray-answer", { over: ["stdio"], notified: { jsonrpc: "2.0", result: {} } }],
  "error without an id": ["stray-answer", before({ jsonrpc: "2.0", error })],
  "answer to no request": ["stray-answer", before({ jsonrpc: "2.0", id: 77, result: {} })],
  "no tools capability": ["undeclared-tools", hello((r) => (r.capabilities = {}))],
  "id as a string": ["retyped-id", reply((m) => (m.id = String(m.id)))],

  "no jsonrpc": ["refused-reply", reply((m) => delete m.jsonrpc)],
  "jsonrpc 1.0": ["refused-reply", reply((m) => (m.jsonrpc = "1.0"))],
  "null error beside the result": ["refused-reply", reply((m) => (m.error = null))],
  "surplus member": ["refused-reply", reply((m) => (m.took = 3))],
  "byte-order mark": ["refused-reply", { over: ["stdio"], line: (text) => "\ufeff" + text + "\n" }],
  "line of 11 MiB": ["refused-reply", { over: ["stdio"], ...list((r) => (r.padding = "x".repeat(11 << 20))) }],
  "plain text": ["refused-reply", { over: ["json"], type: "text/plain" }],
  "unfinished event": ["refused-reply", { over: ["events"], line: (text) => `data: ${text}\n` }],

  "unknown protocol": ["refused-handshake", hello((r) => (r.protocolVersion = "1.0"))],
  "protocol as a number": ["refused-handshake", hello((r) => (r.protocolVersion = 1))],
  "no serverInfo": ["refused-handshake", hello((r) => delete r.serverInfo)],
  "no version": ["refused-handshake", hello((r) => delete r.serverInfo.version)],
  "no capabilities": ["refused-handshake", hello((r) => delete r.capabilities)],
  "tools capability true": ["refused-handshake", hello((r) => (r.capabilities.tools = true))],
  "tools capability as a list": ["refused-handshake", hello((r) => (r.capabilities.tools = []))],
  "null capability": ["refused-handshake", hello((r) => (r.capabilities.logging = null))],
  "null instructions": ["refused-handshake", hello((r) => (r.instructions = null))],

  "null cursor": ["refused-tool-list", list((r) => (r.nextCursor = null))],
  "null _meta": ["refused-tool-list", list((r) => (r._meta = null))],
  "Tools in capitals": ["refused-tool-list", reply((m) => (m.result = { Tools: m.result.tools }))],
  "null description": ["refused-tool-list", tool((t) => (t.description = null))],
  "null title": ["refused-tool-list", tool((t) => (t.title = null))],
  "null annotations": ["refused-tool-list", tool((t) => (t.annotations = null))],
  "hint as a string": ["refused-tool-list", tool((t) => (t.annotations = { readOnlyHint: "true" }))],
  "icon without src": ["refused-tool-list", tool((t) => (t.icons = [{}]))],
  "unknown taskSupport": ["refused-tool-list", tool((t) => (t.execution = { taskSupport: "maybe" }))],
  "no inputSchema": ["refused-tool-list", tool((t) => delete t.inputSchema)],
  "inputSchema without a type": ["refused-tool-list", tool((t) => delete t.inputSchema.type)],
  "inputSchema with a list of types": ["refused-tool-list", tool((t) => (t.inputSchema.type = ["object"]))],
  "null required": ["refused-tool-list", tool((t) => (t.inputSchema.required = null))],
  "properties as a list": ["refused-tool-list", tool((t) => (t.inputSchema.properties = []))],
  "property true": ["refused-tool-list", tool((t) => (t.inputSchema.properties.bed = true))],
  "null outputSchema": ["refused-tool-list", tool((t) => (t.outputSchema = null))],
  "outputSchema of a list": ["refused-tool-list", tool((t) => (t.outputSchema = { type: "array" }))],
  "output with Python's flags": ["refused-tool-list", output({ $ref: "#/$defs/A" }, { $defs: { A: { pattern: "(?i)a", items: { $ref: "#/$defs/A" } } } })],
  "output with an escaped dash": ["refused-tool-list", output({ anyOf: [{ pattern: "^a\\-b" }, { type: "null" }] })],
  "output nullable without a type": ["refused-tool-list", output({ nullable: true })],
  "output with an empty enum": ["refused-tool-list", output({ enum: [] })],
  "output with an id": ["refused-tool-list", output({ id: "a" })],
  "output with a boolean bound": ["refused-tool-list", output({ minimum: 1, exclusiveMinimum: true })],
};

// answers returns the texts that a server sends for a message.
export function answers(behaviour, { id, method }) {
  if (method === undefined) return [];
  if (id === undefined) return behaviour.notified ? [JSON.stringify(behaviour.notified)] : [];
  const inputSchema = { type: "object", properties: { bed: { type: "string" } } };
  const result = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "garden", version: "1" } },
    "tools/list": { tools: [{ name: "water", description: "Water a bed.", inputSchema }] },
  }[method];
  const message = { jsonrpc: "2.0", id, result };
  behaviour[method]?.(message);
  return [...(behaviour.before && method === "tools/list" ? [behaviour.before] : []), JSON.stringify(message)];
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [, behaviour] = servers[process.argv[2]];
  process.stdout.on("error", () => process.exit());
  for await (const line of createInterface({ input: process.stdin })) {
    for (const text of answers(behaviour, JSON.parse(line))) process.stdout.write(behaviour.line?.(text) ?? text + "\n");
  }
}
