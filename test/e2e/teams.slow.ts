import { expect, test } from "vitest";
import { plainLean } from "../support/lean.ts";
import { inTurn, lean } from "../support/scripted-model.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { scripted, UNTIDIED } from "./scene.ts";

const TOTAL = "/-- The sum up to n. -/\ndef total : Nat → Nat\n  | 0 => 0\n  | n + 1 => total n + (n + 1)\n";
const GAUSS = "theorem gauss (n : Nat) : 2 * total n = n * (n + 1) := by\n  induction n <;> grind [total]";
const A = "theorem a (n : Nat) : 2 * total n ≤ n * (n + 1)";
const B = "theorem b (n : Nat) : n * (n + 1) ≤ 2 * total n";
const C = "theorem c (n : Nat) : n * (n + 1) < 2 * total n + 1";
const PROOFS = [
  `${A} := Nat.le_of_eq (gauss n)`,
  "theorem b : _ := Nat.le_of_eq (gauss n).symm",
  `${C} := Nat.lt_succ_of_le (b n)`,
];
const open = (...statements: string[]) => statements.map((one) => `\n${one} := sorry\n`).join("");
const ALL = { a: "proved", b: "proved", c: "proved" };

const call = (name: string, args: object) => ({ text: "", calls: [{ name, arguments: args }] });
const last = ({ messages }: { messages: { content: string }[] }) => messages.at(-1)!.content;

test("one reply proves all the targets about a definition, and their lemma stands once", async () => {
  const space = workspace({ "main.lean": TOTAL + open(A, B, C) });
  const model = await scripted(() => lean([GAUSS, ...PROOFS].join("\n")));
  const { statuses } = await space.prove(["main.lean", ...model.flags]);
  expect([statuses, model.requests.length]).toEqual([ALL, 1]);
  for (const text of [A, B, C, "def total"]) expect(model.requests[0]!.prompt.split(text)).toHaveLength(2);
  expect(space.read("runs/solved/main.lean").match(/theorem \w+/g)).toEqual(
    ["gauss", "a", "b", "c"].map((name) => `theorem ${name}`),
  );
  expect(await plainLean(space.path("runs/solved/main.lean"))).toEqual({ ok: true, output: "" });
});

test("the model is told which teammates are proved already", async () => {
  const space = workspace({ ...UNTIDIED, "main.lean": TOTAL + open(A, "theorem easy : total 2 = 3", B) });
  await space.prove(["main.lean", "--theorem", "easy"]);
  const model = await scripted(() => lean([GAUSS, PROOFS[0], PROOFS[1]].join("\n")));
  await space.prove(["main.lean", ...model.flags]);
  expect(model.requests.map(({ prompt }) => prompt)).toEqual([expect.stringContaining("free to use: easy.")]);
});

test("the conversation that has proved its own goal goes on to mend a teammate's proof", async () => {
  const space = workspace({ ...UNTIDIED, "main.lean": TOTAL + open(A, B, C) });
  const faulty = [GAUSS, ...PROOFS].join("\n").replace(".symm", ".backwards");
  const model = await scripted(
    inTurn(call("check", { code: faulty }), call("edit", { old: "backwards", new: "symm" })),
  );
  const { statuses } = await space.prove(["main.lean", ...model.flags]);
  expect([statuses, model.requests.length]).toEqual([ALL, 2]);
  expect(last(model.requests[1]!)).toMatch(/backwards[^]*Now settled: `a`[^]*Still open: `b`/);
});

test("a conversation with lemmas goes on after its own goal, and hears of one that was not kept", async () => {
  const space = workspace({ ...UNTIDIED, "main.lean": TOTAL + open(A, B, C) });
  const first = [GAUSS, "theorem later : total 1 = 1 := by exact missing", PROOFS[0]].join("\n");
  const model = await scripted(inTurn(call("check", { code: first }), lean(PROOFS.slice(1).join("\n"))));
  const { statuses } = await space.prove(["main.lean", ...model.flags]);
  expect([statuses, model.requests.length]).toEqual([ALL, 2]);
  expect(last(model.requests[1]!)).toMatch(/not kept:\nError at line 3[^]*missing[^]*The goal is now `b`/);
});

test("a shared lemma that automation cannot mend is salvaged for one target only", async () => {
  const claim = (name: string, k: number) =>
    `theorem ${name} (f : Nat → Nat) : ∃ n, f (total n) ≤ f (total (n + 1)) + ${k}`;
  const names = ["a", "b", "c"];
  const space = workspace({
    ...UNTIDIED,
    "main.lean": TOTAL + open(...names.map((name, index) => claim(name, index + 1))),
  });
  const code = [
    `${claim("key", 0)} := by\n  exact missing`,
    "theorem spare (f : Nat → Nat) (k) : ∃ n, f (total n) ≤ f (total (n + 1)) + k := (key f).imp fun _ h => by omega",
    ...names.map((name) => `theorem ${name} : _ := spare f _`),
  ];
  const model = await scripted(({ index }) => (index === 0 ? call("check", { code: code.join("\n") }) : "No."));
  const flags = model.flags.filter((flag) => flag !== "--no-auto");
  await space.prove(["main.lean", ...flags, "--max-calls", "1", "--timeout", "4s"]);
  expect(space.sql("SELECT count(*) AS n FROM attempts WHERE role = 'proposer' AND verdict = 'rejected'")).toEqual([
    { n: 3 },
  ]);
  expect(space.sql("SELECT count(DISTINCT target_id) AS n FROM attempts WHERE step = 'salvage'")).toEqual([{ n: 1 }]);
});

test("a teammate's proof with another statement, a sorry or an axiom proves nothing", async () => {
  const space = workspace({
    ...UNTIDIED,
    "main.lean": TOTAL + open(A, B, C, "theorem d : total 3 = 7", "theorem e : total 3 = 8"),
  });
  const cheats = [
    "theorem b (n : Nat) : n ≤ n := Nat.le_refl n",
    `${C} := sorry`,
    "theorem e : total 3 = 8 := by have := d; omega",
  ];
  const axiom = "axiom seven : total 3 = 7\ntheorem d : total 3 = 7 := seven";
  const model = await scripted(inTurn(lean([GAUSS, PROOFS[0], ...cheats].join("\n")), lean(axiom)));
  const { statuses } = await space.prove(["main.lean", "--max-calls", "2", ...model.flags]);
  expect(Object.keys(statuses).filter((name) => statuses[name] === "proved")).toEqual(["a"]);
});

test("a kill between the checks of one reply loses no teammate's proof", async () => {
  const space = workspace({ ...UNTIDIED, "main.lean": TOTAL + open(A, B) });
  const slow = `${B} := by\n  have : ∀ i < 70, ∀ j < 70, i + j < 500 := by decide +kernel\n  exact Nat.le_of_eq (gauss n).symm`;
  const model = await scripted(() => lean([GAUSS, PROOFS[0], slow].join("\n")));
  const running = space.run(["main.lean", ...model.flags]);
  await expect.poll(() => model.requests.length, PATIENTLY).toBe(1);
  const attempts = () => space.sql("SELECT 1 FROM attempts WHERE call_id IS NOT NULL");
  await expect.poll(attempts, PATIENTLY).not.toEqual([]);
  running.kill("SIGKILL");
  await running;
  expect((await space.prove(["main.lean", "--no-auto"])).statuses).toEqual({ a: "proved", b: "proved" });
});

test("automation proves the corollaries of a new lemma before the next call is paid for", async () => {
  const odd = "def step : Nat → Nat → Nat\n  | 0, k => k + 3\n  | n + 1, k => step n (step n k)\n";
  const space = workspace({
    "main.lean":
      odd + open("theorem a (n : Nat) : step n 0 ≠ 3 * 2 ^ n + 1", "theorem b (n : Nat) : step n 2 ≠ 3 * 2 ^ n"),
  });
  const general =
    "theorem step_eq (n k : Nat) : step n k = k + 3 * 2 ^ n := by\n  induction n generalizing k <;> grind [step]";
  const model = await scripted(() => call("check", { code: general }));
  const flags = model.flags.filter((flag) => flag !== "--no-auto");
  const { statuses } = await space.prove(["main.lean", ...flags]);
  expect([statuses, model.requests.length]).toEqual([{ a: "proved", b: "proved" }, 1]);
});

test("targets of several files are proved together, and imported definitions are shown as their source", async () => {
  const space = workspace({
    "lakefile.toml": 'name = "lib"\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n',
    "Lib/Defs.lean": TOTAL,
    "Lib/A.lean": `import Lib.Defs\n${open(A)}`,
    "Lib/B.lean": `import Lib.Defs\n${open(B, C)}`,
  });
  const model = await scripted(() => lean([GAUSS, ...PROOFS].join("\n")));
  const { statuses } = await space.prove(["Lib/A.lean", "Lib/B.lean", ...model.flags]);
  expect([statuses, model.requests.length]).toEqual([ALL, 1]);
  expect(model.requests[0]!.prompt).toContain(TOTAL.trim());
});

test("a definition of another library of the project makes a team in each file, and none across them", async () => {
  const space = workspace({
    "lakefile.toml": 'name = "lib"\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n[[lean_lib]]\nname = "Base"\n',
    "Base.lean": TOTAL,
    "Lib/A.lean": `import Base\n${open(A)}`,
    "Lib/B.lean": `import Base\n${open(B, C)}`,
  });
  const model = await scripted(({ goal }) =>
    lean([GAUSS, ...(goal === "a" ? PROOFS.slice(0, 1) : PROOFS.slice(1))].join("\n")),
  );
  const { statuses } = await space.prove(["Lib/A.lean", "Lib/B.lean", ...model.flags]);
  expect([statuses, model.requests.map(({ goal }) => goal).toSorted()]).toEqual([ALL, ["a", "b"]]);
});

test("an imported type is shown once, though a definition recurses on it", async () => {
  const type = "inductive Tree where\n  | leaf\n  | node (l r : Tree)";
  const size = "def size : Tree → Nat\n  | .leaf => 1\n  | .node l r => size l + size r";
  const space = workspace({
    "lakefile.toml": 'name = "lib"\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n',
    "Lib/Defs.lean": `${type}\n${size}\n`,
    "Lib/A.lean": `import Lib.Defs\n${open("theorem pos (t : Tree) : 0 < size t")}`,
  });
  const model = await scripted(() => lean("by\n  induction t <;> grind [size]"));
  await space.prove(["Lib/A.lean", ...model.flags]);
  expect(model.requests[0]!.prompt.split(type)).toHaveLength(2);
});

test("a definition is kept, and can be revised with a word on the lemmas about it", async () => {
  const space = workspace({ "main.lean": TOTAL + open(A) });
  const first = `def rect (n : Nat) := n * n
theorem rect_zero : rect 0 = 0 := by simp [rect]
theorem rect_one : rect 1 = 1 := by simp [rect]`;
  const end = `theorem twice (n : Nat) : 2 * total n = rect n := by
  induction n <;> grind [total, rect]
${A} := Nat.le_of_eq (twice n)`;
  const replies = [first, "def rect (n : Nat) := n * (n + 1)", end].map((code) => call("check", { code }));
  const model = await scripted(inTurn(...replies));
  const { statuses } = await space.prove(["main.lean", ...model.flags]);
  expect([statuses, model.requests.length]).toEqual([{ a: "proved" }, 3]);
  expect(last(model.requests[1]!)).toContain("need not be sent again: `rect`");
  expect(last(model.requests[2]!)).toMatch(/`rect` is revised.*still hold: `rect_zero`.*cannot be cited: `rect_one`/);
  expect(await plainLean(space.path("runs/solved/main.lean"))).toEqual({ ok: true, output: "" });
});

test("`read` takes several names, a notation and a module, and `compute` runs a program", async () => {
  const space = workspace({
    "lakefile.toml": 'name = "lib"\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n',
    "Lib/Defs.lean": `${TOTAL}def inner (n : Nat) := n + 41\ndef outer (n : Nat) := inner n\nprefix:max "⊛" => outer\n`,
    "Lib/More.lean": "def elsewhere := 5\n",
    "Lib/A.lean": `import Lib.Defs\nimport Lib.More\n${open(A)}`,
  });
  const calls = [
    { name: "read", arguments: { name: ["⊛", "Lib.More", "Nat.add_comm"] } },
    { name: "read", arguments: { name: "outer" } },
    { name: "compute", arguments: { code: "console.log(2n ** 70n)" } },
  ];
  const model = await scripted(inTurn({ text: "", calls }, lean(`${GAUSS}\n${PROOFS[0]}`)));
  expect((await space.prove(["Lib/A.lean", ...model.flags])).statuses).toEqual({ a: "proved" });
  const results = model.requests[1]!.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect(results[0]).toMatch(/outer[^]*def elsewhere := 5[^]*n \+ m = m \+ n/);
  expect(results.join().split("def inner")).toHaveLength(2);
  expect(results[2]).toContain("1180591620717411303424");
});
