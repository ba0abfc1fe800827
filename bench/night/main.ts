/**
 * `npm run bench:night [-- TARGETS]`: three nights of the real search and store, with a toy Lean and scripted models.
 * bench/README.md has the method.
 */
import { seeded } from "../../test/search/random.ts";
import { Night } from "../../test/search/simulation/night.ts";
import { forecasting, HABITS, targets } from "../../test/search/simulation/players.ts";
import { provedWhenInformed } from "./informed.ts";

type Habit = keyof typeof HABITS;

const claims = targets(Number(process.argv[2] ?? 1600));
const NIGHTS = 3;
/** The money of all nights for each target is a multiple of what the cheapest target costs with that model. */
const ROWS: [Habit, multiple: number, forecasts: "noisy" | "useless"][] = [
  ["tries again", 0.5, "noisy"],
  ["tries again", 1, "noisy"],
  ["tries again", 1, "useless"],
  ["tries again", 8, "noisy"],
  ["tries again", 8, "useless"],
  ["repeats itself", 1, "noisy"],
  ["piles up useless lemmas", 1, "noisy"],
  ["needs a plan", 1, "noisy"],
  ["needs a mutation", 1, "noisy"],
];
/** The chance of one call is spread evenly over so many orders of magnitude. */
const ORDERS = 3;
/** A forecast is off by a factor of 3, as one standard deviation. */
const FORECAST_ERROR = Math.log(3);
const MOST_CALLS_ALONE = 500;

const random = seeded(1);
const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const facts = new Map(
  claims.map((claim) => {
    const chance = 10 ** (-ORDERS * random());
    const need = Math.max(1, Math.ceil(Math.log(1 - random()) / Math.log1p(-chance)));
    const guess = chance * Math.exp(FORECAST_ERROR * normal());
    const likelihood = (other: number): number => Math.exp(-((Math.log(guess / other) / FORECAST_ERROR) ** 2) / 2);
    return [claim, { need, likelihood, forecast: -Math.expm1(-3 * guess) }];
  }),
);
const needs = [...facts.values()].map(({ need }) => need).toSorted((a, b) => a - b);

/** The calls that a target takes when it has the search to itself. */
async function costAlone(habit: Habit, need: number): Promise<number> {
  const night = new Night(1, { claims: targets(1), player: HABITS[habit](() => need) });
  for (let nights = 0; nights < NIGHTS && night.settled.size === 0; nights++)
    await night.run({ budget: MOST_CALLS_ALONE });
  return night.settled.size > 0 ? night.calls.length : Infinity;
}

/** The costs of the targets that an oracle buys, the cheapest first. */
async function boughtByOracle(habit: Habit, budget: number): Promise<number[]> {
  const costs = new Map<number, number>();
  const bought: number[] = [];
  let left = budget;
  for (const need of needs) {
    const cost = costs.get(need) ?? (await costAlone(habit, need));
    costs.set(need, cost);
    left -= cost;
    if (left < 0) break;
    bought.push(cost);
  }
  return bought;
}

async function provedByUs(habit: Habit, budget: number, forecasts: boolean): Promise<number> {
  const prover = HABITS[habit]((claim) => facts.get(claim)!.need);
  const player = forecasts ? forecasting(prover, (claim) => facts.get(claim)!.forecast) : prover;
  const night = new Night(1, { claims, player });
  for (let nights = 0; nights < NIGHTS; nights++) await night.run({ budget: Math.floor(budget / NIGHTS) });
  return night.settled.size;
}

function provedAtBest(budget: number, forecasts: boolean): number {
  const chances = Array.from({ length: 60 }, (_, index) => 10 ** ((-ORDERS * (index + 0.5)) / 60));
  const known = [...facts.values()].map((fact) => (forecasts ? fact : { ...fact, likelihood: () => 1 }));
  return provedWhenInformed(known, chances, budget);
}

console.log(
  "| Model | Forecasts | Calls | `prove` | Even split | Informed | Oracle | Of the oracle | Times the even split |",
);
console.log("| --- | --- | --: | --: | --: | --: | --: | --: | --: |");
for (const [habit, multiple, forecasts] of ROWS) {
  const share = multiple * (await costAlone(habit, 1));
  const budget = share * claims.length;
  const oracle = await boughtByOracle(habit, budget);
  const even = oracle.filter((cost) => cost <= share).length;
  const us = await provedByUs(habit, budget, forecasts === "noisy");
  const informed = habit.startsWith("needs") ? "–" : provedAtBest(budget, forecasts === "noisy");
  const ratios = [`${Math.round((100 * us) / oracle.length)}%`, even > 0 ? (us / even).toFixed(1) : "–"];
  console.log(`| ${[habit, forecasts, budget, us, even, informed, oracle.length, ...ratios].join(" | ")} |`);
}
