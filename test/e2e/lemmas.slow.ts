import { existsSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { inForm } from "../support/modules.ts";
import { lean } from "../support/scripted-model.ts";
import { workspace } from "../support/system.ts";
import { scripted } from "./scene.ts";

const TWICE = "theorem total_twice (n : Nat) : 2 * total n = n * (n + 1) := by\n  induction n <;> grind [total]";
const file = (text: string) => inForm(`import Lib.Defs\n\nnamespace Sums\nopen Nat\n\n${text}\n\nend Sums\n`);

const project = () =>
  workspace({
    "lakefile.toml": 'name = "lib"\ndefaultTargets = ["Lib"]\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n',
    "Lib/Defs.lean": inForm("def total : Nat → Nat\n  | 0 => 0\n  | n + 1 => total n + (n + 1)\n"),
    "Lib/A.lean": file("theorem a (n : Nat) : 2 * total n ≤ n * (n + 1) := sorry"),
    "Lib/B.lean": file("def dbl (n : Nat) := 2 * n\n\ntheorem b (n : Nat) : n * (n + 1) ≤ dbl (total n) := sorry"),
  });

const REPLIES: Record<string, string> = {
  "Sums.a": `/-- Gauss. -/\n${TWICE}\ntheorem a (n : Nat) : 2 * total n ≤ n * (n + 1) := Nat.le_of_eq (total_twice n)`,
  "Sums.b": `${TWICE.replace("total_twice", "gauss_sum")}
def square (n : Nat) := n * n
theorem dbl_total (n : Nat) : dbl (total n) = square n + n := by
  rw [dbl, gauss_sum, square, Nat.mul_succ]
theorem b (n : Nat) : n * (n + 1) ≤ dbl (total n) := by
  rw [dbl_total, square, Nat.mul_succ]
  exact Nat.le_refl _`,
};

test.each([
  ["in place", ["--in-place"], ""],
  ["beside the solved copies", [], "runs/solved/"],
])("lemmas go to one module %s, each once, and a later run adds to it", async (_, flags, folder) => {
  const space = project();
  const model = await scripted(({ goal }) => lean(REPLIES[goal]!));
  for (const name of ["A", "B"]) {
    const { targets, stderr } = await space.prove([
      `Lib/${name}.lean`,
      "--lemmas",
      "Lib.Theory",
      ...flags,
      ...model.flags,
    ]);
    expect(targets).toMatchObject([{ status: "proved", solution: `${folder}Lib/${name}.lean` }]);
    expect(stderr).toContain(`The lemmas are in ${folder}Lib/Theory.lean`);
  }

  const declared = (name: string) => space.read(`${folder}Lib/${name}.lean`).match(/^(private )?(theorem|def) \w+/gm);
  expect(declared("Theory")).toEqual(["theorem total_twice", "def square"]);
  expect(space.read(`${folder}Lib/Theory.lean`)).toContain("/-- Gauss. -/");
  expect(declared("A")).toEqual(["theorem a"]);
  expect(declared("B")).toEqual(["def dbl", "private theorem dbl_total", "theorem b"]);
  expect(existsSync(space.path("Lib/Theory.lean"))).toBe(folder === "");
  if (folder)
    for (const name of ["Theory", "A", "B"]) space.write(`Lib/${name}.lean`, space.read(`${folder}Lib/${name}.lean`));
  expect((await execa("lake", ["build"], { cwd: space.dir })).stdout).not.toContain("warning");
});

test("lemmas stay in their file if importing the module would change what the file says", async () => {
  const space = project();
  space.write("Lib/Theory.lean", inForm("instance : Inhabited Nat := ⟨7⟩\n"));
  space.write("Lib/A.lean", `${space.read("Lib/A.lean")}def start : Nat := default\n`);
  const model = await scripted(({ goal }) => lean(REPLIES[goal]!));
  const { statuses, stderr } = await space.prove([
    "Lib/A.lean",
    "--lemmas",
    "Lib.Theory",
    "--in-place",
    ...model.flags,
  ]);
  expect([statuses, stderr]).toEqual([
    { "Sums.a": "proved" },
    expect.stringMatching(/stay in their files.*`start` no longer/),
  ]);
  expect(space.read("Lib/A.lean")).toContain("private theorem total_twice");
  expect(space.read("Lib/Theory.lean")).not.toContain("theorem");
});

test.each([
  ["Other.Theory", "is in no library"],
  ["../Theory", "expected the name of a module"],
  ["Lib.A", "a file with holes"],
])("--lemmas %s is refused", async (name, message) => {
  const refused = await project().run(["Lib/A.lean", "--lemmas", name]);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});
