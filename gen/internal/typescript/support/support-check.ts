import { Explainer } from "./support-explain.js";
import { type Json, toJson } from "./support-json.js";
import { type Issue, ValidationError } from "./support-problem.js";
import { SchemaTable } from "./support-schema.js";
import { breaksShape, explainUnion, tolerateUnion } from "./support-union.js";

export type Checked = { readonly value: Json; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** Holds values to one schema, which it reads when it is first used. A value that fits comes back as a copy. */
export class Checker {
  private readonly text: string;
  private readonly prepare: (value: Json) => Json;
  private table: SchemaTable | undefined;

  constructor(text: string, prepare: (value: Json) => Json = (value) => value) {
    this.text = text;
    this.prepare = prepare;
  }

  check(given: unknown): Checked {
    return this.judge(given, (table, value) => {
      const problems = new Explainer(table, explainUnion).explain(table.root, value, []);
      return problems.length > 0 ? problems : [{ path: [], message: "does not fit the schema" }];
    });
  }

  /** Asks only for the right types and the required fields, so that a newer server may add to a result. */
  checkShape(given: unknown): Checked {
    return this.judge(given, (table, value) =>
      new Explainer(table, tolerateUnion).explain(table.root, value, []).filter(breaksShape),
    );
  }

  private judge(given: unknown, issuesOf: (table: SchemaTable, value: Json) => Issue[]): Checked {
    this.table ??= new SchemaTable(this.text);
    try {
      const value = this.prepare(toJson(given));
      const issues = this.table.fits(this.table.root, value) ? [] : issuesOf(this.table, value);
      return issues.length > 0 ? { issues: issues.map(({ path, message }) => ({ path, message })) } : { value };
    } catch (error) {
      if (error instanceof ValidationError) {
        return { issues: error.issues };
      }
      // The validator can run out of stack, and cannot spell a key with half of a surrogate pair.
      if (error instanceof RangeError || error instanceof URIError) {
        return { issues: [{ path: [], message: `cannot be checked: ${error.message}` }] };
      }
      throw error;
    }
  }
}

/** Returns the value that was checked, or throws a ValidationError under a heading. */
export function valueOrThrow(checked: Checked, heading: string): Json {
  if (checked.issues) {
    throw new ValidationError(heading, checked.issues);
  }
  return checked.value;
}
