import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Checker } from "../../src/lean/checker.ts";
import type { AtGoal } from "../../src/lean/protocol.ts";
import { Library } from "../../src/library/library.ts";
import { endOf } from "../../src/run/search-library.ts";
import { ask, sharedLean, source } from "../support/lean.ts";
import { workspace } from "../support/system.ts";

const FILE = `/-- Doubles a number. -/
def twice (n : Nat) := 2 * n
private theorem twice_pos (n : Nat) (h : 0 < n) : 0 < twice n := by unfold twice; omega
/-- **Ada's mean principle**. -/
theorem twice_le (m n k : Nat) (h : m + k ≤ n) : twice m + k ≤ twice n := by unfold twice; omega
theorem goal (a b : List Nat) : (a ++ b).reverse.length > 0 := sorry
theorem twice_below (n : Nat) : twice n = n + n := by unfold twice; omega
`;
/** A few modules, so that an index of them is quickly built. */
const SMALL = "prelude\nimport Init.Data.Nat.Basic\n";

const lean = sharedLean();
const folder = mkdtempSync(join(tmpdir(), "prove-library-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** With the modules that it has asked Lean to read. */
function libraryAt(name: string) {
  const [read, notices]: [string[], string[]] = [[], []];
  const request: Checker["request"] = (method, params, options) => {
    if ("modules" in params) read.push(...params.modules);
    return lean.request(method, params, options);
  };
  return { read, notices, library: new Library(join(folder, name), { request }, (line) => notices.push(line)) };
}

async function namesFor(library: Library, at: AtGoal, query: string, limit = 10) {
  return (await library.search(at, query, limit)).results.map(({ name }) => name);
}

describe.skipIf(process.env.PROVE_CHECKER === "core")("library search", () => {
  const { library, read } = libraryAt("whole.db");
  let at: AtGoal;
  beforeAll(async () => {
    const place = { source: source(FILE), target: "goal" };
    at = { ...place, goal: (await ask(lean, "open", place)).goal };
  });
  afterAll(() => library.close());

  test("a prompt does not wait for the index, and has suggestions once it is built", async () => {
    expect(await library.suggest(at, 10)).toEqual([]);
    expect(await namesFor(library, at, "")).toContain("List.length_reverse");
    expect((await library.suggest(at, 10)).map(({ name }) => name)).toContain("List.length_reverse");
  });

  test("a theorem's name in books outweighs what its words mean one by one", async () => {
    expect(await namesFor(library, at, "Ada's mean inequality", 1)).toEqual(["twice_le"]);
  });

  test.each([
    ["addition of natural numbers is commutative", "Nat.add_comm"],
    ["the greatest common divisor divides the left number", "Nat.gcd_dvd_left"],
    ["length of a concatenation of lists", "List.length_append"],
    ["filtering a list cannot make it longer", "List.length_filter_le"],
    ["you can add two inequalities together", "Nat.add_le_add"],
    ["it does not matter how three concatenated lists are bracketed", "List.append_assoc"],
    ["discarding at least as many entries as a list has leaves the empty list", "List.drop_eq_nil_of_le"],
    ["a natural number raised to a sum of exponents is the product of the powers", "Nat.pow_add"],
    ["looking up an array at the position that was just written", "Array.getElem_set_self"],
    ["no natural number is less than itself", "Nat.lt_irrefl"],
    ["doubles", "twice"],
    ["twice is positive", "twice_pos"],
    ["List.append_length", "List.length_append"],
    ["Nat.gdc_comm", "Nat.gcd_comm"],
    ["Nat.le_tran", "Nat.le_trans"],
    ["List.length (_ ++ _)", "List.length_append"],
    ["a % b < b", "Nat.mod_lt"],
    ["b > a % b", "Nat.mod_lt"],
    ["0 < twice _", "twice_pos"],
  ])("%s finds %s", async (query, name) => {
    expect(await namesFor(library, at, query)).toContain(name);
  });

  test("a goal's lemmas are the user's proved ones first, then those about what its definitions hold", async () => {
    const text = `def joint (a b : Nat) := Nat.lcm a b
theorem joint_open (a b : Nat) : joint a b ≤ a * b + 1 := sorry
theorem joint_self (a : Nat) : joint a a = a := Nat.lcm_self a
theorem goal (a b : Nat) (h : 0 < a) (k : a ≤ b) : b ≤ joint a b := sorry`;
    const place = { source: source(text), target: "goal" };
    const names = await namesFor(library, { ...place, goal: (await ask(lean, "open", place)).goal }, "", 8);
    expect(names[0]).toBe("joint_self");
    expect(names).toContainEqual(expect.stringContaining("lcm"));
    expect(names).not.toContain("joint_open");
  });

  test("a prompt gets only lemmas about the goal's subjects, and none for plain arithmetic", async () => {
    const text = `theorem plain (a b : Nat) (h : a < b) : a + 1 ≤ 2 * b := sorry
theorem common (a b : Nat) (h : 0 < a) : Nat.gcd a b ≤ a + b := sorry`;
    const suggested = async (target: string) => {
      const place = { source: source(text), target };
      const there = { ...place, goal: (await ask(lean, "open", place)).goal };
      expect(await namesFor(library, there, "")).toHaveLength(10);
      return (await library.suggest(there, 8)).map(({ statement }) => statement);
    };
    expect(await suggested("plain")).toEqual([]);
    const statements = await suggested("common");
    expect(statements).not.toEqual([]);
    expect(statements.filter((statement) => !statement.includes("gcd") || statement.includes("lcm"))).toEqual([]);
  });

  test("a lemma is found by what it states, whatever its name, and before its special cases", async () => {
    const lemmas = [
      "theorem fact_a (n : Nat) (h : n % 3 = 1) : 0 < Nat.log2 n ^ 2 * n",
      "theorem fact_b (n : Nat) : 0 < Nat.log2 n ^ 2",
      "theorem fact_c (n : Nat) : Nat.log2 n < 2",
    ].map((header) => ({ header, preamble: "" }));
    expect(await namesFor(library, { ...at, lemmas }, "the square of log2 is positive", 1)).toEqual(["fact_b"]);
  });

  test("the lemmas of tactics are not found", async () => {
    expect(await library.inScope(at, [], (scope) => scope.named(["Nat.Simproc.add_le_le"]))).toHaveLength(1);
    expect(await namesFor(library, at, "simproc add le", 50)).not.toContainEqual(expect.stringContaining("Simproc"));
  });

  test("a repeated variable stands for one term", async () => {
    const names = await namesFor(library, at, "Nat.gcd a a", 100);
    expect([names.includes("Nat.gcd_self"), names.includes("Nat.gcd_comm")]).toEqual([true, false]);
  });

  test("a deprecated name gives its successor first", async () => {
    const old = await library.inScope(at, [], (scope) =>
      scope.named(["Nat.pos_pow_of_pos", "List.length_eq_zero", "Nat.lt_succ", "Nat.lt.step"]),
    );
    const renamed = old.filter(({ successor }) => successor);
    expect(renamed).not.toEqual([]);
    for (const { name, successor } of renamed) expect(await namesFor(library, at, name, 1)).toEqual([successor]);
  });

  test("lemmas on offer are found, and what stands below the goal is not", async () => {
    const lemmas = [{ header: "theorem twice_even (n : Nat) : twice n % 2 = 0", preamble: "" }];
    const names = await namesFor(library, { ...at, lemmas }, "twice", 20);
    expect([names.includes("twice_even"), names.includes("twice_below")]).toEqual([true, false]);
  });

  test.each(['"', 'gcd" OR "', "name : NEAR(a b)", "* ^ -", "'; DROP TABLE entries; --", "\u0000", "by_elab pure _"])(
    "%j is only text",
    async (query) => {
      await library.search(at, query, 10);
      expect(await namesFor(library, at, "Nat.gcd_comm", 1)).toEqual(["Nat.gcd_comm"]);
    },
  );

  test("a word that no declaration has is named", async () => {
    expect((await library.search(at, "Zsigmondy twice divides", 10)).absent).toEqual(["Zsigmondy"]);
  });

  test("a pattern that fails says why", async () => {
    expect((await library.search(at, "noSuchFunction _ = _", 10)).fault).toMatch(/does not elaborate.*noSuchFunction/);
    await expect(library.search(at, "a".repeat(1001), 10)).rejects.toThrow("1000 characters");
  });

  test("a module is read once, and a file finds only what it imports", async () => {
    const before = read.length;
    const small = await endOf(source(SMALL), lean);
    const indexed = await library.inScope(small, [], (scope) => scope.named(["Nat.gcd_comm", "Nat.add_comm"]));
    expect(indexed.map(({ name }) => name)).toEqual(["Nat.add_comm"]);
    expect([read.length, new Set(read).size]).toEqual([before, before]);
  });

  test("two runs build one index at once, and a damaged one is built again", async () => {
    const small = await endOf(source(SMALL), lean);
    const first = async ({ library: one }: { library: Library }) =>
      namesFor(one, small, "add_comm").finally(() => one.close());
    const [one, other] = await Promise.all([libraryAt("small.db"), libraryAt("small.db")].map(first));
    expect([one![0], other]).toEqual(["Nat.add_comm", one]);

    const bytes = readFileSync(join(folder, "small.db"));
    for (const damaged of [Buffer.from("not a database ".repeat(100)), bytes.subarray(0, bytes.length / 2)]) {
      writeFileSync(join(folder, "small.db"), damaged);
      const again = libraryAt("small.db");
      expect(await first(again)).toEqual(one);
      expect(again.notices).toContainEqual(expect.stringContaining("damaged"));
    }
  });

  test("prove search gives each result's statement, module and docstring", async () => {
    const space = workspace({ "a.lean": `\ufeffnamespace Mine\r\n${FILE}` });
    const { stdout } = await space.run(["search", "doubles", "--file", "a.lean", "--limit", "1", "--json"]);
    expect(JSON.parse(stdout)).toEqual({
      results: [
        { name: "Mine.twice", statement: "Mine.twice (n : Nat) : Nat", module: "a.lean", doc: "Doubles a number. " },
      ],
    });
    for (const args of [[" "], ["gcd", "--limit", "0"], ["gcd", "--file", "missing.lean"]])
      expect(await space.run(["search", ...args])).toMatchObject({ exitCode: 2 });
  });
});
