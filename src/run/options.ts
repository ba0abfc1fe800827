/** What a user can set, as a flag, a library option, an environment variable or a key of prove.toml. */
import { z } from "zod";

const UNITS: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600 };
/** Timers overflow a little above this. */
const MAX_SECONDS = 24 * 24 * 3600;

/** A value that is typed as text or given as a number, and that `read` turns into its meaning if it has one. */
function spelled<T>(expected: string, read: (text: string) => T | undefined) {
  return z.union([z.string(), z.number()], expected).transform((value, context) => {
    const meaning = read(String(value).trim());
    if (meaning === undefined) context.issues.push({ code: "custom", message: expected, input: value });
    return meaning ?? z.NEVER;
  });
}

function amountOf(text: string): number | undefined {
  const digits = /^\$?((\d+\.?\d*|\.\d+)(e-\d+)?)$/.exec(text.trim())?.[1];
  return digits !== undefined && Number(digits) < 1e6 ? Number(digits) : undefined;
}

function whole(least: number) {
  return spelled(`a whole number from ${least}`, (text) =>
    /^\d{1,9}$/.test(text) && Number(text) >= least ? Number(text) : undefined,
  );
}

function oneOf<const Name extends string>(...names: Name[]) {
  return z.enum(names, `one of ${names.join(", ")}`);
}

function address(expected: string, protocol: RegExp) {
  return z.url({ protocol, error: expected });
}

const text = z.string("text").min(1, "text");
const toggle = z.boolean("true or false");
const texts = z.union([text.transform((one) => [one]), z.array(text)], "text or a list of texts");
const dollars = spelled("dollars, such as 5 or 0.50", amountOf);

const seconds = spelled("a time of up to 24 days, such as 90, 90s, 10m or 8h", (time) => {
  const parts = [...time.matchAll(/(\d+\.?\d*|\.\d+) ?([smh]|$) ?/gy)];
  const total = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? 1), 0);
  return parts.map(([part]) => part).join("") === time && total > 0 && total <= MAX_SECONDS ? total : undefined;
});

const price = spelled("dollars per million tokens as IN,OUT or IN,OUT,CACHED", (list) => {
  const amounts = list.split(",").map(amountOf);
  const [input, output, cached = input] = amounts;
  if (input === undefined || output === undefined || cached === undefined) return undefined;
  return amounts.length > 3 || amounts.includes(undefined) ? undefined : { input, output, cached };
});

/** The options that prove.toml can hold too. */
export const LASTING = z.strictObject({
  model: text,
  baseUrl: address("an http or https URL", /^https?$/),
  price,
  budget: dollars,
  targetBudget: dollars,
  maxCalls: whole(0),
  maxTokens: whole(1),
  effort: text,
  timeout: seconds,
  deadline: seconds,
  tagged: text,
  strategy: oneOf("direct", "blueprint", "evolve"),
  auto: toggle,
  allowNative: toggle,
  jobs: whole(1),
  checker: oneOf("auto", "core"),
  concurrency: whole(1),
  redis: address("a redis or rediss URL", /^rediss?$/),
  db: text,
  out: text,
});

export const FLAGS = LASTING.extend({
  theorem: texts,
  hint: texts,
  plan: text,
  planOnly: toggle,
  inPlace: toggle,
}).partial();

/** The flags of `prove FILES…`, in camel case. */
export type Flags = z.input<typeof FLAGS>;
