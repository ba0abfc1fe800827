/** Whole runs of the real search and store, with a toy Lean, a toy judge and a model that answers from a seed. */
import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { searchTable } from "../../../src/config/search.ts";
import { resolveSettings, timeoutOf } from "../../../src/config/settings.ts";
import type { Checker, Environment } from "../../../src/lean/checker.ts";
import type { Target } from "../../../src/lean/protocol.ts";
import type { Call, Message, Model, Reply } from "../../../src/model/model.ts";
import { search } from "../../../src/search/scheduler.ts";
import type { Services } from "../../../src/search/target/state.ts";
import type { Task } from "../../../src/search/task.ts";
import { latestCallId, promptDigest, repliesTo } from "../../../src/store/calls.ts";
import { databaseOn } from "../../../src/store/connection.ts";
import { openDatabase } from "../../../src/store/database.ts";
import { Ledger } from "../../../src/store/ledger.ts";
import { searchStore } from "../../../src/store/search-store.ts";
import { saveFile, saveTarget } from "../../../src/store/targets.ts";
import { seeded } from "../random.ts";
import { claimOf, nameOf, World } from "./world.ts";

/** Plays the model. `id` differs from call to call. */
export type Player = (call: Call, id: number, random: () => number) => Message;

export interface Setting {
  claims: number[];
  player: Player;
  attributesOf?: (claim: number) => string;
  /** The `[search]` table. */
  table?: object;
  /** The chance that an assembly hits a limit. */
  slowAssemblies?: number;
  onEvent?: Services["onEvent"];
}

export interface Ending {
  /** After so many requests to Lean and the model. */
  killAt?: number;
  deadlineAt?: number;
  /** The deadline, where each call takes two minutes. With none, calls are as quick as Lean. */
  hours?: number;
  /** In calls. */
  budget: number;
}

const CALL = { nanos: 1e7, usd: 0.01, seconds: 120 };
const CONCURRENCY = 8;
const TARGETS_PER_FILE = 10;
const environment = { version: "0", fingerprint: "", imports: "", methods: [] } as unknown as Environment;

export class Night {
  db = openDatabase(":memory:");
  readonly world = new World();
  readonly settled = new Map<string, string>();
  /** The keys of the lemmas that Lean has accepted with no hole, in runs that were not killed. */
  readonly accepted = new Set<string>();
  /** Goals that a call was bought for when the store had their proof. */
  readonly paidWhenProved: string[] = [];
  /** Those that were answered, on every night. */
  readonly calls: (Pick<Call, "role" | "step"> & { goal: string; messages: number })[] = [];
  /** How many calls were asked for when the money was gone. */
  unaffordable = 0;
  readonly random: () => number;
  #runId = 0;
  #wasKilled = false;
  #seconds = 0;

  constructor(
    seed: number,
    private readonly setting: Setting,
  ) {
    this.random = seeded(seed);
  }

  /** All settings but `table` are the defaults of a run with a model. */
  async run({ killAt = Infinity, deadlineAt = Infinity, hours = Infinity, budget }: Ending): Promise<void> {
    const { db, world, setting } = this;
    const [kill, deadline] = [new AbortController(), new AbortController()];
    setMaxListeners(0, kill.signal);
    const accepted = new Set<string>();
    const end = this.#seconds + hours * 3600;
    let steps = 0;
    let snapshot: Buffer | undefined;
    /** A request takes a while, and the process may be killed or reach its deadline meanwhile. */
    const elapse = async (seconds = 0.01) => {
      for (let ticks = Math.floor(this.random() * 4); ticks >= 0; ticks--) await setImmediate();
      if (kill.signal.aborted) return;
      this.#seconds += seconds;
      if (++steps === deadlineAt || this.#seconds >= end) deadline.abort();
      if (steps !== killAt) return;
      snapshot = db.serialize();
      kill.abort();
    };

    const request = async (method: string, params: any) => {
      await elapse();
      const isAborted = method === "assemble" && this.random() < (setting.slowAssemblies ?? 0);
      if (isAborted) return { ok: false, cause: "time", message: "too slow", seconds: 0, remote: false };
      const result = world.answer(method, params);
      for (const { goal, holes } of method === "check" ? (result.verified ?? []) : [])
        if (holes.length === 0) accepted.add(goal.key);
      return { ok: true, result, seconds: 0.01, remote: false };
    };
    const verifier: Services["verifier"] = {
      submit: async ({ target }, { kind, text }) => {
        await elapse();
        const goal = world.goal(claimOf(target.name) * (kind === "proof" ? 1 : -1));
        if (world.check(goal, text).verdict !== "proof") throw new Error(`a wrong ${kind} of ${target.name}: ${text}`);
        if (!kill.signal.aborted) this.settled.set(target.name, kind);
        return { kind: "accepted" };
      },
      statusOf: () => "unproved",
      sourceOf: ({ source }) => source,
      onChange: () => {},
      finish: () => {},
    };
    const waiting = this.#start();
    const tasks = {
      get toCome() {
        return waiting.length;
      },
      next: async () => waiting.splice(0, 1).values().next(),
    };
    const settings = resolveSettings({ auto: false });
    const options = {
      ...searchTable.parse(setting.table ?? {}),
      ...settings,
      timeoutSeconds: timeoutOf(settings, true),
    };
    await search(tasks, options, {
      store: searchStore(db),
      verifier,
      runId: this.#runId,
      checker: { request } as Pick<Checker, "request">,
      library: {
        search: async () => ({ results: [], fault: null, absent: [] }),
        suggest: async () => [],
        premises: async () => [],
      },
      leanSlots: 4,
      leanWorkers: 2,
      release: "",
      model: this.#model(budget, () => elapse(hours < Infinity ? CALL.seconds : undefined), kill.signal),
      caps: { dollars: Infinity, calls: Infinity },
      now: () => 1000 * this.#seconds,
      random: this.random,
      signal: kill.signal,
      deadline: deadline.signal,
      notify: () => {},
      onCommand: () => {},
      onEvent: setting.onEvent,
    });
    this.#wasKilled = snapshot !== undefined;
    // Nothing that the process wrote after the kill counts.
    if (snapshot) this.db = databaseOn({ path: "", sqlite: new Sqlite(snapshot) });
    else for (const key of accepted) this.accepted.add(key);
  }

  #start(): Task[] {
    const { db, setting } = this;
    const insert =
      "INSERT INTO runs (command, signature, budget_usd, started_at, updated_at) VALUES ('', '', 5, '', '')";
    if (!this.#wasKilled) this.#runId = Number(db.prepare(insert).run().lastInsertRowid);
    const runId = this.#runId;
    return setting.claims.map((claim, index) => {
      const location = `Toy${Math.floor(index / TARGETS_PER_FILE)}.lean`;
      const source = { path: location, text: `${this.world.edition}` };
      const fileId = saveFile(db, { runId, path: location, location });
      const bare = { docstring: null, slots: [], subjects: [], findings: [], obstacle: null, start: 0, end: 0 };
      const attributes = setting.attributesOf?.(claim) ?? "";
      const target: Target = {
        ...bare,
        kind: "theorem",
        name: nameOf(claim),
        line: claim,
        statement: `${claim}`,
        attributes,
      };
      const id = saveTarget(db, { ...target, runId, fileId, hints: [], status: "open", reason: null });
      return {
        id,
        source,
        location,
        target,
        neighbours: [],
        environment,
        tactics: [],
        hints: [],
        plan: null,
        focus: [],
      };
    });
  }

  /** Like the real one, it records a call before sending it, and answers a resumed run's prompt from the store. */
  #model(budget: number, elapse: () => Promise<void>, kill: AbortSignal): Model {
    const { db } = this;
    const runId = this.#runId;
    const ledger = new Ledger(db, runId);
    const resumedAt = latestCallId(db);
    const replayed = new Set<number>();
    const isProved = db.prepare("SELECT 1 FROM lemmas WHERE goal_key = ?");
    let left = budget - ledger.nanos() / CALL.nanos;
    const ask = async (call: Call): Promise<Reply> => {
      const { role, step, goal, messages } = call;
      const prompt = { runId, goalKey: goal.key, role, digest: promptDigest(messages) };
      const stored = repliesTo(db, prompt).find(({ callId }) => callId <= resumedAt && !replayed.has(callId));
      if (stored) {
        replayed.add(stored.callId);
        return { ...stored, kind: "reply", costUsd: 0, seconds: 0 };
      }
      if (kill.aborted || call.signal?.aborted) return { kind: "denied", limit: "cancelled" };
      this.unaffordable += Number(left < 1);
      if (left < 1) return { kind: "denied", limit: "budget" };
      left--;
      if (isProved.get(goal.key)) this.paidWhenProved.push(goal.key);
      const callId = ledger.open(call, "toy", CALL.nanos);
      await elapse();
      if (kill.aborted) return { kind: "denied", limit: "cancelled" };
      const message = this.setting.player(call, callId, this.random);
      this.calls.push({ role, step, goal: goal.name, messages: messages.length });
      ledger.settle(callId, { state: "answered", ...CALL, usage: null, reply: message });
      return { kind: "reply", callId, message, truncated: false, costUsd: CALL.usd, seconds: CALL.seconds };
    };
    const remainingUsd = () => left * CALL.usd;
    const prices = { remainingUsd, unspentUsd: remainingUsd, reservationUsd: () => 4 * CALL.usd };
    return { concurrency: CONCURRENCY, ask, nameOf: () => "toy", ...prices };
  }
}
