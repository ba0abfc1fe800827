/** How every conversation about a goal opens. What changes least comes first, for the provider's prefix cache. */

import { dollars } from "../format.ts";
import type { Goal, Slot, Statement } from "../lean/protocol.ts";
import type { Message } from "../model/model.ts";
import { bullets, fenced, paragraphs, shortened } from "./text/markdown.ts";
import { HOW_TO_ASK } from "./text/questions.ts";
import type { UserSource } from "../workbench/workbench.ts";
import { sourcesText } from "./sources.ts";

export interface Situation {
  version: string;
  tactics: string[];
  allowNative: boolean;
  checkSeconds: number;
  /** Whether this toolchain's server answers questions. */
  canAsk: boolean;
  /** The file above the target, or above the last of its team. */
  context: string;
  /** The user's types and definitions under the statements. */
  sources: UserSource[];
  /** The other open targets that a reply may prove. `file` is null for the goal's own. */
  teammates: (Pick<Goal, "name" | "header" | "informal"> & { file: string | null })[];
  /** The code of the definitions that models have added. */
  definitions: string[];
  /** The user's. */
  hints: string[];
  goal: Goal;
  /** The target that the goal serves, unless it is the goal. */
  serves: string | null;
  /** The user's unfinished proof. */
  partial: string | null;
  /** The slots that are still to be filled. */
  slots: Slot[];
  wrongAnswers: string[];
  /** Lemmas that can be cited by name. */
  citable: (Statement & { id: string; proved: boolean })[];
  /** The file's other targets above this one, which stand there with `sorry`. */
  neighbours: { proved: string[]; unproved: string[] };
  /** The lemmas that are being worked on elsewhere for the same target. */
  open: string[];
  /** Why earlier plans for the goal were given up. */
  failedPlans: string[];
  lessons: string[];
  budget: Budget;
}

/** What is left. Null where there is no limit. */
export interface Budget {
  dollars: number | null;
  calls: number | null;
}

/** In characters. Beyond it the middle of the file is left out, and the goal's definitions are listed apart. */
const CONTEXT_LIMIT = 24_000;
const SOURCES_LIMIT = 80_000;
const HINT_LIMIT = 120_000;
const SUGGESTION_LIMIT = 240;

/** Tactics that models reach for by habit, and that only some imports bring. */
const HABITS = ["ring", "ring_nf", "linarith", "nlinarith", "norm_num", "positivity", "field_simp", "aesop"];

const WITH_TOOLS =
  "Work with the tools until the task is done. If you see the whole proof, `check` it at once. Otherwise build it from lemmas of some 20 lines each: Lean keeps every lemma that it accepts, so send each proof once and cite it by name afterwards. Repair with `edit`. Do not guess a name twice: `search` for it. Several tools may be called in one reply.";
const WITHOUT_TOOLS =
  "Put Lean in one fenced `lean` block at the end of your reply: any helper lemmas and definitions, then the goal. Lean keeps every lemma that it accepts, and you can cite it by name afterwards.";

function rules({ allowNative, canAsk, checkSeconds }: Situation, hasTools: boolean): string {
  return paragraphs(
    "You are an expert in mathematics and Lean 4. Lean checks what you write, and you are told what it found.",
    hasTools ? WITH_TOOLS : WITHOUT_TOOLS,
    `Your code is placed below the file that you are shown, inside the namespaces that it leaves open, so do not repeat the file or add imports. Leave the goal's statement unchanged, or spare it: after \`theorem NAME : _ := by\`, the goal's variables are in scope as if you had written it out. Axioms, macros, notation${allowNative ? "" : ", `native_decide`"} and \`#eval\` are refused. Classical reasoning and \`decide +kernel\` are welcome. A check has the usual heartbeats and ${checkSeconds} seconds. Be brief outside the code.`,
    canAsk && !hasTools && HOW_TO_ASK,
  );
}

function environment({ version, tactics }: Situation): string {
  const missing = HABITS.filter((tactic) => !tactics.includes(tactic));
  const absent =
    missing.length === HABITS.length
      ? ` Mathlib is not imported. None of its lemmas, notation or tactics exist here (no ${missing.join(", ")}), so use those of core Lean and of the file.`
      : ` These do not exist here: ${missing.join(", ")}.`;
  return `Lean ${version}. Among the tactics here: ${tactics.join(", ")}.${missing.length > 0 ? absent : ""}`;
}

export function quotedHint(hint: string): string {
  return `A hint from the user:\n${fenced(shortened(hint, HINT_LIMIT), "text")}`;
}

function fileOf({ context }: Situation): string {
  return shortened(context.trim(), CONTEXT_LIMIT);
}

function stated({ header, informal }: Pick<Goal, "header" | "informal">): string {
  return `${informal ? `/-- ${informal.trim()} -/\n` : ""}${header} := by\n  sorry`;
}

/** A statement that the file shows is not written again. */
function teamwork(situation: Situation): string | null {
  const { teammates } = situation;
  if (teammates.length === 0) return null;
  const unseen = teammates.filter(({ header }) => !fileOf(situation).includes(header));
  const statements = unseen.map((one) => `${one.file ? `-- In ${one.file}\n` : ""}${stated(one)}`);
  return paragraphs(
    `These targets are open too, and are about the same definitions: ${teammates.map(({ name }) => name).join(", ")}.`,
    statements.length > 0 && fenced(paragraphs(...statements)),
    "Prove them together with the goal. Where the work is hard, first write the argument in words. State the few lemmas that most of them follow from, and derive each target in a few lines. One piece of code may prove any number of targets, each under its own name. Each proof takes the place of its target's `sorry`, and can use what stands above that, other targets too. Automation tries the open targets after each new lemma, and you are told which are left.",
  );
}

/** All that stands above the goal, for any role. */
export function surroundings(situation: Situation): string {
  const { sources, hints, goal } = situation;
  const file = fileOf(situation);
  const definitions = sourcesText(sources, file, SOURCES_LIMIT);
  return paragraphs(
    environment(situation),
    definitions && `Definitions that the statements depend on:\n${fenced(definitions)}`,
    file && `The file so far:\n${fenced(file)}`,
    ...hints.map(quotedHint),
    goal.preamble.trim() && `Definitions from the plan, already in scope:\n${fenced(goal.preamble.trim())}`,
  );
}

function problem(situation: Situation): string {
  const { goal, serves } = situation;
  const isShown = situation.teammates.length > 0 && fileOf(situation).includes(goal.header);
  return paragraphs(
    surroundings(situation),
    isShown
      ? `The goal is \`${goal.id}\`.`
      : `The goal${serves ? `, a step towards \`${serves}\`` : ""}:\n${fenced(stated(goal))}`,
  );
}

function slotsToFill({ slots, wrongAnswers }: Situation): string | null {
  if (slots.length === 0) return null;
  return paragraphs(
    bullets(
      "The statement asks a question. Work out the answer and write it in place of the placeholder, which is a `sorry` or the text after an EVOLVE-VALUE-START comment. Put the whole declaration that holds it in your code. Give an explicit value (`True` or `False` for a proposition), not a rewording of the question:",
      slots.map(({ owner, type }) => `a value of type \`${type}\` in \`${owner}\``),
    ),
    bullets("Lean has shown these answers to be wrong:", wrongAnswers),
  );
}

function neighbourhood({ neighbours: { proved, unproved }, teammates }: Situation): string {
  return paragraphs(
    unproved.some((name) => !teammates.some((one) => one.name === name)) &&
      "A theorem that the file leaves as `sorry` may be false. A proof that uses one, also through `simp`, is only conditional, and counts once that one is proved.",
    proved.length > 0 &&
      `These stand with \`sorry\` in the file, but are proved and free to use: ${proved.join(", ")}.`,
  );
}

/** Each after the definitions that it needs, unless those have been shown. */
export function listed(lemmas: Situation["citable"], shown = ""): string {
  const parts = lemmas.flatMap(({ preamble, header, proved }) => [
    ...preamble.split(/\n\n(?=\S)/).filter((definition) => !shown.includes(definition)),
    proved ? `${header}  -- proved` : header,
  ]);
  return fenced(paragraphs(...new Set(parts)));
}

export function budgetLeft(budget: Budget): string | null {
  const left = [budget.dollars !== null && dollars(budget.dollars), budget.calls !== null && `${budget.calls} replies`];
  return left.some(Boolean) ? `Budget left: ${left.filter(Boolean).join(", ")}.` : null;
}

/** What is proved, what is open, what has failed, and what can still be spent. */
export function stateOfSearch({ goal, definitions, citable, open, failedPlans, lessons, budget }: Situation): string {
  const added = paragraphs(...definitions.filter((code) => !goal.preamble.includes(code)));
  return paragraphs(
    added && `Definitions that have been added, and can be used by name:\n${fenced(added)}`,
    citable.length > 0 &&
      `Lemmas that can be cited by name, without stating or proving them${citable.every(({ proved }) => proved) ? "" : ". Others are at work on those not marked as proved"}:\n${listed(citable, paragraphs(goal.preamble, added))}`,
    open.length > 0 && `Open elsewhere in the plan, and not to be cited here: ${open.join(", ")}.`,
    bullets("Why earlier plans were given up:", failedPlans),
    bullets("Lessons from earlier tries:", lessons),
    budgetLeft(budget),
  );
}

export function mayHelp(statements: string[]): string | null {
  const short = statements.filter((statement) => statement.length <= SUGGESTION_LIMIT);
  return short.length > 0 ? `Library lemmas that may help:\n${fenced(short.join("\n"))}` : null;
}

/** The first messages for a role that writes Lean. */
export function opening(situation: Situation, task: string, hasTools: boolean): Message[] {
  const { partial } = situation;
  const content = paragraphs(
    problem(situation),
    slotsToFill(situation),
    partial && `The user's unfinished proof. Keep what is sound of it:\n${fenced(partial)}`,
    neighbourhood(situation),
    stateOfSearch(situation),
    task,
    teamwork(situation),
  );
  return [
    { role: "system", content: rules(situation, hasTools) },
    { role: "user", content },
  ];
}

/** The messages for a role that gives an opinion on the goal. */
export function consultation(situation: Situation, ...task: (string | null)[]): Message[] {
  return advice(problem(situation), stateOfSearch(situation), ...task);
}

export function advice(...parts: (string | null)[]): Message[] {
  return [
    { role: "system", content: "You are an expert in mathematics and Lean 4, advising a search for a formal proof." },
    { role: "user", content: paragraphs(...parts) },
  ];
}
