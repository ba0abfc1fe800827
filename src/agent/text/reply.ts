/** The text of a reply from a role that writes Lean. Which of its blocks is the answer is for Lean to say. */
import type { Question } from "../../workbench/workbench.ts";
import { applyEdits, type Edited } from "./edits.ts";
import { type Block, labelled, readMarkdown } from "./markdown.ts";
import { readQuestions } from "./questions.ts";

/** In characters. Both are well above what a model writes in one call. */
export const REPLY_LIMIT = 2_000_000;
export const CODE_LIMIT = 200_000;

const MOST_BLOCKS = 50;

const LEAN_TAG = /lean|tactic|proof|theorem|lemma|mathlib/;
/** Models also tag Lean as `coq`, `haskell` or `text`, so only what is surely something else is left out. */
const OTHER_TAG = /^(ask|py|python\d?|sage|json|ya?ml|toml|(ba|z)?sh|shell|console|output|diff|(la)?tex|math|mermaid)$/;

export interface Reading {
  /** Those that may hold Lean. */
  blocks: string[];
  prose: string;
  /** The last block has no closing fence. */
  unclosed: boolean;
  /** Why the reply cannot be used, worded for the model. */
  fault: string | null;
  questions: Question[];
  lesson: string | null;
  counterexample: string | null;
  /** The prover's reason to give up on its lemma. */
  givesUp: string | null;
}

/** Edits in the reply apply to `draft`, and their result is then its only block. */
export function readReply(reply: string, draft: string | null = null): Reading {
  const { prose, blocks, unclosed } = readMarkdown(reply.length > REPLY_LIMIT ? "" : reply);
  const edited = applyEdits(draft, [prose, ...blocks.map(({ code }) => code)].join("\n"));
  const said = (label: string): string | null => labelled(prose, label)?.slice(0, 600) ?? null;
  const code = edited ? codeOf(edited) : leanBlocks(blocks);
  const fault =
    (reply.length > REPLY_LIMIT ? tooLong("reply", REPLY_LIMIT) : edited?.fault) ??
    (code.length > 0 ? code : [prose]).map(sizeFault).find(Boolean) ??
    null;
  return {
    blocks: fault ? [] : code,
    prose,
    unclosed,
    fault,
    questions: readQuestions(blocks),
    lesson: said("lesson"),
    counterexample: said("counterexample"),
    givesUp: said("give up"),
  };
}

export function sizeFault(code: string): string | null {
  return code.length > CODE_LIMIT ? tooLong("Lean code", CODE_LIMIT) : null;
}

function codeOf({ code }: Edited): string[] {
  return code === null ? [] : [code];
}

/** Those that are tagged as Lean, or else those that may be. */
function leanBlocks(blocks: Block[]): string[] {
  const possible = blocks.filter(({ language, code }) => code && !OTHER_TAG.test(language));
  const tagged = possible.filter(({ language }) => LEAN_TAG.test(language));
  return (tagged.length > 0 ? tagged : possible).slice(-MOST_BLOCKS).map(({ code }) => code);
}

function tooLong(what: string, limit: number): string {
  return `The ${what} is longer than the limit of ${limit.toLocaleString("en-US")} characters.`;
}
