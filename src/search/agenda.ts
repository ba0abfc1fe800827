/** What one target should be doing now, read off the statuses of its goals. It starts nothing itself. */
import { followedPlan, hintCount } from "./episodes/history.ts";
import { nextStep } from "./episodes/prospects.ts";
import { mayCallModel } from "./paid/calls.ts";
import type { Step } from "./policy/step.ts";
import { STAGES } from "./stages/index.ts";
import type { Stage } from "./stages/stage.ts";
import { assemble, assemblyDue } from "./target/assemble.ts";
import { holdOn } from "./target/commands.ts";
import { effortsOf, waitsForNeighbours } from "./target/effort.ts";
import { countRun, isSelected, isSettled, runsOf, status } from "./target/goals.ts";
import { hasUnjudgedProof, submit } from "./target/judge.ts";
import { isAlive, isPlan, leftOf, sketchesOf } from "./target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch, type TargetSearch } from "./target/state.ts";
import { limitOf, openTarget, stopPaying } from "./target/target.ts";
import type { Work } from "./work.ts";
import { isSpokenFor, openTeammates } from "./team/teams.ts";

export interface Agenda {
  /** The free work that is due and not under way. */
  due: Work[];
  /** The work under way that the statuses no longer call for. */
  unwanted: Work[];
  /** The episode that it would have next, if it were paid for. */
  step: Step | null;
  /** Nothing is left to do or to wait for. */
  isDone: boolean;
  /** Another target is paying for one of its goals. */
  isBlocked?: boolean;
  /** The paused goal that is all it waits for. */
  pausedAt?: LocalGoal;
}

/** What goes on at a goal or a sketch, or below it. */
interface Activity {
  /** Free work, which takes seconds. All later stages and all episodes wait for it. */
  checking: boolean;
  /** Episodes or deep automation that may still finish it. */
  working: boolean;
}

export function agendaOf(target: TargetSearch, running: Work[], isTaken: (local: LocalGoal) => boolean): Agenda {
  const { root, halted } = target;
  if (!root) {
    const run = (): Promise<void> => openTarget(target);
    const open: Work = { target, subject: target, name: "open", kind: "free", step: "cache", run };
    const isDone = running.length === 0 && !!halted;
    return { due: running.length > 0 || halted ? [] : [open], unwanted: [], step: null, isDone };
  }

  const efforts = effortsOf(root);
  const goals = [...efforts.keys()];
  const isWanted = ({ local, effort }: Work): boolean =>
    !local || (efforts.get(local) ?? -1) >= (effort ?? Effort.cache);
  const wanted = running.filter(isWanted);
  const due = dueWork(root, efforts, wanted);
  const work = [...due, ...wanted];

  if (target.search.options.planOnly && goals.some(isPlanned)) stopPaying(target, "plan-only");
  const automating = new Set(work.filter(({ kind }) => kind === "background").map(({ local }) => local));
  const step = target.search.model && nextStep(target, { efforts, automating, isTaken });
  const isBlocked =
    goals.some((local) => efforts.get(local) === Effort.paid && mayCallModel(local) && isTaken(local)) ||
    (!step && status(root) === "open" && isSpokenFor(target));
  if (!step && !isBlocked && work.every(({ kind }) => kind === "background"))
    for (const one of work) one.isAwaited = true;

  const waits = !halted && waitsForNeighbours(root);
  const mayPay = !!step || isBlocked;
  // A conditional proof is judged when nothing better is in sight, since the wait may outlast the run.
  const isFinal = isSettled(root) || waits || (due.length + running.length === 0 && !mayPay);
  if (isFinal && hasUnjudgedProof(root) && !wanted.some(({ kind }) => kind === "judge")) {
    due.push({ target, subject: target, name: "judge", kind: "judge", run: () => submit(root) });
  }
  // A reply that was paid for is still read, unless the target and its team are settled.
  const isOver =
    due.length + (isSettled(root) && openTeammates(root).length === 0 ? wanted : running).length === 0 &&
    !waits &&
    !mayPay;
  const mayGoOn = isOver && !halted && !isSettled(root);
  const pausedAt = mayGoOn && !limitOf(target) ? goals.find((local) => holdOn(local) === "paused") : undefined;
  const isDone = isOver && !pausedAt && !(mayGoOn && target.search.onTarget);
  return { due, unwanted: running.filter((one) => !isWanted(one)), step, isDone, isBlocked, pausedAt };
}

/** Whether a goal that the user asked for has a blueprint that was made with all of its hints. */
function isPlanned(local: LocalGoal): boolean {
  const followed = isSelected(local) && followedPlan(local);
  return !!followed && isPlan(followed.sketch) && followed.episode.hints >= hintCount(local);
}

function dueWork(root: LocalGoal, efforts: Map<LocalGoal, Effort>, running: Work[]): Work[] {
  const { target } = root;
  const due: Work[] = [];
  const activities = new Map<LocalGoal | LocalSketch, Activity>();
  const isRunning = (subject: object, name: string): boolean =>
    running.some((work) => work.subject === subject && work.name === name);
  const add = (work: Work): void => {
    if (!isRunning(work.subject, work.name)) due.push(work);
  };
  const once = <Item extends LocalGoal | LocalSketch>(look: (item: Item) => Activity) => {
    return (item: Item): Activity => {
      // The first entry ends a cycle, as through a disproof that cites the goal.
      if (!activities.has(item)) activities.set(item, { checking: false, working: false }).set(item, look(item));
      return activities.get(item)!;
    };
  };

  const atSketch = once((sketch: LocalSketch): Activity => {
    const holes = sketch.holes.map(({ local }) => atGoal(local));
    const assembly = assemblyDue(sketch);
    if (assembly === "proof" || (assembly && !target.halted)) {
      const run = (): Promise<void> => assemble(sketch);
      add({ target, subject: sketch, local: sketch.owner, name: "assemble", kind: "free", run });
    }
    // Once nothing goes on at a needed hole, the goal goes on to its next stage.
    const isStuck = leftOf(sketch).some((local) => !atGoal(local).checking && !atGoal(local).working);
    return {
      checking: assembly === "proof" || holes.some(({ checking }) => checking),
      working: sketch.effort >= Effort.deep && !isStuck && holes.some(({ working }) => working),
    };
  });

  const atGoal = once((local: LocalGoal): Activity => {
    const effort = efforts.get(local);
    if (effort === undefined) return { checking: false, working: false };
    const sketches = sketchesOf(local).filter(isAlive);
    const parts = [...sketches.map(atSketch), ...(local.choices ?? []).map(atGoal)];
    // The first prompt lists the lemmas of earlier runs, so they are checked before it.
    const lemmas =
      local === root && target.spent.calls === 0 ? [...target.lemmas.values()].map((one) => one.local) : [];
    const others = [...lemmas, ...(local.negation ? [local.negation] : [])].map(atGoal);
    const below = {
      checking: [...parts, ...others].some(({ checking }) => checking),
      working: parts.some(({ working }) => working),
    };
    const isAssembling = sketches.some((sketch) => assemblyDue(sketch) === "proof");
    const here = running.filter((work) => work.local === local && (work.subject === local || work.episode));
    const stages = isAssembling ? [] : dueStages(local, effort, below, here).map((stage) => stageWork(local, stage));
    stages.forEach(add);
    const own = [...here, ...stages];
    return {
      checking: below.checking || own.some((work) => work.effort! < Effort.deep || work.name === "quick"),
      working: below.working || own.some(({ kind }) => kind !== "background"),
    };
  });

  for (const local of efforts.keys()) atGoal(local);
  target.checking = new Set([...activities].flatMap(([item, { checking }]) => (checking ? [item] : [])));
  return due;
}

/** The first stage that is due, if it need not wait, and those that run beside the others. */
function dueStages(local: LocalGoal, effort: Effort, below: Activity, running: Work[]): Stage[] {
  const { target, negates } = local;
  const isDue = (stage: Stage): boolean =>
    stage.effort <= effort && (!negates || !!stage.onNegation) && stage.isDue(local, runsOf(local, stage.name));

  // At first the immediate stages keep their place in the order.
  const again = STAGES.filter(
    (stage) => stage.immediate && (target.halted || runsOf(local, "storedProofs") > 0) && isDue(stage),
  );
  const isBusy = running.some(({ kind }) => kind === "free");
  if (target.halted || again.length > 0 || isBusy || below.checking) return again;
  const isConversing = running.some(({ kind }) => kind === "paid");
  const due: Stage[] = [];
  for (const stage of STAGES) {
    const isBackground = stage.isLong && target.search.model;
    const mayInterject = stage.onNewLemmas && target.team.members.length > 1;
    const mustWait =
      !isBackground && ((isConversing && !mayInterject) || (below.working && stage.effort >= Effort.deep));
    if (mustWait || !isDue(stage)) continue;
    due.push(stage);
    if (!isBackground) break;
  }
  return due;
}

function stageWork(local: LocalGoal, stage: Stage): Work {
  const { target } = local;
  const { name, step, effort, isLong } = stage;
  const kind = stage.isLong && target.search.model ? "background" : "free";
  const run = async (signal: AbortSignal): Promise<void> => {
    await stage.run(local, signal);
    if (!signal.aborted) countRun(local, name);
  };
  return { target, subject: local, local, name, kind, step, effort, isLong, run };
}
