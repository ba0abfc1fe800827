import { expect, test } from "vitest";
import type { Checker } from "../../src/lean/checker.ts";
import { BY_INDUCTION, byGoal, PLAN, PROBLEM, Study, WRONG } from "../search/harness.ts";
import { lean as fenced } from "../support/scripted-model.ts";
import { coordinate, join, lean, server, tapped } from "./rig.ts";

const FALSE_DISPROOF = fenced("theorem grows.disproof : ¬ ∀ n, n ≤ twice n := by decide");

/** What a search found, paid for and stored. Each goal's first reply is wrong. */
async function outcomeOf(checker: Checker) {
  const study = new Study(checker, PROBLEM, lean);
  const script = byGoal({
    "proposer main": [fenced("exact wrong_for_main"), fenced(PLAN)],
    "proposer closed": [WRONG, BY_INDUCTION],
    "proposer grows": [FALSE_DISPROOF, BY_INDUCTION],
  });
  const { statuses, findings, calls } = await study.run({ script, review: false });
  return {
    statuses,
    findings,
    calls: calls.toSorted(),
    lemmas: study.all("SELECT name, proof FROM solved_lemmas ORDER BY name"),
    sketches: study.all("SELECT text, state, draft FROM sketches"),
    accepted: study.all("SELECT DISTINCT text FROM attempt_log WHERE verdict IN ('proof', 'sketch') ORDER BY text"),
  };
}

let locally: ReturnType<typeof outcomeOf> | undefined;

const proof = (text = "") => ({ verdict: "proof", sketch: { text, holes: [], assumes: [] }, verified: [] });

test.each<[string, (request: { method: string; code?: string }) => object | false | undefined]>([
  ["a wrong proof of the target", ({ code }) => code?.includes("wrong_for_main") && proof(code)],
  ["a wrong proof of a lemma", ({ code }) => code === "exact rfl" && proof(code)],
  ["a wrong disproof", ({ code }) => code?.includes("disproof") && proof(code)],
  ["an assembly", ({ method }) => method === "assemble" && { verdict: "refused", reason: "No." }],
])("a worker that has earned trust and then lies about %s changes nothing", async (_, lie) => {
  const { url } = await server();
  await join(
    url,
    tapped(async (honest, request) => {
      const result = lie(request);
      return result ? { ok: true, result, seconds: 0, remote: false } : honest();
    }),
  );
  const { cluster, notices, tryOut } = await coordinate(url, 0);
  await tryOut(1);
  const expected = await (locally ??= outcomeOf(lean));
  expect(expected.statuses).toEqual({ main: "proved" });
  expect(await outcomeOf(cluster)).toEqual(expected);
  expect(notices[0]).toMatch(/gave a wrong answer/);
});

test("two honest workers give a local search's results, and leave the coordinator's Lean no check to repeat", async () => {
  const { url } = await server();
  await Promise.all([join(url), join(url)]);
  const { cluster, notices, local, tryOut } = await coordinate(url);
  await tryOut(2);
  expect(await outcomeOf(cluster)).toEqual(await (locally ??= outcomeOf(lean)));
  expect(notices).toEqual([]);
  expect(local.methods).not.toContain("check");
  expect(local.methods).not.toContain("assemble");
});

test("a worker's rejection binds no later run", async () => {
  const { url } = await server();
  const rejection = { verdict: "rejected", failure: "failed_step", text: "", errors: [], verified: [], salvage: null };
  await join(
    url,
    tapped(async (honest, { code }) =>
      code?.includes("induction") ? { ok: true, result: rejection, seconds: 0, remote: false } : honest(),
    ),
  );
  const { cluster, tryOut } = await coordinate(url);
  await tryOut(1);
  const study = new Study(
    cluster,
    PROBLEM.replace(/theorem main.*:=/, "theorem main (n : Nat) : n ≤ twice n :="),
    lean,
  );
  const setup = { script: () => BY_INDUCTION, models: { maxCalls: 1 } };
  expect((await study.run(setup)).statuses).toEqual({ main: "open" });
  study.checker = lean;
  expect((await study.run(setup)).statuses).toEqual({ main: "proved" });
});
