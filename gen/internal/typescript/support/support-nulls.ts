import { entryOf, isObject, type Json, type JsonObject } from "./support-json.js";

/** One variant of an object or a list. It refers to others by their index. */
interface Form {
  properties?: Record<string, number[]>;
  /** The properties for which null is a value. */
  nullable?: string[];
  /** With tags, this tells the variants of a union apart. */
  needed?: string[];
  tags?: Record<string, string[]>;
  items?: number[];
}

/**
 * Returns what takes out of a call the nulls that a model in strict mode sends for what it leaves out.
 *
 * @param text A JSON list of forms. The first is the call itself, whose items are the forms of the arguments.
 */
export function droppingNulls(text: string): (args: Json) => Json {
  const table: Form[] = JSON.parse(text);

  // Each form counts once, or they would double at each level of a recursion.
  const below = (forms: Form[], indexesOf: (form: Form) => number[] | undefined): Form[] => [
    ...new Set(forms.flatMap((form) => indexesOf(form) ?? []).flatMap((index) => table[index] ?? [])),
  ];

  const drop = (value: Json, forms: Form[]): Json => {
    if (Array.isArray(value)) {
      const itemForms = below(forms, (form) => form.items);
      return value.map((item) => drop(item, itemForms));
    }
    return isObject(value) && forms.length > 0 ? dropMembers(value, forms) : value;
  };

  const dropMembers = (object: JsonObject, forms: Form[]): JsonObject => {
    const fitting = forms.filter((form) => fits(form, object));
    const meant = fitting.length > 0 ? fitting : forms;
    // At the root, the variants are merged, so a call has the properties of them all.
    const meansAbsent = (key: string) =>
      forms.some((form) => entryOf(form.properties, key)) && !meant.some((form) => form.nullable?.includes(key));
    const formsOf = (key: string) => below(meant, (form) => entryOf(form.properties, key));
    const kept = Object.entries(object).filter(([key, value]) => value !== null || !meansAbsent(key));
    return Object.fromEntries(kept.map(([key, value]) => [key, drop(value, formsOf(key))]));
  };

  const roots = below(table.slice(0, 1), (call) => call.items);
  return (args) => drop(args, roots);
}

function fits(form: Form, object: JsonObject): boolean {
  const isForeign = ([key, value]: [string, Json]) => {
    const hasOtherTag = typeof value === "string" && entryOf(form.tags, key)?.includes(value) === false;
    return value !== null && (!entryOf(form.properties, key) || hasOtherTag);
  };
  const isAbsent = (name: string) => (entryOf(object, name) ?? null) === null;
  return !Object.entries(object).some(isForeign) && !form.needed?.some(isAbsent);
}
