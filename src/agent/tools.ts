/** The workbench's operations as function tools. */
import { z } from "zod";
import type { AtGoal } from "../lean/protocol.ts";
import type { Tool, ToolCall } from "../model/model.ts";
import type { TacticResults, Workbench } from "../workbench/workbench.ts";
import { feedback, type Report } from "./feedback.ts";
import { answered } from "./text/questions.ts";
import { replaceOnce } from "./text/edits.ts";
import { fenced, paragraphs, shortened, unfenced } from "./text/markdown.ts";
import { sizeFault } from "./text/reply.ts";
import { compute, COMPUTE_LIMITS } from "../workbench/compute.ts";
import { sourcesText } from "./sources.ts";

const MOST_TACTICS = 20;
const MOST_UNKNOWN_NAMES = 4;
/** In characters. No model's context holds more. */
const DRAFTS_LIMIT = 2_000_000;
const MOST_NAMES = 20;
const RESULT_LIMIT = 6000;
const READ_LIMIT = 24_000;

/** The limit stays out of the schema, since llama.cpp cannot make a grammar of a large `maxLength`. */
const text = z.string().refine(({ length }) => length <= 20_000, "Too long: at most 20000 characters");

export const SCHEMAS = {
  check: z
    .object({ code: z.string() })
    .describe(
      "Check Lean code: the goal's theorem with any lemmas and definitions above it, a bare proof of the goal, or lemmas alone. It may prove any number of the open targets. Gives the errors, and the goal at each `sorry`. Each lemma and definition that Lean accepts is kept, and can be cited by name from then on. Another body under the name of your definition revises it.",
    ),
  edit: z
    .object({ old: z.string(), new: z.string() })
    .describe(
      "Replace `old`, in the latest checked code that holds it, and check the result. It must occur there exactly once.",
    ),
  try_tactics: z
    .object({ tactics: z.array(text).max(MOST_TACTICS), code: z.string().nullish() })
    .describe(
      "Run each tactic by itself at the first `sorry` of `code`, or else at the goal. Tells for each whether it closes the goal, which goals it leaves, or its error. `exact?` and `simp?` give their suggestions. An empty list asks the built-in automation for a proof.",
    ),
  search: z
    .object({ query: text.nullish() })
    .describe(
      "Find declarations of the library and the file, best first: by words (`gcd divides a product`), by a name that may be wrong, or by a pattern (`List.length (_ ++ _)`, `a * b ≤ a * c`). With no query, those likely to help the goal.",
    ),
  read: z
    .object({ name: z.union([text, z.array(text).max(MOST_NAMES)]) })
    .describe(
      "The source of one or several declarations, of a notation by its symbol, or of a module of the project. The project's definitions that they mention come with them.",
    ),
  evaluate: z.object({ term: text }).describe("A closed term's value, or a counterexample to a proposition."),
  compute: z
    .object({ code: text })
    .describe(
      `Run a JavaScript program, to search for examples, constructions or answers, and get what it prints with console.log. It has BigInt, ${COMPUTE_LIMITS.seconds} seconds and no libraries. It proves nothing.`,
    ),
};

type Name = keyof typeof SCHEMAS;
export type Operation = { [N in Name]: { name: N } & { args: z.infer<(typeof SCHEMAS)[N]> } }[Name];

export const TOOLS: Tool[] = Object.entries(SCHEMAS).map(([name, schema]) => {
  const { description = "", $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return { name, description, parameters };
});

/** The operation that a call asks for, or what is wrong with the call. */
export function readCall({ name, arguments: json }: ToolCall): Operation | string {
  if (!Object.hasOwn(SCHEMAS, name)) return `There is no tool ${name}. There are: ${Object.keys(SCHEMAS).join(", ")}.`;
  try {
    const parsed = SCHEMAS[name as Name].safeParse(JSON.parse(json || "{}"));
    return parsed.success ? ({ name, args: parsed.data } as Operation) : z.prettifyError(parsed.error);
  } catch {
    return "The arguments are not valid JSON.";
  }
}

/** What the tools work on. */
export interface ToolContext {
  workbench: Workbench;
  at: AtGoal;
  /** The code that has been checked, the latest last. */
  drafts: string[];
  /** All that the model has been shown or has said. */
  shown: string;
  signal?: AbortSignal;
  /** Checks a candidate, records it, and words the result. */
  check(code: string): Promise<string>;
}

export async function runTool({ name, args }: Operation, context: ToolContext): Promise<string> {
  const { workbench, at, drafts } = context;
  const check = async (code: string): Promise<string> => sizeFault(code) ?? context.check(code);
  switch (name) {
    case "check":
      return check(unfenced(args.code));
    case "edit": {
      const draft = drafts.findLast((code) => code.includes(args.old)) ?? drafts.at(-1);
      if (draft === undefined) return "There is no earlier code to edit. Send it with `check`.";
      const edited = replaceOnce(draft, args.old, args.new);
      return edited.code === null ? edited.fault : check(edited.code);
    }
    case "try_tactics": {
      const code = args.code ? unfenced(args.code) : undefined;
      const fault = sizeFault(code ?? "");
      if (fault) return fault;
      if (args.tactics.length > 0) return tried(args.tactics, await workbench.tryTactics(at, args.tactics, code));
      const found = await workbench.automate(at, code);
      return "error" in found ? found.error : `Automation proves it:\n${fenced(found.proof)}`;
    }
    case "search":
      return shortened((await workbench.ask(at, [{ kind: "search", text: args.query ?? "" }])).join(), RESULT_LIMIT);
    case "read":
      return read([args.name].flat(), context);
    case "evaluate":
      return shortened(await workbench.evaluate(at, args.term), RESULT_LIMIT);
    case "compute":
      return compute(unfenced(args.code), context.signal);
  }
}

async function read(given: string[], { workbench, at, shown }: ToolContext): Promise<string> {
  const names = given.flatMap((list) => list.match(/(?:«[^»]*»|[^\s,])+/g) ?? []).slice(0, MOST_NAMES);
  if (names.length === 0) return "Name what is to be read.";
  const answers = await workbench.ask(
    at,
    names.map((text) => ({ kind: "show", text })),
  );
  const asked = paragraphs(
    ...answers.map((answer) => shortened(answer, Math.max(RESULT_LIMIT, READ_LIMIT / names.length))),
  );
  const mentioned = sourcesText(await workbench.sources(at, names), `${shown}\n${asked}`, READ_LIMIT);
  return paragraphs(asked, mentioned && `Definitions that are used there:\n${fenced(mentioned)}`);
}

/** The drafts after one more check. */
export function withDraft(drafts: string[], code: string): string[] {
  const all = [...drafts.filter((other) => other !== code), code];
  let length = all.reduce((sum, draft) => sum + draft.length, 0);
  while (length > DRAFTS_LIMIT && all.length > 1) length -= all.shift()!.length;
  return all;
}

/** A check's verdict, with the real names near those that Lean does not know. */
export async function explained(report: Report, workbench: Workbench, at: AtGoal): Promise<string> {
  const names = new Set(report.errors.flatMap(({ unknownName }) => unknownName ?? []));
  const questions = [...names]
    .slice(0, workbench.canAsk ? MOST_UNKNOWN_NAMES : 0)
    .map((text) => ({ kind: "near" as const, text }));
  return paragraphs(feedback(report), answered(questions, await workbench.ask(at, questions)));
}

function tried(tactics: string[], answer: TacticResults): string {
  if ("error" in answer) return answer.error;
  const results = answer.results.map(({ goals, error, suggestions }, index) => {
    const outcome = error
      ? `fails: ${error}`
      : goals.length > 0
        ? `leaves:\n${goals.join("\n\n")}`
        : "closes the goal.";
    return shortened([`\`${tactics[index]}\` ${outcome}`, ...suggestions.map((one) => `Try: ${one}`)].join("\n"), 1500);
  });
  return paragraphs(`The goal:\n${shortened(answer.goal, 2000)}`, ...results);
}
