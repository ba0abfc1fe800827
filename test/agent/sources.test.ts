import { expect, test } from "vitest";
import { sourcesText } from "../../src/agent/sources.ts";

const source = (name: string, distance: number, doc = "Doc.") => ({
  name,
  distance,
  source: `/-- ${doc} -/\ndef ${name} := 0`,
});

test("sources stand once, nearest first, and those beyond the limit only by name", () => {
  const sources = [source("far", 2), source("near", 0), source("seen", 0), source("mid", 1), source("near", 1)];
  expect(sourcesText(sources, "def seen := 0", 60)).toBe(
    "/-- Doc. -/\ndef near := 0\n\n/-- Doc. -/\ndef mid := 0\n\n-- There is no room for these: far",
  );
});

test("many docstrings are left out", () => {
  const sources = ["a", "b"].map((name) => source(name, 0, "word ".repeat(2000)));
  expect(sourcesText(sources, "", 80_000)).toBe("def a := 0\n\ndef b := 0");
});
