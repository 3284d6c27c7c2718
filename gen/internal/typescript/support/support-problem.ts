/** The keys and indexes that lead to a part of a value. */
export type Path = readonly (string | number)[];

/** One reason why a value does not fit its schema. */
export interface Issue {
  readonly path: Path;
  readonly message: string;
}

/** Keeps an error short enough for a model to act on. */
const maxIssues = 10;

/** Says why arguments or a result do not fit the contract. */
export class ValidationError extends Error {
  override readonly name: string = "ValidationError";
  readonly issues: readonly Issue[];

  constructor(heading: string, issues: readonly Issue[]) {
    const lines = [...new Set(issues.map((issue) => `- ${pointerOf(issue.path)}: ${issue.message}`))].sort();
    const rest = lines.length > maxIssues ? [`- and ${lines.length - maxIssues} more`] : [];
    super([`${heading}:`, ...lines.slice(0, maxIssues), ...rest].join("\n"));
    this.issues = issues;
  }
}

function pointerOf(path: Path): string {
  const tokens = path.map((step) => String(step).replace(/~/g, "~0").replace(/\//g, "~1"));
  return tokens.length === 0 ? "(top level)" : `/${tokens.join("/")}`;
}
