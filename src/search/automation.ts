import { type Candidate, contradictory, deep, quick, refute, type Toolbox } from "../auto/index.ts";
import { countYield, yields } from "../store/graph/opinions.ts";
import { attempt } from "./attempt.ts";
import type { Node } from "./node.ts";

const AUTHOR = { role: "automation", step: "automation" };
const REFUTE_SECONDS = 10;

/** Less than this is not enough to do anything with. */
const LEAST_SECONDS = 0.5;

export function toolboxOf({ job, signal }: Node, options: Toolbox["options"] = { signal }): Toolbox {
  const { environment, tactics } = job.task;
  return {
    checker: { request: (method, params, options) => job.request(method, params, options) },
    methods: environment.methods,
    tactics,
    avoid: job.unproved([...job.avoid]),
    wins: Object.fromEntries(yields(job.db).map(({ name, wins }) => [name, wins])),
    options,
  };
}

function wanted({ open, job }: Node): boolean {
  return open && job.options.auto && job.secondsLeft > 0;
}

/** The short pass. */
export function automateQuickly(node: Node): Promise<void> {
  return tryEach(node, () => quick(toolboxOf(node), node.at()));
}

/** The long pass, for about `seconds` or until `interrupt`. The cases that it leaves get the short one. */
export function automateDeeply(node: Node, seconds: number, interrupt?: AbortSignal): Promise<void> {
  const end = node.job.secondsLeft - seconds;
  const signal = interrupt ? AbortSignal.any([node.signal, interrupt]) : node.signal;
  return tryEach(node, () => {
    const left = Math.max(LEAST_SECONDS, node.job.secondsLeft - Math.max(0, end));
    return deep(toolboxOf(node, { signal, priority: -1 }), node.at(), left);
  });
}

/** If a proof rests on one of the user's `sorry`s, the pass starts again without that one. */
async function tryEach(node: Node, candidates: () => AsyncGenerator<Candidate>): Promise<void> {
  const { job } = node;
  if (!wanted(node)) return;
  const avoided = job.avoid.size;
  for await (const { code, method, seconds } of candidates()) {
    const { branch, assumes = [] } = await attempt(node, code, AUTHOR, seconds);
    await branch?.pursue((child) => child.once("quick", () => automateQuickly(child)));
    if (job.signal.aborted) return;
    countYield(job.db, method, node.proof !== null);
    if (!wanted(node)) return;
    if (assumes.length > 0 && job.avoid.size > avoided) return tryEach(node, candidates);
  }
}

/** Looks for a counterexample. A target is false only by a proof of its negation, which goes to the judge. */
export async function testForFalsity(node: Node, negation: Node | null, thorough = false): Promise<void> {
  const { job } = node;
  if (!wanted(node)) return;
  const seconds = Math.min(REFUTE_SECONDS, job.secondsLeft - (thorough ? LEAST_SECONDS : 0));
  if (seconds <= 0) return;
  for await (const found of refute(toolboxOf(node), node.at(), negation?.goal ?? null, seconds, thorough)) {
    if (!node.open) return;
    node.suspicion = found.counterexample;
    if (negation) await attempt(negation, found.code, AUTHOR, found.seconds);
    if (found.checked && !node.isTarget && node.open) node.refute(null);

    if (!wanted(node)) return;
  }
}

export function isVacuous(node: Node): Promise<boolean> {
  return contradictory(toolboxOf(node, {}), node.at());
}
