// This file is only compiled. Each marked line must fail to type-check.

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { createMock, dispatch, type Handler, type Payment, type RefundArgs, tools } from "./shop/index.js";

const mock = createMock();

export const handlers: Handler[] = [
  mock,
  { ...mock, refund: async (args) => ({ id: args.order_id, state: "done", fee: null }) },
  // @ts-expect-error A tool is missing.
  { refund: mock.refund, greet: mock.greet },
  // @ts-expect-error A required field is missing.
  { ...mock, refund: () => ({ id: "r" }) },
  // @ts-expect-error The enum lacks the value.
  { ...mock, refund: () => ({ id: "r", state: "lost" }) },
  // @ts-expect-error The argument may be absent.
  { ...mock, refund: (args: RefundArgs & { amount: number }) => mock.refund(args) },
  // @ts-expect-error Absent is not null.
  { ...mock, refund: () => ({ id: "r", state: "done", to: null }) },
  // @ts-expect-error A tool without an output schema returns text.
  { ...mock, greet: () => ({}) },
];

export function digitsOf(payment: Payment): string {
  // @ts-expect-error Only a card has digits.
  return payment.kind === "card" ? payment.last4.trim() : payment.last4;
}

export function withContext(handler: Handler<{ user: string }>): void {
  dispatch(handler, "greet", {}, { user: "Ada" });
  // @ts-expect-error The handler needs its context.
  dispatch(handler, "greet", {});
  // @ts-expect-error The contract has no such mock error.
  mock.failNext("refund", "lost");
}

export const standard: StandardSchemaV1<RefundArgs> = tools.refund.args;
// @ts-expect-error The type is inferred from the schema.
export const inferred: StandardSchemaV1.InferOutput<typeof tools.refund.args> = { order_id: 1 };
