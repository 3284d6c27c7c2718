// Holds verify to the official TypeScript client, on each server of faulty.js and each transport.
// What the client refuses must be an error, what it complains of a warning, and the rest must pass.
// Argument: the toolprobe program.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { answers, servers } from "./faulty.js";

// The one difference: this client converts an id, where the Go SDK's does not.
const stricter = new Set(["id as a string"]);

const http = createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  const [, over, name] = decodeURI(request.url).split("/");
  const [, behaviour] = servers[name];
  const texts = answers(behaviour, await json(request));
  if (texts.length === 0) return response.writeHead(202).end();
  const [type, frame] = over === "json" ? ["application/json", (text) => text] : ["text/event-stream", (text) => `data: ${text}\n\n`];
  response.writeHead(200, { "Content-Type": behaviour.type ?? type }).end(texts.map(behaviour.line ?? frame).join(""));
});
await once(http.listen(0, "127.0.0.1"), "listening");

async function verdictOfClient({ url, args }) {
  const client = new Client({ name: "judge", version: "1" }, { enforceStrictCapabilities: true });
  let verdict = "none";
  client.onerror = () => (verdict = "warning");
  // A reply that the client drops shows only as a timeout.
  const options = { timeout: 10_000 };
  try {
    await client.connect(url ? new StreamableHTTPClientTransport(new URL(url)) : new StdioClientTransport({ command: "node", args }), options);
    await client.listTools({}, options);
    return verdict;
  } catch (error) {
    return /does not support tools/.test(error.message) ? "warning" : "error"; // That refusal is an option of the client.
  } finally {
    await client.close();
  }
}

async function findingsOfVerify({ url, args }) {
  const server = url ? ["--url", url] : ["--", "node", ...args];
  const { stdout } = await promisify(execFile)(process.argv[2], ["verify", "none.yaml", "--format", "json", "--fail-on", "never", ...server]);
  const codes = new Set(Object.values(servers).map(([code]) => code));
  return JSON.parse(stdout).findings.filter((finding) => codes.has(finding.code));
}

writeFileSync("none.yaml", "contract: v1\ntools: []\n");
const cases = Object.entries(servers).flatMap(([name, [code, behaviour]]) =>
  (behaviour.over ?? ["stdio", "events", ...(behaviour.before ? [] : ["json"])]).map((over) => ({ name, code, over })),
);
const waiting = [...cases];
const disagreements = [];
async function work() {
  for (let next; (next = waiting.shift()); ) {
    const { name, code, over } = next;
    const server = over === "stdio" ? { args: ["faulty.js", name] } : { url: encodeURI(`http://127.0.0.1:${http.address().port}/${over}/${name}`) };
    const theirs = await verdictOfClient(server);
    const findings = await findingsOfVerify(server);
    const ours = findings[0]?.severity ?? "none";
    const codes = [...new Set(findings.map((finding) => finding.code))].join();
    const agrees = stricter.has(name) ? theirs === "none" && ours === "warning" : theirs === ours;
    if (!agrees || codes !== code) disagreements.push(`${name} over ${over}: the client says ${theirs}, verify ${ours} ${codes}`);
  }
}
await Promise.all(Array.from({ length: 6 }, work));
http.close();
assert.deepEqual(disagreements, []);
console.log(`judge: ${Object.keys(servers).length} servers, ${cases.length} verdicts`);
