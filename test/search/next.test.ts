import { expect, test } from "vitest";
import { readForecasts } from "../../src/agent/roles/forecaster.ts";
import { type Candidate, next, type Purse } from "../../src/search/policy/next.ts";
import type { Step } from "../../src/search/policy/step.ts";

const step = { allowance: 6, continues: null, isUnderWay: false } as Step;
const untried: Candidate = { step, depth: 0, chance: 1, calls: 0, dollars: 0 };
const PURSE: Purse = {
  spentUsd: 1,
  remainingUsd: 9,
  usdPerCall: 0.1,
  firstTurns: 6,
  promised: [],
  seen: 50,
  unseen: 0,
  seconds: 0,
};

test.each<[string, Partial<Purse>, boolean]>([
  ["the money can finish it beside those under way", { remainingUsd: 1.3, promised: [6] }, true],
  ["it would leave one under way unfinished", { remainingUsd: 1.1, promised: [6] }, false],
  ["nothing else could use the last of the money", { remainingUsd: 0.2 }, true],
  ["likelier targets may be about to load", { unseen: 50 }, false],
  ["loading is slow, and the loaded ones have not had their share", { unseen: 50, seconds: 3600 }, true],
  ["loading is slow, and they have had it", { unseen: 50, seconds: 3600, spentUsd: 5, remainingUsd: 5 }, false],
])("whether an episode starts where %s", (_, purse, starts) => {
  expect(next([untried], [], { ...PURSE, ...purse }) !== null).toBe(starts);
});

test("a short budget gives single calls only where proofs have come at the first", () => {
  const mostTurnsAfter = (depth: number) => {
    const trials = Array.from({ length: 20 }, (_, index) => ({
      depth: index % 2 ? depth : 6,
      chance: 1,
      isSettled: index % 2 === 1,
    }));
    return next(Array(100).fill(untried), trials, PURSE)!.mostTurns;
  };
  expect([mostTurnsAfter(1), mostTurnsAfter(5)]).toEqual([1, Infinity]);
});

test.each([
  ["1: 40%\n**2**: 5 %\n3. 100", [0.4, 0.05, 1]],
  ["```\n2: 7.5%\n3: 400%\n9: 1%\n```", [null, 0.075, null]],
  ["```lean\nby omega\n```", [null, null, null]],
])("the forecasts in %j", (reply, chances) => {
  expect(readForecasts(reply, 3)).toEqual(chances);
});
