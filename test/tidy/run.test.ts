import { expect, test } from "vitest";
import type { Checker } from "../../src/lean/checker.ts";
import { tidied } from "../../src/verify/tidy.ts";
import { scripted } from "../e2e/scene.ts";
import { sharedLean, source } from "../support/lean.ts";
import { lean as fenced } from "../support/scripted-model.ts";
import { workspace } from "../support/system.ts";

const FILE = "theorem t (n : Nat) : n < n + 1 := by\n  sorry\n";
const FOUND = "have idle : 0 < 1 := by decide\n  exact Nat.lt_succ_self n";
const lean = sharedLean();

test("the store keeps both texts, and a later run writes the one that it is asked for", async () => {
  const model = await scripted(() => fenced(`by\n  ${FOUND}`));
  const space = workspace({ "a.lean": FILE });
  const written = async (...flags: string[]) => {
    expect((await space.prove(["a.lean", ...flags])).statuses).toEqual({ t: "proved" });
    return space.read("runs/solved/a.lean");
  };
  const tidy = await written(...model.flags);
  expect(tidy).not.toContain("idle");
  expect(space.sql("SELECT proof FROM solved_lemmas")).toEqual([{ proof: expect.stringContaining(FOUND) }]);
  expect(await written("--no-tidy")).toBe(FILE.replace("sorry", FOUND));
  expect(await written()).toBe(tidy);

  // A tidied text that the judge refuses costs nothing.
  space.sql("UPDATE targets SET finding = replace(finding, 'by', 'by fail;')");
  expect(await written()).toBe(FILE.replace("sorry", FOUND));
  expect(model.requests).toHaveLength(1);
});

test("a request that is stopped gives nothing in the place of the proof", async () => {
  const stop = new AbortController();
  const stopping: Pick<Checker, "request"> = {
    request(method, params, options) {
      if (method === "tidy") stop.abort();
      return lean.request(method, params, options);
    },
  };
  const finding = { target: "t", kind: "proof" as const, text: FOUND, answers: {}, assumed: [] };
  const options = { isPlanned: false, allowNative: false, signal: stop.signal };
  expect(await tidied(stopping, source(FILE), finding, options)).toBeNull();
});
