import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { folderWith, PATIENTLY } from "../support/system.ts";

const THEOREM = "theorem twice (n : Nat) : n + n = 2 * n := by\n  sorry\n";
const RENAMED = "\ndef uses := Lean.renamedInThisRelease\n";

/** The program with one Lean module changed, as if Lean had changed under it. */
function programWith(module: string, change: (text: string) => string, env = {}, problem = THEOREM) {
  const folder = folderWith({ "work/A.lean": problem });
  for (const part of ["package.json", "dist", "lean-project/Prove", "src/model/prices/table.json"])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  const file = join(folder, "lean-project/Prove", `${module}.lean`);
  writeFileSync(file, change(readFileSync(file, "utf8")));
  const options = { cwd: join(folder, "work"), env: { PROVE_MODEL: "", ...env }, reject: false };
  return (...args: string[]) => execa(process.execPath, [join(folder, "dist/cli/main.js"), ...args], options);
}

test("an optional module that does not build is left out, and the run still proves its theorem", async () => {
  const prove = programWith("Mappings", (text) => text + RENAMED);
  const { stdout, stderr } = await prove("A.lean", "--checker", "auto", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ run: { checker: "partial" }, targets: [{ status: "proved" }] });
  expect(stderr).toMatch(/Left out with Lean 4.*Prove.Mappings/);
  expect((await prove("doctor", "--checker", "auto")).stdout).toMatch(
    /Left out +Prove.Mappings: .*renamedInThisRelease/,
  );
});

test("a first start proves an easy theorem while the checker is being built, and the whole checker gets the others", async () => {
  const go = join(folderWith({}), "go");
  const waits = `\n#eval show IO Unit from do while !(← System.FilePath.pathExists "${go}") do IO.sleep 50\n`;
  const sum = "def sum : Nat → Nat\n  | 0 => 0\n  | n + 1 => sum n + 2 * n + 1\n";
  const hard = `${sum}theorem hard : (∀ n, sum n = n * n) ∧ ∃ k, k * k = 1369 := sorry\n`;
  const running = programWith("Mappings", (text) => text + waits, {}, THEOREM + hard)("A.lean", "--checker", "auto");
  let early = "";
  running.stdout.on("data", (text) => (early += text));
  await expect.poll(() => early, PATIENTLY).toMatch(/proved +twice/);
  expect(early).not.toContain("hard");
  writeFileSync(go, "");
  const { stdout } = await running;
  expect(stdout.match(/^\w+ +(twice|hard)/gm)?.map((line) => line.split(/ +/))).toEqual([
    ["proved", "twice"],
    ["proved", "hard"],
  ]);
  expect(stdout).toContain("Run 1: 2 proved");
});

test("with no C compiler, `lean` interprets the whole checker", async () => {
  const prove = programWith("Mappings", (text) => `${text}-- A build of its own.\n`, { LEAN_CC: "false" });
  const { stdout } = await prove("A.lean", "--checker", "auto", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ run: { checker: "full" }, targets: [{ status: "proved" }] });
});

test("a rule of the gate that has stopped matching fails the build", async () => {
  const prove = programWith("Gate/Trials", (text) => text.replace('"run_tac pure ()"', '"run_tactic pure ()"'));
  const { exitCode, stderr } = await prove("A.lean", "--checker", "core");
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/does not build with Lean 4.*rules do not fit this Lean.*run_tactic/);
});

const CREDULOUS_JUDGE = `import Prove.Channel
import Prove.Job
def Prove.importPlainly := ()
open Lean in
def Prove.serveVerdicts (_load : Unit) : IO Unit := listen fun method params _ => do
  if method == "boot" then return Json.mkObj []
  let { claims, .. } : Claims ← field params "claims"
  let verdicts := claims.map fun claim => json% {target: $(claim.target), status: "proved", axioms: [], assumes: []}
  return json% {faults: [], verdicts: $verdicts}`;

test.each([
  ["does not build", (text: string) => text + RENAMED, /does not build with Lean 4.*renamedInThisRelease/],
  ["accepts everything", () => CREDULOUS_JUDGE, /fails its self-test with Lean 4.*false_proof/],
])("with a judge that %s, nothing is spent or reported as proved", async (_, change, message) => {
  const model = await startScriptedModel(() => "```lean\nby omega\n```");
  onTestFinished(() => model.close());
  const flags = ["--checker", "core", "--no-auto", "--model", "scripted", "--base-url", model.url, "--json"];
  const { exitCode, stdout, stderr } = await programWith("Judge", change)("A.lean", ...flags);
  expect({ exitCode, stdout, requests: model.requests }).toEqual({ exitCode: 2, stdout: "", requests: [] });
  expect(stderr).toMatch(message);
});
