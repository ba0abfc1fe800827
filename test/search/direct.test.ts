import { describe, expect, test } from "vitest";
import { fenced } from "../../src/agent/text/markdown.ts";
import { sharedLean, source } from "../support/lean.ts";
import { lean } from "../support/scripted-model.ts";
import { BY_INDUCTION, byGoal, CLOSED, GROWS, MAIN, PROBLEM, Study, TWICE, WHOLE, WRONG } from "./harness.ts";

const checker = sharedLean();
const answersQuestions = async () => (await checker.environment(source(PROBLEM))).methods.includes("ask");
const distinctWrong = ({ index }: { index: number }) => lean(`exact missing_${index}`);

describe("the repair loop", () => {
  test("repairs from Lean's error, in a conversation that only grows", async () => {
    const study = new Study(checker, PROBLEM);
    const script = byGoal({ main: [lean("constructor\nomega"), WHOLE] });
    const { statuses, requests, calls } = await study.run({ script });
    expect(statuses).toEqual({ main: "proved" });
    expect(calls).toEqual(["proposer main", "proposer main"]);
    const [first, second] = requests;
    for (const part of ["Doubling twice.", "def twice", "Lean 4.", "omega"]) expect(first!.prompt).toContain(part);
    expect(second!.prompt.startsWith(first!.prompt)).toBe(true);
    expect(second!.messages.at(-1)!.content).toMatch(/line 2[^]*omega could not prove[^]*⊢ twice \(twice n\) % 4 = 0/);
    expect(
      study.all("SELECT verdict, failure_kind, parent_id IS NOT NULL AS repair FROM attempts WHERE call_id"),
    ).toEqual([
      { verdict: "rejected", failure_kind: "failed_step", repair: 0 },
      { verdict: "proof", failure_kind: null, repair: 1 },
    ]);
  });

  test("answers questions, and names the real lemmas near an unknown one", async ({ skip }) => {
    skip(!(await answersQuestions()));
    const questions = fenced(
      "reduce twice 21\nshow twice\nsearch List.length (_ ++ _)\nreduce by_elab pure default",
      "ask",
    );
    const script = byGoal({ main: [questions, lean("exact Nat.le_tran"), WHOLE] });
    const { statuses, requests } = await new Study(checker, PROBLEM).run({ script });
    const [, answers, near] = requests.map(({ messages }) => messages.at(-1)!.content);
    for (const part of ["42", "| 0 => 0", "List.length_append", "by_elab"]) expect(answers).toContain(part);
    expect(near).toContain("Nat.le_trans {");
    expect(statuses).toEqual({ main: "proved" });
  });

  test("applies edits to the last text", async () => {
    const broken = WHOLE.replace("simp only [closed]; omega", "decide");
    const edit = "<<<<<<< SEARCH\n  decide\n=======\n  simp only [closed]; omega\n>>>>>>> REPLACE";
    const { statuses, calls } = await new Study(checker, PROBLEM).run({ script: byGoal({ main: [broken, edit] }) });
    expect([statuses.main, calls.length]).toEqual(["proved", 2]);
  });

  test("checks a duplicate once, and ends by itself", async () => {
    const study = new Study(checker, PROBLEM);
    const { calls, reasons } = await study.run({ script: byGoal({ main: WRONG }), strategy: "direct", patience: 12 });
    expect(study.all("SELECT lean_checks FROM targets")).toEqual([{ lean_checks: 1 }]);
    expect(calls.filter((call) => call === "proposer main")).toHaveLength(3 * 6);
    expect(reasons.main).toContain("nothing new");
  });

  test("asks a model that gives up to go on, and restarts with its lesson", async () => {
    const script = byGoal({ main: ["This is an open problem.", `${WRONG}\nLesson: rfl is not enough.`, WHOLE] });
    const { requests } = await new Study(checker, PROBLEM).run({
      script,
      strategy: "direct",
      turns: 2,
      negationShare: 0,
    });
    expect(requests[1]!.messages.at(-1)!.content).toMatch(/Go on[^]*Lesson:/);
    expect(requests[2]!.messages).toHaveLength(2);
    expect(requests[2]!.prompt).toContain("rfl is not enough");
  });

  test("restarts after a context overflow", async () => {
    const overflow = { status: 400, error: { code: "context_length_exceeded", message: "maximum context length" } };
    const script = byGoal({ main: [WRONG, overflow, WHOLE] });
    const { statuses, requests } = await new Study(checker, PROBLEM).run({
      script,
      strategy: "direct",
      negationShare: 0,
    });
    expect(requests.map(({ messages }) => messages.length)).toEqual([2, 4, 2]);
    expect(requests[2]!.prompt).toContain("Last error");
    expect(statuses).toEqual({ main: "proved" });
  });

  test("hands over to the expert, in the format that it was trained on", async () => {
    const { statuses, requests } = await new Study(checker, PROBLEM).run({
      script: byGoal({ proposer: WRONG, expert: WHOLE }),
      models: { roles: { expert: { model: "prover" } } },
      formats: { expert: "deepseek" },
    });
    expect(statuses).toEqual({ main: "proved" });
    expect(requests.find(({ role }) => role === "expert")!.messages).toEqual([
      { role: "user", content: expect.stringContaining(`${MAIN} := by sorry`) },
    ]);
  });

  test("goes on after the judge refuses what the server accepted", async () => {
    const study = new Study(checker, `${TWICE}\n${GROWS} := sorry`);
    const other = lean("induction n <;> simp only [twice] <;> omega");
    const { statuses, requests } = await study.run({
      script: byGoal({ grows: [other, other, BY_INDUCTION] }),
      overrule: ({ text }) => (text.includes("<;>") ? "the kernel disagrees" : null),
    });
    expect(statuses).toEqual({ grows: "proved" });
    expect(requests.at(-1)!.prompt).toContain("the kernel disagrees");
    expect(study.all("SELECT proof FROM solved_lemmas")).toEqual([{ proof: expect.stringContaining("| zero") }]);
  });
});

describe("spending", () => {
  const THREE = `${TWICE}\n${["a", "b", "c"].map((name, n) => `theorem ${name} (n : Nat) : n ≤ twice n + ${n} := sorry`).join("\n")}`;

  test("every target has its first episode before any has more", async () => {
    const { calls, reasons } = await new Study(checker, THREE).run({
      script: distinctWrong,
      concurrency: 1,
      models: { maxCalls: 7 },
    });
    expect(calls.slice(0, 18)).toEqual(["a", "b", "c"].flatMap((name) => Array(6).fill(`proposer ${name}`)));
    expect(reasons.a).toContain("--max-calls");
  });

  test("a budget too small for all finishes some", async () => {
    const { statuses, stopped } = await new Study(checker, THREE).run({
      script: ({ messages }) => ({
        text: messages.length > 2 ? BY_INDUCTION : WRONG,
        usage: { input: 0, output: 1000 },
      }),
      models: { price: [0, 1000], maxTokens: 1000, budget: 3.5 },
    });
    expect(Object.values(statuses).toSorted()).toEqual(["open", "open", "proved"]);
    expect(stopped).toBe("budget");
  });

  test("equal goals are paid for once", async () => {
    const study = new Study(checker, `${TWICE}\n${GROWS} := sorry\ntheorem again (k : Nat) : k ≤ twice k := sorry`);
    const script = () => lean(`${GROWS} := by\n  induction n <;> simp only [twice] <;> omega`);
    const { statuses, calls } = await study.run({ script });
    expect(statuses).toEqual({ grows: "proved", again: "proved" });
    expect(calls).toHaveLength(1);
    expect(study.all("SELECT times_reused FROM solved_lemmas WHERE name = 'grows'")).toEqual([{ times_reused: 1 }]);
  });
});

describe("the cache", () => {
  test("rechecks a stored proof after a definition has changed, and does not trust it", async () => {
    const study = new Study(checker, `${TWICE}\n${GROWS} := sorry`);
    await study.run({ script: () => BY_INDUCTION });
    study.text = study.text.replace("+ 2", "+ 3");
    expect(await study.run({ script: () => WRONG })).toMatchObject({ statuses: { grows: "proved" }, calls: [] });
    study.text = study.text.replace("+ 3", "+ 0");
    expect((await study.run()).statuses).toEqual({ grows: "open" });
  });

  test("keeps a rejection until the checker is upgraded", async () => {
    const study = new Study(checker, PROBLEM);
    for (const release of ["old", "old", "new"])
      await study.run({ script: () => WRONG, models: { maxCalls: 1 }, release });
    expect(study.all("SELECT lean_checks AS checks FROM targets").map(({ checks }) => checks)).toEqual([1, 0, 1]);
  });

  test("offers a helper that held in a failed reply to the next episode", async () => {
    const broken = WHOLE.replace("simp only [closed]; omega", "exact absurd closed trivial");
    const study = new Study(checker, PROBLEM);
    const script = byGoal({ main: [broken, lean("simp only [closed]; omega")] });
    const { statuses, requests } = await study.run({ script, strategy: "direct", turns: 1, negationShare: 0 });
    expect(requests[1]!.prompt).toContain(CLOSED);
    expect(statuses).toEqual({ main: "proved" });
  });

  test("a run that was cut off goes on with its conversation", async () => {
    const study = new Study(checker, PROBLEM);
    const kill = new AbortController();
    await study.run({ script: ({ index }) => (index === 0 ? WRONG : (kill.abort(), WRONG)), signal: kill.signal });
    const { statuses, requests } = await study.run({ script: () => WHOLE, resume: true });
    expect(requests.map(({ messages }) => messages.length)).toEqual([4]);
    expect(requests[0]!.prompt).not.toContain("tried before");
    expect(statuses).toEqual({ main: "proved" });
  });

  test.each([
    ["the file is as it was", "", 4],
    ["the file has changed", "def unrelated := 1\n", 2],
  ])("the next night takes up a conversation where %s", async (_, added, messages) => {
    const study = new Study(checker, PROBLEM);
    await study.run({ script: () => WRONG, models: { maxCalls: 1 } });
    study.text = added + study.text;
    const { statuses, requests } = await study.run({ script: () => WHOLE });
    expect([statuses.main, requests.map((request) => request.messages.length)]).toEqual(["proved", [messages]]);
    expect(requests[0]!.prompt).toContain(added);
  });

  test("a reply that was paid for and never read is not bought again", async () => {
    const study = new Study(checker, PROBLEM);
    await study.run({ script: () => WHOLE });
    study.db.exec("DELETE FROM lemmas; DELETE FROM proofs; DELETE FROM lemma_names; DELETE FROM attempts");
    study.db.exec("DELETE FROM conversations");
    expect(await study.run({ script: () => WRONG })).toMatchObject({ statuses: { main: "proved" }, calls: [] });
  });
});
