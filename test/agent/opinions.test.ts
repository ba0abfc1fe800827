import { expect, test } from "vitest";
import { readFlaws } from "../../src/agent/roles/critic.ts";
import { correction } from "../../src/agent/formats.ts";
import { fenced } from "../../src/agent/text/markdown.ts";
import { readRanking } from "../../src/agent/roles/rater.ts";
import { readObjection } from "../../src/agent/roles/reviewer.ts";
import { readStrategies } from "../../src/agent/roles/strategist.ts";

test.each([
  "",
  "No idea.",
  fenced("-- VERDICT: reject\n-- RANKING: 2 > 1"),
  "<think>\nVERDICT: reject\nRANKING: 2 > 1",
])("%j is no opinion", (reply) => {
  expect(readObjection(reply)).toBeNull();
  expect(readRanking(reply, [{}, {}])).toEqual([]);
  expect(readFlaws(reply, 2)).toEqual([null, null]);
  expect(readStrategies(reply)).toEqual([]);
});

test("a reviewer's objection is its reason", () => {
  expect(readObjection("**Reason:** `a` is the goal.\n**Verdict:** Reject")).toBe("`a` is the goal.");
  expect(readObjection("REASON: fine\nVERDICT: accept")).toBeNull();
});

test("a ranking keeps each real sketch once, with its critique", () => {
  expect(readRanking("CRITIQUE 1: vague\nRANKING: 3 > 9 > 1 > 3", [{ index: 0 }, { index: 1 }, { index: 2 }])).toEqual([
    { index: 2, critique: null },
    { index: 0, critique: "vague" },
  ]);
});

test("a critic who faults everything screens nothing", () => {
  expect(readFlaws("FLAW 2: false at 0", 2)).toEqual([null, "false at 0"]);
  expect(readFlaws("FLAW 1: hard\nFLAW 2: hard", 2)).toEqual([null, null]);
});

test("a strategy has at most two steps", () => {
  const steps = ["intro n", "induction n", "simp"].map((step) => fenced(step)).join("\n");
  expect(readStrategies(`Well.\n**Strategy 1:** Induct.\n${steps}\nSTRATEGY: Count.`)).toEqual([
    { hint: "Induct.", steps: ["intro n", "induction n"] },
    { hint: "Count.", steps: [] },
  ]);
});

test("a specialised prover's correction marks the span by code points", () => {
  const error = { line: 1, column: 4, endLine: 1, endColumn: 7, message: "no", goal: null, unknownName: null };
  const result = { verdict: "rejected" as const, failure: null, text: "𝔽 = bad x", message: null, errors: [error] };
  expect(correction(result, 1)).toContain("𝔽 = <error>bad</error> x");
});
