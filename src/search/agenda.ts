/** What one target should be doing now, read off the statuses of its goals. It starts nothing itself. */
import type { Role } from "../model/model.ts";
import { mayCallModel } from "./paid/calls.ts";
import { takeTurn } from "./paid/conversations.ts";
import { CHEAP_CALLS } from "./spending.ts";
import { STAGES } from "./stages/index.ts";
import type { Stage } from "./stages/stage.ts";
import { assemble, assemblyDue } from "./target/assemble.ts";
import { holdOn } from "./target/commands.ts";
import { effortsOf, waitsForNeighbours } from "./target/effort.ts";
import { countRun, isSettled, runsOf } from "./target/goals.ts";
import { hasUnjudgedProof, submit } from "./target/judge.ts";
import { isAlive, leftOf, sketchesOf } from "./target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch, type TargetSearch } from "./target/state.ts";
import { limitOf, openTarget } from "./target/target.ts";
import type { Work } from "./work.ts";

export interface Agenda {
  /** What is due and not under way. */
  due: Work[];
  /** The work under way that the statuses no longer call for. */
  unwanted: Work[];
  /** Nothing is left to do or to wait for. */
  isDone: boolean;
  /** The paused goal that is all it waits for. */
  pausedAt?: LocalGoal;
}

/** What goes on at a goal or a sketch, or below it. */
interface Activity {
  /** Free work, which takes seconds. All later stages wait for it. */
  checking: boolean;
  /** Model calls or deep automation that may still finish it. */
  working: boolean;
}

export function agendaOf(target: TargetSearch, running: Work[]): Agenda {
  const { root, halted } = target;
  if (!root) {
    const open: Work = {
      target,
      subject: target,
      name: "open",
      kind: "free",
      step: "cache",
      run: () => openTarget(target),
    };
    return { due: running.length > 0 || halted ? [] : [open], unwanted: [], isDone: running.length === 0 && !!halted };
  }

  const efforts = effortsOf(root);
  const isWanted = ({ local, effort }: Work): boolean =>
    !local || (efforts.get(local) ?? -1) >= (effort ?? Effort.cache);
  const wanted = running.filter(isWanted);
  const due = dueWork(root, efforts, wanted);
  const isIdle = [...due, ...wanted].every(({ kind }) => kind === "background");
  if (isIdle) for (const work of [...due, ...wanted]) work.isAwaited = true;

  const waits = !halted && waitsForNeighbours(root);
  // A conditional proof is judged when nothing better is in sight, since the wait may outlast the run.
  const isFinal = isSettled(root) || waits || due.length + running.length === 0;
  if (isFinal && hasUnjudgedProof(root) && !wanted.some(({ kind }) => kind === "judge")) {
    due.push({ target, subject: target, name: "judge", kind: "judge", run: () => submit(root) });
  }
  // A reply that was paid for is still read, unless the target is settled.
  const isOver = due.length + (isSettled(root) ? wanted : running).length === 0 && !waits;
  const mayGoOn = isOver && !halted && !isSettled(root);
  const pausedAt =
    mayGoOn && !limitOf(target) ? [...efforts.keys()].find((local) => holdOn(local) === "paused") : undefined;
  const isDone = isOver && !pausedAt && !(mayGoOn && target.search.onTarget);
  return { due, unwanted: running.filter((work) => !isWanted(work)), isDone, pausedAt };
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
      add({
        target,
        subject: sketch,
        local: sketch.owner,
        name: "assemble",
        kind: "free",
        run: () => assemble(sketch),
      });
    }
    // Once a needed lemma is stuck the goal goes on to its next stage, while the other lemmas are still worked on.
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
      local === root && local.conversations.length === 0 ? [...target.lemmas.values()].map((lemma) => lemma.local) : [];
    const others = [...lemmas, ...(local.negation ? [local.negation] : [])].map(atGoal);
    const below = {
      checking: [...parts, ...others].some(({ checking }) => checking),
      working: parts.some(({ working }) => working),
    };
    const isAssembling = sketches.some((sketch) => assemblyDue(sketch) === "proof");
    const own = running.filter((work) => work.local === local && work.subject === local);
    const stages = isAssembling ? [] : dueStages(local, effort, below, own).map((stage) => stageWork(local, stage));
    const checking =
      below.checking || [...own, ...stages].some((work) => work.effort! < Effort.deep || work.name === "quick");

    const mayConverse = effort >= Effort.direct && mayCallModel(local);
    const conversations = mayConverse ? local.conversations.filter(({ over }) => !over) : [];
    if (!checking) for (const conversation of conversations) add(turnWork(local, conversation));
    const isCalling = conversations.length > 0 || running.some((work) => work.local === local && work.kind === "paid");
    // The goals above a paused one wait for it, and do not plan around it.
    const isWorking =
      holdOn(local) === "paused" ||
      below.working ||
      isCalling ||
      [...own, ...stages].some(({ kind }) => kind !== "background");
    // A lemma is not stuck before deep automation has had its turn.
    const background = effort >= Effort.direct && !isWorking ? [...own, ...stages] : [];
    for (const work of background) work.isAwaited = true;
    stages.forEach(add);
    return { checking, working: isWorking || background.length > 0 };
  });

  for (const local of efforts.keys()) atGoal(local);
  target.checking = new Set([...activities].flatMap(([item, { checking }]) => (checking ? [item] : [])));
  return due;
}

/** The first stage that is due, if it need not wait, and those that run beside the others. */
function dueStages(local: LocalGoal, effort: Effort, below: Activity, running: Work[]): Stage[] {
  const { target, negates, latest } = local;
  const mayPay = mayCallModel(local);
  // The last of several conversations is not waited for: one slow call would hold up everything.
  const isConversing =
    mayPay && effort >= Effort.direct && latest.filter(({ over }) => !over).length > Number(latest.length > 1);
  const isBusy = running.some(({ kind }) => kind !== "background");
  const applies = (stage: Stage): boolean =>
    stage.effort <= effort && (stage.effort < Effort.direct || mayPay) && (!negates || !!stage.onNegation);
  const isDue = (stage: Stage): boolean => applies(stage) && stage.isDue(local, runsOf(local, stage.name));

  // At first the immediate stages keep their place in the order.
  const again = STAGES.filter(
    (stage) => stage.immediate && (target.halted || runsOf(local, "storedProofs") > 0) && isDue(stage),
  );
  if (target.halted || again.length > 0 || isBusy || below.checking) return again;
  const due: Stage[] = [];
  for (const stage of STAGES) {
    const isBackground = stage.background && target.search.model;
    if (
      (!isBackground && isConversing) ||
      (below.working && !isBackground && stage.effort >= Effort.deep) ||
      !isDue(stage)
    )
      continue;
    due.push(stage);
    if (!isBackground) break;
  }
  return due;
}

function stageWork(local: LocalGoal, stage: Stage): Work {
  const { target } = local;
  const { name, step, role, effort } = stage;
  const kind = role ? "paid" : stage.background && target.search.model ? "background" : "free";
  const run = async (signal: AbortSignal): Promise<void> => {
    await stage.run(local, signal);
    if (!signal.aborted) countRun(local, name);
  };
  return { target, subject: local, local, name, kind, step, effort, call: role && { role, calls: 1 }, run };
}

function turnWork(local: LocalGoal, conversation: LocalGoal["conversations"][number]): Work {
  const { target } = local;
  const { role, step } = conversation.brief;
  const cheapCalls = CHEAP_CALLS - target.spent.calls;
  const calls = cheapCalls > 0 ? cheapCalls : Infinity;
  const shown = step === "evolution" ? step : step === "direct" || step === "negation" ? "direct" : "blueprint";
  const run = (signal: AbortSignal): Promise<void> => takeTurn(local, conversation, calls, signal);
  const call: { role: Role; calls: number } = { role, calls: Math.min(calls, target.search.options.turns) };
  return {
    target,
    subject: conversation,
    local,
    name: "converse",
    kind: "paid",
    step: shown,
    effort: Effort.direct,
    call,
    run,
  };
}
