import { expect, test } from "vitest";
import type { Finding, Verdict } from "../../src/lean/protocol.ts";
import { admit, type Trial } from "../../src/run/admit.ts";
import { Docket } from "../../src/run/docket.ts";

const proof = (target: string, text = "good"): Finding => ({ target, kind: "proof", text, answers: {}, assumed: [] });
const proofs = (amount: number) => Array.from({ length: amount }, (_, index) => proof(`t${index}`));

/** The rules of a court in which a finding's text says what it does: fail, spoil the file, or break a neighbour. */
function trialOf(findings: Finding[]): Trial {
  const verdicts = findings.map(({ target, text }): Verdict => {
    const fails = text === "fails" || findings.some((other) => other.text === `breaks ${target}`);
    const status = fails ? "open" : "proved";
    return { target, status, reason: fails ? "it fails" : null, axioms: [], assumes: [], answer: null };
  });
  const faults = findings.filter(({ text }) => text === "spoils").map(() => "a refused command");
  return { findings, edits: [], bytes: Buffer.of(), faults, verdicts: new Map(verdicts.map((v) => [v.target, v])) };
}

async function hear(standing: Finding[], candidates: Finding[]) {
  const trials: Trial[] = [trialOf(standing)];
  const rejected: Record<string, string> = {};
  const result = await admit(trials[0]!, candidates, {
    tryOut: async (findings) => trials[trials.push(trialOf(findings)) - 1]!,
    reject: ({ target }, reason) => void (rejected[target] = reason),
  });
  expect(trials).toContain(result);
  return { admitted: result.findings.map(({ target }) => target), rejected, sittings: trials.length - 1 };
}

test("good findings need one sitting", async () => {
  expect(await hear([], proofs(100))).toMatchObject({ admitted: { length: 100 }, rejected: {}, sittings: 1 });
});

test("failed findings are taken out, and the rest is judged again without them", async () => {
  expect(await hear([], [proof("a", "fails"), proof("b"), proof("c", "fails")])).toEqual({
    admitted: ["b"],
    rejected: { a: "it fails", c: "it fails" },
    sittings: 2,
  });
});

test("one finding that spoils the file is found by halving", async () => {
  const { admitted, rejected, sittings } = await hear([], proofs(64).with(40, proof("bad", "spoils")));
  expect(admitted).toHaveLength(63);
  expect(rejected).toEqual({ bad: "a refused command" });
  expect(sittings).toBe(13);
});

test("a finding may not break one that stands", async () => {
  const { admitted, rejected } = await hear([proof("old")], [proof("a"), proof("b", "breaks old")]);
  expect(admitted).toEqual(["old", "a"]);
  expect(rejected).toEqual({ b: "it breaks the proof of old" });
});

test("a failed second finding leaves a target its first", async () => {
  expect(await hear([proof("a")], [proof("a", "fails")])).toMatchObject({
    admitted: ["a"],
    rejected: { a: "it fails" },
  });
});

function docketOf(judge: (findings: Finding[]) => Trial) {
  const clerk = {
    standing: trialOf([]),
    sittings: [] as number[],
    failures: [] as unknown[],
    tryOut: async (findings: Finding[]) => (clerk.sittings.push(findings.length), judge(findings)),
    record: (trial: Trial) => void (clerk.standing = trial),
    fail: (error: unknown) => void clerk.failures.push(error),
  };
  return { clerk, docket: new Docket(clerk) };
}

test("the docket sits once for all the targets of a file, and not again for a finding that stands", async () => {
  const { clerk, docket } = docketOf(trialOf);
  for (const target of ["a", "b", "c"]) docket.enter(target);
  const verdicts = [docket.submit([proof("a")]), docket.submit([proof("b", "fails")])];
  expect(clerk.sittings).toEqual([]);
  docket.leave("c");
  expect((await Promise.all(verdicts)).flat()).toMatchObject([{ status: "proved" }, { status: "open" }]);
  docket.leave("b");
  expect(await docket.submit([proof("a")])).toMatchObject([{ status: "proved" }]);
  expect(clerk.sittings).toEqual([2, 1]);
});

test("a finding is heard while its neighbour is still being searched", async () => {
  const { docket } = docketOf(trialOf);
  for (const target of ["easy", "hard"]) docket.enter(target);
  expect(await docket.submit([proof("easy")])).toMatchObject([{ status: "proved" }]);
});

test("a sitting that throws proves nothing", async () => {
  const { clerk, docket } = docketOf(() => {
    throw new Error("called off");
  });
  expect(await docket.submit([proof("a")])).toMatchObject([{ status: "open" }]);
  expect(clerk.failures).toHaveLength(1);
});
