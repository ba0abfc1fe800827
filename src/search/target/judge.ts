/** Handing a target's proof or disproof to the judge. */
import type { Finding } from "../../lean/protocol.ts";
import { auditStatement } from "../stages/audit.ts";
import { saveFigures } from "./consequences.ts";
import { bestProof, record, runsOf, status, subjectOf } from "./goals.ts";
import { end, reopen } from "./sketches.ts";
import type { LocalGoal } from "./state.ts";

/** How often the search goes on after the judge has refused what the server accepted. */
const MOST_REJECTIONS = 3;

/** The goal whose proof is the best result so far: the target, a choice of its answers, or its negation. */
function provedGoal(root: LocalGoal): LocalGoal {
  return status(root) === "refuted" ? root.negation! : subjectOf(root);
}

export function hasUnjudgedProof(root: LocalGoal): boolean {
  return status(root) !== "open" && !root.target.judged.has(bestProof(provedGoal(root))!.text);
}

export async function submit(root: LocalGoal): Promise<void> {
  const { target } = root;
  const { search, task, progress, judged } = target;
  const local = provedGoal(root);
  const { text, assumed, role } = bestProof(local)!;
  const kind = local.negates ? "disproof" : "proof";
  progress.cached = Number(role === "cache" && target.spent.calls === 0);
  progress.counterexample = local.negates ? search.graph.goal(root.goal.key).counterexample : null;
  if (kind === "proof" && runsOf(root, "audit") === 0) await auditStatement(target, { isProved: true });
  saveFigures(target);

  const finding: Finding = { target: task.target.name, kind, text, assumed, answers: local.site.place.answers ?? {} };
  const submission = await search.verifier.submit(task, finding);
  // Elsewhere a line counts the text that was sent.
  const refusal =
    submission.kind === "rejected" ? submission.reason.replace(/^line \d+/, "$& of the whole solved file") : null;
  judged.set(text, refusal);
  if (submission.kind === "no-verdict") {
    target.halted = { kind: "unjudged", found: kind, why: submission.reason };
  } else if (refusal !== null) withdraw(root, local, text, refusal);
}

/** Takes a refused proof out of the graph, which opens the goal again. */
function withdraw(root: LocalGoal, local: LocalGoal, text: string, reason: string): void {
  const { target, goal, checked, sketches } = local;
  const { key } = goal;
  for (const [stored, proof] of checked) {
    if (proof?.text !== text) continue;
    checked.set(stored, null);
    for (const each of new Set([stored, text])) record(target, { kind: "withdrawn", key, text: each });
  }
  const refusal = `The judge refused the proof: ${reason}`;
  for (const { id, state, cause } of target.search.graph.sketchesOf(key)) {
    if (cause === "superseded") reopen({ id, owner: local });
    else if (state === "solved" && sketches.some((sketch) => sketch.id === id))
      end({ id, owner: local }, "refused", refusal);
  }
  record(target, { kind: "lesson", key: root.goal.key, text: refusal });
  // The stages start over, and those that cost nothing skip the text that was refused.
  for (const each of [root, local])
    each.stages = Object.fromEntries(Object.entries(each.stages).filter(([name]) => name === "userPlan"));
  if ([...target.judged.values()].filter(Boolean).length >= MOST_REJECTIONS)
    target.halted = { kind: "proofs-refused", why: reason };
}
