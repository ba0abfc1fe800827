import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byGoal, call, CLOSED, MAIN, PROBLEM, Study, TWICE, WHOLE, WRONG } from "../search/harness.ts";
import { ROOT } from "../support/cli.ts";
import { sharedLean, source } from "../support/lean.ts";
import { type Answer, inTurn, lean, type ScriptedRequest } from "../support/scripted-model.ts";

const checker = sharedLean();
const PROVED_CLOSED = `${CLOSED} := by\n  induction n <;> simp only [twice] <;> omega`;
const FINISH = call("check", { code: "simp only [closed]; omega" });
const results = (requests: ScriptedRequest[]) => requests.slice(1).map(({ messages }) => messages.at(-1)!.content);
const fact = (n: number) => call("check", { code: `theorem fact${n} : twice ${n} = ${2 * n} := by decide` });

const PARTS = Array.from({ length: 12 }, (_, k) => `n % ${k + 2} < ${k + 2}`);
const PARTS_HEADER = `theorem parts (n : Nat) : ${PARTS.join(" ∧ ")}`;

/** The first `done` steps are proved, and the others are left to `rest`. */
function draft(done: number, rest: string): string {
  const steps = PARTS.map((part, k) => `  have h${k} : ${part} := by ${k < done ? "omega" : rest}\n`);
  return `${PARTS_HEADER} := by\n${steps.join("")}  exact ⟨${PARTS.map((_, k) => `h${k}`).join(", ")}⟩`;
}

test("a proof is built with tools: a lemma alone, an edit, a look at the goal, and the lemma cited by name", async () => {
  const study = new Study(checker, PROBLEM);
  const { statuses, requests, calls } = await study.run({
    script: inTurn(
      call("check", { code: `\n-- First a closed form.\n${PROVED_CLOSED.replace("omega", "exact 0")}` }),
      call("edit", { old: "exact 0", new: "omega" }),
      call("check", { code: "constructor\n· sorry\n· sorry" }),
      call("try_tactics", {
        code: "constructor\n· sorry\n· sorry",
        tactics: ["rfl", "simp only [closed]", "simp only [closed]; omega"],
      }),
      FINISH,
    ),
  });
  expect([statuses.main, new Set(calls), calls.length]).toEqual(["proved", new Set(["proposer main"]), 5]);
  expect(requests[0]!.tools).toEqual(["check", "edit", "try_tactics", "search", "read", "evaluate", "compute"]);
  const [error, kept, holes, tried] = results(requests);
  expect(error).toMatch(/^Error at line 4/);
  expect(kept).toContain("Lean accepts `closed`");
  expect(holes).toMatch(/Line 2: open[^]*⊢ twice \(twice n\) % 4 = 0[^]*Line 3: open[^]*⊢ n ≤ twice n/);
  expect(tried).toMatch(/`rfl` fails[^]*leaves:[^]*2 \* \(2 \* n\)[^]*omega` closes/);
  for (const [index, { prompt }] of requests.slice(1).entries())
    expect(prompt.startsWith(requests[index]!.prompt)).toBe(true);
});

test.each([
  ["in a fence", call("check", { code: lean(`${PROVED_CLOSED}\n${MAIN} := by simp only [closed]; omega`) })],
  ["beside a call that only looks", call("evaluate", { term: "1" }, WHOLE)],
])("a proof is checked %s", async (_, answer) => {
  const { statuses, calls } = await new Study(checker, PROBLEM).run({ script: () => answer, models: { maxCalls: 1 } });
  expect([statuses.main, calls.length]).toEqual(["proved", 1]);
});

test("search, read, evaluate and automation answer, and a bad call is told what is wrong", async ({ skip }) => {
  skip(!(await checker.environment(source(PROBLEM))).methods.includes("ask"));
  const asked: [string, object | string, RegExp][] = [
    ["search", { query: "length append" }, /List\.length_append/],
    ["read", { name: "twice" }, /twice n \+ 2/],
    ["evaluate", { term: "twice 21" }, /^42/],
    ["evaluate", { term: "∀ n : Nat, n < twice n" }, /Counterexample: n = 0/],
    ["evaluate", { term: "by_elab pure default" }, /not allowed/],
    ["try_tactics", { tactics: ["run_tac pure ()"] }, /not allowed/],
    ["try_tactics", { tactics: [] }, /Automation is off/],
    ["edit", { old: "a", new: "b" }, /no earlier code/],
    ["check", { text: "rfl" }, /code/],
    ["check", '{"code": "rf', /not valid JSON/],
    ["shell", {}, /no tool shell/],
  ];
  const calls = asked.map(([name, args]) => ({ name, arguments: args }));
  const { requests } = await new Study(checker, PROBLEM).run({ script: inTurn({ text: "", calls }, WHOLE) });
  const answers = requests[1]!.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect(answers).toEqual(asked.map(([, , wanted]) => expect.stringMatching(wanted)));
});

test("lemmas that nothing uses and look-ups keep it going for a while, and then planning starts", async () => {
  const lookUps = Array.from({ length: 40 }, (_, n) => call("read", { name: `name${n}` }));
  const facts = Array.from({ length: 7 }, (_, n) => fact(n));
  const script = byGoal({ "proposer main": [...facts, ...lookUps], decomposer: WHOLE });
  const { calls, requests } = await new Study(checker, PROBLEM).run({ script, negationShare: 0 });
  expect(calls).toEqual([...Array(7 + 36).fill("proposer main"), "decomposer main"]);
  expect(requests.at(-1)!.prompt).toContain("theorem fact6 : twice 6 = 12  -- proved");
});

test.each([
  ["closing one hole", (nth: number) => draft(nth, "sorry"), "proposer"],
  ["mending one error", (nth: number) => draft(nth, "exact missing"), "proposer"],
  ["adding a comment", (nth: number) => `${"-- nearly\n".repeat(nth)}${draft(0, "sorry")}`, "decomposer"],
])("whether %s at each call keeps it going", async (_, codeAt, role) => {
  const { statuses, requests } = await new Study(checker, `${PARTS_HEADER} := sorry`).run({
    script: (request) =>
      call("check", { code: request.role === "proposer" ? codeAt(request.index) : draft(Infinity, "") }),
    negationShare: 0,
  });
  expect([statuses.parts, requests.at(-1)!.role]).toEqual(["proved", role]);
  expect(requests.length).toBeLessThanOrEqual(PARTS.length + 1);
});

test("a summary keeps the lemmas, the notes and the best code, and costs no call", async () => {
  const code = `${MAIN} := by\n  constructor\n  · exact best_so_far\n  · sorry`;
  const steps = [call("check", { code: PROVED_CLOSED }), call("check", { code }, "Let me think. ".repeat(2000))];
  const { statuses, requests } = await new Study(checker, PROBLEM).run({
    contextTokens: 6000,
    script: ({ index, prompt, messages }): Answer => {
      if (prompt.includes("has been shortened")) return FINISH;
      return messages.at(-1)!.content.includes("will be shortened")
        ? call("read", { name: "twice" }, "Use closed.")
        : steps[index]!;
    },
  });
  expect(statuses).toEqual({ main: "proved" });
  expect(requests.at(-1)!.messages).toHaveLength(2);
  expect(requests.at(-1)!.prompt).toMatch(/theorem closed.*-- proved[^]*Use closed\.[^]*best_so_far/);
});

test("a run that is killed goes on from the same prompt, with its code to edit", async () => {
  const study = new Study(checker, PROBLEM);
  const kill = new AbortController();
  const steps = [call("check", { code: PROVED_CLOSED }), call("check", { code: "simp only [closed]; rfl" })];
  const first = await study.run({ script: ({ index }) => steps[index] ?? (kill.abort(), "lost"), signal: kill.signal });
  const { statuses, requests } = await study.run({
    script: () => call("edit", { old: "rfl", new: "omega" }),
    resume: true,
  });
  expect(requests.map(({ prompt }) => prompt)).toEqual([first.requests[2]!.prompt]);
  expect(statuses).toEqual({ main: "proved" });
});

test("an endpoint that refuses tools is served in text", async () => {
  const refusal = { status: 400, error: { message: "this model does not support tools" } };
  const { statuses, requests } = await new Study(checker, PROBLEM).run({
    script: ({ tools }) => (tools.length > 0 ? refusal : WHOLE),
  });
  expect([statuses.main, requests.length]).toEqual(["proved", 2]);
  expect(requests[1]!.prompt).toContain("fenced `lean` block");
});

test("when a long conversation has become too dear, a short one starts with what is left", async () => {
  const { statuses, requests } = await new Study(checker, PROBLEM).run({
    script: inTurn(`${"Let me think. ".repeat(4000)}\n${WRONG}`, WHOLE),
    models: { price: [50, 1], budget: 1 },
  });
  expect([statuses.main, requests.map(({ messages }) => messages.length)]).toEqual(["proved", [2, 2]]);
  expect(requests[1]!.prompt).toMatch(/Budget left: \$0\.\d\d/);
});

test("an unclosed fence is named", async () => {
  const { requests } = await new Study(checker, PROBLEM).run({
    script: inTurn("```lean\nconstructor\nThat is all.", WHOLE),
  });
  expect(results(requests)[0]).toContain("no closing fence");
});

test.each([
  "theorem strict : ¬ ∀ n : Nat, n < twice n := fun h => absurd (h 0) (by decide)",
  "theorem counterexample : ∃ k : Nat, ¬ k < twice k := ⟨0, by decide⟩",
])("a right proof of the negation is a disproof: %s", async (code) => {
  const study = new Study(checker, `${TWICE}\ntheorem strict (n : Nat) : n < twice n := sorry`);
  expect(await study.run({ script: () => lean(code) })).toMatchObject({
    statuses: { strict: "disproved" },
    calls: { length: 1 },
  });
});

const REPLIES = join(ROOT, "test/cases/replies");
const read = (name: string) => readFileSync(join(REPLIES, name), "utf8");

test.each(readdirSync(REPLIES).filter((name) => name.endsWith(".md")))("%s proves at the first call", async (name) => {
  const { statuses, calls } = await new Study(checker, read("problem.lean")).run({ script: () => read(name) });
  expect([statuses, calls.length]).toEqual([{ t: "proved" }, 1]);
});
