import { entryOf, isObject, type Json, type JsonObject } from "./support-json.js";
import type { Path } from "./support-problem.js";
import type { Keywords, Schema, SchemaTable } from "./support-schema.js";
import { notListed, type Problem, quoted, wrongType } from "./support-union.js";

/** What a keyword asks, with "%" for its value. */
const rules: Record<string, string> = {
  minimum: "must be at least %",
  maximum: "must be at most %",
  exclusiveMinimum: "must be more than %",
  exclusiveMaximum: "must be less than %",
  multipleOf: "must be a multiple of %",
  minLength: "must have at least % character(s)",
  maxLength: "must have at most % character(s)",
  minItems: "must have at least % item(s)",
  maxItems: "must have at most % item(s)",
  minProperties: "must have at least % key(s)",
  maxProperties: "must have at most % key(s)",
  uniqueItems: "must not repeat an item",
};

/** Makes one list of the problems that a value has with each branch of a union. */
export type UnionPolicy = (path: Path, branches: readonly Problem[][]) => Problem[];

/** Finds the faulty parts of a value that the validator has refused, and words them for a model. */
export class Explainer {
  private readonly table: SchemaTable;
  private readonly ofUnion: UnionPolicy;

  constructor(table: SchemaTable, ofUnion: UnionPolicy) {
    this.table = table;
    this.ofUnion = ofUnion;
  }

  explain(schema: Schema | undefined, value: Json, path: Path): Problem[] {
    // To ask about each list and object on the way down would check the innermost once for every level.
    if (schema === undefined || schema === true || (typeof value !== "object" && this.table.fits(schema, value))) {
      return [];
    }
    if (schema === false || schema.enum?.length === 0) {
      return [{ path, message: "is not allowed" }];
    }
    if (schema.type && !this.table.fits({ type: schema.type }, value)) {
      return [wrongType(path, [schema.type].flat())];
    }
    const problems = [
      ...this.ofAssertions(schema, value, path),
      ...this.ofCombinations(schema, value, path),
      ...(isObject(value) ? this.ofObject(schema, value, path) : []),
      ...(Array.isArray(value) ? this.ofList(schema, value, path) : []),
    ];
    return [...problems, ...this.ofUnevaluated(schema, value, path, problems.length > 0)];
  }

  private ofAssertions(schema: Keywords, value: Json, path: Path): Problem[] {
    const listed = schema.const === undefined ? schema.enum : [schema.const];
    if (listed && !this.table.fits({ enum: listed }, value)) {
      return [notListed(path, listed, schema["x-tag"] === true)];
    }
    return Object.entries(schema).flatMap(([keyword, demand]) => {
      const message = ruleOf(schema, keyword, demand);
      return message && !this.table.fits({ [keyword]: demand }, value) ? [{ path, message }] : [];
    });
  }

  private ofCombinations(schema: Keywords, value: Json, path: Path): Problem[] {
    const applied = [...(schema.allOf ?? []), schema.$ref === undefined ? true : this.table.at(schema.$ref)];
    if (schema.if !== undefined) {
      const otherwise = schema.else === false ? schema.if : schema.else;
      applied.push((this.table.fits(schema.if, value) ? schema.then : otherwise) ?? true);
    }
    return [
      ...applied.flatMap((part) => this.explain(part, value, path)),
      ...this.ofBranches(schema.anyOf ?? [], Number.POSITIVE_INFINITY, value, path),
      ...this.ofBranches(schema.oneOf ?? [], 1, value, path),
    ];
  }

  private ofBranches(branches: Schema[], most: number, value: Json, path: Path): Problem[] {
    const problems = branches.map((branch) => this.explain(branch, value, path));
    const fitting = branches.filter((_, i) => problems[i]?.length === 0);
    if (fitting.length > most) {
      const names = fitting.flatMap((branch) => requiredBy(branch).join(" and ") || []);
      const hint = names.length === fitting.length ? `; give only one of ${names.join(", ")}` : "";
      return [{ path, message: `fits more than one alternative${hint}` }];
    }
    return fitting.length > 0 || branches.length === 0 ? [] : this.ofUnion(path, problems);
  }

  private ofObject(schema: Keywords, object: JsonObject, path: Path): Problem[] {
    const missing = (names: string[] | undefined, message: string) =>
      (names ?? [])
        .filter((name) => entryOf(object, name) === undefined)
        .map((name) => ({ path: [...path, name], message, isMissing: true }));
    const patterns = Object.entries(schema.patternProperties ?? {});
    const unknown: string[] = [];
    const ofMembers = Object.entries(object).flatMap(([key, member]): Problem[] => {
      const matching = patterns.filter(([pattern]) => this.table.fits({ pattern }, key)).map(([, part]) => part);
      const declared = [entryOf(schema.properties, key) ?? [], matching].flat();
      if (declared.length === 0 && schema.additionalProperties === false) {
        unknown.push(key);
        return [];
      }
      const at = [...path, key];
      const governing = declared.length > 0 ? declared : [schema.additionalProperties];
      return [
        ...governing.flatMap((part) => this.explain(part, member, at)),
        ...this.explain(schema.propertyNames, key, at).map((p) => ({ path: at, message: `the name ${p.message}` })),
        ...missing(entryOf(schema.dependentRequired, key), `is required with ${quoted([key])}`),
        ...this.explain(entryOf(schema.dependentSchemas, key), object, path),
      ];
    });
    return [...missing(schema.required, "is required"), ...ofMembers, ...unknownNames(path, unknown, [schema])];
  }

  private ofList(schema: Keywords, list: Json[], path: Path): Problem[] {
    const problems = list.flatMap((item, i) =>
      this.explain(schema.prefixItems?.[i] ?? schema.items, item, [...path, i]),
    );
    const { contains, minContains = 1, maxContains = list.length } = schema;
    if (contains === undefined) {
      return problems;
    }
    const count = list.filter((item) => this.table.fits(contains, item)).length;
    if (count < minContains || count > maxContains) {
      const bound = count < minContains ? `at least ${minContains}` : `at most ${maxContains}`;
      problems.push({ path, message: `must have ${bound} item(s) that fit "contains"` });
    }
    return problems;
  }

  private ofUnevaluated(schema: Keywords, value: Json, path: Path, hasOtherProblems: boolean): Problem[] {
    if (Array.isArray(value) && schema.unevaluatedItems !== undefined && !hasOtherProblems) {
      const indexes = this.table.refusedAsUnevaluated(schema, value).map(Number);
      return indexes.flatMap((i) => this.explain(schema.unevaluatedItems, value[i] ?? null, [...path, i]));
    }
    if (!isObject(value) || schema.unevaluatedProperties === undefined) {
      return [];
    }
    const parts = this.partsOf(schema, new Set());
    const isDeclared = (key: string) => parts.some((part) => entryOf(part.properties, key) !== undefined);
    // A part that fails evaluates nothing, not even the names that it declares.
    const keys = this.table.refusedAsUnevaluated(schema, value).filter((key) => !hasOtherProblems || !isDeclared(key));
    if (schema.unevaluatedProperties !== false) {
      return keys.flatMap((key) => this.explain(schema.unevaluatedProperties, value[key] ?? null, [...path, key]));
    }
    const message = "is not allowed with the other properties";
    const misplaced = keys.filter(isDeclared).map((key) => ({ path: [...path, key], message }));
    const unknown = keys.filter((key) => !isDeclared(key));
    return [...misplaced, ...unknownNames(path, unknown, parts)];
  }

  /** Lists a schema with all that it may apply to the same value. */
  private partsOf(schema: Schema | undefined, seen: Set<Keywords>): Keywords[] {
    if (typeof schema !== "object" || seen.has(schema)) {
      return [];
    }
    seen.add(schema);
    const target = schema.$ref === undefined ? undefined : this.table.at(schema.$ref);
    const dependents = Object.values(schema.dependentSchemas ?? {});
    const inner = [target, schema.allOf, schema.anyOf, schema.oneOf, schema.if, schema.then, schema.else, dependents];
    return [schema, ...inner.flat().flatMap((part) => this.partsOf(part, seen))];
  }
}

function ruleOf(schema: Keywords, keyword: string, demand: unknown): string | undefined {
  switch (keyword) {
    case "pattern":
      return schema["x-format"]
        ? `must be a valid ${schema["x-format"]}`
        : `must match ${schema["x-pattern"] ?? demand}`;
    case "not": {
      const names = requiredBy(schema.not);
      return names.length > 0 ? `must not have ${names.join(" together with ")}` : "is not allowed";
    }
    default:
      return entryOf(rules, keyword)?.replace("%", String(demand));
  }
}

/** Returns the names that a schema requires, if it does nothing else. */
function requiredBy(schema: Schema | undefined): string[] {
  return (typeof schema === "object" && Object.keys(schema).length === 1 && schema.required) || [];
}

function unknownNames(path: Path, names: string[], parts: Keywords[]): Problem[] {
  if (names.length === 0) {
    return [];
  }
  const properties = parts.flatMap((part) => Object.entries(part.properties ?? {}));
  const forbidden = new Set(properties.filter(([, schema]) => schema === false).map(([name]) => name));
  const accepted = [...new Set(properties.map(([name]) => name))].filter((name) => !forbidden.has(name));
  const hint = accepted.length > 0 ? `; the accepted names are ${quoted(accepted.sort())}` : "";
  return [{ path, message: `unknown ${quoted(names.sort())}${hint}` }];
}
