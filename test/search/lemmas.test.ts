/** Verified work is never lost, and never paid for twice. */
import { expect, test } from "vitest";
import { latch } from "../../src/signals.ts";
import { sharedLean, source } from "../support/lean.ts";
import { lean } from "../support/scripted-model.ts";
import {
  blueprint,
  BY_INDUCTION,
  byGoal,
  CLOSED,
  GROWS,
  intercepted,
  LEMMAS,
  MAIN,
  PLAN,
  PROBLEM,
  Study,
  TWICE,
  WHOLE,
  WRONG,
} from "./harness.ts";

const checker = sharedLean();
const PROVED_CLOSED = `${CLOSED} := by\n  induction n <;> simp only [twice] <;> omega`;
const FOUR = "theorem four (n : Nat) : twice (twice n) % 4 = 0";
const FROM_CLOSED = lean("simp only [closed]; omega");
const names = (study: Study) => study.all("SELECT name FROM solved_lemmas ORDER BY name").map(({ name }) => name);

test("a helper that only a plan's open lemmas will cite is kept", async () => {
  const plan = `${PROVED_CLOSED}\n\n${blueprint([FOUR, GROWS], "exact ⟨four n, grows n⟩")}`;
  const script = byGoal({ "proposer main": lean(plan), four: FROM_CLOSED, grows: FROM_CLOSED });
  const { statuses, calls } = await new Study(checker, PROBLEM).run({ script, review: false });
  expect([statuses.main, calls.length]).toEqual(["proved", 3]);
});

test("a helper outlives a failed reply that does not cite it, and can be cited after an edit of the file", async () => {
  const study = new Study(checker, PROBLEM);
  await study.run({ script: () => lean(`${PROVED_CLOSED}\n\n${MAIN} := rfl`), models: { maxCalls: 1 } });
  expect(names(study)).toEqual(["closed"]);
  study.text = `def unrelated := 1\n${study.text}`;
  const { statuses, requests } = await study.run({ script: () => FROM_CLOSED });
  expect([statuses.main, requests.length]).toEqual(["proved", 1]);
  expect(requests[0]!.prompt).toContain(`${CLOSED}  -- proved`);
});

test("a helper can be cited after its file has moved", async () => {
  const study = new Study(checker, PROBLEM);
  await study.run({ script: () => lean(PROVED_CLOSED), models: { maxCalls: 1 } });
  study.db.exec("UPDATE files SET location = 'Old.lean'; UPDATE lemma_names SET location = 'Old.lean'");
  expect((await study.run({ script: () => FROM_CLOSED, models: { maxCalls: 1 } })).statuses.main).toBe("proved");
});

test("a lemma two levels down cites its grandparent's helper", async () => {
  const step = "theorem step (n : Nat) : n + n ≤ twice n";
  const script = byGoal({
    "proposer main": lean(`${PROVED_CLOSED}\n\n${blueprint([GROWS], "exact ⟨by simp only [closed]; omega, grows n⟩")}`),
    grows: lean(`${step} := sorry\n\n${GROWS} := by have := step n; omega`),
    step: FROM_CLOSED,
  });
  const { statuses, calls } = await new Study(checker, PROBLEM).run({ script, review: false });
  expect([statuses.main, calls.length]).toEqual(["proved", 3]);
});

test("automation proves a lemma from one that the model has proved", async ({ skip }) => {
  skip(!(await checker.environment(source(PROBLEM))).methods.includes("search"));
  const file = "opaque hidden : {f : Nat → Nat // ∀ n, n < f n} := ⟨(· + 1), Nat.lt_succ_self⟩\n";
  const lemmas = "theorem up (n : Nat) : n < hidden.1 n := sorry\ntheorem pos (n : Nat) : hidden.1 n ≠ 0 := sorry";
  const goal = "theorem main : 3 < hidden.1 3 ∧ hidden.1 5 ≠ 0";
  // Nothing may come of automation until it is given the lemma.
  const blind = intercepted(checker, (method, params, go) =>
    ["search", "discover", "suggest", "refute"].includes(method) && !params.lemmas.length
      ? Promise.resolve({ ok: true, result: null, seconds: 0, remote: false })
      : go(),
  );
  const study = new Study(blind, `${file}${goal} := sorry`, checker);
  const plan = `${lemmas}\n${goal} := ⟨up 3, pos 5⟩`;
  const { statuses } = await study.run({
    script: byGoal({ up: lean("exact hidden.2 n") }),
    plan,
    auto: true,
  });
  expect(statuses).toEqual({ main: "proved" });
  expect(study.all("SELECT found_by FROM solved_lemmas WHERE name = 'pos'")).toEqual([{ found_by: "automation" }]);
});

test("a deadline that comes with the last lemma's proof still has the plan assembled and judged", async () => {
  const deadline = new AbortController();
  let checks = 0;
  const late = intercepted(checker, (method, params, go) => {
    if (method === "check" && params.goal.name !== "main" && ++checks === 2) deadline.abort();
    return go();
  });
  const { statuses } = await new Study(late, PROBLEM, checker).run({
    script: byGoal(LEMMAS),
    plan: PLAN,
    deadline: deadline.signal,
  });
  expect([statuses.main, deadline.signal.aborted]).toEqual(["proved", true]);
});

test("a right proof whose check was timed out, as by a stalled machine, is checked again and not bought again", async () => {
  let checks = 0;
  const stalling = intercepted(checker, async (method, _, go) =>
    method === "check" && checks++ === 0
      ? { ok: false, cause: "time", message: "slow", seconds: 0, remote: false }
      : go(),
  );
  const { statuses, calls } = await new Study(stalling, PROBLEM, checker).run({ script: () => WHOLE });
  expect([statuses.main, calls.length]).toEqual(["proved", 1]);
});

test("a call that is in flight at the target's time limit finishes, and is read", async () => {
  const script = () => ({ text: WHOLE, delayMs: 1500 });
  const instant = intercepted(checker, async (_, __, go) => ({ ...(await go()), seconds: 0 }));
  const { statuses } = await new Study(instant, PROBLEM, checker).run({ script, timeoutSeconds: 0.2 });
  expect(statuses).toEqual({ main: "proved" });
});

test("so is a call that is in flight at the deadline", async () => {
  const deadline = new AbortController();
  const script = () => {
    deadline.abort();
    return WHOLE;
  };
  const { statuses } = await new Study(checker, PROBLEM).run({ script, deadline: deadline.signal });
  expect(statuses).toEqual({ main: "proved" });
});

test("an assembly that hits a limit is tried again", async () => {
  let aborted = 0;
  const slow = intercepted(checker, async (method, params, go) =>
    method === "assemble" && Object.keys(params.proofs).length === 2 && aborted++ === 0
      ? { ok: false, cause: "time", message: "slow", seconds: 0, remote: false }
      : go(),
  );
  const { statuses, calls } = await new Study(slow, PROBLEM, checker).run({ script: byGoal(LEMMAS), plan: PLAN });
  expect([statuses.main, calls.length, aborted]).toEqual(["proved", 2, 2]);
});

test("a rejection binds a later run only if the imports are the same, and this machine gave it", async () => {
  const study = new Study(checker, PROBLEM);
  const run = () => study.run({ script: () => WRONG, models: { maxCalls: 1 } });
  study.checker = intercepted(checker, async (_, __, go) => ({ ...(await go()), remote: true }));
  await run();
  study.checker = intercepted(checker, (_, __, go) => go());
  await run();
  await run();
  study.checker.environment = async (file) => ({ ...(await checker.environment(file)), imports: "edited" });
  await run();
  expect(study.all("SELECT lean_checks AS checks FROM targets").map(({ checks }) => checks)).toEqual([1, 1, 0, 1]);
});

const STRICT = "theorem strict (n : Nat) : n < twice n";

test("a plan with a refuted lemma is not reviewed, even if the goal does not cite that lemma", async () => {
  const disproof = "theorem no : ¬ ∀ n : Nat, n < twice n := fun h => absurd (h 0) (by decide)";
  const script = byGoal({ "proposer main": [lean(disproof), lean(`${STRICT} := sorry\n\n${PLAN}`), WHOLE] });
  const { calls, requests } = await new Study(checker, PROBLEM).run({ script });
  expect(calls).toEqual(Array(3).fill("proposer main"));
  expect(requests[2]!.messages.at(-1)!.content).toMatch(/strict.*is false/);
});

test("a lemma is not refuted by way of the user's own sorry", async () => {
  const file = `${TWICE}\ntheorem bogus : False := sorry\n${MAIN} := sorry`;
  const disproof = lean("theorem grows.disproof : ¬ ∀ n, n ≤ twice n := bogus.elim");
  const script = byGoal({ closed: BY_INDUCTION, grows: [disproof, BY_INDUCTION] });
  const { statuses } = await new Study(checker, file).run({ script, plan: PLAN, only: ["main"] });
  expect(statuses).toEqual({ main: "proved" });
});

test("a judge that dies rejects nothing: the run spends no more, and the next has the proof", async () => {
  const study = new Study(checker, PROBLEM);
  const first = await study.run({ script: () => WHOLE, judgeDies: true });
  expect([first.statuses.main, first.calls.length]).toEqual(["open", 1]);
  expect(first.reasons.main).toMatch(/proof was found.*judge was killed/);
  expect(await study.run({ script: () => WRONG })).toMatchObject({ statuses: { main: "proved" }, calls: [] });
});

test.each([
  ["a lemma beside a stuck one", "closed"],
  ["the negation", "main.disproof"],
])("a slow call on %s does not hold up a new plan", async (_, slow) => {
  const done = latch();
  const first = lean(blueprint([CLOSED, STRICT], "exact ⟨by simp only [closed]; omega, Nat.le_of_lt (strict n)⟩"));
  const replies = byGoal({ "proposer main": first, strict: "Give up: it fails at zero.", ...LEMMAS });
  const { statuses, requests } = await new Study(checker, PROBLEM).run({
    script: async (request) => {
      if (request.role === "decomposer") return (done.open(), WHOLE);
      if (request.goal === slow) await done.opened;
      return replies(request);
    },
  });
  expect(statuses).toEqual({ main: "proved" });
  expect(requests.find(({ role }) => role === "decomposer")!.prompt).toContain("it fails at zero");
});

test("the slowest of several proposers is not waited for", async () => {
  const done = latch();
  const { statuses } = await new Study(checker, PROBLEM).run({
    script: async ({ role, goal, prompt }) => {
      if (role === "strategist") return "STRATEGY: Wait.\nSTRATEGY: Plan it.";
      if (prompt.includes("strategy:\nWait.")) await done.opened;
      if (goal === "grows" || goal === "closed") return (done.open(), BY_INDUCTION);
      return prompt.includes("strategy:\nPlan it.") ? lean(PLAN) : "No.";
    },
  });
  expect(statuses).toEqual({ main: "proved" });
});
