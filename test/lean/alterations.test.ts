import { expect, test } from "vitest";
import { sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();

const ORIGINAL = `structure Point where x : Nat
  deriving Repr
def limit := 10
partial def spin (n : Nat) : Nat := if n = 0 then 0 else spin (n - 1)
theorem conjecture : 0 = 1 := sorry
theorem t : 1 < 2 := sorry
theorem finished (n : Nat) : n ≤ n + limit := Nat.le_add_right n limit
theorem general : n + 0 = n := rfl
example : 2 < 3 := by decide
def start : Nat := default
def checked (n : Nat) : Nat := if n < 5 then n else panic! "too large"
def missing : Nat := sorry
theorem about : missing = missing := rfl
`;
const SOLVED = ORIGINAL.replace("1 < 2 := sorry", "1 < 2 := by\n  decide");

test.each([
  ["", ""],
  ["module\n", "@[expose] public section\n"],
])("a solution may move the user's text, and prove a finished theorem in another way (%j)", async (...head) => {
  const solution = SOLVED.replace("Nat.le_add_right n limit", "by omega");
  const { faults, verdicts } = await lean.judge(source(head.join("") + ORIGINAL), head.join("") + solution);
  expect(faults).toEqual([]);
  expect(verdicts[1]).toMatchObject({ target: "t", status: "proved", isAltered: false });
});

test.each([
  ["n ≤ n + limit := Nat.le_add_right n limit", "n ≤ n := Nat.le_refl n", "`finished` no longer means"],
  [/theorem finished.*/, "", "`finished` is left out"],
  ["Nat.le_add_right n limit", "sorry", "`finished` was finished"],
  ["Nat.le_add_right n limit", "absurd conjecture (by decide)", "`finished` was finished"],
  [/(theorem finished.*:=).*/, "theorem gap (p : Prop) : p := sorry\n$1 gap _", "`finished` was finished"],
  ["limit := 10", "limit := 11", "`limit` no longer means"],
  ["then 0 else", "then 1 else", "`spin` no longer means"],
  ["x : Nat", "x : Int", "`Point` no longer means"],
  ["deriving Repr", "", "is left out"],
  ["2 < 3 := by decide", "2 < 3 := sorry", "the example on line 9 now has a `sorry`"],
  [/example.*/, "", "the example on line 9 is left out"],
  ["theorem t", "def n := 7\ntheorem t", "`general` no longer means"],
  ["theorem t", "instance : Inhabited Nat := ⟨3⟩\ntheorem t", "`start` no longer means"],
])("a solution that turns %s into %j is refused", async (old, changed, fault) => {
  const { faults, verdicts } = await lean.judge(source(ORIGINAL), SOLVED.replace(old, changed));
  expect(faults).toContainEqual(expect.stringContaining(fault));
  expect(verdicts[1]).toMatchObject({ target: "t", status: "open" });
});
