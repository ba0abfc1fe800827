import { setImmediate as tick } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Clock } from "../../src/search/clock.ts";
import { progressPerDollar, Scheduler } from "../../src/search/scheduler.ts";
import { seeded } from "./random.ts";

const never = () => new AbortController().signal;
const TURN = 3;

/** A target falls after `needs` calls. Some are cheap to call about and some dear. */
function batchOf(seed: number) {
  const random = seeded(seed);
  return Array.from({ length: 60 }, () => ({
    needs: random() < 0.3 ? Infinity : 1 + Math.ceil(Math.exp(random() * 4)),
    price: 0.02 * Math.exp(random() * 2),
  }));
}

function evenSplit(targets: ReturnType<typeof batchOf>, budget: number) {
  return targets.filter(({ needs, price }) => needs * price <= budget / targets.length).length;
}

async function scheduled(targets: ReturnType<typeof batchOf>, budget: number) {
  let left = budget;
  const scheduler = new Scheduler(8, () => left, targets.length);
  const outcomes = targets.map(async ({ needs, price }) => {
    let calls = 0;
    const wantsMore = () => calls < needs && left >= price;
    for (let turn = 0; turn === 0 || wantsMore(); turn++) {
      const bid = () => ({ cheap: turn === 0, value: progressPerDollar(calls, 1, price), dollars: TURN * price });
      await scheduler.turn(bid, never(), async () => {
        for (let made = 0; made < TURN && wantsMore(); made++, calls++) {
          left -= price;
          await tick();
        }
      });
      if (turn === 0) scheduler.endCheapPass();
    }
    return calls >= needs;
  });
  return (await Promise.all(outcomes)).filter(Boolean).length;
}

describe("simulation: the scheduler beats an even split", () => {
  test.each([
    [2, [0, 1]],
    [15, [10.85, 13.6]],
    [60, [29.75, 34.95]],
  ])("with $%d for 60 targets", async (budget, documented) => {
    const batches = Array.from({ length: 20 }, (_, seed) => batchOf(seed));
    const sum = (counts: number[]) => counts.reduce((a, b) => a + b);
    const even = sum(batches.map((targets) => evenSplit(targets, budget)));
    const ours = sum(await Promise.all(batches.map((targets) => scheduled(targets, budget))));
    expect([even / batches.length, ours / batches.length]).toEqual(documented);
    expect(ours).toBeGreaterThan(even);
  });
});

test("no expensive turn starts before the last cheap pass has ended", async () => {
  const scheduler = new Scheduler(8, () => Infinity, 1);
  const order: string[] = [];
  const turn = (name: string, cheap: boolean, value: number) =>
    scheduler.turn(
      () => ({ cheap, value, dollars: 0 }),
      never(),
      async () => void order.push(name),
    );
  const dear = [turn("poor", false, 1), turn("promising", false, 2)];
  await turn("cheap", true, 0);
  await tick();
  expect(order).toEqual(["cheap"]);
  scheduler.endCheapPass();
  await Promise.all(dear);
  expect(order).toEqual(["cheap", "promising", "poor"]);
});

test("a turn that is called off while it waits does no work", async () => {
  const controller = new AbortController();
  let worked = false;
  const bid = () => ({ cheap: false, value: 1, dollars: 0 });
  const turn = new Scheduler(1, () => 1, 1).turn(bid, controller.signal, async () => void (worked = true));
  controller.abort();
  await turn;
  expect(worked).toBe(false);
});

test("the clock counts overlapping work once, and idle time never", () => {
  const clock = new Clock(100);
  clock.count(1, 3);
  clock.count(1, 6);
  clock.count(10, 11);
  clock.count(2, 50);
  expect(clock.seconds).toBe(112);
});
