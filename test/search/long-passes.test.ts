import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { LongPasses } from "../../src/search/long-passes.ts";
import { latch } from "../../src/signals.ts";
import { sharedLean } from "../support/lean.ts";
import { intercepted, PROBLEM, Study, WRONG } from "./harness.ts";

const checker = sharedLean();
const NOTHING = { ok: true, result: null, seconds: 0, remote: false };
const AUTOMATION = ["search", "refute", "audit", "verify", "discover", "suggest"];

/** Automation finds nothing, at once unless `onRequest` takes its time. */
function fruitless(onRequest: (method: string, signal?: AbortSignal) => unknown) {
  const idle = intercepted(checker, async (method, _, go, signal) => {
    await onRequest(method, signal);
    return AUTOMATION.includes(method) ? NOTHING : go();
  });
  const environment = async (file: any) => {
    const whole = await checker.environment(file);
    return { ...whole, methods: whole.methods.filter((method) => method !== "hammer") };
  };
  return { ...idle, environment };
}

test.each([undefined, () => WRONG])("every target has its short pass before any has the long one", async (script) => {
  const text = Array.from({ length: 9 }, (_, n) => `theorem t${n} (k : Nat) : k ≠ ${n} := sorry`).join("\n");
  const passes: string[] = [];
  const watched = fruitless((method) => ["search", "discover"].includes(method) && passes.push(method));
  const setup = { script, auto: true, timeoutSeconds: 20, models: { budget: 1e-9, price: [1, 1] as [number, number] } };
  await new Study(watched, text, checker).run(setup);
  // The last few short passes may still be under way.
  expect(passes.indexOf("discover")).toBeGreaterThanOrEqual(6);
  expect(passes.filter((method) => method === "discover")).toHaveLength(9);
});

test.each([
  { leanWorkers: 1, isInterrupted: true },
  { leanWorkers: 2, isInterrupted: false },
])("a slow check interrupts a long pass only if it may want its worker: %o", async ({ leanWorkers, isInterrupted }) => {
  const [searching, checked] = [latch(), latch()];
  const aborts: boolean[] = [];
  const watched = fruitless(async (method, signal) => {
    if (method === "check") await setTimeout(1100).then(checked.open);
    if (method !== "discover") return;
    searching.open();
    await checked.opened;
    aborts.push(signal!.aborted);
  });
  const script = () => searching.opened.then(() => WRONG);
  await new Study(watched, PROBLEM, checker).run({ script, auto: true, leanWorkers, models: { maxCalls: 1 } });
  expect(aborts[0]).toBe(isInterrupted);
});

test("the file with the closest target goes first, and each file from its top", () => {
  const passes = new LongPasses();
  const targets = [
    ["A", 1, "category research open"],
    ["B", 2, "category textbook"],
    ["C", 1, "category research solved"],
    ["B", 1, "category research open"],
  ] as const;
  for (const [location, line, attributes] of targets) {
    const target: any = { task: { location, target: { line, attributes } }, spent: { calls: 0 }, search: {} };
    passes.sift(target, [{ target, local: { target, goal: {} }, kind: "free", isLong: true } as any]);
  }
  const order = targets.map(() => passes.take(false)!.target.task);
  expect(order.map(({ location, target }) => location + target.line)).toEqual(["B1", "B2", "C1", "A1"]);
});
