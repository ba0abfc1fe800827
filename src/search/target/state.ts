/**
 * The part of the graph that one target works on. The graph is shared by all files and runs and is not trusted, so a
 * target keeps each goal as it is stated in its own file, with the proofs that Lean has accepted there.
 */
import type { Conversation } from "../../agent/state.ts";
import type { SearchOptions } from "../../config/search.ts";
import type { Definition, Diagnostic, Goal, Hole, Place, Source } from "../../lean/protocol.ts";
import type { AttemptResult } from "../../store/graph/attempts.ts";
import type { GraphEvent, Proof } from "../../store/graph/events.ts";
import type { Checker } from "../../lean/checker.ts";
import type { Model } from "../../model/model.ts";
import type { Command } from "../../store/commands.ts";
import type { Episode } from "../../store/episodes.ts";
import type { SearchStore } from "../../store/search-store.ts";
import type { Progress } from "../../store/graph/progress.ts";
import type { Workbench } from "../../workbench/workbench.ts";
import type { StoredGraph } from "../../graph/stored-graph.ts";
import type { Group } from "../groups.ts";
import type { Task, Verifier } from "../task.ts";
import type { Team } from "../team/team.ts";
import type { Clock } from "./clock.ts";

/** How much may be spent on a goal. Each level includes those before it. */
export const Effort = { cache: 0, quick: 1, free: 2, deep: 3, paid: 4 } as const;
export type Effort = (typeof Effort)[keyof typeof Effort];

/** All that the search touches. It has no input or output of its own, so a seed repeats it. */
export interface Services {
  store: SearchStore;
  runId: number;
  checker: Pick<Checker, "request">;
  library: Workbench["library"];
  /** How many targets use Lean at a time. */
  leanSlots: number;
  /** How many requests Lean can surely work on at a time. */
  leanWorkers: number;
  /** Of the checker's own code. A stored rejection holds only for the release that gave it. */
  release: string;
  model: Model | null;
  /** What the user allows each target, for the prompts. The model enforces it. */
  caps: { dollars: number; calls: number };
  verifier: Verifier;
  /** Milliseconds since 1970. */
  now: () => number;
  /** From 0 up to 1. */
  random: () => number;
  /** Ends the search at once. */
  signal: AbortSignal;
  /** Ends the search for new proofs. What has been found is still assembled and judged. */
  deadline: AbortSignal;
  /** Calls `listener` with each of a person's commands: the stored ones at the start, and then new ones as they come. */
  onCommand: (listener: (command: Command) => void) => void;
  notify: (line: string) => void;
  /** For an outside agent that works on the targets itself. They then stay open until they are settled or the deadline. */
  onTarget?: (target: TargetSearch) => void;
  onEvent?: (event: GraphEvent, graph: StoredGraph) => void;
}

/** What the targets of one search share. */
export interface Search extends Services {
  options: SearchOptions;
  graph: StoredGraph;
  /** By key, with those of earlier runs. */
  groups: Map<string, Group>;
  /** Those that have been started and are not finished. */
  targets: Set<TargetSearch>;
  spent: { calls: number; dollars: number };
  /** The calls whose replies have been read. */
  read: Set<number>;
  /** Those that Lean has yet to answer. */
  requests: number;
  /** How many calls in a row the budget could not pay for. */
  unaffordable: number;
  stopped: "budget" | "provider" | null;
  commands: Command[];
  /** Has the scheduler look at the target's agenda again. */
  wake(target: TargetSearch): void;
  /** Resolves once `condition` holds after the scheduler has looked, or the target has ended. */
  until(target: TargetSearch, condition: () => boolean): Promise<void>;
  /** A request has waited long, perhaps for the worker that background work holds. */
  onSlowRequest: () => void;
}

/** Why no more calls are bought for a target. */
export type Limit =
  "budget" | "target-budget" | "max-calls" | "declined" | "crashed" | "provider" | "timeout" | "plan-only";

/** Why nothing new is tried for a target, whatever the money. `why` is what Lean or the judge said. */
export type Halt =
  | { kind: "stopped" | "outdated" }
  | { kind: "paused"; name: string }
  | { kind: "unopened" | "plan-refused" | "proofs-refused"; why: string }
  | { kind: "unjudged"; found: "proof" | "disproof"; why: string };

export interface TargetSearch {
  search: Search;
  task: Task;
  workbench: Workbench;
  /** Aborts when its search is over. */
  controller: AbortController;
  clock: Clock;
  progress: Progress;
  spent: { calls: number; dollars: number };
  /** Both are null until Lean has opened it. */
  root: LocalGoal | null;
  group: Group | null;
  team: Team<TargetSearch>;
  /** By key. */
  goals: Map<string, LocalGoal>;
  /** The lemmas that Lean has accepted, by the name that cites them. */
  lemmas: Map<string, { goal: Goal; local: LocalGoal }>;
  /** The headers of stored lemmas that make no sense at its place. */
  unstated: Set<string>;
  /** The definitions that models have added for its team's files, by name. */
  definitions: Map<string, Definition>;
  /** The keys of the lemmas that a person's plan assumes. */
  assumed: Set<string>;
  /** The user's unproved lemmas that some proof has rested on. */
  avoid: Set<string>;
  /** What the judge said of each text that it has seen: null if it accepted it, and otherwise why not. */
  judged: Map<string, string | null>;
  limit: Limit | null;
  halted: Halt | null;
  /** Its proof rests on other targets that are not likely to fall, so it looks for one that does without them. */
  waitsInVain: boolean;
  /** The latest text of its file in which its goal is known to be the same. */
  currentSource: Source;
  /** The last crash or time-out of automation. */
  fault: string | null;
  /** The goals that have free work to come or under way, at them or below them. The scheduler keeps it. */
  checking: Set<LocalGoal | LocalSketch>;
}

/** Where goals are stated, with what `open` said about it. */
export interface Site {
  place: Place;
  context: string;
  partial: string | null;
}

export interface Position {
  parent: LocalGoal | null;
  /** The open lemmas that it may cite: those above it in its blueprint, and above its ancestors in theirs. */
  siblings: LocalGoal[];
  negates?: LocalGoal;
  /** The target, for a hole in the user's own proof of it. Such a hole is no lemma, and goes by the target's name. */
  partOf?: LocalGoal;
}

export interface LocalGoal extends Position {
  target: TargetSearch;
  site: Site;
  goal: Goal;
  /** For each proof in the graph that has been checked here: the proof as it reads here, or null if it fails. */
  checked: Map<string, (Proof & { attemptId: number | null }) | null>;
  /** Undefined until Lean has been asked for it. */
  negation?: LocalGoal | null;
  /** For a target with answer slots: a goal for each choice of answers, the likeliest first. */
  choices?: LocalGoal[];
  sketches: LocalSketch[];
  /** How often each stage has finished. */
  stages: Record<string, number>;
  /** Those under way. */
  conversations: Conversation[];
  /** What came of each candidate, by digest. */
  attempts: Map<string, Promise<Attempt>>;
  /** Failed proofs that have parts worth keeping, the latest last. */
  salvageable: Attempt[];
  /** The values that the next disproof is said to use. */
  candidateCounterexample: string | null;
  /** How many lemmas automation had when it last tried. */
  lemmasTried: number;
}

export interface LocalSketch {
  /** In the graph. */
  id: number;
  owner: LocalGoal;
  text: string;
  /** `named` says that a proved lemma has been given the hole's name. */
  holes: { hole: Hole; local: LocalGoal; named?: boolean }[];
  /** The most that is spent on its holes. */
  effort: Effort;
  hintId?: number;
  /** The proofs that it was last assembled with, and how often a limit has cut that short. */
  assembledWith: string;
  abortedAssemblies: number;
}

/** An episode while it runs. */
export interface Shift {
  local: LocalGoal;
  episode: Episode;
  /** The episode whose conversations it goes on with. */
  continues: Episode | null;
  /** It is cut short after these, whatever its allowance. */
  mostTurns: number;
  hasProgressed: boolean;
  /** Aborts when the goal is no longer paid for. */
  signal: AbortSignal;
}

export interface Attempt extends AttemptResult {
  /** The goal that it was checked against. */
  local: LocalGoal;
  id: number | null;
  callId: number | null;
  /** The candidate had been tried before, and this is what came of it then. */
  repeated: boolean;
  sketch: LocalSketch | null;
  /** The text with its broken steps as holes. */
  salvage: string | null;
  assumes: string[];
  /** The names and keys of the lemmas that Lean accepted in it, and how many of them the graph lacked. */
  kept: string[];
  keptKeys: string[];
  newLemmas: number;
  definitions: Definition[];
  /** The errors of lemmas that accepted code does not need. */
  spareErrors: Diagnostic[];
  onlyLemmas: boolean;
  /** The lemmas that it left as `sorry`, if it has no sketch to hold them. */
  holes: Hole[];
}
