/** What becomes of one piece of code from a model: Lean's verdict, and all that can be done with it for nothing. */
import { type Report, restsOn, STILL_STUCK } from "../../agent/feedback.ts";
import type { Author } from "../../store/graph/attempts.ts";
import { bestProof, status, unproved } from "../target/goals.ts";
import { offer, salvage } from "../target/offer.ts";
import { isAlive, isFunded, isPlan, leftOf, nodeOf, sketchesOf, waitsForSiblings } from "../target/sketches.ts";
import type { Attempt, LocalGoal, LocalSketch } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import { describeHole } from "./describe.ts";
import type { AttemptOptions } from "../target/attempt.ts";

/** With more errors than this, automation would hold up the repair and hardly ever make it needless. */
const NEAR_MISS_ERRORS = 2;

/** For the targets of one reply: by the places of some errors, whether automation has mended them. */
export type Mending = Map<string, Promise<boolean>>;

export async function examine(
  local: LocalGoal,
  code: string,
  author: Author,
  {
    handsOver,
    signal,
    share,
    mending,
  }: { handsOver: boolean; mending?: Mending } & Pick<AttemptOptions, "signal" | "share">,
): Promise<Report> {
  const { target } = local;
  const { auto, strategy } = target.search.options;
  const tried = await offer(local, code, author, { unfinishedStep: handsOver ? undefined : "draft", signal, share });
  if (tried.salvage && author.role !== "decomposer") local.salvageable = [tried];
  const isNearMiss = auto && strategy !== "direct" && tried.errors.length <= NEAR_MISS_ERRORS;
  const remains = isNearMiss ? await salvageOnce(tried, mending) : null;
  await untilChecked(target, local, tried.local);

  const { sketch } = tried;
  const report = { ...reportOf(tried), deadEnd: remains && nodeOf(remains).death, settles: status(local) === "proved" };
  const assumes = status(tried.local) === "conditional" && !tried.failure ? bestProof(tried.local)?.assumes : null;
  if (!sketch || leftOf(sketch).length === 0) {
    const death = sketch && nodeOf(sketch).death;
    return { ...report, objection: assumes && !tried.onlyLemmas ? restsOn(unproved(target, assumes)) : death };
  }
  if (!isAlive(sketch))
    return { ...report, objection: `${nodeOf(sketch).death}\nCorrect the plan, and send it again.` };
  if (waitsForSiblings(sketch)) return { ...report, sketchId: sketch.id };
  const isStuck = sketchesOf(local).some(
    (other) => isFunded(other) && isAlive(other) && leftBy(other) === leftBy(sketch),
  );
  if (isStuck) return { ...report, isNew: false, objection: STILL_STUCK };
  return { ...report, sketchId: strategy !== "direct" && (handsOver || isPlan(sketch)) ? sketch.id : null };
}

/** An error in a shared lemma sinks many proofs. The others are salvaged only if that has helped the first. */
async function salvageOnce(tried: Attempt, mending?: Mending): Promise<LocalSketch | null> {
  if (!mending || !tried.salvage) return salvage(tried);
  const places = tried.errors.map(({ line, column }) => `${line}:${column}`).join();
  const earlier = mending.get(places);
  if (earlier) return (await earlier) ? salvage(tried) : null;
  const remains = salvage(tried);
  const { local } = tried;
  const isMended = remains.then(() => untilChecked(local.target, local)).then(() => status(local) !== "open");
  mending.set(
    places,
    isMended.catch(() => false),
  );
  return remains;
}

/** Under whatever names, and with the same advice on how to prove them. */
function leftBy(sketch: LocalSketch): string {
  const left = leftOf(sketch);
  const holes = sketch.holes.filter(({ local }) => left.includes(local));
  return holes
    .map(({ hole }) => `${hole.key} ${hole.informal}`)
    .toSorted()
    .join();
}

export function reportOf(attempt: Attempt): Report {
  const { verdict, failure, text, message, errors, id, repeated, kept, keptKeys, newLemmas, onlyLemmas, sketch } =
    attempt;
  const statusOf = (local?: LocalGoal): string => {
    if (local && status(local) === "proved") return "closed already. Leave it as `sorry`, and the proof is filled in.";
    return local && status(local) === "refuted" ? describeHole(local) : "open.";
  };
  const edges = sketch?.holes ?? attempt.holes.map((hole) => ({ hole, local: undefined }));
  const holes = edges.flatMap(({ hole: { line, state }, local }) =>
    line === null ? [] : { line, state, status: statusOf(local) },
  );
  const isNew = newLemmas > 0 || (!repeated && !onlyLemmas && verdict !== "refused" && failure !== "wrong_plan");
  const left = sketch && leftOf(sketch).map(({ goal }) => ({ key: goal.key, size: goal.statement.length }));
  const result = { verdict, failure, text, message, errors, repeated, kept, keptKeys, newLemmas, onlyLemmas, left };
  return {
    ...result,
    definitions: attempt.definitions,
    spareErrors: attempt.spareErrors,
    attemptId: id,
    isNew,
    holes,
    sketchId: null,
    objection: null,
    deadEnd: null,
    settles: false,
  };
}
