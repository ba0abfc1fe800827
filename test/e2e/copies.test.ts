import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { workspace } from "../support/system.ts";
import { scripted } from "./scene.ts";

const EASY = ["--jobs", "1", "--timeout", "10m"];
const theorem = (name: string, claim = "n ≤ n + 1") => `theorem ${name} (n : Nat) : ${claim} := by\n  sorry\n`;

test("odd bytes, odd paths and equal base names each get a faithful copy, and a bad file stops no other", async () => {
  const head = Buffer.concat([Buffer.from("\ufeff-- ∀ 𝔽\r\n-- caf"), Buffer.of(0xe9), Buffer.from("\n")]);
  const tail = Buffer.from("\r\n-- no line end");
  const statement = Buffer.from("theorem mixed (n : Nat) : n ≤ n + 1 := by\r\n  ");
  const space = workspace({
    "work/a b/'123' [é] $&.lean": Buffer.concat([head, statement, Buffer.from("sorry"), tail]),
    "work/same.lean": theorem("inside"),
    "work/utf16.lean": Buffer.from(`\ufeff${theorem("wide")}`, "utf16le"),
    "work/vast.lean": theorem("again").repeat(10_001),
    "same.lean": theorem("outside"),
  });
  const result = await space.prove([".", "../same.lean", ...EASY], { cwd: space.path("work") });

  expect(result.statuses).toEqual({ mixed: "proved", inside: "proved", outside: "proved" });
  expect(result.exitCode).toBe(1);
  expect(result.errors).toEqual([
    { file: "utf16.lean", message: expect.stringContaining("UTF-16") },
    { file: "vast.lean", message: expect.stringContaining("the limit is 10000") },
  ]);
  const [mixed, inside, outside] = result.targets.map(({ solution }) => readFileSync(space.path(`work/${solution}`)));
  const before = Buffer.concat([head, statement]);
  expect(mixed!.subarray(0, before.length)).toEqual(before);
  expect(mixed!.subarray(-tail.length)).toEqual(tail);
  expect(mixed!.subarray(before.length).toString()).not.toMatch(/sorry|[^\r]\n/);
  expect(inside!.toString()).toContain("theorem inside");
  expect(outside!.toString()).toContain("theorem outside");
  expect(result.targets[2]!.solution).toMatch(/^runs\/solved\/_outside\//);
});

test("a copy gathers the proofs of runs that each chose other targets", async () => {
  const text = `namespace N\n${theorem("first")}${theorem("second", "n - n = 0")}${theorem("third")}end N\n`;
  const space = workspace({ "a.lean": text });
  expect((await space.prove(["a.lean", "--theorem", "fi*", ...EASY])).statuses).toEqual({ "N.first": "proved" });
  expect((await space.prove(["a.lean", "--theorem", "a.lean:second", ...EASY])).statuses).toEqual({
    "N.second": "proved",
  });
  expect(space.read("runs/solved/a.lean").match(/sorry/g)).toHaveLength(1);

  const { exitCode, stderr } = await space.run(["a.lean", "--theorem", "fourth"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--theorem fourth fits no target")]);
  expect(space.sql("SELECT id FROM runs")).toHaveLength(2);
});

test("a problem tagged as open that falls to automation is doubted, also when it comes from the store", async () => {
  const tag = '@[deprecated "research open" (since := "1950")]';
  const space = workspace({ "a.lean": `${tag} ${theorem("easy")}${theorem("untagged")}` });
  for (const cached of [false, true]) {
    const { targets, stderr } = await space.prove(["a.lean", "--tagged", "research  open", ...EASY]);
    expect(targets).toMatchObject([
      { name: "easy", status: "proved", cached, warnings: [expect.stringMatching(/tagged as open/)] },
    ]);
    expect(stderr).toMatch(/warning: .*tagged as open/);
  }
});

test("in place, a second run finds its own disproof and changes nothing", async () => {
  const space = workspace({ "a.lean": theorem("right") + theorem("wrong", "n < 3") });
  const first = await space.prove(["a.lean", "--in-place", ...EASY]);
  expect(first.targets).toMatchObject([{ status: "proved", solution: "a.lean" }, { status: "disproved" }]);
  const solved = space.read("a.lean");
  expect(solved.match(/wrong\.disproof|sorry/g)).toEqual(["wrong.disproof", "sorry"]);

  expect((await space.prove(["a.lean", "--in-place", ...EASY])).statuses).toEqual({ wrong: "disproved" });
  expect(space.read("a.lean")).toBe(solved);
  expect(existsSync(space.path("runs/solved"))).toBe(false);
});

test("the disproof of a statement that has since changed is named", async () => {
  const space = workspace({ "a.lean": `theorem a.disproof : ¬ 1 = 2 := by decide\n${theorem("a", "n < 6")}` });
  const { targets } = await space.prove(["a.lean", "--no-auto", ...EASY]);
  const warnings = ["it is false at `n = 6`", expect.stringContaining("Remove that theorem")];
  expect(targets).toMatchObject([{ status: "open", warnings }]);
});

test("holes before a semicolon, in a loop and in an unused `where` are filled", async () => {
  const space = workspace({
    "a.lean": `def short : Nat := let _h : 1 < 2 := sorry; 3
def total (a : Array Nat) : Nat := Id.run do
  let mut s := 0
  for h : i in List.range a.size do
    s := s + a[i]'sorry
  return s
def unused : Nat := 3 where idle : 1 < 2 := sorry
`,
  });
  expect((await space.prove(["a.lean", ...EASY])).statuses).toEqual({
    short: "proved",
    total: "proved",
    unused: "proved",
  });
  expect(space.read("runs/solved/a.lean")).not.toContain("sorry");
});

test("a status that is edited while the run goes is not reported", async () => {
  const space = workspace({ "a.lean": theorem("wrong", "n < 3") });
  const model = await scripted(() => {
    space.sql("UPDATE targets SET status = 'proved'");
    return "I cannot.";
  });
  const { targets, exitCode } = await space.prove(["a.lean", ...model.flags, "--max-calls", "1", "--strict"]);
  expect([exitCode, model.requests.length]).toEqual([1, 1]);
  expect(targets).toMatchObject([{ status: "open", solution: null }]);
});

test("no edit of the database gives a proved, or runs a program", async () => {
  const names = ["admitted", "reworded", "hostile", "garbled"];
  const space = workspace({ "a.lean": theorem("honest") + names.map((name, i) => theorem(name, `n < ${i}`)).join("") });
  const prove = () => space.prove(["a.lean", "--no-auto", "--jobs", "1"]);
  await prove();

  const forgeries = {
    honest: "theorem honest (n : Nat) : n ≤ n + 1 := by omega",
    admitted: "theorem admitted (n : Nat) : n < 0 := sorryAx _ false",
    reworded: "theorem reworded (n : Nat) : True := trivial",
    hostile: `#eval IO.FS.writeFile "${space.path("marker")}" ""\naxiom all : False\ntheorem hostile (n : Nat) : n < 2 := all.elim`,
  };
  space.sql("UPDATE targets SET status = 'proved', finding = '{'");
  for (const [target, text] of Object.entries(forgeries)) {
    const finding = JSON.stringify({ target, kind: "proof", text, answers: {}, assumed: [] });
    space.sql("UPDATE targets SET finding = ? WHERE name = ?", finding, target);
    space.sql(
      `INSERT INTO lemmas (goal_key, target_id, proof, found_by, cost_nanos, solved_at)
       SELECT goal_key, id, ?, 'proposer', 0, '' FROM targets WHERE name = ?`,
      text,
      target,
    );
  }
  space.sql("UPDATE runs SET stopped = NULL");

  const { statuses, run } = await prove();
  expect(run.id).toBe(1);
  expect(statuses).toEqual({ honest: "proved", admitted: "open", reworded: "open", hostile: "open", garbled: "open" });
  expect(space.read("runs/solved/a.lean")).not.toMatch(/#eval|axiom|sorryAx|trivial/);
  expect(existsSync(space.path("marker"))).toBe(false);
});
