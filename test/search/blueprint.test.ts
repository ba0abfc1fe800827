import { describe, expect, test } from "vitest";
import { fenced } from "../../src/agent/text/markdown.ts";
import { planFile } from "../../src/run/plans.ts";
import { bestSketch } from "../../src/store/graph/sketches.ts";
import { latch } from "../../src/signals.ts";
import { sharedLean, source } from "../support/lean.ts";
import { lean } from "../support/scripted-model.ts";
import {
  blueprint,
  BY_INDUCTION,
  byGoal,
  CLOSED,
  GROWS,
  LEMMAS,
  PLAN,
  PROBLEM,
  Study,
  TWICE,
  WHOLE,
  WRONG,
} from "./harness.ts";

const checker = sharedLean();

const count = (calls: string[], call: string) => calls.filter((each) => each === call).length;

const STRICT = "theorem strict (n : Nat) : n < twice n";
const FALSE_PLAN = blueprint([CLOSED, STRICT], "exact ⟨by simp only [closed]; omega, Nat.le_of_lt (strict n)⟩");

describe("a theorem that the model can only prove lemma by lemma", () => {
  const script = () => byGoal({ "proposer main": WRONG, "decomposer main": lean(PLAN), ...LEMMAS });

  test("is proved by blueprint", async () => {
    const study = new Study(checker, PROBLEM);
    const { statuses, calls, findings } = await study.run({ script: script(), strategy: "blueprint" });
    expect(statuses).toEqual({ main: "proved" });
    expect(calls[0]).toBe("proposer main");
    expect(
      calls
        .filter((call) => !call.endsWith("disproof"))
        .slice(-4)
        .toSorted(),
    ).toEqual(["decomposer main", "proposer closed", "proposer grows", "reviewer main"]);
    expect(findings.main!.text).not.toContain("sorry");
    expect(study.all("SELECT lemmas_solved, lemmas_total, depth FROM targets")).toEqual([
      { lemmas_solved: 2, lemmas_total: 2, depth: 1 },
    ]);
    expect(await study.run({ script: script() })).toMatchObject({ statuses: { main: "proved" }, calls: [] });
  });

  test("is not proved by direct, even when the proposer writes the blueprint", async () => {
    const replies = byGoal({ main: lean(PLAN), ...LEMMAS });
    const { statuses, calls } = await new Study(checker, PROBLEM).run({
      script: replies,
      strategy: "direct",
      patience: 4,
    });
    expect(statuses).toEqual({ main: "open" });
    expect(new Set(calls)).toEqual(new Set(["proposer main", "proposer main.disproof"]));
  });
});

test("a false lemma leads to a new plan that reuses the true ones", async () => {
  const disproof = lean("theorem strict.disproof : ¬ ∀ n, n < twice n := fun h => absurd (h 0) (by decide)");
  const script = byGoal({
    "decomposer main": [lean(FALSE_PLAN), lean(PLAN)],
    strict: [WRONG, `Counterexample: n = 0\n${disproof}`],
    ...LEMMAS,
  });
  const study = new Study(checker, PROBLEM);
  const { statuses, calls, requests } = await study.run({ script });
  expect(statuses).toEqual({ main: "proved" });
  expect(requests.findLast(({ role }) => role === "decomposer")!.prompt).toContain(
    "`strict`: FALSE. Counterexample: n = 0",
  );
  expect(count(calls, "proposer closed")).toBe(1);
  expect(study.all("SELECT state FROM sketches WHERE role = 'decomposer'")).toEqual([
    { state: "dead" },
    { state: "solved" },
  ]);
});

test("a stuck lemma goes back to the decomposer with the diagnosis", async () => {
  const script = byGoal({
    "decomposer main": [lean(FALSE_PLAN), lean(PLAN)],
    strict: lean("exact nonsense"),
    ...LEMMAS,
  });
  const { statuses, requests, calls } = await new Study(checker, PROBLEM).run({ script });
  expect(requests.findLast(({ role }) => role === "decomposer")!.prompt).toMatch(/`strict`: STUCK.*nonsense/);
  expect(calls.filter((call) => call.endsWith("strict"))).toHaveLength(6 + 3);
  expect(statuses).toEqual({ main: "proved" });
});

test("a model that only restates the goal ends open with bounded calls", async () => {
  const reworded = (name: string) =>
    blueprint(
      [`theorem ${name} : ∀ k, 0 = twice (twice k) % 4 ∧ k ≤ twice k`],
      `exact ⟨(${name} n).1.symm, (${name} n).2⟩`,
    );
  const study = new Study(checker, PROBLEM);
  const { statuses, calls } = await study.run({ script: ({ index }) => lean(reworded(`aux${index}`)) });
  expect(statuses).toEqual({ main: "open" });
  expect(calls.length).toBeLessThan(50);
  expect(calls.filter((call) => call.includes("aux"))).toEqual([]);
  expect(study.all("SELECT DISTINCT failure_kind FROM attempt_log WHERE goal = 'main'")).toEqual([
    { failure_kind: "wrong_plan" },
  ]);
});

test("a lemma is decomposed again, and may rest on a sibling that is still open", async () => {
  const step = "theorem step (n : Nat) : twice (n + 1) = twice n + 2";
  const inner = `${step} := sorry\n\n${CLOSED} := by\n  induction n with\n  | zero => rfl\n  | succ n ih => rw [step]; omega`;
  const script = byGoal({
    "proposer main": lean(PLAN),
    "decomposer closed": lean(inner),
    step: lean("rfl"),
    grows: lean("rw [closed]; omega"),
  });
  const study = new Study(checker, PROBLEM);
  const { statuses, calls, findings } = await study.run({ script });
  expect(statuses).toEqual({ main: "proved" });
  expect(count(calls, "proposer grows")).toBe(1);
  expect(findings.main!.text.match(/^theorem \w+/gm)).toEqual([
    "theorem step",
    "theorem closed",
    "theorem grows",
    "theorem main",
  ]);
});

test("a lemma that the goal does not cite is started at once if a docstring names it, and otherwise never", async () => {
  const lemmas = [
    "theorem spare : twice 1 = 2",
    CLOSED,
    `/-- By \`closed\`. -/\n${GROWS}`,
    "theorem four (n : Nat) : twice (twice n) % 4 = 0",
  ];
  const asked = latch();
  const { statuses, calls } = await new Study(checker, PROBLEM).run({
    script: async ({ goal }) => {
      if (goal === "main") return lean(blueprint(lemmas, "exact ⟨four n, grows n⟩"));
      if (goal === "closed") return (asked.open(), BY_INDUCTION);
      await asked.opened;
      return lean("simp only [closed]; omega");
    },
  });
  expect(statuses).toEqual({ main: "proved" });
  expect(calls).not.toContain("proposer spare");
});

test("a reviewer's objection goes to the decomposer before any lemma is paid for", async () => {
  const script = byGoal({
    decomposer: [lean(FALSE_PLAN), lean(PLAN)],
    reviewer: ["REASON: strict fails at zero.\nVERDICT: reject", "VERDICT: accept"],
    ...LEMMAS,
  });
  const { statuses, calls, requests } = await new Study(checker, PROBLEM).run({ script });
  expect(requests.findLast(({ role }) => role === "decomposer")!.prompt).toContain("strict fails at zero");
  const review = requests.find(({ role }) => role === "reviewer")!.prompt;
  expect(review.match(/theorem main|Doubling twice/g)).toEqual(["theorem main", "Doubling twice"]);
  expect(calls).not.toContain("proposer strict");
  expect(statuses).toEqual({ main: "proved" });
});

test("the broken step of a failed proof becomes a goal", async () => {
  const halfRight = WHOLE.replace("simp only [closed]; omega", "constructor\n  · simp only [closed]; omega\n  · rfl");
  const script = byGoal({ "proposer main": halfRight, main_step_1: BY_INDUCTION });
  const study = new Study(checker, PROBLEM);
  const { statuses, calls } = await study.run({ script });
  expect(statuses).toEqual({ main: "proved" });
  expect(calls.at(-1)).toBe("proposer main_step_1");
  expect(study.all("SELECT role FROM attempt_log WHERE verdict = 'rejected'")).toEqual([{ role: "proposer" }]);
});

test("proposers get distinct hints, with what Lean made of their first steps", async () => {
  const strategies = `STRATEGY: Guess.\n${fenced("exact 1")}\nSTRATEGY: Split it.\n${fenced("constructor")}`;
  const study = new Study(checker, PROBLEM);
  const { statuses, requests } = await study.run({
    script: ({ role, prompt }) => (role === "strategist" ? strategies : prompt.includes("Split it.") ? WHOLE : "No."),
    concurrency: 1,
  });
  expect(statuses).toEqual({ main: "proved" });
  expect(requests.at(-1)!.prompt).toMatch(/It leaves:[^]*n ≤ twice n/);
  expect(study.all("SELECT text, tries, wins FROM hints WHERE tries > 0")).toEqual([
    { text: "Split it.", tries: 1, wins: 1 },
  ]);
});

test("automation refutes a lemma before any is paid for", async ({ skip }) => {
  skip(!(await checker.environment(source(PROBLEM))).methods.includes("refute"));
  const goal = "theorem hard (f : Nat → Nat) (n : Nat) : f n < f (twice n)";
  const plan = `${STRICT} := sorry\ntheorem rises (f : Nat → Nat) (a b : Nat) (h : a < b) : f a < f b := sorry`;
  const { reasons, calls } = await new Study(checker, `${TWICE}\n${goal} := sorry`).run({
    script: () => WRONG,
    plan: `${plan}\n${goal} := rises f _ _ (strict n)`,
    auto: true,
  });
  expect(reasons.hard).toMatch(/is false/);
  expect(calls).toEqual([]);
});

test("a refuted lemma cancels the work on its siblings, but a reply that was paid for is kept", async () => {
  const disproof = lean("theorem strict.disproof : ¬ ∀ n, n < twice n := fun h => absurd (h 0) (by decide)");
  const replanned = latch();
  const others = byGoal({ "proposer main": lean(FALSE_PLAN), strict: disproof, ...LEMMAS });
  const { statuses, calls } = await new Study(checker, PROBLEM).run({
    script: async (request) => {
      if (request.role === "decomposer") return (replanned.open(), lean(PLAN));
      if (request.goal === "closed") await replanned.opened;
      return others(request);
    },
  });
  expect(statuses).toEqual({ main: "proved" });
  expect(count(calls, "proposer closed")).toBe(1);
});

test("two targets cannot rest on each other's statement", async () => {
  const sub = "theorem sub (n : Nat) : n + 1 ≤ twice (n + 1)";
  const study = new Study(checker, `${TWICE}\n${GROWS} := sorry\n${sub} := sorry`);
  const script = byGoal({
    "proposer grows": lean(
      `${sub.replace("sub", "a")} := sorry\n${GROWS} := by\n  cases n with\n  | zero => omega\n  | succ n => exact a n`,
    ),
    "proposer sub": lean(`theorem b (k : Nat) : k ≤ twice k := sorry\n${sub} := b (n + 1)`),
  });
  await study.run({ script, strategy: "blueprint", depth: 1, breadth: 0 });
  expect(study.all("SELECT id FROM sketches")).toHaveLength(1);
  expect(study.all("SELECT id FROM attempts WHERE message LIKE 'This is circular%'")).toHaveLength(1);
});

describe("people steer", () => {
  const planned = async () => {
    const study = new Study(checker, PROBLEM);
    const result = await study.run({ script: byGoal({ decomposer: lean(PLAN), ...LEMMAS }), planOnly: true });
    return { study, ...result };
  };

  test("plan-only stops before the lemmas, and the next run starts with them", async () => {
    const { study, calls, reasons } = await planned();
    expect(calls.filter((call) => !call.endsWith(" main"))).toEqual([]);
    expect(reasons.main).toContain("--plan-only");
    const next = await study.run({ script: byGoal(LEMMAS) });
    expect(next.calls.toSorted()).toEqual(["proposer closed", "proposer grows"]);
    expect(next.statuses).toEqual({ main: "proved" });
  });

  test("one lemma can be aimed at, the plan then shows its proof, and the edited plan is followed", async () => {
    const { study } = await planned();
    expect((await study.run({ script: byGoal(LEMMAS), focus: [study.keyOf("closed")] })).calls).toEqual([
      "proposer closed",
    ]);
    const file = planFile(bestSketch(study.db, study.keyOf("main"))!);
    expect(file).toMatch(/def twice[^]*theorem closed[^]*induction n[^]*theorem grows/);
    const edited = file
      .replace(GROWS, "theorem mine (n : Nat) : n < twice n + 1")
      .replace("grows n", "Nat.le_of_lt_succ (mine n)");
    const { statuses, calls } = await study.run({ script: byGoal({ mine: BY_INDUCTION }), plan: edited });
    expect([statuses.main, calls]).toEqual(["proved", ["proposer mine"]]);
  });

  test("a plan can be for the one lemma that is aimed at", async () => {
    const { study } = await planned();
    const plan = `theorem mine (n : Nat) : 2 * n ≤ twice n := sorry\n${GROWS} := by have := mine n; omega`;
    const { calls } = await study.run({ script: () => BY_INDUCTION, focus: [study.keyOf("grows")], plan });
    expect(calls).toEqual(["proposer mine"]);
    expect(study.all("SELECT found_by FROM solved_lemmas WHERE name = 'grows'")).toEqual([{ found_by: "user" }]);
  });

  test("an assumed lemma is never attacked, and makes the result conditional", async () => {
    const plan = `/-- ASSUMED: well known. -/\n${PLAN}`;
    const script = byGoal({ grows: lean("rw [closed]; omega") });
    const study = new Study(checker, PROBLEM);
    const { statuses, calls, findings } = await study.run({ script, plan });
    expect([statuses.main, calls, findings.main!.assumed]).toEqual(["conditional", ["proposer grows"], ["closed"]]);
    expect(await study.run({ script })).toMatchObject({ statuses: { main: "conditional" }, calls: [] });
    expect((await study.run({ script: byGoal(LEMMAS), plan: PLAN })).statuses).toEqual({ main: "proved" });
  });

  test("a plan that does not check is refused with Lean's error, and costs nothing", async () => {
    const { reasons, calls } = await new Study(checker, PROBLEM).run({
      script: () => WHOLE,
      plan: blueprint([GROWS], "exact grows n"),
    });
    expect(reasons.main).toMatch(/plan was refused[^]*mismatch/);
    expect(calls).toEqual([]);
  });

  test("a new hint reopens a stuck goal at the decomposer", async () => {
    const study = new Study(checker, PROBLEM);
    const stuck = await study.run({
      script: byGoal({ "decomposer main": lean(FALSE_PLAN), ...LEMMAS }),
      strategy: "blueprint",
    });
    expect(stuck.reasons.main).toContain("Left: 1 of 2 lemmas (strict)");
    const script = byGoal({ "decomposer main": lean(PLAN), ...LEMMAS });
    const { statuses, requests, calls } = await study.run({ script, hints: ["Equality may hold."] });
    expect(requests[0]).toMatchObject({ role: "decomposer", prompt: expect.stringContaining("Equality may hold.") });
    expect(calls).not.toContain("proposer strict");
    expect(statuses).toEqual({ main: "proved" });
  });
});
