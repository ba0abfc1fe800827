/** Whole runs of the real search and store, with a toy Lean, a toy judge and a model that answers from a seed. */
import { setImmediate } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { searchTable } from "../../../src/config/search.ts";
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
import { saveFile, saveTarget } from "../../../src/store/targets.ts";
import { seeded } from "../random.ts";
import { claimOf, type Declaration, isTrue, nameOf, stub, World } from "./world.ts";

export interface Ending {
  /** After so many requests to Lean and the model. */
  killAt?: number;
  deadlineAt?: number;
  /** In calls. */
  budget: number;
}

const TARGETS = [1, 2, 3, 5, 8, 13];
const environment = { version: "0", fingerprint: "", imports: "", methods: [] } as unknown as Environment;

export class Night {
  db = openDatabase(":memory:");
  readonly world = new World();
  readonly settled = new Map<string, string>();
  /** The keys of the lemmas that Lean has accepted with no hole, in runs that were not killed. */
  readonly accepted = new Set<string>();
  /** Goals that a call was bought for when the store had their proof. */
  readonly paidWhenProved: string[] = [];
  readonly random: () => number;
  #runId = 0;
  #wasKilled = false;
  #time = 0;

  constructor(
    seed: number,
    private readonly onEvent: Services["onEvent"],
  ) {
    this.random = seeded(seed);
  }

  async run({ killAt = Infinity, deadlineAt = Infinity, budget }: Ending): Promise<void> {
    const { db, world } = this;
    const [kill, deadline] = [new AbortController(), new AbortController()];
    const accepted = new Set<string>();
    let steps = 0;
    let snapshot: Buffer | undefined;
    /** A request takes a while, and the process may be killed or reach its deadline meanwhile. */
    const elapse = async () => {
      for (let ticks = this.#pick(4); ticks >= 0; ticks--) await setImmediate();
      if (kill.signal.aborted) return;
      this.#time += 10;
      if (++steps === deadlineAt) deadline.abort();
      if (steps === killAt) [snapshot] = [db.serialize(), kill.abort()];
    };

    const request = async (method: string, params: any) => {
      await elapse();
      const isAborted = method === "assemble" && this.random() < 0.1;
      if (isAborted) return { ok: false, cause: "time", message: "too slow", seconds: 0, remote: false };
      const result = this.#answer(method, params);
      for (const { goal, holes } of method === "check" ? (result.verified ?? []) : [])
        if (holes.length === 0) accepted.add(goal.key);
      return { ok: true, result, seconds: 0.01, remote: false };
    };
    const tasks = this.#start();
    const supply = tasks.values();
    const verifier: Services["verifier"] = {
      submit: async ({ target }, { kind, text }) => {
        await elapse();
        const goal = world.goal(claimOf(target.name) * (kind === "proof" ? 1 : -1));
        if (world.check(goal, text).verdict !== "proof") throw new Error(`a wrong ${kind} of ${target.name}: ${text}`);
        if (!kill.signal.aborted) this.settled.set(target.name, kind);
        return { kind: "accepted" };
      },
      statusOf: () => "unproved",
      onChange: () => {},
      finish: () => {},
    };
    const flags = {
      strategy: "evolve",
      auto: false,
      allowNative: false,
      planOnly: false,
      timeoutSeconds: 1e6,
    } as const;
    const options = { ...searchTable.parse({ turns: 2, lemmaCalls: 4, contextTokens: 1500, critic: true }), ...flags };
    await search({ expectsNew: false, next: async () => supply.next() }, options, {
      db,
      verifier,
      runId: this.#runId,
      checker: { request } as Pick<Checker, "request">,
      library: {
        search: async () => ({ results: [], fault: null, absent: [] }),
        suggest: async () => [],
        premises: async () => [],
      },
      leanSlots: 2,
      release: "",
      model: this.#model(budget, elapse, AbortSignal.any([kill.signal, deadline.signal])),
      caps: { dollars: Infinity, calls: Infinity },
      now: () => this.#time,
      random: this.random,
      signal: kill.signal,
      deadline: deadline.signal,
      notify: () => {},
      onCommand: () => {},
      onEvent: this.onEvent,
    });
    this.#wasKilled = snapshot !== undefined;
    // Nothing that the process wrote after the kill counts.
    if (snapshot) this.db = databaseOn({ path: "", sqlite: new Sqlite(snapshot) });
    else for (const key of accepted) this.accepted.add(key);
  }

  #start(): Task[] {
    const { db } = this;
    const insert =
      "INSERT INTO runs (command, signature, budget_usd, started_at, updated_at) VALUES ('', '', 5, '', '')";
    if (!this.#wasKilled) this.#runId = Number(db.prepare(insert).run().lastInsertRowid);
    const runId = this.#runId;
    const source = { path: "Toy.lean", text: `${this.world.edition}` };
    const fileId = saveFile(db, { runId, path: source.path, location: source.path });
    const common = { kind: "theorem", docstring: null, slots: [], warnings: [], obstacle: null };
    const targets = TARGETS.map(
      (claim) => ({ ...common, name: nameOf(claim), line: claim, statement: `${claim}` }) as unknown as Target,
    );
    return targets.map((target) => {
      const id = saveTarget(db, { ...target, runId, fileId, hints: [], status: "open", reason: null });
      return {
        id,
        source,
        location: source.path,
        target,
        neighbours: targets,
        environment,
        tactics: [],
        hints: [],
        plan: null,
        focus: [],
      };
    });
  }

  #answer(method: string, params: any): any {
    const { world } = this;
    switch (method) {
      case "open":
        return {
          goal: world.goal(claimOf(params.target)),
          negation: world.goal(-claimOf(params.target)),
          context: "",
          partial: null,
        };
      case "negate":
        return world.goal(-claimOf(params.goal.id));
      case "choose":
        return {
          code: params.blocks[0] ?? null,
          declared: JSON.parse(params.blocks[0] ?? "[]").map(({ name }: Declaration) => name),
        };
      case "state":
        return params.lemmas.map(({ header }: { header: string }) => world.goal(claimOf(header)));
      case "check":
        return world.check(params.goal, params.code, params.lemmas);
      case "assemble":
        return world.assemble(params.goal, params.sketch, params.proofs);
      default:
        return null;
    }
  }

  /** Like the real one, it records a call before sending it, and answers a resumed run's prompt from the store. */
  #model(budget: number, elapse: () => Promise<void>, cut: AbortSignal): Model {
    const { db } = this;
    const runId = this.#runId;
    const ledger = new Ledger(db, runId);
    const resumedAt = latestCallId(db);
    const replayed = new Set<number>();
    const ask = async (call: Call): Promise<Reply> => {
      const prompt = { runId, goalKey: call.goal.key, role: call.role, digest: promptDigest(call.messages) };
      const stored = repliesTo(db, prompt).find(({ callId }) => callId <= resumedAt && !replayed.has(callId));
      if (stored) return (replayed.add(stored.callId), { ...stored, kind: "reply", costUsd: 0, seconds: 0 });
      if (cut.aborted || call.signal?.aborted) return { kind: "denied", limit: "cancelled" };
      if (ledger.nanos() >= budget) return { kind: "denied", limit: "budget" };
      if (db.prepare("SELECT 1 FROM lemmas WHERE goal_key = ?").get(call.goal.key))
        this.paidWhenProved.push(call.goal.key);
      const callId = ledger.open(call, "toy", 1);
      await elapse();
      if (cut.aborted) return { kind: "denied", limit: "cancelled" };
      const message = this.#reply(call, callId);
      ledger.settle(callId, { state: "answered", nanos: 1, seconds: 1, usage: null, reply: message });
      return { kind: "reply", callId, message, truncated: false, costUsd: 1e-9, seconds: 1 };
    };
    return { concurrency: 3, ask, nameOf: () => "toy", remainingUsd: () => 1, reservationUsd: () => 0 };
  }

  #reply({ role, goal, tools }: Call, id: number): Message {
    const says = (content: string): Message => ({ role: "assistant", content: `${id}\n${content}` });
    if (!tools) return says(["VERDICT: reject", "RANKING: 2 > 1", "FLAW 1: no", "STRATEGY: Split it."][this.#pick(4)]!);
    const claim = claimOf(goal.name);
    // Lemmas have larger numbers than their goals, and are easier.
    const lemma = () => Math.abs(claim) + 10 + this.#pick(12);
    const proof = (of: number, cites: Declaration[] = []): Declaration => {
      const isRight = cites.length > 0 || this.random() < Math.abs(of) / 70;
      return { name: nameOf(of), claim: of, proof: isRight ? "right" : "wrong", cites: cites.map(({ name }) => name) };
    };
    const lemmas = [...new Set([lemma(), lemma()])];
    const plan = [...lemmas.map(stub), proof(claim, lemmas.map(stub))];
    const codes = [
      [proof(claim)],
      [proof(lemmas[0]!), proof(claim)],
      [proof(lemmas[0]!)],
      [proof(lemmas[0]!, [stub(lemmas[0]! + 5)])],
      [proof(claim, [stub(lemmas[0]!)])],
      isTrue(claim) || claim < 0 ? plan : [proof(-claim)],
    ];
    const code = JSON.stringify(role === "decomposer" ? plan : codes[this.#pick(codes.length)]);
    const form = this.#pick(10);
    if (form === 0) return says("Give up: too hard.");
    if (form < 4) return says(`\`\`\`lean\n${code}\n\`\`\``);
    return { ...says(""), toolCalls: [{ id: `${id}`, name: "check", arguments: JSON.stringify({ code }) }] };
  }

  #pick(below: number): number {
    return Math.floor(this.random() * below);
  }
}
