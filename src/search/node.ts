import { declares, idOf, lastPart } from "../agents/reply.ts";
import type { AtGoal, Goal, Place } from "../lean/protocol.ts";
import { counterexampleOf, saveCounterexample, saveGoal, saveNegation } from "../store/graph/goals.ts";
import type { Trial } from "./attempt.ts";
import type { Branch } from "./branch.ts";
import type { Job } from "./job.ts";
import type { Proof } from "./proof.ts";
import { controllerBelow } from "../signals.ts";

/** Where goals are stated, with what `open` said about it. */
export interface Site {
  job: Job;
  place: Place;
  context: string;
  partial: string | null;
}

export interface Position {
  /** The node is cancelled with it. */
  signal: AbortSignal;
  parent?: Node;
  /** Lemmas that it may cite, open or not: those above it in its blueprint, and above its ancestors in theirs. */
  siblings?: Node[];
  /** The node that it is the negation of. */
  negates?: Node;
  /** The target, for a hole in the user's own proof of it. Such a hole is no lemma, and goes by the target's name. */
  partOf?: Node;
}

/** A goal as one target meets it: an OR node. Nodes with equal keys share their results through the store. */
export class Node {
  readonly job: Job;
  /** This node and its ancestors, from the target down. */
  readonly lineage: Node[];
  proof: Proof | null = null;
  /** A proof that rests on something unproved, kept while a better one is looked for. */
  fallback: Proof | null = null;
  /** Set once the goal is known to be false. */
  refutation: { counterexample: string | null; proof: Proof | null } | null = null;
  /** The values that the next disproof is said to use. */
  suspicion: string | null = null;
  branches: Branch[] = [];
  /** Its latest failed proof that has parts worth keeping. */
  wreck: Trial | null = null;
  /** Calls on it and below it since a lemma was last proved there. */
  idleCalls = 0;
  /** Calls on it in a row that brought nothing new. */
  staleCalls = 0;
  private readonly controller: AbortController;
  private readonly watchers: (() => void)[] = [];
  private readonly memos = new Map<string, unknown>();

  constructor(
    readonly site: Site,
    readonly goal: Goal,
    readonly position: Position,
  ) {
    this.job = site.job;
    this.lineage = [...(position.parent?.lineage ?? []), this];
    this.controller = controllerBelow(position.signal);
    saveGoal(this.job.db, goal, this.job.time);
  }

  /** Aborts when the goal is settled, or when nothing needs it any more. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get open(): boolean {
    return !this.signal.aborted;
  }

  get isTarget(): boolean {
    return this.lineage.length === 1 && !this.position.negates;
  }

  /** Whether the user asked for this goal. Such a goal has no decomposer to go back to, so it is never stuck. */
  get isAim(): boolean {
    const { focus } = this.job.task;
    return focus.length > 0 ? focus.includes(this.goal.key) : this.isTarget;
  }

  /** The lemmas from the aim down to this goal. Their number is its depth. */
  get descent(): Node[] {
    const aim = this.lineage.findLastIndex(({ isAim }) => isAim);
    return this.lineage.slice(Math.max(0, aim) + 1);
  }

  /** Whether a model call on this goal could be worth its price. */
  get payable(): boolean {
    const { batch, limit, options } = this.job;
    const stuck = this.descent.some(({ idleCalls }) => idleCalls >= options.lemmaCalls);
    const waiting = this.branches.some((branch) => branch.waitsForSiblings);
    const stale = this.staleCalls >= options.patience;
    return this.open && batch.services.model !== null && !limit && !stuck && !waiting && !stale;
  }

  /** The lemmas that a proof may cite by name. A sibling hides an older lemma of the same name. */
  get citable(): Goal[] {
    const siblings = (this.position.siblings ?? []).filter(({ refutation }) => !refutation).map(({ goal }) => goal);
    const all = [...this.job.verified.values(), ...siblings];
    const taken = this.lineage.flatMap(({ goal }) => [goal.name, goal.key]);
    const free = all.filter(({ name, key }) => !taken.includes(name) && !taken.includes(key));
    return [...new Map(free.map((goal) => [goal.name, goal])).values()];
  }

  /** The node whose sketches make up the population. */
  get subject(): Node {
    return this;
  }

  /** What a request about `code` carries. */
  at(code = ""): AtGoal {
    const lemmas = this.citable.filter(({ name }) => code.includes(lastPart(name)) && !declares(code, name));
    return { ...this.site.place, goal: this.goal, lemmas };
  }

  /** The goals that a reply's code may be meant for, or why there is none. */
  async addressees(code: string): Promise<Node[] | string> {
    const { partOf } = this.position;
    if (partOf && declares(code, idOf(partOf.goal)) && !declares(code, idOf(this.goal))) return [partOf];
    const negation = code.includes(`${idOf(this.goal)}.disproof`) ? await this.negation() : null;
    return [negation ?? this];
  }

  /** `known` saves asking Lean for it. */
  negation(known?: Goal | null): Promise<Node | null> {
    return this.once("negation", async () => {
      if (this.position.negates) return null;
      const goal = known === undefined ? await this.job.lookUp("negate", this.at()) : known;
      if (!goal) return null;
      const negation = new Node(this.site, goal, { signal: this.signal, negates: this });
      saveNegation(this.job.db, this.goal.key, goal.key);
      return negation;
    });
  }

  /** The result of `work` the first time that it was asked for under this name. */
  once<T>(name: string, work: () => T): T {
    if (!this.memos.has(name)) this.memos.set(name, work());
    return this.memos.get(name) as T;
  }

  /** Resolves when its branches have put together what they have. */
  async assembled(): Promise<void> {
    await Promise.all(this.branches.map((branch) => branch.assembled()));
  }

  /** `watcher` hears of each proof, fallback and refutation. */
  watch(watcher: () => void): void {
    this.watchers.push(watcher);
  }

  settle(proof: Proof): void {
    if (this.proof || this.refutation) return;
    this.proof = proof;
    this.close();
  }

  fallBackOn(proof: Proof): void {
    if (this.fallback && this.fallback.assumes.length <= proof.assumes.length) return;
    this.fallback = proof;
    this.notify();
  }

  /** `proof` is that of the negation, if the goal has one. */
  refute(proof: Proof | null): void {
    if (this.proof || this.refutation) return;
    const { db } = this.job;
    if (this.suspicion) saveCounterexample(db, this.goal.key, this.suspicion);
    this.refutation = { counterexample: counterexampleOf(db, this.goal.key), proof };
    this.close();
  }

  close(): void {
    this.controller.abort();
    this.notify();
  }

  private notify(): void {
    for (const watcher of this.watchers) watcher();
  }
}
