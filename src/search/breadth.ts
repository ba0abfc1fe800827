/** Breadth first: several distinct strategies, looked into with Lean before any is paid for. */

import { followHint } from "../agents/proposer.ts";
import { askStrategist, readStrategies } from "../agents/strategist.ts";
import { type Hint, hintsOf, saveHint } from "../store/graph/opinions.ts";
import { attempt } from "./attempt.ts";
import { follow, type Solve } from "./blueprint.ts";
import type { Branch } from "./branch.ts";
import { opinion } from "./consult.ts";
import { situationOf } from "./describe.ts";
import { laterProver } from "./direct.ts";
import { Episode } from "./episode.ts";
import { probe } from "./free.ts";
import type { Node } from "./node.ts";

interface Lead {
  hint: Hint;
  /** The deepest of its first steps that stands. */
  ahead?: Branch;
}

/** Conditions a proposer on each strategy. A lemma gets only the most promising one. */
export async function breadth(node: Node, solve: Solve): Promise<void> {
  if (node.job.options.breadth === 0 || !node.payable) return;
  const leads = (await leadsFor(node)).toSorted((a, b) => burdenOf(a) - burdenOf(b));
  const chosen = node.isAim ? leads : leads.slice(0, 1);
  const branches = await Promise.all(chosen.map((lead) => tryLead(node, lead)));
  for (const branch of branches) await follow(branch, solve);
}

/** The hints that an earlier run paid for and did not try, or else new ones. */
async function leadsFor(node: Node): Promise<Lead[]> {
  const { db, options } = node.job;
  const known = hintsOf(db, node.goal.key);
  const untried = known.filter(({ tries }) => tries === 0);
  if (untried.length > 0) return untried.map((hint) => ({ hint }));
  const tried = known.slice(-8).map(({ text }) => text);
  const reply = await opinion(
    node,
    "strategist",
    "hint",
    askStrategist(await situationOf(node), options.breadth, tried),
  );
  const strategies = readStrategies(reply?.message.content ?? "").slice(0, options.breadth);
  const leads = strategies.map(async ({ hint: text, steps }): Promise<Lead> => {
    const hint = saveHint(db, node.goal.key, text);
    return { hint, ahead: await lookAhead(node.subject, hint, steps) };
  });
  return (await Promise.all(leads)).filter(({ hint }) => hint.tries === 0);
}

/** Runs the steps one after another, and gives the goals that they leave the free pass. */
async function lookAhead(node: Node, hint: Hint, steps: string[]): Promise<Branch | undefined> {
  let deepest: Branch | undefined;
  const author = { role: "strategist", step: "lookahead", hintId: hint.id };
  for (let depth = 1; depth <= steps.length && node.open; depth++) {
    const script = steps.slice(0, depth).join("\n").replaceAll(/^/gm, "  ");
    const { salvage } = await attempt(node, `by\n${script}`, author);
    if (!salvage) break;
    const { branch } = await attempt(node, salvage, author);
    if (branch) await probe(branch);
    if (branch?.alive) deepest = branch;
  }
  return deepest;
}

/** The share of its goals that a lead leaves open, then their size. One that Lean could not start comes last. */
function burdenOf({ ahead }: Lead): number {
  if (!ahead) return 2;
  const size = ahead.left.reduce((sum, { goal }) => sum + goal.statement.length, 0);
  return ahead.left.length / ahead.needed.length + size / (size + 1000) / 10;
}

function tryLead(node: Node, { hint, ahead }: Lead): Promise<Branch | null> {
  const start = ahead ? { text: ahead.sketch.text, left: ahead.left.map(({ goal }) => goal.statement) } : null;
  const task = followHint(hint.text, start);
  return new Episode(node, { ...laterProver(node), step: "hint", task, hintId: hint.id }).run();
}
