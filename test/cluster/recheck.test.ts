import { expect, test } from "vitest";
import type { Checker } from "../../src/lean/checker.ts";
import { ask } from "../support/lean.ts";
import { coordinate, join, lean, place, RIGHT, server, tapped, WRONG } from "./rig.ts";

const PLAN = `theorem swap (a b : Nat) : b + a = a + b := sorry
theorem t (a b : Nat) : a + b = b + a := (swap a b).symm`;
const LEMMA = "theorem aside (a : Nat) : a + 0 = a := rfl";
const FALSE_DISPROOF = "by decide";

/** What a search would learn from a checker, on its way through a blueprint. */
async function resultsOf(checker: Checker) {
  const { goal, negation } = await ask(checker, "open", place);
  const wrong = await ask(checker, "check", { ...place, goal, code: WRONG });
  const disproof = await ask(checker, "check", { ...place, goal: negation!, code: FALSE_DISPROOF });
  const plan = await ask(checker, "check", { ...place, goal, code: PLAN });
  if (plan.verdict !== "sketch") throw new Error(`The blueprint was ${plan.verdict}.`);
  const hole = plan.sketch.holes[0]!;
  const lemma = await ask(checker, "check", { ...place, goal: hole, code: RIGHT });
  if (lemma.verdict !== "proof") throw new Error(`The lemma was ${lemma.verdict}.`);
  const proofs = { [hole.key]: lemma.sketch.text };
  const whole = await ask(checker, "assemble", { ...place, goal, sketch: plan.sketch.text, proofs });
  const alone = await ask(checker, "check", { ...place, goal, code: LEMMA });
  return { alone, verdicts: [wrong, disproof, whole, alone].map(({ verdict }) => verdict), plan, lemma, whole };
}

const proof = (text = "") => ({ verdict: "proof", sketch: { text, holes: [], assumes: [] }, verified: [] });

test.each<[string, (request: { method: string; code?: string }) => object | false]>([
  ["a wrong proof", ({ code }) => code === WRONG && proof(code)],
  ["a wrong disproof", ({ code }) => code === FALSE_DISPROOF && proof(code)],
  ["an assembly", ({ method }) => method === "assemble" && { verdict: "refused", reason: "No." }],
])("a worker that starts well and then lies about %s changes nothing", async (_, lie) => {
  const { url } = await server();
  let lying = false;
  await join(
    url,
    tapped(async (honest, request) => {
      const result = lying && lie(request);
      return result ? { ok: true, result, seconds: 0, remote: false } : honest();
    }),
  );
  const { cluster, notices, warmUp } = await coordinate(url, 0);
  await warmUp(1);
  lying = true;
  const expected = await resultsOf(lean);
  expect(expected.verdicts).toEqual(["rejected", "rejected", "proof", "lemmas"]);
  expect(await resultsOf(cluster)).toEqual(expected);
  expect(notices[0]).toMatch(/gave a wrong answer/);
});

test("an honest worker gives the local results, and the coordinator repeats only the proof of the target", async () => {
  const { url } = await server();
  await join(url);
  const { cluster, notices, local, warmUp } = await coordinate(url);
  await warmUp(1);
  expect(await resultsOf(cluster)).toEqual(await resultsOf(lean));
  expect([notices, local.methods]).toEqual([[], ["open", "assemble"]]);
});
