import { followedPlan } from "../episodes/history.ts";
import { isTarget } from "../target/goals.ts";
import type { LocalGoal } from "../target/state.ts";
import type { Work } from "../work.ts";

/**
 * Whether a target has to wait before it is paid for: for the rest of its team, for the team's one conversation, or for a
 * teammate's work on a lemma that it needs too. One that has a plan of its own goes on with that.
 */
export function waitsForTeam(local: LocalGoal, running: Work[]): boolean {
  const { target } = local;
  const { team } = target;
  if (team.subjects.size === 0 || !isTarget(local) || followedPlan(local)) return false;
  if (!team.isReady) return true;
  return running.some(({ target: other, local: goal, episode }) => {
    if (!episode || other === target || other.team !== team) return false;
    return isTarget(goal!) ? episode.kind === "prove" && !team.hasStalled : target.goals.has(episode.goalKey);
  });
}
