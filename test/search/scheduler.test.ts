import { expect, test } from "vitest";
import { type Bid, CHEAP_CALLS, progressPerDollar, winningBid } from "../../src/search/spending.ts";
import { Clock } from "../../src/search/target/clock.ts";
import { seeded } from "./random.ts";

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

function scheduled(targets: ReturnType<typeof batchOf>, budget: number) {
  const states = targets.map((target) => ({ ...target, calls: 0 }));
  for (let left = budget; ;) {
    const open = states.filter(({ calls, needs, price }) => calls < needs && price <= left);
    const bids = open.map(({ calls, price }) => ({
      cheap: calls === 0,
      value: progressPerDollar(calls, 1, price),
      dollars: price,
    }));
    const winner = open[winningBid(bids, [], left, false)];
    if (!winner) return states.filter(({ calls, needs }) => calls >= needs).length;
    for (let made = 0; made < CHEAP_CALLS && winner.calls < winner.needs && winner.price <= left; made++) {
      winner.calls++;
      left -= winner.price;
    }
  }
}

test.each([2, 15, 60])("with $%d for 60 targets, bidding solves a tenth more than an even split", (budget) => {
  const batches = Array.from({ length: 20 }, (_, seed) => batchOf(seed));
  const total = (solve: typeof evenSplit) => batches.reduce((sum, targets) => sum + solve(targets, budget), 0);
  expect(total(scheduled)).toBeGreaterThan(1.1 * total(evenSplit));
});

const bid = (value: number, cheap = false): Bid => ({ cheap, value, dollars: 1 });

test("first calls go first, and no other starts while some are to come", () => {
  expect(winningBid([bid(1), bid(2), bid(0, true)], [], 10, true)).toBe(2);
  expect(winningBid([bid(1), bid(2)], [], 10, true)).toBe(-1);
  expect(winningBid([bid(1), bid(2)], [], 10, false)).toBe(1);
});

test("a bid waits unless the budget can also finish those under way", () => {
  expect(winningBid([bid(1)], [bid(1)], 1.5, false)).toBe(-1);
  expect(winningBid([bid(1)], [], 0.5, false)).toBe(0);
});

test("the clock counts overlapping work once, and idle time never", () => {
  const clock = new Clock(100);
  clock.count(1, 3);
  clock.count(1, 6);
  clock.count(10, 11);
  clock.count(2, 50);
  expect(clock.seconds).toBe(112);
});
