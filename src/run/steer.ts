/** Giving a command to a run, from the command line or the dashboard. */
import { UsageError } from "../errors.ts";
import { dollars } from "../format.ts";
import { isRepeated, saveCommand, type Subject, subjectOf, takesUp } from "../store/commands.ts";
import { type Database, openDatabase } from "../store/database.ts";
import type { Named } from "../store/names.ts";
import { type LiveRun, liveRuns } from "../store/runs.ts";
import { checkAdvice } from "./advice.ts";

/** For a lemma `goalKey` says which, and `targetId` is a target that it serves. */
export type Steered = Pick<Named, "kind" | "name" | "targetId" | "goalKey">;

export type SteerRequest =
  | { kind: "hint" | "plan"; goal: Steered; text: string }
  | { kind: "pause" | "resume" | "drop"; goal: Steered }
  | { kind: "budget"; usd: number; runId?: number }
  | { kind: "stop"; runId?: number };

/** Stores the command, and says what will come of it. Throws a `UsageError` for one that cannot be obeyed. */
export function steer(path: string, request: SteerRequest): string {
  const db = openDatabase(path);
  try {
    return db.transaction(() => ("goal" in request ? steerGoal(db, request) : steerRun(db, request)))();
  } finally {
    db.close();
  }
}

function steerGoal(db: Database, request: Extract<SteerRequest, { goal: Steered }>): string {
  const { kind, goal } = request;
  const text = "text" in request ? checkAdvice(`The ${kind}`, request.text) : null;
  const subject = subjectOf(db, goal.targetId);
  if (!subject) throw new UsageError(`No target has the id ${goal.targetId}.`);
  const command = { kind, text, ...subject, goalKey: goal.kind === "lemma" ? goal.goalKey : null };
  if (!isRepeated(db, command)) saveCommand(db, command);
  const what = { hint: "The hint for", plan: "The plan for", pause: "Pausing", resume: "Resuming", drop: "Dropping" }[
    kind
  ];
  return `${what} ${goal.name}: ${fateOf(db, kind, subject)}.`;
}

function fateOf(db: Database, kind: SteerRequest["kind"], subject: Subject): string {
  const live = liveRuns(db).filter(({ locations }) => locations.includes(subject.location));
  const taker = live.find(({ id, model }) => takesUp(db, id, subject) && (kind !== "hint" || model !== null));
  if (taker) return `sent to run ${taker.id}`;
  const why = live[0] ? `run ${live[0].id} will not work on it any more` : "no run is live on it";
  return `${why}, so this is kept for the next run`;
}

function steerRun(db: Database, request: Exclude<SteerRequest, { goal: Steered }>): string {
  const { kind, runId } = request;
  const fits = ({ id, model }: LiveRun): boolean =>
    runId === undefined ? kind === "stop" || model !== null : id === runId;
  const [run, ...others] = liveRuns(db).filter(fits);
  if (others.length > 0)
    throw new UsageError(`Runs ${[run!, ...others].map(({ id }) => id).join(", ")} are live. Choose one with --run.`);
  if (!run && runId !== undefined) throw new UsageError(`Run ${runId} is not live.`);
  if (kind === "stop") {
    if (run) saveCommand(db, { kind, runId: run.id });
    return run ? `Run ${run.id} is stopping. Its command resumes it.` : "No run is live, so there is nothing to stop.";
  }
  const { usd } = request;
  if (!(Number.isFinite(usd) && usd >= 0)) throw new UsageError("--budget: expected a number of dollars, 0 or more.");
  saveCommand(db, { kind, runId: run?.id ?? null, text: String(usd) });
  return run
    ? `The cap of run ${run.id} is now ${dollars(usd)}.`
    : `No run is live. The cap of the next one is ${dollars(usd)}, unless its --budget is lower.`;
}
