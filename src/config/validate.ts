import type { z } from "zod";
import { UsageError } from "../errors.ts";

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  object: "a table",
  record: "a table",
};

function expectation(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return `expected ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `expected one of ${issue.values.join(", ")}`;
    case "too_small":
      if (issue.origin === "string") return "expected some text";
      return `expected ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `expected at most ${issue.maximum}`;
    default:
      return undefined;
  }
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Words the first fault in one line. `label` spells a key as the user does in the place that `values` came from. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  values: object,
  label: (key: string) => string,
): z.output<Schema> {
  const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
  const result = schema.safeParse(given, { error: expectation, reportInput: true });
  if (result.success) return result.data;

  const [issue] = result.error.issues as [z.core.$ZodIssue];
  // The user gives a list by repeating a flag, and knows of no index.
  const keys = issue.path.filter((key) => typeof key !== "number");
  const name = (...path: PropertyKey[]): string => label(kebabCase([...keys, ...path].join(".")));
  if (issue.code === "unrecognized_keys") throw new UsageError(`${name(...issue.keys.slice(0, 1))} is not a setting.`);
  // An address or a misplaced key is a secret, and is not repeated.
  const secret = issue.code === "invalid_format" || typeof issue.input === "object";
  const got = typeof issue.input === "string" ? JSON.stringify(issue.input) : String(issue.input);
  throw new UsageError(`${name()}: ${issue.message}${secret ? "" : `, but got ${got}`}.`);
}
