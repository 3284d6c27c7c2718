import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as common from "./common/index.js";
import * as corners from "./corners/index.js";
import * as shop from "./shop/index.js";
import * as strict from "./strict/index.js";

const order = { order_id: "ORD-1" };

/** Returns the lines of a refusal after its heading, and none for a valid call. */
async function problems(tool: string, args: unknown): Promise<string[]> {
  const { content, isError } = await (Object.hasOwn(shop.tools, tool)
    ? shop.dispatch(shop.createMock(), tool, args)
    : corners.dispatch(corners.createMock(), tool, args));
  const [heading, ...lines] = content.split("\n");
  assert.equal(isError, heading === `invalid arguments for ${tool}:`, content);
  return lines;
}

test("labelled calls get their verdicts, and come back unchanged", () => {
  for (const line of readFileSync("values.jsonl", "utf8").trim().split("\n")) {
    const call: { tool: common.ToolName; args: string; valid: boolean } = JSON.parse(line);
    const result = common.tools[call.tool].args["~standard"].validate(JSON.parse(call.args));
    assert.deepEqual(result.issues ? undefined : result.value, call.valid ? JSON.parse(call.args) : undefined, line);
  }
});

const refusals: [string, unknown, ...string[]][] = [
  ["refund", { ...order, amount: 19.99, day: "2024-02-29", memo: undefined }],
  ["refund", "", "- /order_id: is required"],
  ["refund", null, "- /order_id: is required"],
  ["refund", "[]", "- (top level): must be of type object"],
  ["refund", { order_id: "1" }, "- /order_id: must match (?i)^ord\\-\\d+$"],
  ["refund", { ...order, day: "2023-02-29" }, "- /day: must be a valid date"],
  [
    "refund",
    { ...order, amount: 0.001, admin: 1 },
    "- /admin: is not allowed",
    "- /amount: must be a multiple of 0.01",
  ],
  ["refund", { ...order, amount: Number.NaN }, "- /amount: is not a JSON value"],
  [
    "refund",
    { ...order, amuont: 1 },
    '- (top level): unknown "amuont"; the accepted names are "amount", "day", "memo", "order_id", "split", "to"',
  ],
  ["refund", { ...order, to: { kind: "card" } }, "- /to/last4: is required"],
  ["refund", { ...order, to: { kind: "gold" } }, '- /to/kind: must be one of "card", "cash", "gift"'],
  ["refund", { ...order, to: {} }, "- /to/kind: is required"],
  ["refund", { ...order, to: 1 }, "- /to: must be of type object"],
  ["contact", {}, "- (top level): needs email or phone"],
  ["contact", { email: "", phone: "" }, "- (top level): fits more than one alternative; give only one of email, phone"],
  ["contact", { email: "", size: "😀" }],
  [
    "contact",
    { email: "", size: "ab" },
    "- /size: must have at most 1 character(s), or must have at least 5 character(s)",
  ],
  ["contact", { email: "", size: true }, "- /size: must be of type string or integer"],
  ["__proto__", '{"__proto__": 3.0, "toJSON": "", "": true}'],
  ["__proto__", '{"constructor": 1}', "- /__proto__: is required", "- /constructor: must be of type string"],
  ["unevaluated", { cousins: { a: 1 } }, '- /cousins: unknown "a"'],
  [
    "unevaluated",
    { closed: { a: 1, "c/ d": 1 } },
    "- /closed/a: must be of type string",
    '- /closed: unknown "c/ d"; the accepted names are "a", "b"',
  ],
  ["unevaluated", { list: ["a", 1, "b"] }, "- /list/2: must be of type integer"],
  ["unevaluated", { keys: { "a-": 0, "a-b": 3 } }, "- /keys/a-: must be at least 1", "- /keys/a-b: must be at most 2"],
];

test("a refusal says what to mend", async () => {
  for (const [tool, args, ...want] of refusals) {
    assert.deepEqual(await problems(tool, args), want);
  }
  for (const text of ["{", "\ufeff{}"]) {
    assert.match((await problems("refund", text)).join(), /^- \(top level\): is not valid JSON/);
  }
  assert.deepEqual(await shop.dispatch(shop.createMock(), "toString", {}), {
    content: 'unknown tool "toString"; the tools are refund, list-orders, greet',
    isError: true,
  });
});

test("a refusal stays short", async () => {
  const lines = await problems("contact", { email: "", ids: Array(200_000).fill("") });
  assert.deepEqual(lines.slice(10), ["- and 199990 more"]);
});

test("a recursive union is checked to the limit of depth", async () => {
  const nested = (depth: number, op: string): unknown =>
    depth ? { op: "mul", terms: [nested(depth - 1, op)] } : { op };
  assert.deepEqual(await problems("sum", { sum: nested(127, "add") }), []);
  assert.deepEqual(await problems("sum", { sum: nested(127, "sub") }), [
    `- /sum${"/terms/0".repeat(127)}/op: must be one of "add", "mul"`,
  ]);
  const untagged = JSON.stringify({ sum: nested(127, "add") }).replaceAll('"op"', '"type"');
  assert.deepEqual(await problems("sum", untagged), ["- /sum/op: is required"]);
  assert.deepEqual(await problems("sum", { sum: nested(128, "add") }), [
    "- /sum: is nested past the limit of 256 levels",
  ]);
});

test("only a ToolError reaches the model", async () => {
  const run = (refund: () => unknown) =>
    shop.dispatch({ ...shop.createMock(), refund } as shop.Handler, "refund", order);
  const told = await run(() => Promise.reject(new shop.ToolError("too late")));
  assert.deepEqual(told, { content: "too late", isError: true });
  for (const [refund, cause] of [
    [() => Promise.reject(new Error("secret")), /secret/],
    [() => Promise.reject(undefined), /refund threw/],
    [() => ({ id: "r" }), /\/state: is required/],
    [() => ({ id: "r", state: "done", fee: new Map() }), /\/fee: is not a JSON value/],
  ] as const) {
    const result = await run(refund);
    assert.deepEqual([result.content, result.isError], ["refund failed because of an internal error", true]);
    assert.match(String(result.cause), cause);
  }
});

test("a handler gets its this and its context, and may return dates and undefined members", async () => {
  const handler = {
    ...shop.createMock(),
    greeting: "Hello",
    greet(_: shop.GreetArgs, user: string) {
      return `${this.greeting}, ${user}`;
    },
    refund: () => ({ id: new Date(0), state: "done", to: undefined }) as never,
  };
  assert.deepEqual(await shop.dispatch(handler, "greet", undefined, "Ada"), { content: "Hello, Ada", isError: false });
  const { structured } = await shop.dispatch(handler, "refund", order, "Ada");
  assert.deepEqual(structured, { id: "1970-01-01T00:00:00.000Z", state: "done" });
});

test("the client tolerates additions to a result, and nothing less", async () => {
  const refund = (result: unknown) =>
    shop.createClient(() => ({ content: JSON.stringify(result), isError: false })).refund(order);
  const done = { id: "r", state: "done" };
  for (const result of [
    { ...done, state: "new", more: 1 },
    { ...done, to: { kind: "gold" } },
  ]) {
    assert.deepEqual(await refund(result), result);
  }
  await assert.rejects(refund({ error: "card declined" }), /\/id: is required/);
  await assert.rejects(refund({ ...done, id: 1 }), /\/id: must be of type string/);
  await assert.rejects(refund({ ...done, to: { kind: "card" } }), /\/to\/last4: is required/);
  await assert.rejects(refund({ ...done, to: {} }), /\/to\/kind: is required/);
  await assert.rejects(refund({ ...done, to: 1 }), /\/to: must be of type object/);
  await assert.rejects(refund({ ...done, fee: {} }), /\/fee\/cents: is required/);
  await assert.rejects(shop.createClient(() => assert.fail()).refund({ order_id: "" }), shop.ValidationError);
  await assert.rejects(shop.createClient(() => ({ content: "no", isError: true })).greet({}), new shop.ToolError("no"));
});

test("the mock plays and records", async () => {
  const mock = shop.createMock();
  mock.failNext("refund", "declined");
  assert.equal(await mock.greet({}), "");
  await assert.rejects(mock.refund(order), new shop.ToolError('{"error":"card declined"}'));
  assert.deepEqual(await mock.refund(order), { id: "r1", state: "done" });
  assert.deepEqual(mock.calls.slice(0, 2), [
    { tool: "greet", args: {} },
    { tool: "refund", args: order },
  ]);
  assert.equal(shop.mockErrors[0]?.expectedRecovery, "another card");
  assert.throws(() => mock.failNext("refund", "other" as never), /has no mock error "other"/);
});

test("a strict call loses the nulls that mean absent", async () => {
  const mock = strict.createMock();
  const sent = { ...order, amount: null, day: null, memo: null, to: { kind: "cash", note: null } };
  assert.equal((await strict.dispatch(mock, "refund", sent)).isError, false);
  assert.deepEqual(mock.calls[0]?.args, { ...order, memo: null, to: { kind: "cash" } });
  assert.equal(sent.amount, null);
  const gift = { kind: "gift", note: null };
  await strict.dispatch(mock, "refund", { ...order, split: [gift, sent.to] });
  assert.deepEqual(mock.calls[1]?.args, { ...order, split: [gift, { kind: "cash" }] });
  assert.equal((await shop.dispatch(shop.createMock(), "refund", sent)).isError, true);
});

test("definitions are fresh copies that keep the contract's text", () => {
  const { jsonSchema } = shop.tools.refund.args["~standard"];
  assert.deepEqual(jsonSchema.input({ target: "draft-07" }), shop.tools.refund.definition.inputSchema);
  assert.notEqual(shop.tools.refund.definition, shop.tools.refund.definition);
  assert.throws(() => corners.tools.then.args["~standard"].jsonSchema.input({ target: "draft-07" }), /only for/);
  const substitution = ["$", "{process.exit(1)}"].join("");
  assert.equal(corners.instructions, `Back\\slash, \`tick\`, ${substitution}, \u2028 and \u202e.`);
  assert.ok(corners.tools.then.definition.description?.includes(`\`tick\` ${substitution} \\ \u2028 \u202e\n`));
});
