/** Starting a target's search, and the limits that hold for all its requests to Lean. */
import type { Toolbox } from "../../auto/index.ts";
import type { Checker } from "../../lean/checker.ts";
import { digestOf } from "../../digest.ts";
import { controllerBelow } from "../../signals.ts";
import { yields } from "../../store/graph/opinions.ts";
import { progressOf } from "../../store/graph/progress.ts";
import { Workbench } from "../../workbench/workbench.ts";
import type { Task } from "../task.ts";
import { Clock } from "./clock.ts";
import { localGoal, setNegation, unproved } from "./goals.ts";
import type { Limit, LocalGoal, LocalSketch, Search, TargetSearch } from "./state.ts";

/** Requests that only look something up, and are not counted as checks. */
const LOOKUPS: string[] = ["open", "negate", "answers", "restates", "ask", "choose", "state"];
const SLOW_REQUEST_MS = 1000;

/** `index` counts the targets. Earlier ones go first in Lean, which keeps a worker on one file. */
export function newTarget(search: Search, task: Task, index: number): TargetSearch {
  const progress = progressOf(search.db, task.id);
  const toolbox: Toolbox = {
    checker: { request: (...request) => meteredRequest(target, -index / 1e9)(...request) },
    methods: task.environment.methods,
    tactics: task.tactics,
    get avoid() {
      return unproved(target, [...target.avoid]);
    },
    get wins() {
      return Object.fromEntries(yields(search.db).map(({ name, wins }) => [name, wins]));
    },
    premises: (at) => search.library.premises(at),
    onFault: (message) => void (target.fault = message),
  };
  const target: TargetSearch = {
    search,
    task,
    progress,
    workbench: new Workbench(toolbox, search.options, search.library),
    controller: controllerBelow(search.signal),
    clock: new Clock(progress.seconds),
    spent: { calls: 0, negationCalls: 0, dollars: 0 },
    root: null,
    goals: new Map(),
    lemmas: new Map(),
    assumed: new Set(),
    avoid: new Set(),
    judged: new Map(),
    checking: new Set(),
    limit: null,
    halted: null,
    fault: null,
    tick: 0,
  };
  return target;
}

/** `options.priority` is a tier: replies are above 0, and background work is below. */
function meteredRequest(target: TargetSearch, order: number): Checker["request"] {
  const { search, controller, progress } = target;
  return async (
    method,
    params,
    { seconds = search.options.checkSeconds, signal = controller.signal, priority = 0 } = {},
  ) => {
    const timer = priority < 0 ? undefined : setTimeout(search.onSlowRequest, SLOW_REQUEST_MS);
    const limits = { seconds, signal, priority: priority + order };
    const outcome = await search.checker.request(method, params, limits).finally(() => clearTimeout(timer));
    // After this the store may be closed.
    controller.signal.throwIfAborted();
    countTime(target, outcome.seconds);
    if (!LOOKUPS.includes(method)) {
      progress.leanChecks++;
      progress.remoteChecks += Number(outcome.remote);
    }
    return outcome;
  };
}

export async function openTarget(target: TargetSearch): Promise<void> {
  const { source, target: declared } = target.task;
  const place = { source, target: declared.name };
  const opened = await target.workbench.toolbox.checker.request("open", place);
  if (!opened.ok) return void (target.halted = `Lean could not open it: ${opened.message}`);
  const { goal, negation, context, partial } = opened.result;
  const hasSlots = declared.slots.length > 0;
  // The word is part of keys that are stored.
  const key = hasSlots ? digestOf(["riddle", goal.key, goal.header]) : goal.key;
  target.root = localGoal(target, { place, context, partial }, { ...goal, key }, { parent: null, siblings: [] });
  if (hasSlots) target.root.choices = [];
  setNegation(target.root, hasSlots ? null : negation);
}

export function countTime({ clock, search }: TargetSearch, seconds: number): void {
  clock.count(seconds, search.now() / 1000);
}

export function secondsLeft({ search, clock }: TargetSearch): number {
  return search.options.timeoutSeconds - clock.seconds;
}

export function limitOf(target: TargetSearch): Limit | null {
  return target.limit ?? (secondsLeft(target) > 0 ? null : "timeout");
}

export function stopPaying(target: TargetSearch, limit: Limit): void {
  target.limit ??= limit;
  if (limit === "budget" || limit === "provider") target.search.stopped ??= limit;
}

/** Resolves when no free work is left at these goals and sketches, or below them. */
export function untilChecked(target: TargetSearch, ...items: (LocalGoal | LocalSketch)[]): Promise<void> {
  return target.search.until(target, () => items.every((item) => !target.checking.has(item)));
}
