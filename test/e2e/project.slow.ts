/** Verdicts are about the project as it is on disk, and what is written builds in it. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, type Workspace } from "../support/cli.ts";
import { lean } from "../support/scripted-model.ts";
import { workspace } from "../support/system.ts";
import { gate, scripted } from "./scene.ts";

const lakefile = (settings = "") =>
  `name = "lib"\ndefaultTargets = ["Lib"]\n${settings}\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n`;
const build = async (space: Workspace, env = {}) => (await execa("lake", ["build"], { cwd: space.dir, env })).stdout;
const FREE = ["--jobs", "1", "--timeout", "10m"];

const aboutK = () =>
  workspace({
    "lakefile.toml": lakefile(),
    "Lib/Defs.lean": "def k := 1\n",
    "Lib/Goal.lean": "import Lib.Defs\ntheorem one : k = 1 := sorry\ntheorem two : k = 2 := sorry\n",
  });

test.each([
  ["while the model thinks", "one"],
  ["after a proof was written", "two"],
])("a run's verdicts are about an import that is changed %s", async (_, held) => {
  const space = aboutK();
  const reply = gate();
  const model = await scripted(async ({ goal }) => {
    if (held === "one" || goal === held) await reply.pass();
    return lean("by decide");
  });
  const running = space.prove(["Lib/Goal.lean", "--in-place", "--strict", "--max-calls", "3", ...model.flags]);
  await reply.reached;
  if (held === "two") await expect.poll(() => space.read("Lib/Goal.lean"), { timeout: 300_000 }).toMatch("decide");
  space.write("Lib/Defs.lean", "def k := 2\n");
  if (held === "one") await build(space);
  reply.open();

  expect(await running).toMatchObject({ exitCode: 1, statuses: { one: "open", two: "proved" } });
  expect(space.read("Lib/Goal.lean")).toMatch(/k = 1 := sorry\n.*k = 2 := by decide/);
  expect(space.sql("SELECT name FROM targets WHERE status = 'proved'")).toEqual([{ name: "two" }]);
});

test("an agent's verdicts are about the imports as they are", async () => {
  const space = aboutK();
  const client = new Client({ name: "test", version: "0" });
  const env = process.env as Record<string, string>;
  const server = { command: join(ROOT, "prove"), args: ["mcp", "--jobs", "1"], cwd: space.dir, env };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const check = async (theorem: string) => {
    const call = { name: "check", arguments: { file: "Lib/Goal.lean", theorem, code: "by decide" } };
    return JSON.stringify((await client.callTool(call, undefined, { timeout: 600_000 })).content);
  };

  expect(await check("one")).toContain("one: proved");
  space.write("Lib/Defs.lean", "def k := (\n");
  expect(await check("one")).toContain("could not build");
  space.write("Lib/Defs.lean", "def k := 2\n");
  expect(await check("one")).not.toContain("one: proved");
  expect(await check("two")).toContain("two: proved");
});

test("an input that is edited during the run is not overwritten, and its verdicts are about the new text", async () => {
  const text = (k: number) => `def k := ${k}\ntheorem small : k < 9 := sorry\ntheorem one : k = 1 := sorry\n`;
  const space = workspace({ "a.lean": text(1) });
  const reply = gate();
  const model = await scripted(() => reply.pass().then(() => lean("by decide")));
  const running = space.prove(["a.lean", "--in-place", "--max-calls", "2", ...model.flags]);
  await reply.reached;
  space.write("a.lean", text(2));
  reply.open();

  const { targets, stderr } = await running;
  expect(targets).toMatchObject([{ status: "proved", solution: "runs/solved/a.lean" }, { status: "open" }]);
  expect(stderr).toContain("a.lean changed during the run");
  expect(space.read("a.lean")).toBe(text(2));
  expect(space.read("runs/solved/a.lean")).toContain("def k := 2");
});

test.each([
  ["plain files", "", "import", ""],
  ["modules", "module\n", "public import", "@[expose] public section\n"],
])("our helpers reach neither an importer nor the text below, in %s", async (_, module, imports, section) => {
  const file = (name: string) => `${module}${section}theorem ${name} : ∃ k : Nat, k * k = 49 := sorry
def ${name}_start : Nat := default
`;
  const space = workspace({
    "lakefile.toml": lakefile(),
    "Lib/A.lean": file("a"),
    "Lib/B.lean": file("b"),
    "Lib/All.lean": `${module}${imports} Lib.A\n${imports} Lib.B
theorem step : n + 0 = n := rfl
example : 1 + 0 = 1 ∧ a_start = 0 ∧ default = 0 := ⟨step, rfl, rfl⟩
`,
  });
  const model = await scripted(({ goal }) =>
    lean(`def n : Nat := 7
instance seven : Inhabited Nat := ⟨n⟩
theorem step : (default : Nat) * default = 49 := by decide
theorem ${goal} : ∃ k : Nat, k * k = 49 := ⟨default, step⟩`),
  );
  const { targets } = await space.prove(["Lib/A.lean", "Lib/B.lean", "--in-place", "--no-tidy", ...model.flags]);
  expect(targets).toMatchObject(["A", "B"].map((name) => ({ status: "proved", solution: `Lib/${name}.lean` })));
  expect(await build(space)).not.toContain("warning");
});

test("a file is not solved in place if that breaks an importer, unless the importer is broken anyway", async () => {
  const original = "theorem a : 1 < 2 := sorry\n";
  const space = workspace({
    "lakefile.toml": lakefile(),
    "Lib/A.lean": original,
    "Lib/Between.lean": "import Lib.A\n",
    "Lib/Broken.lean": "import Lib.A\nexample : False := trivial\n",
    "Lib/Watch.lean":
      "import Lib.Between\n/-- info: 'a' depends on axioms: [sorryAx] -/\n#guard_msgs in #print axioms a\n",
  });
  const { targets, stderr } = await space.prove(["Lib/A.lean", "--in-place", ...FREE]);
  expect(targets).toMatchObject([{ status: "proved", solution: "runs/solved/Lib/A.lean" }]);
  expect(stderr).toMatch(/would break a file that imports it \(Lib\/Watch.lean:3/);
  expect(space.read("Lib/A.lean")).toBe(original);

  rmSync(space.path("Lib/Watch.lean"));
  expect((await space.prove(["Lib/A.lean", "--in-place", ...FREE])).targets).toMatchObject([
    { status: "proved", solution: "Lib/A.lean" },
  ]);
});

const TAGS = `import Lean
open Lean Elab Command
syntax (name := category) "category" ident+ : attr
syntax (name := AMS) "AMS" num+ : attr
initialize [\`category, \`AMS].forM fun name =>
  registerBuiltinAttribute { ref := name, name, descr := "", add := fun _ _ _ => pure () }
initialize addLinter { run := fun command => do
  let has (kind : Name) := (command.find? (·.isOfKind kind)).isSome
  if has \`\`Parser.Command.theorem && !(has \`category && has \`AMS) then logWarning "a tag is missing" }
`;

test.each([[[]], [["--no-tidy"]]])("what is written passes the project's linters as errors, with %j", async (flags) => {
  const space = workspace({
    "lakefile.toml": lakefile("[leanOptions]\nwarningAsError = true\nwarn.sorry = false"),
    "Lib/Tags.lean": TAGS,
    "Lib/A.lean": `import Lib.Tags
/-- Its hypothesis is idle. -/
@[category textbook, AMS 5 11]
theorem a (n : Nat) (h : 0 < n) : n ≤ n * n + 0 * n := by
  sorry
`,
  });
  const model = await scripted(() =>
    lean(`/-- Squares are large. -/
theorem le_square (n : Nat) (idle : True) : n ≤ n * n := by
  cases n
  · decide
  · exact Nat.le_mul_self _
theorem a (n : Nat) (h : 0 < n) : n ≤ n * n + 0 * n := by
  simp [le_square n trivial, Nat.mul_comm 3 4]`),
  );
  const { statuses } = await space.prove(["Lib/A.lean", "--in-place", "--max-calls", "1", ...flags, ...model.flags]);
  expect(statuses).toEqual({ a: "proved" });
  expect(await build(space)).not.toContain("warning");
  if (flags.length > 0) expect(space.read("Lib/A.lean")).toContain("-/\n@[category API, AMS 5 11]\nprivate theorem");
});

test("a project that was built with Lake's artifact cache loads", async () => {
  const space = aboutK();
  space.write("lakefile.toml", lakefile("enableArtifactCache = true"));
  const env = { LAKE_CACHE_DIR: space.path(".cache") };
  await build(space, env);
  rmSync(space.path(".lake"), { recursive: true });
  await build(space, env);
  expect(existsSync(space.path(".lake/build/lib/lean/Lib/Defs.olean"))).toBe(false);
  const { statuses } = await space.prove(["Lib/Goal.lean", ...FREE], { env });
  expect(statuses).toEqual({ one: "proved", two: "disproved" });
});

test("a module's prompt has the source and the docstring of an imported definition", async () => {
  const space = workspace({
    "lakefile.toml": lakefile('srcDir = "src"'),
    "src/Lib/Defs.lean": "module\n/-- Twice a number. -/\n@[expose] public def dbl (n : Nat) := n + n -- \n",
    "src/Lib/Goal.lean": "module\nimport Lib.Defs\ntheorem t : dbl 2 = 4 := sorry\n",
  });
  const model = await scripted(() => lean("by decide"));
  expect((await space.prove(["src/Lib/Goal.lean", ...model.flags])).statuses).toEqual({ t: "proved" });
  expect(model.requests[0]!.prompt).toMatch(/Twice a number[^]*def dbl \(n : Nat\) := n \+ n/);
});

test("a theorem further down that settles an open target is named with the proof, and nothing is moved", async () => {
  const space = workspace({
    "a.lean": `opaque Good : Nat → Prop
namespace N
theorem headline : ∀ n, 5 < n → Good n := sorry
theorem apart : ∃ n, ¬ Good n := sorry
theorem first : Good 1 := sorry
theorem circular : Good 1 ∧ True := ⟨first, trivial⟩
end N
theorem stronger (n : Nat) (h : 2 < n) : Good n := sorry
`,
  });
  const { targets } = await space.prove(["a.lean", "--no-auto", "--jobs", "1"]);
  expect(targets.map(({ reason }) => reason?.match(/follows from.*`/)?.[0])).toEqual([
    "follows from stronger, below it on line 8: `by have := @stronger; grind`",
    undefined,
    undefined,
    undefined,
  ]);
  expect(existsSync(space.path("runs/solved"))).toBe(false);
});

test("automation steps through helpers that are private to another file", async () => {
  const space = workspace({
    "lakefile.toml": lakefile(),
    "Lib/Defs.lean": `private def count : List Nat → Nat | [] => 0 | _ :: rest => count rest + 1
private def mix : List Nat → List Nat → List Nat
  | [], ys => ys
  | x :: xs, ys => x :: mix ys xs
termination_by xs ys => xs.length + ys.length
def size (l : List Nat) := count l
def mixed (l m : List Nat) := mix l m
`,
    "Lib/Goal.lean": `import Lib.Defs
theorem structural (l : List Nat) : size l = l.length := sorry
theorem wellFounded (l : List Nat) : mixed [] l = l := sorry
`,
  });
  const { statuses } = await space.prove(["Lib/Goal.lean", ...FREE]);
  expect(statuses).toEqual({ structural: "proved", wellFounded: "proved" });
});
