import type { Json } from "./support-json.js";
import type { Issue, Path } from "./support-problem.js";

/** An issue, with what is needed to compare the branches of a union. */
export interface Problem extends Issue {
  /** The types that were wanted, if the value has another. */
  readonly types?: readonly string[];
  /** The values that were wanted, if it is none of them. */
  readonly listed?: readonly Json[];
  readonly isTag?: boolean;
  readonly isMissing?: boolean;
}

const maxListed = 50;

export function quoted(values: readonly Json[]): string {
  const shown = values.slice(0, maxListed).map((value) => JSON.stringify(value));
  return shown.join(", ") + (values.length > maxListed ? ` and ${values.length - maxListed} more` : "");
}

export function wrongType(path: Path, types: readonly string[]): Problem {
  return { path, types, message: `must be of type ${types.join(" or ")}` };
}

export function notListed(path: Path, listed: readonly Json[], isTag: boolean): Problem {
  return { path, listed, isTag, message: `must be ${listed.length > 1 ? "one of " : ""}${quoted(listed)}` };
}

/** Tells whether a problem would make a value's static type untrue, other than by adding to it. */
export function breaksShape(problem: Problem): boolean {
  return problem.types !== undefined || problem.isMissing === true;
}

/** Sorts the branches of a union at a path, each given by its problems, by how near the value comes. */
function sortBranches(path: Path, branches: readonly Problem[][]) {
  const types = new Set<string>();
  const tags: Problem[] = [];
  const near: Problem[][] = [];
  for (const problems of branches) {
    const wanted = problems.find((p) => p.types && p.path.length === path.length)?.types;
    const tag = problems.find((p) => p.listed && p.path.length === path.length + (p.isTag ? 1 : 0));
    if (wanted) {
      for (const type of wanted) types.add(type);
    } else if (tag) {
      tags.push(tag);
    } else {
      near.push(problems);
    }
  }
  return { types: [...types], tags, near };
}

/** Speaks of the branch whose type and tag the value has. */
export function explainUnion(path: Path, branches: readonly Problem[][]): Problem[] {
  const { types, tags, near } = sortBranches(path, branches);
  const [tag] = tags;
  if (near.length > 0) {
    return explainNearest(path, near);
  }
  if (!tag) {
    return [wrongType(path, types)];
  }
  const alike = tags.filter((other) => placeOf(other) === placeOf(tag));
  return [notListed(tag.path, [...new Set(alike.flatMap((other) => other.listed ?? []))], tag.isTag === true)];
}

function explainNearest(path: Path, near: readonly Problem[][]): Problem[] {
  const isAbsence = (p: Problem) => p.isMissing && p.path.length === path.length + 1;
  const absences = (problems: Problem[]) => problems.filter(isAbsence).length;
  const [nearest = []] = [...near].sort((a, b) => a.length - b.length || absences(a) - absences(b));
  const ways = near.filter((problems) => problems.every(isAbsence));
  if (ways.includes(nearest)) {
    const needed = commonTo(ways);
    const names = ways.map((problems) => problems.map((p) => p.path[path.length]).join(" and "));
    const separator = ways.some((problems) => problems.length > 1) ? ", or " : " or ";
    return needed.length > 0 ? needed : [{ path, message: `needs ${names.join(separator)}` }];
  }
  const rules = near.filter((problems) => problems.every((p) => p.path.length === path.length));
  if (rules.length > 1 && rules.includes(nearest)) {
    const messages = rules.map((problems) => problems.map((p) => p.message).join(" and "));
    return [{ path, message: [...new Set(messages)].join(", or ") }];
  }
  return nearest;
}

/** Takes a value for a new variant, unless it breaks the shape of each one that it could be in the same way. */
export function tolerateUnion(path: Path, branches: readonly Problem[][]): Problem[] {
  const { types, tags, near } = sortBranches(path, branches);
  if (near.length > 0) {
    return commonTo(near.map((problems) => problems.filter(breaksShape)));
  }
  const isToldByType = types.filter((type) => type !== "null").length > 1;
  return tags.length > 0 || isToldByType ? [] : [wrongType(path, types)];
}

function commonTo([first = [], ...others]: readonly Problem[][]): Problem[] {
  const places = others.map((problems) => new Set(problems.map(placeOf)));
  return first.filter((problem) => places.every((place) => place.has(placeOf(problem))));
}

function placeOf(problem: Problem): string {
  return JSON.stringify(problem.path);
}
