/** Episodes that try for a whole proof, of a goal or of its negation. */
import { disprove, prove } from "../../agent/roles/proposer.ts";
import type { Brief } from "../../agent/state.ts";
import type { Task } from "../paid/conversations.ts";
import { isSelected, isTarget } from "../target/goals.ts";
import type { LocalGoal, Shift } from "../target/state.ts";
import { episodesOf } from "./history.ts";
import { askForStrategies, followStrategies } from "./strategies.ts";

export function hasExpert({ target }: LocalGoal): boolean {
  const { model } = target.search;
  return model!.nameOf("expert") !== model!.nameOf("proposer");
}

/** Who writes proofs once the first conversation has failed. */
export function laterProver(local: LocalGoal): Brief["role"] {
  return hasExpert(local) ? "expert" : "proposer";
}

/** The proposer has the first try, and the expert the next. After that, a strategist's ideas take turns with free tries. */
export async function askForProof(shift: Shift): Promise<Task[]> {
  const { local } = shift;
  const { task, search } = local.target;
  const { breadth, strategy } = search.options;
  const failures = episodesOf(local).filter(
    ({ kind, outcome }) => kind === "prove" && ["stalled", "planned", "objected", "gave-up"].includes(outcome ?? ""),
  ).length;
  const role = failures === 0 ? "proposer" : laterProver(local);

  const later = failures - Number(hasExpert(local));
  const takesIdeas = strategy !== "direct" && breadth > 0 && later > 0;
  if (takesIdeas && later % 2 === 1) await askForStrategies(shift);
  const guided = takesIdeas ? followStrategies(local) : [];
  if (guided.length > 0) return guided.map((one) => ({ ...one, role }));

  const refutable = !isTarget(local) || (task.target.kind === "theorem" && !local.choices);
  const mayGiveUp = !isSelected(local);
  const mayStop = mayGiveUp ? "give-up" : undefined;
  return [{ role, step: "direct", task: prove(local.goal, { refutable, mayGiveUp }), mayStop }];
}

export function askForDisproof({ local }: Shift): Task[] {
  return [{ role: "proposer", step: "negation", task: disprove(local.negates!.goal.name), mayStop: "decline" }];
}
