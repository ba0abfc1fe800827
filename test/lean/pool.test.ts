import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Outcome, RequestOptions } from "../../src/lean/checker.ts";
import { LocalLean } from "../../src/lean/local.ts";
import { findSandbox } from "../../src/lean/sandbox.ts";
import { ask, sharedLean, source } from "../support/lean.ts";
import { descendantsOf, running } from "../support/processes.ts";
import { sourcesWith } from "../support/sources.ts";
import { folderWith, PATIENTLY } from "../support/system.ts";

vi.stubEnv("OPENAI_API_KEY", "sk-hidden");
const sources = sourcesWith({
  "Prove/Trouble.lean": () => readFileSync(new URL("Trouble.lean", import.meta.url), "utf8"),
});
const sandbox = await findSandbox();
const THEOREM = "theorem t (n : Nat) : n + 0 = n := sorry\n";
const place = { source: source(THEOREM), target: "t" };

function workers() {
  const servers = descendantsOf(process.pid).filter(
    ({ argv }) => argv[0]?.endsWith("lean") && argv.at(-1)?.endsWith("Server.lean"),
  );
  return servers.map(({ pid }) => pid);
}

describe("one worker", () => {
  const lean = sharedLean({ sources, checker: "auto", memory: 300e6 });
  let goal: unknown;
  async function send(method: string, options: RequestOptions = {}, params = {}): Promise<Outcome<unknown>> {
    goal ??= (await ask(lean, "open", place)).goal;
    return lean.request(method as "check", { ...place, goal, ...params } as never, options);
  }
  const proves = async () =>
    expect(await send("check", {}, { code: "rfl" })).toMatchObject({ result: { verdict: "proof" } });

  test("says what it is and what it can do", async () => {
    const environment = await lean.environment(place.source);
    expect(environment).toMatchObject({
      version: expect.stringMatching(/^4\./),
      methods: expect.arrayContaining(["spin"]),
    });
  });

  test("survives stray output, an error and a check that obeys its time limit", async () => {
    await proves();
    const before = workers();
    expect(await send("shout")).toMatchObject({ ok: true, result: true });
    expect(await send("no such method")).toMatchObject({ ok: false, cause: "crash" });
    expect(await send("spin", { seconds: 0.2 })).toMatchObject({ ok: false, cause: "time" });
    await proves();
    expect(workers()).toEqual(before);
  });

  test.each([
    ["hang", 0.2, "time"],
    ["hog", 600, "memory"],
    ["overflow", 600, expect.stringMatching(/crash|memory/)],
  ])("a check that would %s costs that one check", async (method, seconds, cause) => {
    const [failed] = await Promise.all([send(method, { seconds }), proves()]);
    expect(failed).toMatchObject({ ok: false, cause });
    await proves();
    expect(workers()).toHaveLength(1);
  });

  test("a cancelled check is never a success, whether it runs or waits", async () => {
    const abort = new AbortController();
    const outcomes = Promise.all([send("nap", { signal: abort.signal }), send("key", { signal: abort.signal })]);
    await setTimeout(20);
    abort.abort();
    expect(await outcomes).toMatchObject([{ cause: "cancelled" }, { cause: "cancelled" }]);
    await proves();
  });

  test("a worker that is killed from outside is replaced, and its check is run again", async () => {
    await proves();
    const [victim = NaN] = workers();
    const outcome = send("nap");
    await setTimeout(50);
    process.kill(victim, "SIGKILL");
    expect(await outcome).toMatchObject({ ok: true });
    expect(workers()).not.toContain(victim);
  });

  test("a higher priority goes first", async () => {
    const order: number[] = [];
    const napping = send("nap");
    const waiting = [0, 2, 1].map(async (priority) => {
      expect(await send("key", { priority })).toMatchObject({ ok: true });
      order.push(priority);
    });
    await Promise.all([napping, ...waiting]);
    expect(order).toEqual([2, 1, 0]);
  });

  test("has no key, and in the sandbox cannot write", async () => {
    const path = join(folderWith(), "marker");
    expect(await send("key")).toMatchObject({ ok: true, result: null });
    expect(await send("write", {}, { path })).toMatchObject({ ok: true, result: !sandbox.active });
    expect(existsSync(path)).toBe(!sandbox.active);
  });

  test("serves all files with the same imports, more than it keeps loaded", async () => {
    const before = workers();
    for (const n of [...Array(140).keys(), 0]) {
      const { targets } = await ask(lean, "load", { source: source(`/- ${n} -/ theorem t${n} : True := sorry`) });
      expect(targets.map(({ name }) => name)).toEqual([`t${n}`]);
    }
    expect(workers()).toEqual(before);
  });

  test("keeps the time of loading a file out of a check's limit", async () => {
    const slow = { source: source(`#eval IO.sleep 1500\n${THEOREM}`), target: "t" };
    const started = performance.now();
    const { seconds } = await lean.request("open", slow);
    expect((performance.now() - started) / 1000 - seconds).toBeGreaterThan(1.4);
  });

  test("a file with a broken header does not spoil its imports for others", async () => {
    expect(await lean.request("load", { source: source("import Init.Core import") })).toMatchObject({ ok: false });
    expect(await lean.request("load", { source: source("import Init.Core") })).toMatchObject({ ok: true });
  });
});

test("an index that a check builds counts against none of its limits, and outlasts its cancellation", async () => {
  const lean = new LocalLean({ sources, jobs: 1, memory: 100e6 });
  onTestFinished(() => lean.close());
  const others = workers();
  const started = performance.now();
  const { goal } = await ask(lean, "open", place);
  // A worker that ignores a cancellation is given as long as it has spent loading.
  const grace = Math.max(performance.now() - started, 1000);
  const [worker] = workers().filter((pid) => !others.includes(pid));
  const index = (ms: number, options: RequestOptions) =>
    lean.request("index" as "check", { ...place, goal, ms: Math.round(ms) } as never, options);
  expect(await index(grace + 1500, { signal: AbortSignal.timeout(500) })).toMatchObject({ cause: "cancelled" });
  expect(await index(1500, { seconds: 1 })).toMatchObject({ ok: true });
  expect(await ask(lean, "check", { ...place, goal, code: "by exact?" })).toMatchObject({ verdict: "proof" });
  expect(workers()).toContain(worker);
});

test.runIf(process.platform === "linux")("a worker that a file has made large goes when memory is short", async () => {
  const lean = new LocalLean({ sources, jobs: 1, memory: 100e6 });
  const free = vi.spyOn(process, "availableMemory").mockReturnValue(1e9);
  onTestFinished(() => (free.mockRestore(), lean.close()));
  const others = workers();
  const load = (text: string) => ask(lean, "load", { source: source(text + THEOREM) });
  const heavy = "#eval discard (unsafe Runtime.markPersistent (Array.replicate 30000000 0))\n";
  await load("");
  const [worker] = workers().filter((pid) => !others.includes(pid));
  await load(heavy);
  await load(heavy);
  free.mockReturnValue(8e9);
  await load("-- with room\n");
  expect(workers()).toContain(worker);
  free.mockReturnValue(1e9);
  await load("-- without\n");
  await expect.poll(workers, PATIENTLY).not.toContain(worker);
});

test("closing answers every request and ends every process", async () => {
  const lean = new LocalLean({ sources, jobs: 2 });
  const { goal } = await ask(lean, "open", place);
  const outcomes = Promise.all([1, 2, 3].map(() => lean.request("hang" as "check", { ...place, goal, code: "" })));
  await expect.poll(workers, PATIENTLY).toHaveLength(2);
  const pids = workers();
  await lean.close();
  expect((await outcomes).map(({ ok }) => ok)).toEqual([false, false, false]);
  await expect.poll(() => running(pids), PATIENTLY).toEqual([]);
});
