/** Who belongs to a team, and when its first conversation can start. */
import { holdOn } from "../target/commands.ts";
import { isTarget, status } from "../target/goals.ts";
import type { LocalGoal, Search, TargetSearch } from "../target/state.ts";

/** Each of two teams proves the theory that they share, so only a prompt that would be too long is split. */
const MOST_MEMBERS = 120;

type Team = TargetSearch["team"];

/** A person's plan, a chosen lemma and a specialised prover's prompt are each about one goal. */
function subjectsOf({ task, search: { options } }: TargetSearch): string[] {
  const isAlone = task.plan !== null || task.focus.length > 0 || options.planOnly || !!options.formats.proposer;
  return isAlone || task.target.kind !== "theorem" ? [] : task.target.subjects.map(({ id }) => id);
}

/** Puts a target into the team that has most of its definitions and still has room, or else leaves it in its own. */
export function join(target: TargetSearch, teams: Team[]): void {
  const subjects = subjectsOf(target);
  const sharedWith = (team: Team): number => subjects.filter((id) => team.subjects.has(id)).length;
  const fitting =
    subjects.length > 0 ? teams.filter((team) => team.members.length < MOST_MEMBERS && sharedWith(team)) : [];
  target.team = fitting.toSorted((a, b) => sharedWith(a) - sharedWith(b)).at(-1) ?? target.team;
  if (fitting.length === 0 && subjects.length > 0) teams.push(target.team);
  target.team.members.push(target);
  for (const id of subjects) target.team.subjects.add(id);
}

/** `taking` is the file whose targets are being handed to the search, or null once all have been. */
export function isReady({ members, subjects }: Team, { targets }: Search, taking: string | null): boolean {
  if (subjects.size === 0) return true;
  const spansFiles = members.some(({ task }) => task.target.subjects.some(({ imported }) => imported));
  const mayGrow =
    taking !== null && members.length < MOST_MEMBERS && (spansFiles || members.at(-1)!.task.location === taking);
  return !mayGrow && members.every((one) => !targets.has(one) || (one.root !== null && !one.checking.has(one.root)));
}

/** The other members that are still being searched. */
export function teammatesOf(target: TargetSearch): TargetSearch[] {
  return target.team.members.filter((other) => other !== target && other.root && target.search.targets.has(other));
}

/** Whether a reply to another member may yet prove this one. */
export function isSpokenFor(target: TargetSearch): boolean {
  return teammatesOf(target).some(({ root }) => root!.conversations.length > 0);
}

/** The other targets that code for this goal may prove. */
export function openTeammates(local: LocalGoal): LocalGoal[] {
  const roots = isTarget(local) ? teammatesOf(local.target).map(({ root }) => root!) : [];
  return roots.filter((root) => status(root) === "open");
}

/** A proof of a paused target is welcome, but the model is not asked for one. */
export function isAskedFor(root: LocalGoal): boolean {
  return status(root) === "open" && !holdOn(root);
}
