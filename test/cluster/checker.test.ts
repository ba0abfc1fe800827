import { once } from "node:events";
import { tmpdir } from "node:os";
import { Redis } from "ioredis";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openCluster } from "../../src/cluster/checker.ts";
import { serveChecks } from "../../src/cluster/worker.ts";
import type { Checker, Environment, Outcome, RequestOptions } from "../../src/lean/checker.ts";
import type { Checked, Goal } from "../../src/lean/protocol.ts";
import { Workspace } from "../support/cli.ts";
import { ask, sharedLean, source } from "../support/lean.ts";
import { startRedis } from "../support/redis.ts";

const PATIENT = 400_000;
const lean = sharedLean();
const place = { source: source("theorem t (a b : Nat) : a + b = b + a := sorry\n"), target: "t" };
const RIGHT = "by omega";
const WRONG = "by exact rfl";
let goal: Goal;

beforeAll(async () => {
  await lean.environment(place.source);
  ({ goal } = await ask(lean, "open", place));
});

type Meddle = (honest: () => Promise<Outcome<unknown>>, options: RequestOptions) => Promise<Outcome<unknown>>;

/** The real Lean, seen through a count of its requests and whatever `meddle` does to them. */
function tapped(meddle: Meddle = (honest) => honest(), environment: Partial<Environment> = {}) {
  const tap = {
    jobs: 1,
    requests: 0,
    environment: async (file) => ({ ...(await lean.environment(file)), ...environment }),
    request(method, params, options = {}) {
      tap.requests++;
      return meddle(() => lean.request(method, params, options), options) as never;
    },
    close: async () => {},
  } satisfies Checker & Record<string, unknown> as Checker & { jobs: number; requests: number };
  return tap;
}

async function server(...settings: Parameters<typeof startRedis>) {
  const redis = await startRedis(...settings);
  onTestFinished(() => redis.stop());
  return redis;
}

async function join(url: string, checker = tapped(), folder = tmpdir()) {
  const stop = new AbortController();
  let served = Promise.resolve();
  await new Promise((notify, reject) => {
    served = serveChecks({ url, lean: checker, folder, signal: stop.signal, notify }).catch(reject);
  });
  const leave = () => (stop.abort(), served);
  onTestFinished(leave);
  return Object.assign(checker, { leave });
}

async function coordinate(url: string, patienceMs = PATIENT) {
  const notices: string[] = [];
  const local = tapped();
  const cluster = await openCluster({ url, local, notify: (line) => notices.push(line), patienceMs });
  onTestFinished(() => cluster.close());
  const check = async (code: string, options?: RequestOptions, file = place.source) => {
    const outcome = await cluster.request("check", { ...place, source: file, goal, code }, options);
    return `${outcome.ok ? outcome.result.verdict : outcome.cause} ${outcome.remote ? "there" : "here"}`;
  };
  return { notices, local, check };
}

const CANCELLED: Outcome<unknown> = { ok: false, cause: "cancelled", message: "", seconds: 0, remote: false };

/** Holds a request until it is cancelled. */
const hang: Meddle = (_, { signal }) => once(signal!, "abort").then(() => CANCELLED);

test("a worker that has proved itself is believed, except when it claims a proof", async () => {
  const { url } = await server();
  const worker = await join(url);
  const { check, local } = await coordinate(url);
  expect([await check(RIGHT), await check(WRONG)]).toEqual(["proof there", "rejected there"]);
  expect(await Promise.all([WRONG, WRONG, WRONG, RIGHT].map((code) => check(code)))).toEqual([
    ...Array(3).fill("rejected there"),
    "proof there",
  ]);
  expect([worker.requests, local.requests]).toEqual([6, 3]);
});

test("a file stays with the worker that has it warm, until that one is busy", async () => {
  const { url } = await server();
  const workers = [await join(url), await join(url)];
  const { check } = await coordinate(url);
  for (let count = 0; count < 4; count++) await check(WRONG);
  expect(workers.map(({ requests }) => requests).sort((a, b) => a - b)).toEqual([0, 4]);
  await Promise.all([check(WRONG), check(WRONG)]);
  expect(workers.map(({ requests }) => requests).sort((a, b) => a - b)).toEqual([1, 5]);
});

test("a cancelled check is stopped on its worker, and is no success", async () => {
  const { url } = await server();
  let stopped = false;
  const worker = await join(
    url,
    tapped((honest, options) => hang(honest, options).finally(() => (stopped = true))),
  );
  const cancel = new AbortController();
  const checked = (await coordinate(url)).check(RIGHT, { signal: cancel.signal });
  await vi.waitUntil(() => worker.requests === 1, PATIENT);
  cancel.abort();
  expect(await checked).toBe("cancelled here");
  await vi.waitUntil(() => stopped, PATIENT);
});

describe("no check is lost", () => {
  test("when its worker leaves and another joins later, and nothing stays on the server", async () => {
    const { url } = await server();
    const first = await join(url, tapped(hang));
    const checked = (await coordinate(url)).check(RIGHT);
    await vi.waitUntil(() => first.requests === 1, PATIENT);
    await first.leave();
    const second = await join(url);
    expect(await checked).toBe("proof there");
    await second.leave();
    const redis = new Redis(url);
    onTestFinished(() => redis.disconnect());
    expect(await redis.keys("*")).toEqual([]);
  });

  test("when a worker keeps handing it back", async () => {
    const { url } = await server();
    await join(
      url,
      tapped(async () => CANCELLED),
    );
    expect(await (await coordinate(url)).check(RIGHT)).toBe("proof here");
  });

  test("when the server restarts and forgets it", async () => {
    const redis = await server();
    const worker: Awaited<ReturnType<typeof join>> = await join(
      redis.url,
      tapped((honest, options) => (worker.requests === 1 ? hang(honest, options) : honest())),
    );
    const { check } = await coordinate(redis.url);
    const before = check(RIGHT);
    await vi.waitUntil(() => worker.requests === 1, PATIENT);
    await redis.stop();
    const during = check(WRONG);
    await server({ port: redis.port });
    expect([await before, await during]).toEqual(["proof there", "rejected there"]);
  });
});

test.each<[string, (checked: Checked) => unknown]>([
  ["accepts everything", () => ({ verdict: "proof", sketch: { text: WRONG, holes: [], assumes: [] }, verified: [] })],
  ["rejects everything", () => ({ verdict: "rejected", failure: "failed_step", errors: [], verified: [] })],
  ["talks nonsense", () => 42],
])("a worker that %s changes no result, and is dismissed", async (_, lie) => {
  const { url } = await server();
  await join(
    url,
    tapped(async (honest) => {
      const outcome = await honest();
      return outcome.ok ? { ...outcome, result: lie(outcome.result as Checked) } : outcome;
    }),
  );
  const { check, notices } = await coordinate(url, 0);
  expect(await check(WRONG)).toMatch(/^rejected/);
  expect([await check(RIGHT), await check(RIGHT)]).toEqual(["proof here", "proof here"]);
  expect(notices[0]).toMatch(/gave a wrong answer/);
});

describe("with no matching worker, the check runs here and the user is told why:", () => {
  test.each<[string, Partial<Environment>]>([
    ["it has Lean 4.0.0, not", { fingerprint: "other", version: "4.0.0" }],
    ["the dependency mathlib is abc there and", { fingerprint: "other", dependencies: { mathlib: "abc" } }],
  ])("%s", async (why, environment) => {
    const { url } = await server();
    const worker = await join(url, tapped(undefined, environment));
    const { check, notices } = await coordinate(url, 0);
    expect(await check(RIGHT)).toBe("proof here");
    expect(notices).toEqual([expect.stringContaining(why)]);
    expect(worker.requests).toBe(0);
  });
});

test("a project's file travels to a copy whose own modules are the same, and to no other", async () => {
  const [ours, same, stale] = [1, 1, 2].map((value) => {
    const copy = new Workspace({
      "lakefile.toml": 'name = "p"\n[[lean_lib]]\nname = "Own"\n',
      "Own.lean": `def own := ${value}\n`,
    });
    onTestFinished(() => copy.remove());
    return copy;
  });
  const file = source(`import Own\n${place.source.text}`, ours!.path("Problems/New.lean"));
  const { url } = await server();
  await join(url, tapped(), stale!.dir);
  const { check, notices } = await coordinate(url);
  const checked = check(RIGHT, {}, file);
  await vi.waitUntil(() => notices.length > 0, PATIENT);
  expect(notices).toEqual([expect.stringContaining("its copy of Own.lean differs")]);
  await join(url, tapped(), same!.dir);
  expect(await checked).toBe("proof there");
});

test("a wrong password or an absent server is refused, and the password is not shown", async () => {
  const redis = await server({ settings: ["--requirepass", "right"] });
  const url = `redis://:hunter2@127.0.0.1:${redis.port}`;
  await expect(coordinate(url)).rejects.toThrow(`The server at ${redis.url} cannot be used: WRONGPASS`);
  await expect(coordinate(redis.url)).rejects.toThrow(/cannot be used: NOAUTH/);
  await redis.stop();
  await expect(join(url)).rejects.toThrow(`The server at ${redis.url} cannot be used: connect ECONNREFUSED`);
});
