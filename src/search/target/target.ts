/** Starting a target's search, and the limits that hold for all its requests to Lean. */
import type { Toolbox } from "../../auto/index.ts";
import type { Checker } from "../../lean/checker.ts";
import type { Goal } from "../../lean/protocol.ts";
import { digestOf } from "../../digest.ts";
import { controllerBelow } from "../../signals.ts";
import { Workbench } from "../../workbench/workbench.ts";
import { newGroup } from "../groups.ts";
import type { Task } from "../task.ts";
import { newTeam } from "../team/team.ts";
import { Clock } from "./clock.ts";
import { localGoal, setNegation, unproved } from "./goals.ts";
import { recalling } from "./recall.ts";
import type { Limit, LocalGoal, LocalSketch, Search, TargetSearch } from "./state.ts";

/** Requests that only look something up, and are not counted as checks. */
const LOOKUPS: string[] = ["open", "negate", "answers", "restates", "ask", "choose", "state", "sources", "audit"];
const SLOW_REQUEST_MS = 1000;
/** One prompt may be too dear where another is not. After so many, the other targets are spared the writing of theirs. */
const MOST_UNAFFORDABLE = 8;

/** `index` counts the targets. Earlier ones go first in Lean, which keeps a worker on one file. */
export function newTarget(search: Search, task: Task, index: number): TargetSearch {
  const progress = search.store.progressOf(task.id);
  const toolbox: Toolbox = {
    checker: { request: (...request) => recalling(target, meteredRequest(target, -index / 1e9))(...request) },
    methods: task.environment.methods,
    tactics: task.tactics,
    get avoid() {
      return unproved(target, [...target.avoid]);
    },
    get wins() {
      return Object.fromEntries(search.store.yields().map(({ name, wins }) => [name, wins]));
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
    spent: { calls: 0, dollars: 0 },
    root: null,
    group: null,
    goals: new Map(),
    team: newTeam(),
    lemmas: new Map(),
    unstated: new Set(),
    definitions: new Map(),
    assumed: new Set(),
    avoid: new Set(),
    judged: new Map(),
    checking: new Set(),
    limit: null,
    halted: null,
    waitsInVain: false,
    currentSource: task.source,
    fault: null,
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
    search.requests++;
    const outcome = await search.checker.request(method, params, limits).finally(() => {
      search.requests--;
      clearTimeout(timer);
    });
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
  if (!opened.ok) return void (target.halted = { kind: "unopened", why: opened.message });
  const { goal, negation, context, partial } = opened.result;
  const hasSlots = declared.slots.length > 0;
  const key = keyOf(target.task, goal);
  const { groups } = target.search;
  target.group = groups.get(key) ?? newGroup(key);
  groups.set(key, target.group);
  target.root = localGoal(target, { place, context, partial }, { ...goal, key }, { parent: null, siblings: [] });
  if (hasSlots) target.root.choices = [];
  setNegation(target.root, hasSlots ? null : negation);
}

/** The key of a target whose statement Lean has opened as this goal. */
export function keyOf({ target }: Task, { key, header }: Goal): string {
  // The word is part of keys that are stored.
  return target.slots.length > 0 ? digestOf(["riddle", key, header]) : key;
}

export function countTime({ clock, search }: TargetSearch, seconds: number): void {
  clock.count(seconds, search.now() / 1000);
}

export function secondsLeft({ search, clock }: TargetSearch): number {
  return search.options.timeoutSeconds - clock.seconds;
}

export function limitOf(target: TargetSearch): Limit | null {
  if (target.limit) return target.limit;
  if (target.search.stopped === "provider") return "provider";
  if (target.search.unaffordable >= MOST_UNAFFORDABLE) return "budget";
  return secondsLeft(target) > 0 ? null : "timeout";
}

export function stopPaying(target: TargetSearch, limit: Limit): void {
  target.limit ??= limit;
  if (limit === "budget") target.search.unaffordable++;
  if (limit === "budget") target.search.stopped ??= limit;
  if (limit === "provider") target.search.stopped = limit;
}

/** Resolves when no free work is left at these goals and sketches, or below them. */
export function untilChecked(target: TargetSearch, ...items: (LocalGoal | LocalSketch)[]): Promise<void> {
  return target.search.until(target, () => items.every((item) => !target.checking.has(item)));
}
