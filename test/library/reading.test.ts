import { expect, test } from "vitest";
import type { Shape } from "../../src/library/protocol.ts";
import { traitsOf } from "../../src/library/shapes.ts";
import { sensesIn } from "../../src/library/words.ts";

const add = (a: Shape, b: Shape): Shape => ["HAdd.hAdd", a, b];
const le = (a: Shape, b: Shape): Shape => ["LE.le", a, b];

test.each<[Shape, string[]]>([
  [["Eq", add(1, 2), add(2, 1)], ["comm"]],
  [["Eq", ["f", add(1, 2)], add(["f", 1], ["f", 2])], ["distrib"]],
  [["Eq", ["f", ["f", 1]], 1], ["self"]],
  [["Eq", ["f", 11], 1], []],
  [["Eq", ["f", ["g", 1]], ["f", 1]], ["invariant"]],
  [["implies", le(1, 2), le(["f", 1], ["f", 2])], ["mono"]],
  [["implies", le(add(1, 3), add(2, 3)), le(1, 2)], ["cancel"]],
  [["Nat.Prime", ["2"]], []],
])("%j has the traits %j", (shape, traits) => {
  expect(traitsOf(shape)).toEqual(traits);
});

test.each([
  ["a nonzero square", "ne zero sq"],
  ["it is one-to-one", "inj"],
  ["two primes vanished", "prime zero"],
  ["a - b is non-negative", "sub nonneg"],
  ["a T1 space", "t1 space"],
])("%j asks for %j", (query, words) => {
  expect(sensesIn(query).map(({ usual }) => usual[0])).toEqual(words.split(" "));
});

test("a word of the user's names also means itself", () => {
  expect(sensesIn("shift")[0]!.usual).toEqual(["add"]);
  expect(sensesIn("shift", new Set(["shift"]))[0]!.usual).toEqual(["add", "shift"]);
});
