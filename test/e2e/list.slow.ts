import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import type { Listing } from "../../src/run/list.ts";
import type { Workspace } from "../support/cli.ts";
import { descendantsOf } from "../support/processes.ts";
import { workspace } from "../support/system.ts";
import { toolchain } from "../support/toolchain.ts";

const LAKEFILE = 'name = "lib"\n[[lean_lib]]\nname = "Lib"\n';
const ONE_JOB = ["--jobs", "1"];
const theorem = (name: string, claim = "n ≤ n + 1") => `theorem ${name} (n : Nat) : ${claim} := by\n  sorry\n`;

/** Also says how many servers there were in all, and the most at one time. */
async function list(space: Workspace, ...args: string[]) {
  const command = space.run([...args, "--list", "--json", ...ONE_JOB]);
  const seen = new Set<number>();
  let atOnce = 0;
  while (command.exitCode === null) {
    const children = descendantsOf(command.pid!).filter(({ parent }) => parent === command.pid);
    const servers = children.filter(({ argv }) => argv.at(-1)?.endsWith("Server.lean"));
    for (const { pid } of servers) seen.add(pid);
    atOnce = Math.max(atOnce, servers.length);
    await setTimeout(50);
  }
  const { stdout, stderr } = await command;
  if (stdout === "") throw new Error(stderr);
  const listing = JSON.parse(stdout) as Listing;
  const statuses = Object.fromEntries(listing.targets.map(({ name, status }) => [name, status]));
  return { ...listing, statuses, stderr, servers: seen.size, atOnce };
}

test("a listing has the stored statuses, until the file, an import or an option changes", async () => {
  const right = theorem("right", "n * k = n").replace("sorry", "unfold k\n  sorry");
  const text = `module\npublic import Lib.K\npublic section\n${right}${theorem("wrong", "n < 3")}`;
  const constant = (value: number) => `module\n@[expose] public section\ndef k := ${value}\n`;
  const space = workspace({ "lakefile.toml": LAKEFILE, "Lib/K.lean": constant(1), "Lib/A.lean": text });
  const settled = { right: "proved", wrong: "disproved" };
  const open = { right: "open", wrong: "open" };
  expect((await space.prove(["Lib/A.lean", "--timeout", "10m", ...ONE_JOB])).statuses).toEqual(settled);
  expect(await list(space, "Lib/A.lean")).toMatchObject({ statuses: settled, servers: 0 });

  const changes = [
    ["Lib/A.lean", text.replace("n * k = n", "n * k = n + 1"), text],
    ["lakefile.toml", `${LAKEFILE}[lean_lib.leanOptions]\nautoImplicit = false\n`, LAKEFILE],
    ["Lib/K.lean", constant(2), constant(1)],
  ] as const;
  for (const [path, changed, original] of changes) {
    space.write(path, changed);
    const listing = await list(space, "Lib/A.lean");
    expect(listing.statuses, path).toEqual(open);
    expect(listing.servers, path).toBeGreaterThan(0);
    expect(listing.targets[0]!.reason).toContain("It was proved in run 1");
    space.write(path, original);
  }
  expect((await list(space, "Lib/A.lean")).statuses).toEqual(settled);
});

test("one job lists with one server at a time, and a second listing with none", async () => {
  const headers = ["", "import Init.Data.List\n", "module\n", "", "import Init.Data.List\n", "module\n"];
  const files = headers.map((header, n) => [`${n}.lean`, `${header}${theorem(`t${n}`)}`]);
  const space = workspace(Object.fromEntries(files));
  const first = await list(space, ".");
  expect(Object.keys(first.statuses)).toEqual(["t0", "t1", "t2", "t3", "t4", "t5"]);
  expect(first.servers).toBeLessThanOrEqual(3);
  // One that is being ended may overlap with the next.
  expect(first.atOnce).toBeLessThan(3);
  expect(await list(space, ".")).toMatchObject({ targets: first.targets, servers: 0 });

  space.sql("UPDATE outlines SET outline = '[{}]' WHERE location LIKE '%0.lean'");
  expect(await list(space, ".")).toMatchObject({ targets: first.targets, servers: 1 });
  expect(space.sql("SELECT id FROM runs")).toEqual([]);
});

test("a worker that a file has left large is replaced", async () => {
  const heavy = `import Lean
run_cmd do
  let ballast := Lean.DataValue.ofString ((List.range 27).foldl (fun text _ => text ++ text) "xxx")
  Lean.Elab.Command.modifyScope fun scope => { scope with opts := scope.opts.set \`ballast ballast }
`;
  const space = workspace({ "1.lean": heavy, "2.lean": "import Lean\n", "3.lean": "import Lean\n" });
  expect(await list(space, ".")).toMatchObject({ errors: [], servers: 2 });
});

test("imports that do not build are not built again, until they change or are built", async () => {
  const space = workspace({ "lakefile.toml": LAKEFILE, "Lib/A.lean": `import Lib.K\n${theorem("a")}` });
  space.write("Lib/K.lean", `#eval IO.FS.readFile "${space.path("data")}"\n`);
  expect((await list(space, "Lib/A.lean")).stderr).toContain("Building");
  const again = await list(space, "Lib/A.lean");
  expect(again).toMatchObject({ errors: [{ message: expect.stringContaining("remembered") }], servers: 0 });
  expect(again.stderr).not.toContain("Building");

  space.write("data", "");
  await execa(join((await toolchain()).prefix, "bin/lake"), ["build", "Lib.K"], { cwd: space.dir });
  expect(await list(space, "Lib/A.lean")).toMatchObject({ statuses: { a: "open" }, errors: [] });
});

test("tags repeat and are counted, and files without them are not loaded", async () => {
  const space = workspace({
    "a.lean": `@[simp,\n  deprecated] ${theorem("both")}@[simp] ${theorem("one")}${theorem("none")}`,
    "b.lean": `@[deprecated] ${theorem("other")}`,
    "c.lean": `import Missing\n${theorem("unread")}`,
  });
  const either = await list(space, ".", "--tagged", "simp", "--tagged", "deprecated");
  expect(either).toMatchObject({
    errors: [],
    targets: [{ name: "both" }, { attributes: "@[simp]" }, { name: "other" }],
  });
  expect(either.tags).toEqual(["deprecated", "simp"].map((tag) => ({ tag, targets: 2, statuses: { open: 2 } })));
  expect((await list(space, ".", "--tagged", "deprecated, simp")).statuses).toEqual({ both: "open" });
  expect(await list(space, ".", "--theorem", "oth*")).toMatchObject({ errors: [], targets: [{ name: "other" }] });

  space.write("prove.toml", 'tagged = ["deprecated", "nowhere"]\n');
  const run = await space.prove([".", "--timeout", "10m", ...ONE_JOB]);
  expect([run.statuses, run.errors]).toEqual([{ both: "proved", other: "proved" }, []]);
  expect((await space.run([".", "--list", "--tagged", "simp"])).stdout).toBe(`a.lean
proved       both (line 2) @[simp, deprecated]
open         one (line 4) @[simp]

Tag         Targets  proved  open
simp        2        1       1
deprecated  1        1       0

In 1 file: 1 proved, 1 open.

2 targets. No model is set, so nothing would be spent.`);

  const nothing = await space.prove([".", "--tagged", "nowhere"]);
  expect([nothing.targets, nothing.exitCode]).toEqual([[], 0]);
  expect(nothing.stderr).toContain(`No target's attributes hold "nowhere"`);
});

test("a listing does without a store that cannot be made", async () => {
  const space = workspace({ "a.lean": theorem("a"), runs: "not a folder" });
  const { statuses, stderr } = await list(space, "a.lean");
  expect([statuses, existsSync(space.path("runs/prove.db"))]).toEqual([{ a: "open" }, false]);
  expect(stderr).toContain("not kept");
});

test("a listing does not run a `decide` on which a finished proof rests, and finds the holes around it", async () => {
  const space = workspace({
    "a.lean": `macro "todo" : tactic => \`(tactic| sorry)
set_option maxHeartbeats 0 in
theorem endless : ∀ a < 200, ∀ b < 200, ∀ c < 200, ∀ d < 200, a + b + c + d < 800 := by
  decide +kernel
set_option maxHeartbeats 0 in
theorem inner : True ∧ ∀ a < 200, ∀ b < 200, ∀ c < 200, ∀ d < 200, a + b + c + d < 800 := by
  constructor <;> first | exact True.intro | exact id (by set_option maxRecDepth 99 in decide +kernel)
theorem tried : 1 = 2 := by
  try decide
  todo
theorem small : 2 < 3 := by decide
theorem uses : (⟨2, small⟩ : Fin 3).val = 2 := sorry
theorem hidden : 1 = 2 ∧ 2 = 2 := by
  constructor
  · first | decide | todo
  decide
`,
  });
  const { stdout } = await space.run(["a.lean", "--list", "--json", ...ONE_JOB]);
  expect((JSON.parse(stdout) as Listing).targets).toMatchObject([
    { name: "tried", status: "open" },
    { name: "uses", status: "open" },
    { name: "hidden", status: "open" },
  ]);
});
