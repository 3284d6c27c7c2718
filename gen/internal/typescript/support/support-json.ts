import { ValidationError } from "./support-problem.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const maxDepth = 256;

export function isObject(value: unknown): value is JsonObject {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Reads an entry, and not what every object inherits, such as "constructor". */
export function entryOf<T>(table: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return table && Object.getOwnPropertyDescriptor(table, key)?.value;
}

/**
 * Copies a value as `JSON.stringify` reads it, but throws a ValidationError
 * where that would lose data, as with NaN or a Map.
 */
export function toJson(root: unknown): Json {
  const path: (string | number)[] = [];
  const below = (step: string | number, value: unknown): Json => {
    if (path.push(step) > maxDepth) {
      const message = `is nested past the limit of ${maxDepth} levels`;
      throw new ValidationError("not JSON", [{ path: path.slice(0, 1), message }]);
    }
    const copied = copy(value);
    path.pop();
    return copied;
  };
  const copy = (given: unknown): Json => {
    const toJSON = (given as { toJSON?: unknown } | null | undefined)?.toJSON;
    const value: unknown = typeof toJSON === "function" ? toJSON.call(given) : given;
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) {
      return value as Json;
    }
    if (Array.isArray(value)) {
      return Array.from(value, (item, index) => below(index, item));
    }
    if (isObject(value)) {
      const present = Object.entries(value).filter(([, member]) => member !== undefined);
      return Object.fromEntries(present.map(([key, member]) => [key, below(key, member)]));
    }
    throw new ValidationError("not JSON", [{ path, message: "is not a JSON value" }]);
  };
  return copy(root);
}
