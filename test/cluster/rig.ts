/** Workers and coordinators in the test's own process, around one real Lean and a real server. */
import { tmpdir } from "node:os";
import { beforeAll, onTestFinished } from "vitest";
import { openCluster } from "../../src/cluster/checker.ts";
import { serveChecks } from "../../src/cluster/worker.ts";
import type { Checker, Environment, Outcome, RequestOptions } from "../../src/lean/checker.ts";
import type { Goal } from "../../src/lean/protocol.ts";
import { ask, sharedLean, source } from "../support/lean.ts";
import { startRedis } from "../support/redis.ts";
import { PATIENTLY } from "../support/system.ts";

export const lean = sharedLean();
export const place = { source: source("theorem t (a b : Nat) : a + b = b + a := sorry\n"), target: "t" };
export const RIGHT = "by omega";
export const WRONG = "by exact rfl";
let goal: Goal;

beforeAll(async () => {
  await lean.environment(place.source);
  ({ goal } = await ask(lean, "open", place));
});

export type Meddle = (
  honest: () => Promise<Outcome<unknown>>,
  request: RequestOptions & { method: string; code?: string },
) => Promise<Outcome<unknown>>;

/** The real Lean, seen through a list of its requests and whatever `meddle` does to them. */
export function tapped(meddle: Meddle = (honest) => honest(), environment: Partial<Environment> = {}) {
  const tap = {
    jobs: 1,
    methods: [],
    environment: async (file) => ({ ...(await lean.environment(file)), ...environment }),
    request(method, params, options = {}) {
      tap.methods.push(method);
      return meddle(() => lean.request(method, params, options), { ...params, ...options, method }) as never;
    },
    close: async () => {},
  } satisfies Checker & Record<string, unknown> as Checker & { jobs: number; methods: string[] };
  return tap;
}

export async function server(...settings: Parameters<typeof startRedis>) {
  const redis = await startRedis(...settings);
  onTestFinished(() => redis.stop());
  return redis;
}

export async function join(url: string, checker = tapped(), folder = tmpdir()) {
  const stop = new AbortController();
  let served = Promise.resolve();
  await new Promise((notify, reject) => {
    served = serveChecks({ url, lean: checker, folder, signal: stop.signal, notify }).catch(reject);
  });
  const leave = () => (stop.abort(), served);
  onTestFinished(leave);
  return Object.assign(checker, { leave });
}

export async function coordinate(url: string, workerWaitMs = PATIENTLY.timeout) {
  const notices: string[] = [];
  const local = tapped();
  const cluster = await openCluster({ url, local, notify: (line) => notices.push(line), workerWaitMs });
  onTestFinished(() => cluster.close());
  const check = async (code: string, options?: RequestOptions, file = place.source) => {
    const outcome = await cluster.request("check", { ...place, source: file, goal, code }, options);
    return `${outcome.ok ? outcome.result.verdict : outcome.cause} ${outcome.remote ? "there" : "here"}`;
  };
  /** Takes so many workers past their first check, which the coordinator repeats. */
  const warmUp = async (workers: number) => {
    await Promise.all(Array.from({ length: workers }, () => check(WRONG)));
    local.methods.length = 0;
  };
  return { cluster, notices, local, check, warmUp };
}
