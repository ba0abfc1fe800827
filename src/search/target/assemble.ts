/** Putting the proofs of a sketch's holes into it. */
import { accept, proofOf, resultOf, saveResult } from "./attempt.ts";
import { recordConsequences } from "./consequences.ts";
import { at, bestProof } from "./goals.ts";
import { ASSEMBLY_TRIES, change, draftOf, end, isPlan, leftOf, nodeOf } from "./sketches.ts";
import { Effort, type LocalSketch } from "./state.ts";

function proofsOf({ holes }: LocalSketch): Record<string, string> {
  const proofs = holes.map(({ hole, local }) => [hole.key, bestProof(local)?.text]);
  return Object.fromEntries(proofs.filter(([, text]) => text !== undefined));
}

/** A finished sketch gives a proof. An unfinished plan is assembled too, for the draft that `prove plan` prints. */
export function assemblyDue(sketch: LocalSketch): "proof" | "draft" | null {
  const due = leftOf(sketch).length === 0 ? "proof" : isPlan(sketch) && sketch.effort >= Effort.deep ? "draft" : null;
  const isNew =
    due && sketch.abortedAssemblies < ASSEMBLY_TRIES && JSON.stringify(proofsOf(sketch)) !== sketch.assembledWith;
  return isNew ? due : null;
}

export async function assemble(sketch: LocalSketch): Promise<void> {
  const { owner, text, holes, hintId } = sketch;
  const { target } = owner;
  const { store, options } = target.search;
  const [proofs, isFinished] = [proofsOf(sketch), leftOf(sketch).length === 0];
  const seconds = options.checkSeconds * (1 + holes.length) * 2 ** sketch.abortedAssemblies;
  const outcome = await target.workbench.assemble(at(owner, []), text, proofs, {
    seconds,
    priority: Number(isFinished),
  });
  const assembled = outcome.ok && "sketch" in outcome.result ? outcome.result.sketch : null;
  // A limit that was hit says nothing about the sketch, so it is tried again with more time.
  if (outcome.ok || !isFinished) sketch.assembledWith = JSON.stringify(proofs);
  else sketch.abortedAssemblies++;

  store.atomically(() => {
    if (assembled) change(sketch, { draft: draftOf(owner, assembled.text) });
    if (!isFinished) return;
    const { role, step } = nodeOf(sketch);
    const result = resultOf(owner, text, outcome);
    const id = saveResult(owner, { role: "assembly", step }, result, outcome.seconds);
    if (assembled && result.verdict === "proof") {
      change(sketch, { state: "solved", cause: null, death: null });
      if (hintId) store.countHint(hintId, { wins: 1 });
      accept(owner, proofOf(assembled, role), id);
    } else if (outcome.ok) {
      end(sketch, "misfit", `Its proofs do not fit together: ${result.message ?? "a hole is left."}`);
    }
    recordConsequences(target);
  });
}
