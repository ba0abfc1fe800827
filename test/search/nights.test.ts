/** How much a night proves at default settings. Budgets are in calls. */
import { expect, test } from "vitest";
import { Night, type Setting } from "./simulation/night.ts";
import {
  checks,
  forecasting,
  HABITS,
  plan,
  playing,
  right,
  says,
  targets,
  uselessLemma,
  writes,
  wrong,
} from "./simulation/players.ts";
import { stub, TRUTHS } from "./simulation/world.ts";

async function nightOf(setting: Setting, budget: number, hours?: number) {
  const night = new Night(1, setting);
  await night.run({ budget, hours });
  return night;
}

const fallsAt = (call: number) => HABITS["tries again"](() => call);
const ratings = ({ calls }: Night) => calls.filter(({ step }) => step === "forecast").length;

test("of 500 targets, those that fall at their fifth call get the money, and those with useless lemmas little", async () => {
  const player = playing(({ claim, id, nth }) => {
    if (claim % 10 === 0) return checks(id, uselessLemma(id));
    return checks(id, nth >= 5 ? right(claim) : wrong(claim, id));
  });
  const night = await nightOf({ claims: targets(500), player }, 2000);
  expect(night.settled.size).toBeGreaterThan(330);
  expect(ratings(night)).toBe(1);
  expect(night.unaffordable).toBeLessThan(30);
});

test("each night goes on to new targets, and takes up the conversation that the last one cut short", async () => {
  const night = new Night(1, { claims: targets(200), player: fallsAt(4) });
  for (const least of [37, 74, 111]) {
    await night.run({ budget: 150 });
    expect(night.settled.size).toBeGreaterThanOrEqual(least);
  }
  const openings = night.calls.filter(({ role, messages }) => role === "proposer" && messages === 2);
  expect(new Set(openings.map(({ goal }) => goal)).size).toBe(openings.length);
});

test.each([
  [10, 600, 30],
  [20, 1000, 12],
])("where targets fall only at their call %d, a few are taken that far", async (call, budget, least) => {
  const night = await nightOf({ claims: targets(200), player: fallsAt(call) }, budget);
  expect(night.settled.size).toBeGreaterThanOrEqual(least);
});

test("hopeless targets at the front do not keep the money from the others", async () => {
  const player = HABITS["tries again"]((claim) => (claim < TRUTHS + 30 ? Infinity : 2));
  const night = await nightOf({ claims: targets(130), player }, 600);
  expect(night.settled.size).toBe(100);
});

test("tags and a forecast put the likely targets first", async () => {
  const isEasy = (claim: number) => claim >= TRUTHS + 180;
  const player = () => HABITS["tries again"]((claim) => (isEasy(claim) ? 3 : Infinity));
  const attributesOf = (claim: number) => (isEasy(claim) ? "category textbook" : "category research open");
  const tagged = await nightOf({ claims: targets(200), player: player(), attributesOf }, 150);
  const forecast = forecasting(player(), (claim) => (isEasy(claim) ? 0.6 : 0.05));
  const rated = await nightOf({ claims: targets(200), player: forecast }, 150);
  expect([tagged.settled.size, rated.settled.size, ratings(rated)]).toEqual([20, 20, 2]);
});

test("no forecast is bought where the money can try every target", async () => {
  const night = await nightOf({ claims: targets(60), player: fallsAt(2) }, 150);
  expect([night.settled.size, ratings(night)]).toEqual([60, 0]);
});

test("a conversation with a trivial new lemma at every call ends, and a plan is made", async () => {
  const player = playing(({ claim, id, role }) => {
    if (claim !== TRUTHS) return writes(right(claim));
    return role === "decomposer" ? writes(...plan(claim, [claim + 1])) : checks(id, uselessLemma(id));
  });
  const night = await nightOf({ claims: targets(1), player }, 600);
  expect(night.settled.size).toBe(1);
  expect(night.calls.length).toBeLessThan(35);
});

test("a draft with 45 holes, of which each call closes one, is proved in one conversation", async () => {
  const holes = targets(46).slice(1);
  const player = playing(({ claim, id, nth }) => {
    const lemmas = holes.map((hole, index) => (index < nth - 1 ? right(hole) : stub(hole)));
    return checks(id, ...lemmas, right(claim, holes));
  });
  const night = await nightOf({ claims: targets(1), player }, 600);
  expect([night.settled.size, night.calls.length, night.calls.at(-1)!.messages]).toEqual([1, 46, 92]);
});

test("right plans three deep, with right proofs of the leaves, give a proof", async () => {
  const player = playing(({ claim, id, role }) => {
    if (claim >= 8 * TRUTHS) return writes(right(claim));
    return role === "decomposer" ? writes(...plan(claim, [2 * claim, 2 * claim + 1])) : writes(wrong(claim, id));
  });
  const night = await nightOf({ claims: targets(1), player }, 600);
  expect(night.settled.size).toBe(1);
  expect(night.calls.length).toBeLessThan(70);
});

test("at two minutes a call, a night of nine hours is used to its end, with plans", async () => {
  const player = HABITS["needs a plan"]((claim) => (claim === TRUTHS ? 20 : Infinity));
  const night = await nightOf({ claims: targets(2), player }, 20_000, 9);
  expect(night.settled.size).toBe(1);
  expect(night.calls.length).toBeGreaterThanOrEqual(9 * 30);
});

test("in a long search fresh tries and new plans recur beside evolution, and any of them can still win", async () => {
  for (const winner of ["direct", "blueprint", "evolution"]) {
    const hopeless = HABITS["needs a mutation"](() => Infinity);
    const player: Setting["player"] = (call, id, random) =>
      id > 230 && call.step === winner && call.tools && call.goal.name === `c${TRUTHS}`
        ? writes(right(TRUTHS))
        : hopeless(call, id, random);
    const night = await nightOf({ claims: targets(1), player }, 270);
    expect(night.settled.size, winner).toBe(1);
  }
});

test("a conversation that was cut short goes on after the next night has tried the stored plan's lemmas again", async () => {
  const night = await nightOf({ claims: targets(1), player: HABITS["needs a mutation"](() => Infinity) }, 24);
  const tries = () => night.calls.filter(({ goal, step }) => goal === `c${TRUTHS}` && step === "direct");
  const before = tries();
  expect(before.at(-1)).toBe(night.calls.at(-1));
  await night.run({ budget: 10 });
  expect(tries()[before.length]!.messages).toBe(before.at(-1)!.messages + 2);
});

test("a child in evolution looks at its goals with a `sorry`, and goes on to a proof", async () => {
  const hopeless = HABITS["needs a mutation"](() => Infinity);
  const player: Setting["player"] = (call, id, random) => {
    if (call.step !== "evolution" || !call.tools) return hopeless(call, id, random);
    return call.messages.length === 2 ? checks(id, ...plan(TRUTHS, [TRUTHS + id])) : checks(id, right(TRUTHS));
  };
  expect((await nightOf({ claims: targets(1), player }, 60)).settled.size).toBe(1);
});

test("a model with nothing to say is left alone, and is asked again on the next night", async () => {
  const night = await nightOf({ claims: targets(1), player: () => says("No.") }, 600);
  const first = night.calls.length;
  await night.run({ budget: 600 });
  expect([first < 50, night.calls.length > first]).toEqual([true, true]);
});
