import type { Goal } from "../lean/protocol.ts";
import { applyEdits } from "./edits.ts";
import { type Block, labelled, readMarkdown } from "./markdown.ts";
import { type Question, readQuestions } from "./questions.ts";

/** In characters. Both are well above what a model writes in one call. */
export const REPLY_LIMIT = 2_000_000;
export const CODE_LIMIT = 200_000;

export interface Reading {
  code: string | null;
  /** Why there is no code, worded for the model. */
  fault: string | null;
  questions: Question[];
  lesson: string | null;
  prose: string;
}

const DECLARED =
  /^(?:@\[[^\]\n]*\] *)?(?:(?:private|protected|noncomputable) )*(?:theorem|lemma|def|abbrev) +([^\s:({[]+)/gm;
const BARE_LEAN = /^(?:import [A-Z]|by\s|(?:theorem|lemma) \S[^]*:=)/;

/** What a proposer or a decomposer said about the goal called `name`. Its edits apply to `draft`. */
export function readReply(reply: string, name: string, draft: string | null = null): Reading {
  const nothing = { code: null, questions: [], lesson: null, prose: "" };
  if (reply.length > REPLY_LIMIT) return { ...nothing, fault: tooLong("reply", REPLY_LIMIT) };
  const { prose, blocks } = readMarkdown(reply);
  const edited = applyEdits(draft, [prose, ...blocks.map(({ code }) => code)].join("\n"));
  const code = edited ? edited.code : (chooseCode(blocks, name) ?? (BARE_LEAN.test(prose) ? prose : null));
  const said = { prose, questions: readQuestions(blocks), lesson: labelled(prose, "lesson")?.slice(0, 600) ?? null };
  if (code === null) return { ...said, code, fault: edited?.fault ?? "The reply holds no fenced Lean block." };
  if (code.length > CODE_LIMIT) return { ...said, code: null, fault: tooLong("Lean code", CODE_LIMIT) };
  return { ...said, code, fault: null };
}

function tooLong(what: string, limit: number): string {
  return `The ${what} is longer than the limit of ${limit.toLocaleString("en-US")} characters.`;
}

/** A name without its namespace. */
export function lastPart(name: string): string {
  return name.slice(name.endsWith("»") ? Math.max(0, name.lastIndexOf("«")) : name.lastIndexOf(".") + 1);
}

/**
 * The last block that is an answer, with the lemmas of other blocks that it cites. The names only choose among blocks:
 * a wrong guess costs one check.
 */
function chooseCode(blocks: Block[], name: string): string | null {
  const written = (pattern: RegExp): string[] =>
    blocks.filter(({ language, code }) => pattern.test(language) && code).map(({ code }) => code);
  const tagged = written(/^lean/);
  const all = (tagged.length > 0 ? tagged : written(/^$/)).slice(-50);
  const isGoal = (code: string): boolean => declares(code, name);
  const isFinished = (code: string): boolean => !/:=\s*(?:by\s+)?sorry$/.test(code);
  const main =
    all.findLast((code) => isGoal(code) && isFinished(code)) ??
    all.findLast((code) => !/^#(?:check|print|eval|reduce)\b.*$/.test(code)) ??
    all.at(-1);
  if (main === undefined) return null;
  let code = main;
  for (const other of isGoal(main) ? all.toReversed() : []) {
    const names = declaredIn(other);
    const have = declaredIn(code);
    if (!names.some((each) => have.includes(each)) && names.some((each) => code.includes(each))) {
      code = `${other}\n\n${code}`;
    }
  }
  return code;
}

/** The name that Lean text calls a goal by. That of an example is made up. */
export function idOf({ header, name }: Goal): string {
  return declaredIn(header)[0] ?? lastPart(name);
}

export function declares(code: string, name: string): boolean {
  return declaredIn(code).includes(lastPart(name));
}

function declaredIn(code: string): string[] {
  return [...code.matchAll(DECLARED)].map(([, name = ""]) => lastPart(name));
}
