import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Audit } from "../../src/audit/audit.ts";
import { Workspace } from "../support/cli.ts";
import { inForm } from "../support/modules.ts";
import { lean, type Script, startScriptedModel } from "../support/scripted-model.ts";

const STATEMENTS = readFileSync(new URL("statements.lean", import.meta.url), "utf8");
const space = new Workspace({ "s.lean": inForm(STATEMENTS) });
afterAll(() => space.remove());

async function audit(...args: string[]) {
  const { exitCode, stdout, stderr } = await space.run(["audit", ...args, "--json", "--jobs", "1"]);
  const { targets, errors } = JSON.parse(stdout) as Audit;
  return { exitCode, stderr, errors, of: Object.fromEntries(targets.map(({ name, findings }) => [name, findings])) };
}

async function withModel<Result>(script: Script, use: (flags: string[]) => Promise<Result>) {
  const model = await startScriptedModel(script);
  const result = await use(["--model", "m", "--base-url", model.url, "--price", "1,10"]).finally(() => model.close());
  return { ...result, model };
}

describe.skipIf(process.env.PROVE_CHECKER === "core")("the audit", () => {
  let free: Awaited<ReturnType<typeof audit>>;
  beforeAll(async () => void (free = await audit("s.lean", "--strict")));

  test.each([
    ["truncated", "counterexample", true, "false at `n = 0`"],
    ["truncated", "junk-value", false, /`n - 1`.*`n = 0`/],
    ["far", "junk-value", false, /`a - b`.*`a = 0, b = 101`/],
    ["no_hole", "junk-value", false, /`a \/ b` divides by zero.*`b = 0`/],
    ["in_definition", "junk-value", false, /`k - 1` in `pairs`.*`k = 0`/],
    ["cast_late", "junk-value", false, /before the cast, at `n = 1`/],
    ["auto_bound", "auto-bound", false, "`m`"],
    ["vacuous", "contradictory-hypotheses", true, "contradict each other"],
    ["vacuous_at_zero", "contradictory-hypotheses", true, "`n = 0`"],
    ["exists_implies", "exists-implication", false, "`∃ n, n < 5 → …`"],
    ["cubes", "trivial-witness", true, "`a = 0, b = 0, c = 0`"],
    ["ignores", "unused-binder", false, "`m`"],
    ["unbracketed", "unused-binder", false, "`n * n = 49` stands under `∀ i`"],
    ["twice", "repeated-hypothesis", false, "`0 < a`"],
    ["empty_type", "counterexample", true, "α = Empty"],
    ["constant", "counterexample", true, "`f = fun _ => 0`"],
    ["not_computable", "counterexample", true, "`k = 0`"],
    ["question", "counterexample", true, "what it asks about is false at `k = 0`"],
    ["no_answer", "counterexample", true, "false"],
    ["no_indices", "counterexample", true, "`n = 0"],
    ["empty_range", "trivial-witness", true, "`k = 0`"],
    ["selects", "forall-conjunction", false, "`∀ a, a ≠ 0 ∧ …`"],
    ["takes_in", "unused-binder", false, "`pairs 4 = 6` stands under `∃ n`"],
    ["negated", "quantifier-order", false, "claims its premise of every `n`"],
    ["own_constant", "quantifier-order", false, "`C` is chosen after `x`"],
    ["exchanged", "swapped-arguments", false, "`Fits n k` in `Roomy`"],
    ["small_or_none", "counterexample", true, "false at `k = 0`, for any `f`"],
    ["unsaid", "docstring", false, '"coprime"'],
    ["computed", "counterexample", true, "`n = 7`"],
    ["given", "counterexample", true, "`xs = [4, 9]`"],
    ["by_cases", "junk-value", false, "`n - 1`"],
    ["no_constant", "lost-constant", false, /`C \* n`.*`n = 0`/],
    ["apart", "unused-binder", false, "`f`"],
    ["any_type", "quantifier-order", false, "`∃ V` may be meant"],
    ["unbounded_below", "docstring", false, "`3 ≤ k`, at `k = 0`"],
    ["mistyped", "docstring", false, "has 41 and not 14"],
  ])("finds in %s a %s", (name, kind, certain, words) => {
    const message = typeof words === "string" ? expect.stringContaining(words) : expect.stringMatching(words);
    expect(free.of[name]).toContainEqual({ kind, certain, message });
  });

  test("is silent on sound statements, and takes no evidence from a hole", () => {
    const guarded = ["guarded", "guarded_later", "guarded_by_cases"];
    const meant = ["said", "floored", "one_constant", "first_value", "bounded_below", "from_some_point", "two_answers"];
    for (const name of [...guarded, ...meant, "gauss", "integers", "meant_to_clash", "unbounded", "only_by_a_hole"])
      expect(free.of[name], name).toEqual([]);
  });

  test("lists at a glance only what the whole audit finds too", async () => {
    const { targets } = await space.prove(["s.lean", "--list", "--jobs", "1", "--db", "l.db"]);
    const listed = Object.fromEntries(targets.map(({ name, warnings }) => [name, warnings]));
    expect(listed.truncated).toEqual([expect.stringMatching(/`n - 1`.*`n = 0`/)]);
    expect(listed.exists_implies).toEqual([expect.stringContaining("`∃ n, n < 5 → …`")]);
    for (const [name, findings] of Object.entries(free.of))
      expect(findings.map(({ message }) => message)).toEqual(expect.arrayContaining(listed[name] ?? []));
  });

  test("names what it could not read, and fails under --strict", () => {
    expect(free.errors).toEqual([{ file: "s.lean", message: expect.stringContaining("OfNat String 3") }]);
    expect(free.exitCode).toBe(1);
  });

  test("has a model compare docstrings, and is certain only of a proof that passes the gate and Lean", async () => {
    const theorem = (name: string, claim: string) =>
      `/-- The words of ${name}. -/\ntheorem ${name} ${claim} := sorry\n`;
    const wrong = ["mended", "cheating", "circular"].map((name) => theorem(name, "(n : Nat) : n * n ≠ 1369")).join("");
    const sound = theorem("mended.sound", "(α : Type u) (xs : List α) : twice xs.length ≠ 3");
    const text = `${wrong}/-- Its double. -/\ndef twice (n : Nat) : Int := n + n\n${sound}`;
    space.write("d.lean", inForm(`${text}theorem bare : 1 = 1 := rfl\n`));
    const doubt = (code: string) => `DOUBT: it fails at 37.\nPROVES: negation\n${lean(code)}`;
    const script: Script = ({ goal, messages }) =>
      ({
        mended: `DOUBT: a sign.\n${doubt(messages.length > 2 ? "intro h\nexact h 37 (by decide +kernel)" : "simp")}`,
        cheating: doubt("intro h\nexact h 37 (by native_decide)"),
        circular: doubt("intro h\nexact mended 37 rfl"),
      })[goal] ?? "DOUBT: none";
    const { of, exitCode, model } = await withModel(script, (flags) => audit("d.lean", ...flags));

    expect(of.mended).toEqual([
      { kind: "counterexample", certain: true, message: expect.stringContaining("at 37") },
      { kind: "docstring", certain: false, message: "a model says: a sign." },
    ]);
    for (const name of ["cheating", "circular"])
      expect(of[name]).toMatchObject([{ kind: "docstring", certain: false }]);
    expect([of["mended.sound"], of.bare, exitCode]).toEqual([[], [], 0]);
    const asked = (name: string) => model.requests.filter(({ goal }) => goal === name).map(({ prompt }) => prompt);
    const [prompt] = asked("mended.sound");
    expect(prompt).toMatch(
      /Its double[^]*def twice \(n : Nat\) : Int :=\s+\(↑n : Int\)[^]*words of mended\.[^]*to review/,
    );
    expect(prompt).toContain("the universes (u)");
    expect(prompt).not.toContain("circular");
    expect(asked("cheating")[1]).toContain("is not allowed");
    expect(asked("circular")[1]).toContain("rests on `mended`");
    expect(space.sql("SELECT role, calls, cost_usd FROM run_costs")).toEqual([
      { role: "auditor", calls: 7, cost_usd: expect.closeTo(model.billedUsd({ input: 1, output: 10 })) },
    ]);
    // Its rows pay for the calls, and are no targets of the project.
    expect((await space.run(["show", "circular"])).stderr).toContain("No target or lemma is named circular");
    const listed = await space.prove(["d.lean", "--list", "--theorem", "mended"]);
    expect(listed.targets).toMatchObject([{ status: "open", warnings: of.mended!.map(({ message }) => message) }]);
  });

  test("keeps a model within the budget", async () => {
    const script = () => ({ text: "DOUBT: none", usage: { output: 4000 } });
    const { stderr, model } = await withModel(script, (flags) =>
      audit("d.lean", ...flags, "--budget", "0.1", "--db", "b.db"),
    );
    expect(model.billedUsd({ input: 1, output: 10 })).toBeLessThanOrEqual(0.1);
    expect(stderr).toMatch(/no opinion on \d statements? \(--budget\)/);
  });

  test("makes a run pay last for a target with a certain finding, and refutes what cannot be evaluated", async () => {
    const [, least] = STATEMENTS.split("\n\n");
    const text = `${least}\ntheorem wrong (k : Nat) : 0 < least (· < k) + k := sorry\ntheorem right (n : Nat) : n ≤ n * n := sorry\n`;
    space.write("r.lean", inForm(text));
    const paid = await withModel(
      () => "No.",
      (flags) =>
        space.prove(["r.lean", ...flags, "--no-auto", "--max-calls", "1", "--concurrency", "1", "--jobs", "1"]),
    );
    expect(paid.model.requests.map(({ goal }) => goal)).toEqual(["right", "wrong"]);
    expect(paid.targets[0]!.warnings).toEqual(["it is false at `k = 0`"]);

    const { targets } = await space.prove(["r.lean", "--theorem", "wrong", "--jobs", "1"]);
    expect(targets).toMatchObject([{ status: "disproved", reason: "Counterexample: k = 0" }]);
  });
});
