/** Plans: asking for one, having it reviewed, and choosing the one whose lemmas are paid for. */
import { decompose } from "../../agent/roles/decomposer.ts";
import { askReviewer, readObjection } from "../../agent/roles/reviewer.ts";
import type { Conversation } from "../../agent/state.ts";
import type { Outcome } from "../../store/episodes.ts";
import { opinion } from "../paid/calls.ts";
import type { Task } from "../paid/conversations.ts";
import { describeHoles, lastPlanOf, situationOf } from "../paid/describe.ts";
import { revive } from "../stages/cache.ts";
import { subjectOf } from "../target/goals.ts";
import { salvage } from "../target/offer.ts";
import { change, isAlive, isPlan, leftOf, nodeOf, sketchesOf } from "../target/sketches.ts";
import type { LocalGoal, LocalSketch, Shift } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import { episodesOf, fund, sketchesAbout, timesFollowed } from "./history.ts";

export function askForPlan({ local }: Shift): Task[] {
  const last = lastPlanOf(local);
  return [{ role: "decomposer", step: "blueprint", wantsPlan: true, task: decompose(last), draft: last?.text }];
}

export function follow({ episode }: Shift, sketch: LocalSketch): void {
  episode.sketchId = sketch.id;
  fund(sketch);
}

/** Follows the plan that the conversation brought. An objection sends it back once, and never discards it. */
export async function reviewPlan(shift: Shift, [conversation]: Conversation[]): Promise<Outcome> {
  const { local } = shift;
  const plan = await planOf(local, conversation?.sketchId ?? null);
  if (!plan) return "stalled";
  if (local.target.search.options.review && nodeOf(plan).review === null) {
    const messages = askReviewer(await situationOf(local), plan.text, describeHoles(plan));
    const reply = await opinion(shift, { role: "reviewer", step: "blueprint", messages });
    if (reply === "denied") return "cut";
    const objection = reply && readObjection(reply.message.content);
    change(plan, { review: objection ?? "" });
    const isFirstObjection = episodesOf(local).at(-2)?.outcome !== "objected";
    if (objection && isFirstObjection) return "objected";
  }
  follow(shift, plan);
  return "planned";
}

/** The sketch may be from an earlier run, whose conversation this episode has gone on with. */
async function planOf(local: LocalGoal, id: number | null): Promise<LocalSketch | null> {
  const subject = subjectOf(local);
  const stored = local.target.search.graph.sketchesOf(subject.goal.key).find((one) => one.id === id);
  const sketch = sketchesAbout(local).find((one) => one.id === id) ?? (stored && (await revive(subject, stored)));
  if (sketch) await untilChecked(local.target, sketch);
  return sketch && isAlive(sketch) ? sketch : null;
}

/** With no new plan, an old one is better than none, and so are the open steps of an unfinished or failed proof. */
export async function settleForPlan(shift: Shift, ended: Conversation[]): Promise<Outcome> {
  const { local } = shift;
  const { target } = local;
  const outcome = await reviewPlan(shift, ended);
  if (outcome !== "stalled") return outcome;
  for (const failed of local.salvageable.splice(0)) await salvage(failed);
  await untilChecked(target, local);

  const mayServe = (sketch: LocalSketch): boolean =>
    isPlan(sketch) ||
    (!target.search.options.planOnly && ["partial", "salvage", "draft"].includes(nodeOf(sketch).step));
  const [best] = sketchesOf(local)
    .filter((sketch) => isAlive(sketch) && mayServe(sketch) && leftOf(sketch).length > 0)
    .toReversed()
    .toSorted(
      (a, b) =>
        timesFollowed(target, a.id) - timesFollowed(target, b.id) ||
        Number(isPlan(b)) - Number(isPlan(a)) ||
        leftOf(a).length - leftOf(b).length,
    );
  if (best) follow(shift, best);
  return "stalled";
}
