import { expect, test } from "vitest";
import { sharedLean } from "../support/lean.ts";
import { lean } from "../support/scripted-model.ts";
import { blueprint, byGoal, CLOSED, LEMMAS, MAIN, PLAN, PROBLEM, Study } from "./harness.ts";

const checker = sharedLean();

const LIMITS = { breadth: 0, turns: 1, review: false, negationShare: 0 };

/** A plan that is stuck on a false lemma. */
const weaker = (slack: number) =>
  lean(
    blueprint(
      [CLOSED, `theorem slack${slack} (n : Nat) : n + ${slack} ≤ twice n`],
      `exact ⟨by simp only [closed]; omega, by have := slack${slack} n; omega⟩`,
    ),
  );

test("evolution rates a population, breeds from the best with its critique, and goes on in the next run", async () => {
  const rater = ({ prompt }: { prompt: string }) => {
    const order = [...prompt.matchAll(/^Sketch (\d+):[^]*?slack(\d+)/gm)].toSorted(
      (a, b) => Number(a[2]) - Number(b[2]),
    );
    return `CRITIQUE ${order[0]![1]}: drop the slack\nRANKING: ${order.map(([, place]) => place).join(" > ")}`;
  };
  const study = new Study(checker, PROBLEM);
  const first = byGoal({ "decomposer main": [weaker(7), weaker(1)], ...LEMMAS });

  await study.run({
    ...LIMITS,
    patience: 6,
    script: (request) => (request.role === "rater" ? rater(request) : first(request)),
  });
  const [low, high] = study.all("SELECT id, elo, visits FROM sketches WHERE role = 'decomposer' ORDER BY id");
  expect(high!.elo).toBeGreaterThan(low!.elo);
  expect(high!.visits).toBeGreaterThan(low!.visits);

  const second = byGoal(LEMMAS);
  const { statuses } = await study.run({
    ...LIMITS,
    script: (request) => (request.prompt.includes("A critique of it: drop the slack") ? lean(PLAN) : second(request)),
  });
  expect(statuses).toEqual({ main: "proved" });
  expect(study.all("SELECT parent_id, step FROM sketches WHERE state = 'solved'")).toEqual([
    { parent_id: high!.id, step: "evolution" },
  ]);
  expect(study.all("SELECT statement FROM solved_lemmas WHERE name = 'main'")).toEqual([
    { statement: expect.stringContaining(MAIN.slice(-11)) },
  ]);
});

test("a child that the critic faults is paid for last, and a full population drops its weakest", async () => {
  const study = new Study(checker, PROBLEM);
  const children = [weaker(2), weaker(3), weaker(4)];
  const replies = byGoal({ "decomposer main": weaker(1), critic: "FLAW 1: false at zero", ...LEMMAS });
  const { calls, requests } = await study.run({
    script: (request) => (request.prompt.includes("The sketch to improve") && children.shift()) || replies(request),
    critic: true,
    proposers: 3,
    population: 3,
    concurrency: 1,
    patience: 7,
    ...LIMITS,
  });
  const faulted = /slack\d/.exec(requests.find(({ role }) => role === "critic")!.prompt)![0];
  expect([...new Set(calls.filter((call) => call.startsWith("proposer slack")))].slice(1, 3)).not.toContain(
    `proposer ${faulted}`,
  );
  expect(study.all("SELECT review FROM sketches WHERE review != ''")).toEqual([{ review: "false at zero" }]);
  expect(study.all("SELECT death FROM sketches WHERE state = 'dead'")).toEqual([
    { death: expect.stringContaining("weakest") },
  ]);
});
