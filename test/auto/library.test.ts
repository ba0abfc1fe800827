import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { deep, hammer } from "../../src/auto/index.ts";
import { cachePath } from "../../src/lean/cache.ts";
import { INDEX_FILE, Library } from "../../src/library/library.ts";
import { sharedLean } from "../support/lean.ts";
import { accepted, problem, SECONDS } from "./support.ts";

const PROGRAMS = readFileSync(new URL("programs.lean", import.meta.url), "utf8");
const lean = sharedLean();

describe.skipIf(process.env.PROVE_CHECKER === "core")("with the optional modules", () => {
  const library = new Library(cachePath(INDEX_FILE), lean);
  afterAll(() => library.close());

  test.each([
    "strings",
    "searching",
    "building",
    "inPlace",
    "arrayFold",
    "listFold",
    "forLoop",
    "rangeLoop",
    "twoPointers",
    "swaps",
    "whileLoop",
    "hashMap",
    "nestedReturn",
    "innerHelper",
    "suffix",
    "twoLoops",
    "recursion",
    "visits",
    "supplement",
    "helpers",
  ])("the postcondition `%s` is proved", async (name) => {
    const { toolbox, at } = await problem(lean, PROGRAMS, name);
    const { assumes } = await accepted(lean, at, deep({ ...toolbox, methods: ["verify"] }, at, SECONDS));
    expect(assumes).toEqual([]);
  });

  test("the hammer finds its premises in the library, and names only those that it uses", async () => {
    const text = "theorem t (a b c : Nat) (h : Nat.lcm a b ∣ c) : Nat.gcd a c ∣ b * c ∧ b ∣ c * a := sorry";
    const { toolbox, at } = await problem(lean, text, "t");
    const { code } = await accepted(
      lean,
      at,
      hammer({ ...toolbox, premises: (goal) => library.premises(goal) }, at, SECONDS),
    );
    expect(code).toMatch(/lcm/);
    expect(new Set(code.match(/Nat\.\w+/g)).size, code).toBeLessThan(9);
  });
});
