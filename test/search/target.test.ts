import { describe, expect, test } from "vitest";
import type { Source } from "../../src/lean/protocol.ts";
import { latch } from "../../src/signals.ts";
import { sharedLean } from "../support/lean.ts";
import { lean } from "../support/scripted-model.ts";
import { BY_INDUCTION, byGoal, CLOSED, GROWS, intercepted, PROBLEM, Study, TWICE, WRONG } from "./harness.ts";

const checker = sharedLean();

describe("a proof that rests on another sorry", () => {
  const file = `${TWICE}\n${CLOSED} := sorry\n\n${GROWS} := sorry`;
  const citing = lean("rw [closed]; omega");

  test("is proved once that one is, with no more calls", async () => {
    const { statuses, calls } = await new Study(checker, file).run({
      script: byGoal({ closed: [WRONG, BY_INDUCTION], grows: citing }),
    });
    expect(statuses).toEqual({ closed: "proved", grows: "proved" });
    expect(calls.filter((call) => call.endsWith("grows"))).toHaveLength(1);
  });

  test("waits for a proof that the judge refused to be mended, without holding that up", async () => {
    const { statuses } = await new Study(checker, file).run({
      script: byGoal({ closed: [lean("induction n <;> simp only [twice] <;> omega"), BY_INDUCTION], grows: citing }),
      overrule: ({ text }) => (text.includes("<;>") ? "the kernel disagrees" : null),
    });
    expect(statuses).toEqual({ closed: "proved", grows: "proved" });
  });

  test("does not wait all night for one that resists", async () => {
    const others = byGoal({ grows: [citing, BY_INDUCTION] });
    const { statuses } = await new Study(checker, file).run({
      script: (request) => (request.goal === "grows" ? others(request) : lean(`exact nope${request.index}`)),
      models: { price: [0, 1000], maxTokens: 100, budget: 0.25 },
    });
    expect(statuses).toEqual({ closed: "open", grows: "proved" });
  });

  test("gives way to one that does not", async () => {
    const { statuses, requests } = await new Study(checker, file).run({
      script: byGoal({ grows: [citing, citing, BY_INDUCTION] }),
      only: ["grows"],
    });
    expect(requests.at(-1)!.messages.at(-1)!.content).toContain("rests on `closed`");
    expect(statuses).toEqual({ grows: "proved" });
  });

  test("is kept as conditional if there is no other", async () => {
    const { statuses, calls } = await new Study(checker, file).run({ script: () => citing, only: ["grows"] });
    expect(statuses).toEqual({ grows: "conditional" });
    expect(calls.length).toBeLessThan(12);
  });
});

test("the model is not asked for a teammate that is paused", async () => {
  const study = new Study(checker, `${TWICE}\n${CLOSED} := sorry\n\n${GROWS} := sorry`);
  const { statuses, requests } = await study.run({ script: () => BY_INDUCTION, paused: "grows" });
  expect(statuses).toEqual({ closed: "proved", grows: "open" });
  expect(requests.map(({ prompt }) => prompt.includes("grows"))).toEqual([false]);
});

test("a teammate that is proved during the check of a reply neither ends the run nor counts as its progress", async () => {
  const [reading, judged] = [latch(), latch()];
  const proof = `${GROWS} := by\n  induction n <;> simp only [twice] <;> omega`;
  const held = "exact held_back";
  const slow = intercepted(checker, async (method, params, go) => {
    if (method !== "choose" || params.name !== "" || !params.blocks[0].includes(held)) return go();
    reading.open();
    await judged.opened;
    await expect.poll(() => study.all("SELECT step FROM targets WHERE name = 'grows'")).toEqual([{ step: null }]);
    return go();
  });
  const study = new Study(slow, `${TWICE}\n${CLOSED} := sorry\n\n${GROWS} := sorry`, checker);
  const closed = byGoal({ closed: [WRONG, lean(held), BY_INDUCTION] });
  const { statuses } = await study.run({
    script: (request) => (request.goal === "grows" ? reading.opened.then(() => lean(proof)) : closed(request)),
    overrule: () => (judged.open(), null),
    strategy: "direct",
    turns: 1,
    negationShare: 0,
  });
  expect(statuses).toEqual({ closed: "proved", grows: "proved" });
  expect(study.all("SELECT 1 FROM episodes WHERE outcome = 'progress'")).toEqual([]);
});

describe("a false statement", () => {
  const file = `${TWICE}\ntheorem strict (n : Nat) : n < twice n := sorry`;
  const disproof = `Counterexample: n = 0\n${lean("exact fun h => absurd (h 0) (by decide)")}`;

  test("is disproved with a share of the model's calls, and the disproof is cached", async () => {
    const study = new Study(checker, file);
    const { statuses, calls } = await study.run({ script: byGoal({ strict: WRONG, "strict.disproof": disproof }) });
    expect([statuses.strict, calls]).toEqual(["disproved", expect.arrayContaining(["proposer strict.disproof"])]);
    expect((await study.run()).statuses).toEqual({ strict: "disproved" });
    expect(study.all("SELECT DISTINCT counterexample FROM targets")).toEqual([{ counterexample: "n = 0" }]);
  });
});

describe("an answer slot", () => {
  const file = `${TWICE}\nabbrev half_solution : Nat := sorry\n-- 21\ntheorem half : twice half_solution = 42 := sorry`;
  const answer = (value: number) =>
    lean(`abbrev half_solution : Nat := ${value}\ntheorem half : twice half_solution = 42 := by decide`);

  test("is filled by the model, which never sees the comment that gives it away", async () => {
    const { statuses, findings, requests } = await new Study(checker, file).run({
      script: byGoal({ half: [lean("decide"), answer(20), answer(21)] }),
    });
    expect([statuses.half, Object.values(findings.half!.answers)]).toEqual(["proved", ["21"]]);
    expect(requests[0]!.prompt).not.toContain("21");
    expect(requests[1]!.messages.at(-1)!.content).toContain("does not give the answer");
  });

  test("that a paused theorem above shares is not waited for", async () => {
    const shared =
      "abbrev p_solution : Nat := sorry\ntheorem a : p_solution < 3 := sorry\ntheorem b : 1 < p_solution := sorry";
    const { statuses } = await new Study(checker, shared).run({ paused: "a", auto: true });
    expect(statuses).toEqual({ a: "open", b: "proved" });
  });

  test("of type Prop is tried with both values", async () => {
    const question =
      "abbrev odd_solution : Prop := sorry\ntheorem odd : (∃ n : Nat, 2 * n = 7) ↔ odd_solution := sorry";
    const { statuses, findings } = await new Study(checker, question).run({
      script: () => lean("simp [odd_solution]; omega"),
    });
    expect([statuses.odd, Object.values(findings.odd!.answers)]).toEqual(["proved", ["False"]]);
  });
});

describe("the user's partial proof", () => {
  test("is kept, even where its hole is the whole goal", async () => {
    const file = "theorem kept : ∀ n : Nat, n ≤ n + 1 := by\n  intro first\n  sorry";
    const { findings } = await new Study(checker, file).run({ script: () => lean("omega") });
    expect(findings.kept!.text).toContain("intro first\n  omega");
  });

  test("has its holes asked about in the target's name, and a whole theorem answers them", async () => {
    const header = "theorem both (n : Nat) : n ≤ n + 1 ∧ n < n + 2";
    const study = new Study(checker, `${header} := ⟨sorry, by omega⟩`);
    const { statuses, calls } = await study.run({ script: () => lean(`${header} := ⟨Nat.le_succ n, by omega⟩`) });
    expect([statuses.both, calls]).toEqual(["proved", ["proposer both"]]);
  });

  test("is replaced where it leads nowhere", async () => {
    const file = "theorem le (n : Nat) : n ≤ 2 * n := by\n  have strict : n < 2 * n := by sorry\n  omega";
    const { statuses, findings } = await new Study(checker, file).run({ script: () => lean("omega") });
    expect(statuses).toEqual({ le: "proved" });
    expect(findings.le!.text).not.toContain("strict");
  });
});

test.each([
  ["", 18],
  ["@[category research solved]", 4.5],
  ["@[category research open]", 0.9],
])(
  "beside a model with no time limit, the long search on a target tagged %j gets %d s",
  async (attributes, seconds) => {
    const allowed: number[] = [];
    const idle = intercepted(checker, async (method, params, go) => {
      if (method === "discover") allowed.push(params.seconds);
      if (["search", "verify", "discover", "suggest", "refute"].includes(method))
        return { ok: true, result: null, seconds: 0, remote: false };
      const outcome: any = await go();
      if (method === "load") outcome.result.targets[0].attributes = attributes;
      return outcome;
    });
    const lacksHammer = async (file: Source) => {
      const environment = await checker.environment(file);
      return { ...environment, methods: environment.methods.filter((method) => method !== "hammer") };
    };
    const study = new Study({ ...idle, environment: lacksHammer }, PROBLEM, checker);
    await study.run({ script: () => WRONG, auto: true, models: { maxCalls: 1 } });
    expect(allowed.at(-1)).toBeCloseTo(seconds, 0);
  },
);

test("automation comes before the model, and tells of hypotheses that contradict each other", async () => {
  const study = new Study(checker, "theorem empty (n : Nat) (h : n < 0) : n = 5 := sorry");
  const { statuses, calls, warnings } = await study.run({ script: () => WRONG, auto: true });
  expect(warnings).toEqual([expect.stringContaining("contradict")]);
  expect([statuses.empty, calls]).toEqual(["proved", []]);
  expect(study.all("SELECT found_by FROM solved_lemmas")).toEqual([{ found_by: "automation" }]);
});
