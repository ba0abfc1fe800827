/** Nodes and branches, in the terms that the prompts take. */

import { bullets } from "../agents/markdown.ts";
import type { Question } from "../agents/questions.ts";
import { lastPart } from "../agents/reply.ts";
import { CONTEXT_LIMIT, type Situation } from "../agents/situation.ts";
import type { Goal } from "../lean/protocol.ts";
import { lessonsOf } from "../store/graph/goals.ts";
import { lemmasNear } from "../store/graph/lemmas.ts";
import { provedAbove } from "../store/graph/progress.ts";
import type { Branch } from "./branch.ts";
import type { Node } from "./node.ts";
import { Riddle } from "./riddle.ts";
import { similarity } from "./similarity.ts";

const SHOWN = { citable: 40, stored: 6, definitions: 12 };

export async function situationOf(node: Node): Promise<Situation> {
  const { job, goal, site, citable } = node;
  const { db, task } = job;
  const keys = [...node.lineage.map((each) => each.goal), ...citable].map(({ key }) => key);
  const stored = lemmasNear(db, task.id)
    .filter(({ key }) => !keys.includes(key))
    .map(({ header }) => ({ header, likeness: similarity(header, goal.header) }))
    .toSorted((a, b) => b.likeness - a.likeness);
  const known = {
    version: task.environment.version,
    tactics: task.tactics,
    allowNative: job.options.allowNative,
    checkSeconds: job.options.checkSeconds,
    canAsk: task.environment.methods.includes("ask"),
    context: site.context,
    hints: task.hints,
    goal: node.isTarget ? { ...goal, informal: goal.informal ?? task.target.docstring } : goal,
    serves: node.lineage.length > 1 ? task.target.name : null,
    partial: node.isTarget ? site.partial : null,
    slots: node instanceof Riddle ? task.target.slots : [],
    wrongAnswers: node instanceof Riddle ? node.wrongAnswers : [],
    citable: headersOf(citable.slice(-SHOWN.citable), node),
    stored: stored.slice(0, SHOWN.stored).map(({ header }) => header),
    proved: provedAbove(db, task.id).filter((name) => job.unproved([name]).length === 0),
    lessons: [...new Set(lessonsOf(db, goal.key))],
  };
  return { ...known, definitions: await node.once("definitions", () => unseenDefinitions(node)) };
}

/** Each after the definitions that it needs, unless those have been shown. */
function headersOf(lemmas: Goal[], { goal, job }: Node): string[] {
  const marked = ({ key, header }: Goal): string => (job.verified.has(key) ? `${header}  -- proved` : header);
  const needs = (preamble: string): string[] =>
    preamble.split(/\n\n(?=\S)/).filter((part) => !goal.preamble.includes(part));
  return [...new Set(lemmas.flatMap((lemma) => [...needs(lemma.preamble), marked(lemma)]))];
}

/** Definitions that the goal depends on, from the project's other files or from a part of this one that is left out. */
async function unseenDefinitions(node: Node): Promise<string[]> {
  const { goal, site } = node;
  const seen = `${site.context.length > CONTEXT_LIMIT ? "" : site.context}\n${goal.preamble}`;
  const heads = seen.match(/\b(?:def|abbrev|inductive|structure|class|instance) +\S+/g) ?? [];
  const names = goal.definitions
    .map(({ name }) => name)
    .filter((name) => !heads.some((head) => head.endsWith(lastPart(name))));
  return askLean(
    node,
    names.slice(0, SHOWN.definitions).map((text) => ({ kind: "show", text })),
  );
}

/** Empty if this toolchain's server answers no questions. */
export async function askLean(node: Node, questions: Question[]): Promise<string[]> {
  if (questions.length === 0 || !node.job.task.environment.methods.includes("ask")) return [];
  return (await node.job.lookUp("ask", { ...node.subject.at(), questions })) ?? [];
}

/** What has become of each hole. */
export function standingOf(branch: Branch): string {
  const lines = branch.children.map((child, index) => {
    const { name, statement } = child.goal;
    const hole = branch.sketch.holes[index]?.stated ? `\`${name}\`` : `the \`sorry\` for \`${statement}\``;
    return `${hole}: ${stateOf(child)}`;
  });
  return bullets("Its holes:", lines) ?? "";
}

function stateOf({ job, goal, proof, fallback, refutation, branches }: Node): string {
  if (proof || fallback) return "proved.";
  if (job.assumed.has(goal.key)) return "assumed by the user.";
  if (refutation) return `FALSE.${refutation.counterexample ? ` Counterexample: ${refutation.counterexample}` : ""}`;
  const restsOn = branches.find(({ waitsForSiblings }) => waitsForSiblings)?.left;
  if (restsOn) return `proved, given ${restsOn.map((sibling) => `\`${sibling.goal.name}\``).join(", ")}.`;
  const diagnosis = lessonsOf(job.db, goal.key).at(-1);
  return diagnosis ? `STUCK. ${diagnosis}` : "open.";
}
