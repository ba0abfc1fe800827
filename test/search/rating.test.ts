import { describe, expect, test } from "vitest";
import { fitRatings } from "../../src/search/population/rating.ts";
import { drawParent, eliteOf, matchOf, shuffled } from "../../src/search/population/selection.ts";
import { seeded } from "./random.ts";

describe("simulation: the fit recovers known strengths", () => {
  const truth = [800, 900, 1000, 1100, 1200, 1300, 1400, 1500, 1600];
  const ids = [...truth.keys()];

  test.each([
    ["pairs", 2, 3000],
    ["rankings of seven", 7, 400],
  ])("from %s", (_, size, count) => {
    const random = seeded(1);
    // Sorting by log-strength plus Gumbel noise draws a Plackett–Luce ranking.
    const performance = (id: number) => (truth[id]! * Math.LN10) / 400 - Math.log(-Math.log(random()));
    const rankings = Array.from({ length: count }, () =>
      shuffled(ids, random)
        .slice(0, size)
        .map((id) => ({ id, score: performance(id) }))
        .toSorted((a, b) => b.score - a.score)
        .map(({ id }) => id),
    );
    const ratings = fitRatings(ids, rankings);
    for (const id of ids) expect(Math.abs(ratings.get(id)!.elo - truth[id]!)).toBeLessThan(50);
  });
});

test("the unbeaten stay finite, and the unrated stay at 1200 with the most doubt", () => {
  const ratings = fitRatings([1, 2, 3], Array(5).fill([1, 2]));
  expect(ratings.get(1)!.elo).toBeGreaterThan(1300);
  expect(ratings.get(1)!.elo).toBeLessThan(1600);
  expect(ratings.get(3)!.elo).toBeCloseTo(1200);
  expect(ratings.get(3)!.doubt).toBeGreaterThan(ratings.get(1)!.doubt);
});

const member = (elo: number, more = {}) => ({
  elo,
  doubt: 50,
  visits: 0,
  text: `sketch ${elo} of ${elo + 1}`,
  ...more,
});

test("a match has the least certain and the best", () => {
  const members = [member(1500), member(1400), member(1300), member(1200, { doubt: 300 })];
  expect(matchOf(members, 2).map(({ elo }) => elo)).toEqual([1200, 1500]);
});

test("a near-duplicate of a better sketch stays out of the elite", () => {
  const text = Array.from({ length: 50 }, (_, index) => `step${index}`).join(" ");
  const members = [member(1400, { text: `${text} more` }), member(1500, { text }), member(1000), member(900)];
  expect(eliteOf(members, 2).map(({ elo }) => elo)).toEqual([1500, 1000]);
});

test("P-UCB favours the best parent, and comes round to the others", () => {
  const elite = [member(1500), member(1400), member(1200)];
  for (let draw = 0; draw < 60; draw++) drawParent(elite, 0.2)!.visits++;
  const [best, second, third] = elite.map(({ visits }) => visits);
  expect(best).toBeGreaterThan(second!);
  expect(second).toBeGreaterThan(third!);
  expect(third).toBeGreaterThan(0);
});
