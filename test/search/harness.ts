import { afterEach, expect } from "vitest";
import { cachePath } from "../../src/lean/cache.ts";
import type { Checker } from "../../src/lean/checker.ts";
import type { Finding, Verdict } from "../../src/lean/protocol.ts";
import { INDEX_FILE, Library } from "../../src/library/library.ts";
import { MeteredModel } from "../../src/model/metered-model.ts";
import { planModels } from "../../src/model/config.ts";
import type { ModelSettings } from "../../src/model/settings.ts";
import { search } from "../../src/search/scheduler.ts";
import { type SearchOptions, searchTable } from "../../src/config/search.ts";
import type { Task, Verifier } from "../../src/search/task.ts";
import { openDatabase } from "../../src/store/database.ts";
import { searchStore } from "../../src/store/search-store.ts";
import { saveFile, saveTarget, settleTarget } from "../../src/store/targets.ts";
import { ask, source } from "../support/lean.ts";
import { type Answer, lean, type Script, type ScriptedModel, startScriptedModel } from "../support/scripted-model.ts";
import { seeded } from "./random.ts";

export interface Setup extends Partial<SearchOptions>, Partial<Pick<Task, "hints" | "plan" | "focus">> {
  script?: Script;
  models?: ModelSettings;
  concurrency?: number;
  leanWorkers?: number;
  only?: string[];
  /** The name of a target that a person has paused. */
  paused?: string;
  /** Goes on with the last run, as after a kill. */
  resume?: boolean;
  release?: string;
  signal?: AbortSignal;
  deadline?: AbortSignal;
  /** The judge reaches no verdict. */
  judgeDies?: boolean;
  /** The reason to refuse a finding. */
  overrule?: (finding: Finding) => string | null;
}

const servers: ScriptedModel[] = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/**
 * Runs of the search on one store, with real Lean and a real client of the scripted model. In the judge's place, each
 * finding is checked once more by the server, which takes milliseconds: the end-to-end tests have the real one.
 */
export class Study {
  readonly db = openDatabase(":memory:");
  private runId = 0;

  constructor(
    public checker: Checker,
    public text: string,
    private readonly judge = checker,
  ) {}

  all<Row = Record<string, any>>(sql: string): Row[] {
    return this.db.prepare<[], Row>(sql).all();
  }

  keyOf(name: string): string {
    return this.db.prepare<[string], string>("SELECT key FROM goals WHERE name = ?").pluck().get(name)!;
  }

  async run({
    script,
    models,
    concurrency,
    leanWorkers = 1,
    only,
    paused,
    resume,
    release = "first",
    signal = new AbortController().signal,
    deadline = new AbortController().signal,
    judgeDies,
    overrule,
    hints = [],
    plan = null,
    focus = [],
    ...rest
  }: Setup = {}) {
    const { db, checker } = this;
    if (!resume) {
      const sql =
        "INSERT INTO runs (command, signature, budget_usd, started_at, updated_at) VALUES ('', '', 5, '', '')";
      this.runId = Number(db.prepare(sql).run().lastInsertRowid);
    }
    const { runId } = this;
    const file = source(this.text);
    const environment = await checker.environment(file);
    const { targets, tactics } = await ask(checker, "load", { source: file });
    const fileId = saveFile(db, { runId, path: "Example.lean", location: file.path, text: file.text });
    const tasks = targets
      .filter(({ kind, name }) => kind !== "answer" && (only?.includes(name) ?? true))
      .map((target) => {
        const id = saveTarget(db, { ...target, runId, fileId, hints, status: "open", reason: null });
        return {
          id,
          source: file,
          location: file.path,
          target,
          neighbours: targets,
          environment,
          tactics,
          hints,
          plan,
          focus,
        };
      });

    const server = script && (await startScriptedModel(script));
    if (server) servers.push(server);
    const plans = server && planModels({ model: "scripted", baseUrl: server.url, concurrency, ...models }, {});
    const model = plans
      ? new MeteredModel({
          plan: plans,
          database: db,
          runId,
          signal,
          notify: () => {},
        })
      : null;
    const statuses: Record<string, string> = {};
    const findings: Record<string, Finding> = {};
    const assumptions: Record<string, string[]> = {};
    const reasons: Record<string, string | null> = {};

    const judge = async (finding: Finding): Promise<Pick<Verdict, "status" | "reason" | "assumes">> => {
      const place = { source: file, target: finding.target, answers: finding.answers };
      const { goal, negation } = await ask(this.judge, "open", place);
      const proves = finding.kind === "proof";
      const checked = await ask(this.judge, "check", { ...place, goal: proves ? goal : negation!, code: finding.text });
      const reason = "sketch" in checked ? overrule?.(finding) : checked.verdict;
      if (reason || !("sketch" in checked)) return { status: "open", reason: reason ?? null, assumes: [] };
      const holes = checked.sketch.holes.filter(({ needed }) => needed).map(({ name }) => name);
      const assumes = [...checked.sketch.assumes.filter((name) => statuses[name] !== "proved"), ...holes];
      return { status: assumes.length > 0 ? "conditional" : proves ? "proved" : "disproved", reason: null, assumes };
    };
    const listeners: (() => void)[] = [];
    const verifier: Verifier = {
      async submit({ id, target }, finding) {
        if (judgeDies) return { kind: "no-verdict", reason: "The judge was killed." };
        const answer = Object.values(finding.answers)[0] ?? null;
        const verdict = { ...(await judge(finding)), target: target.name, axioms: [], answer };
        if (verdict.status === "open") return { kind: "rejected", reason: verdict.reason! };
        statuses[target.name] = verdict.status;
        findings[target.name] = finding;
        assumptions[target.name] = verdict.assumes;
        settleTarget(db, id, { ...verdict, finding, untidied: null });
        // As in a solved copy, a proof of one theorem completes those that rest on it.
        for (const [name, open] of Object.entries(assumptions)) {
          if (statuses[name] === "conditional" && open.every((each) => statuses[each] === "proved"))
            statuses[name] = "proved";
        }
        return { kind: "accepted" };
      },
      statusOf: (_, name) =>
        statuses[name] === "proved"
          ? "proved"
          : tasks.some(({ target }) => target.name === name) && !(name in reasons)
            ? "pending"
            : "unproved",
      sourceOf: () => file,
      onChange: (listener) => void listeners.push(listener),
      finish({ target }, reason) {
        statuses[target.name] ??= "open";
        reasons[target.name] = reason;
        for (const listener of listeners) listener();
      },
    };
    const flags = { strategy: "evolve", auto: false, allowNative: false, planOnly: false } as const;
    const options = {
      ...searchTable.parse({}),
      ...flags,
      timeoutSeconds: Infinity,
      checkSeconds: 300,
      ...rest,
    };
    const supply = tasks.values();
    let taken = 0;
    const feed = {
      get toCome() {
        return Math.max(0, tasks.length - taken);
      },
      next: async () => (taken++, supply.next()),
    };
    const library = new Library(cachePath(INDEX_FILE), this.judge);
    const caps = { dollars: Infinity, calls: plans?.maxCalls ?? Infinity };
    const services = {
      store: searchStore(db),
      runId,
      checker,
      release,
      model,
      verifier,
      signal,
      deadline,
      caps,
      library,
      leanSlots: 4,
      leanWorkers,
      notify: () => {},
      onCommand: (obey: (command: any) => void) =>
        paused && obey({ kind: "pause", location: file.path, target: paused, goalKey: null }),
    };
    const stopped = await search(feed, options, { ...services, now: Date.now, random: seeded(runId) });
    library.close();
    const warnings = this.all(`SELECT value FROM targets, json_each(warnings) WHERE run_id = ${runId}`).map(
      ({ value }) => value,
    );
    await model?.close();
    expect(server?.invalid ?? []).toEqual([]);
    const requests = server?.requests ?? [];
    const calls = requests.map(({ role, goal }) => `${role} ${goal}`);
    return { statuses, findings, reasons, warnings, stopped, requests, calls };
  }
}

/** Answers by `"role goal"`, or else by `"goal"` or `"role"`. A list is used in order, and its last is repeated. */
export function byGoal(table: Record<string, Answer | Answer[]>): Script {
  const used = new Map<string, number>();
  return ({ role, goal }) => {
    const key = [`${role} ${goal}`, role, goal].find((each) => each in table);
    if (!key) return "I do not know.";
    const answers = [table[key]!].flat();
    const index = used.get(key) ?? 0;
    used.set(key, index + 1);
    return answers[Math.min(index, answers.length - 1)]!;
  };
}

/** A reply that is one tool call. */
export function call(name: string, args: object | string, text = ""): Answer {
  return { text, calls: [{ name, arguments: args }] };
}

/** A checker on which `change` sees each request first, and may answer it. */
export function intercepted(
  checker: Checker,
  change: (method: string, params: any, go: () => Promise<any>, signal?: AbortSignal) => Promise<any>,
): Checker {
  return {
    environment: (file) => checker.environment(file),
    close: async () => {},
    request: (method, params, options) =>
      change(method, params, () => checker.request(method, params, options), options?.signal),
  };
}

export const TWICE = `def twice : Nat → Nat
  | 0 => 0
  | n + 1 => twice n + 2
`;
export const MAIN = "theorem main (n : Nat) : twice (twice n) % 4 = 0 ∧ n ≤ twice n";
export const PROBLEM = `${TWICE}\n/-- Doubling twice. -/\n${MAIN} := by\n  sorry\n`;

export const CLOSED = "theorem closed (n : Nat) : twice n = 2 * n";
export const GROWS = "theorem grows (n : Nat) : n ≤ twice n";
export const BY_INDUCTION = lean("induction n with\n| zero => simp [twice]\n| succ n ih => simp only [twice]; omega");
export const LEMMAS = { closed: BY_INDUCTION, grows: BY_INDUCTION };
export const WRONG = lean("exact rfl");

/** Lemmas left as `sorry`, and the proof of `main` from them. */
export function blueprint(lemmas: string[], proof: string): string {
  return [...lemmas.map((header) => `${header} := sorry`), `${MAIN} := by\n  ${proof}`].join("\n\n");
}
export const PLAN = blueprint([CLOSED, GROWS], "exact ⟨by simp only [closed]; omega, grows n⟩");
export const WHOLE = lean(
  `${CLOSED} := by\n  induction n <;> simp only [twice] <;> omega\n\n${MAIN} := by\n  simp only [closed]; omega`,
);
