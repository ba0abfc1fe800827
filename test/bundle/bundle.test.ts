import { existsSync } from "node:fs";
import { execa } from "execa";
import LZString from "lz-string";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Bundle } from "../../src/bundle/bundle.ts";
import { patchFor } from "../../src/bundle/patch.ts";
import type { Target } from "../../src/lean/protocol.ts";
import { Workspace } from "../support/cli.ts";
import { lean, startScriptedModel } from "../support/scripted-model.ts";

const DEFS = `/- Copyright 2027 Somebody. -/
namespace Other
def unrelated := 7
end Other

namespace Shapes
open Other
structure Box where
  side : Nat
instance : CoeFun Box (fun _ => Nat → Nat) := ⟨fun box n => box.side * n⟩
private def square (n : Nat) := n * n
def Box.area (box : Box) := square box.side
notation "‖" box "‖" => Box.area box
theorem area_eq (box : Box) : ‖box‖ = box.side * box.side := sorry
macro "answer(" value:term ")" : term => pure value
opaque Lucky : Nat → Prop
macro_rules | \`($a <<< $b) => \`($a >>> $b)
def shifted (n : Nat) : Nat := n <<< 1
`;

const GOALS = `import Lib.Defs
open Shapes
section
variable (box : Box)
def spare := 3
/-- The area is the side times itself. -/
theorem across : ‖box‖ = box box.side := sorry
end
theorem wrong : ∀ n : Nat, ‖⟨n⟩‖ ≠ 0 := sorry
theorem misread : shifted 0 = 0 := sorry
theorem granted : Lucky 1 := sorry
theorem resting : Lucky 1 ∧ 1 + 1 = answer(sorry) := sorry
`;

const PROOFS: Record<string, string> = {
  "Shapes.area_eq": "rfl",
  misread: "rfl",
  across: "exact area_eq box",
  wrong: "theorem wrong.disproof : ¬ ∀ n : Nat, ‖⟨n⟩‖ ≠ 0 := fun h => h 0 rfl",
  resting: "theorem resting : Lucky 1 ∧ 1 + 1 = answer(2) := ⟨granted, rfl⟩",
};

describe.skipIf(process.env.PROVE_CHECKER === "core")("a bundle", () => {
  const space = new Workspace({
    "lakefile.toml":
      'name = "lib"\n[leanOptions]\nautoImplicit = false\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n',
    "Lib/Defs.lean": DEFS,
    "Lib/Goals.lean": GOALS,
  });
  afterAll(() => space.remove());
  beforeAll(async () => {
    const model = await startScriptedModel(({ goal, prompt }) =>
      lean(PROOFS[goal] ?? (prompt.includes("theorem resting") ? PROOFS.resting! : "skip")),
    );
    const flags = ["--model", "scripted", "--base-url", model.url, "--price", "1,10", "--max-calls", "2"];
    const { statuses } = await space
      .prove(["Lib", ...flags, "--no-auto", "--no-tidy", "--strategy", "direct", "--jobs", "1"])
      .finally(() => model.close());
    expect(statuses).toMatchObject({ across: "proved", wrong: "disproved", resting: "conditional" });
  });

  async function bundle(name: string) {
    const { stdout, stderr } = await space.run(["bundle", name, "--out", name, "--json"]);
    if (!stdout) expect.fail(stderr);
    const read = (file: string) => space.read(`${name}/${file}`);
    const config = JSON.parse(read("config.json")) as Record<string, string[]>;
    return {
      ...(JSON.parse(stdout) as Bundle),
      config,
      challenge: read("Challenge.lean"),
      solution: read("Solution.lean"),
      readme: read("README.md"),
    };
  }

  test("has what the statement needs of other modules and no more, builds alone, and says how it came about", async () => {
    const { challenge, solution, readme, config } = await bundle("across");
    expect(challenge).toMatch(/Copyright 2027[^]*structure Box[^]*\ndef square[^]*theorem across[^]*sorry/);
    expect(challenge).not.toMatch(/import|unrelated|spare|area_eq|Lucky/);
    expect(solution).toMatch(/theorem area_eq[^]*theorem across/);
    expect(solution).not.toContain("sorry");
    expect(config.theorem_names).toEqual(["across"]);
    const { stdout } = await execa("lake", ["build"], { cwd: space.path("across") });
    expect(stdout.match(/^warning: \w+/gm)).toEqual(["warning: Challenge"]);

    expect(readme).toMatch(/The area is the side[^]*- scripted: \d calls?, \$0\.\d+/);
    const [, code] = /#codez=([^)]+)/.exec(readme)!;
    expect(LZString.decompressFromBase64(decodeURIComponent(code!))).toBe(solution);
  });

  test("states an answer, a negation, and what a conditional result assumes", async () => {
    const wrong = await bundle("wrong");
    expect(wrong.config.theorem_names).toEqual(["wrong.disproof"]);
    expect(wrong.solution).not.toContain("sorry");

    const resting = await bundle("resting");
    expect([resting.assumes, resting.config.permitted_axioms!.at(-1)]).toEqual([["granted"], "granted"]);
    expect(resting.challenge).toMatch(/axiom granted : Lucky 1\s+theorem resting : Lucky 1 ∧ 1 \+ 1 = 2 := by/);
    expect(resting.readme).toContain("It assumes `granted`");
  });

  test("is refused by the judge if a definition compiles to something else outside the project", async () => {
    const { exitCode, stderr } = await space.run(["bundle", "misread", "--out", "none"]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("Shapes.shifted means something else there")]);
  });

  test("is refused for an open target, and for a proof that the project has left behind", async () => {
    const open = await space.run(["bundle", "granted", "--out", "none"]);
    expect([open.exitCode, open.stderr]).toEqual([2, expect.stringContaining("has no proof or disproof")]);

    space.write("Lib/Defs.lean", DEFS.replace("n * n", "n * n + 1"));
    const stale = await space.run(["bundle", "wrong", "--out", "none"]);
    expect([stale.exitCode, stale.stderr]).toEqual([1, expect.stringContaining("does not hold")]);
    expect(existsSync(space.path("none"))).toBe(false);
  });
});

test.each([
  [1, [], ["+@[category research solved, AMS 5]", "+theorem t : answer(True) ↔ P := by", "+  trivial"]],
  [
    51,
    [],
    [
      "+@[category research solved, AMS 5,",
      '+  formal_proof using lean4 at "URL"]',
      "+theorem t : answer(True) ↔ P := sorry",
    ],
  ],
  [
    1,
    ["rh"],
    [
      "+@[category research open, AMS 5,",
      '+  conditional formal_proof using lean4 at "URL" assuming rh]',
      "+theorem t : answer(True) ↔ P := sorry",
    ],
  ],
])("formal-conjectures gets a patch for a proof of %d lines that assumes %j", (lines, assumes, added) => {
  const attributes = "@[category research open, AMS 5]";
  const text = `/-- Is ℕ so? -/\n${attributes}\ntheorem t : answer(sorry) ↔ P := sorry\n`;
  const bytes = Buffer.from(text);
  const end = bytes.length - 1;
  const target = { name: "t", attributes, start: 0, end, slots: [{ id: "t#1", owner: "t" }] } as Target;
  const edits = [
    { start: bytes.indexOf("sorry"), end, text: `True) ↔ P := by${"\n  trivial".repeat(lines)}`, target: "t" },
  ];
  const finding = { target: "t", kind: "proof" as const, text: "", answers: { "t#1": "True" }, assumed: [] };
  const { diff } = patchFor({ path: "T.lean", text, target, finding, edits, assumes })!;
  expect(diff!.match(/^\+(?!\+).*/gm)).toEqual(added);
});
