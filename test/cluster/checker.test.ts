import { once } from "node:events";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Environment, Outcome } from "../../src/lean/checker.ts";
import type { Checked } from "../../src/lean/protocol.ts";
import { ask, source } from "../support/lean.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { coordinate, join, type Meddle, place, RIGHT, server, tapped, WRONG } from "./rig.ts";

const CANCELLED: Outcome<unknown> = { ok: false, cause: "cancelled", message: "", seconds: 0, remote: false };

/** Holds a request until it is cancelled. */
const hang: Meddle = (_, { signal }) => once(signal!, "abort").then(() => CANCELLED);

test("a worker's word alone does not refuse a plan", async () => {
  const { url } = await server();
  const found = { ok: true, result: 0, seconds: 0, remote: false } as const;
  await join(
    url,
    tapped(async (honest, { method }) => (method === "restates" ? found : honest())),
  );
  const { cluster, warmUp } = await coordinate(url);
  await warmUp(1);
  const { goal, negation } = await ask(cluster, "open", place);
  expect(await ask(cluster, "restates", { ...place, goal, ancestors: [negation!] })).toBeNull();
});

test("a file stays with the worker that has it warm, until that one is busy", async () => {
  const { url } = await server();
  const workers = [await join(url), await join(url)];
  const { check } = await coordinate(url);
  for (let count = 0; count < 4; count++) await check(WRONG);
  expect(workers.map(({ methods }) => methods.length).sort((a, b) => a - b)).toEqual([0, 4]);
  await Promise.all([check(WRONG), check(WRONG)]);
  expect(workers.map(({ methods }) => methods.length).sort((a, b) => a - b)).toEqual([1, 5]);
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
  await vi.waitUntil(() => worker.methods.length === 1, PATIENTLY);
  cancel.abort();
  expect(await checked).toBe("cancelled here");
  await vi.waitUntil(() => stopped, PATIENTLY);
});

describe("no check is lost", () => {
  test("when its worker leaves, or has just left, and another joins later, and nothing stays on the server", async () => {
    const { url } = await server();
    const first = await join(url, tapped(hang));
    const { check } = await coordinate(url);
    const before = check(RIGHT);
    await vi.waitUntil(() => first.methods.length === 1, PATIENTLY);
    await first.leave();
    const after = check(WRONG);
    const second = await join(url);
    expect([await before, await after]).toEqual(["proof there", "rejected there"]);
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
      tapped((honest, options) => (worker.methods.length === 1 ? hang(honest, options) : honest())),
    );
    const { check } = await coordinate(redis.url);
    const before = check(RIGHT);
    await vi.waitUntil(() => worker.methods.length === 1, PATIENTLY);
    await redis.stop();
    const during = check(WRONG);
    await server({ port: redis.port });
    expect([await before, await during]).toEqual(["proof there", "rejected there"]);
  });
});

test("a worker stops when it is told to, though the server has ceased to answer", async () => {
  const { url } = await server();
  const worker = await join(url);
  const redis = new Redis(url);
  onTestFinished(() => redis.disconnect());
  await redis.call("CLIENT", "PAUSE", 3_600_000);
  await expect(worker.leave()).resolves.toBeUndefined();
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
    expect(worker.methods.length).toBe(0);
  });
});

test("a project's file travels to a copy whose own modules are the same, and to no other", async () => {
  const [ours, same, stale] = [1, 1, 2].map((value) =>
    workspace({ "lakefile.toml": 'name = "p"\n[[lean_lib]]\nname = "Own"\n', "Own.lean": `def own := ${value}\n` }),
  );
  const file = source(`import Own\n${place.source.text}`, ours!.path("Problems/New.lean"));
  const { url } = await server();
  await join(url, tapped(), stale!.dir);
  const { check, notices } = await coordinate(url);
  const checked = check(RIGHT, {}, file);
  await vi.waitUntil(() => notices.length > 0, PATIENTLY);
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
