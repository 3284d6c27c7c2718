import { type Schema as LibrarySchema, validate } from "@cfworker/json-schema";
import type { Json } from "./support-json.js";

export type Schema = Keywords | boolean;

/** The keywords that explanations read. Those with "x-" are the generator's, and change no verdict. */
export interface Keywords {
  $ref?: string;
  type?: string | string[];
  const?: Json;
  enum?: Json[];
  /** Marks the enum that tells a branch of a union from the others. */
  "x-tag"?: true;
  pattern?: string;
  /** The pattern as the contract spells it, where JavaScript needs another spelling. */
  "x-pattern"?: string;
  /** The format that the pattern stands for. */
  "x-format"?: string;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  unevaluatedProperties?: Schema;
  propertyNames?: Schema;
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  dependentSchemas?: Record<string, Schema>;
  prefixItems?: Schema[];
  items?: Schema;
  unevaluatedItems?: Schema;
  contains?: Schema;
  minContains?: number;
  maxContains?: number;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
}

/** A schema with all that it refers to. It gives verdicts, and is the one user of the validator. */
export class SchemaTable {
  private readonly schemas: Record<string, Schema>;

  /** @param text A JSON list, whose first schema is the root. A "$ref" is an index into it. */
  constructor(text: string) {
    this.schemas = { ...JSON.parse(text) };
  }

  get root(): Schema {
    return this.at("0");
  }

  at(ref: string): Schema {
    return this.schemas[ref] ?? false;
  }

  fits(schema: Schema, value: Json): boolean {
    return this.run(schema, value).valid;
  }

  /** Returns the keys or indexes, as text, of the entries that the schema's own unevaluated* keyword refuses. */
  refusedAsUnevaluated(schema: Keywords, value: Json): string[] {
    const { errors } = this.run(schema, value);
    // The validator follows each such complaint with those of the entry.
    const entries = errors.filter((_, i) => /^#\/unevaluated\w+$/.test(errors[i - 1]?.keywordLocation ?? ""));
    const tokens = entries.map((error) => decodeURIComponent(error.instanceLocation.split("/")[1] ?? ""));
    return [...new Set(tokens)].map((token) => token.replace(/~1/g, "/").replace(/~0/g, "~"));
  }

  private run(schema: Schema, value: Json) {
    return validate(value, schema as LibrarySchema, "2020-12", this.schemas as Record<string, LibrarySchema>);
  }
}
