import { expect, test } from "vitest";
import type { Finding, Verdict } from "../../src/lean/protocol.ts";
import { admit, type Copy, type Refusal } from "../../src/verify/admit.ts";
import { VerificationQueue } from "../../src/verify/queue.ts";

const proof = (target: string, text = "good"): Finding => ({ target, kind: "proof", text, answers: {}, assumed: [] });
const proofs = (amount: number) => Array.from({ length: amount }, (_, index) => proof(`t${index}`));

/** A judge for which a finding's text says what it does: fail, spoil the file, or break a neighbour. */
function copyOf(findings: Finding[]): Copy {
  const verdicts = findings.map(({ target, text }): Verdict => {
    const fails = text === "fails" || findings.some((other) => other.text === `breaks ${target}`);
    const status = fails ? "open" : "proved";
    return {
      target,
      status,
      reason: fails ? "it fails" : null,
      axioms: [],
      assumes: [],
      answer: null,
      isAltered: false,
    };
  });
  const faults = findings.filter(({ text }) => text === "spoils").map(() => "a refused command");
  return { findings, edits: [], bytes: Buffer.of(), faults, verdicts: new Map(verdicts.map((v) => [v.target, v])) };
}

async function admitting(standing: Finding[], candidates: Finding[]) {
  const copies: Copy[] = [copyOf(standing)];
  const refusals = new Map<Finding, Refusal>();
  const result = await admit(
    copies[0]!,
    candidates,
    async (findings) => copies[copies.push(copyOf(findings)) - 1]!,
    refusals,
  );
  const rejected = Object.fromEntries([...refusals].map(([{ target }, { reason }]) => [target, reason]));
  expect(copies).toContain(result);
  return { admitted: result.findings.map(({ target }) => target), rejected, judgements: copies.length - 1 };
}

test("good findings need one judgement", async () => {
  expect(await admitting([], proofs(100))).toMatchObject({ admitted: { length: 100 }, rejected: {}, judgements: 1 });
});

test("failed findings are taken out, and the rest is judged again without them", async () => {
  expect(await admitting([], [proof("a", "fails"), proof("b"), proof("c", "fails")])).toEqual({
    admitted: ["b"],
    rejected: { a: "it fails", c: "it fails" },
    judgements: 2,
  });
});

test("one finding that spoils the file is found by halving", async () => {
  const { admitted, rejected, judgements } = await admitting([], proofs(64).with(40, proof("bad", "spoils")));
  expect(admitted).toHaveLength(63);
  expect(rejected).toEqual({ bad: "a refused command" });
  expect(judgements).toBe(13);
});

test("a finding may not break one that stands", async () => {
  const { admitted, rejected } = await admitting([proof("old")], [proof("a"), proof("b", "breaks old")]);
  expect(admitted).toEqual(["old", "a"]);
  expect(rejected).toEqual({ b: "it breaks the proof of old" });
});

test("a failed second finding leaves a target its first", async () => {
  expect(await admitting([proof("a")], [proof("a", "fails")])).toMatchObject({
    admitted: ["a"],
    rejected: { a: "it fails" },
  });
});

function queueOf(judge: (findings: Finding[]) => Copy, searching: string[] = []) {
  const sizes: number[] = [];
  const failures: unknown[] = [];
  const queue: VerificationQueue = new VerificationQueue(
    copyOf([]),
    async (findings) => (sizes.push(findings.length), judge(findings)),
    async (copy) => {
      queue.standing = copy;
      return null;
    },
    (error) => void failures.push(error),
  );
  for (const target of searching) queue.searching.add(target);
  return { queue, sizes, failures };
}

test("the queue judges all the targets of a file at once, and not again for a finding that stands", async () => {
  const { queue, sizes } = queueOf(copyOf, ["a", "b", "c"]);
  const answers = [queue.submit([proof("a")]), queue.submit([proof("b", "fails")])];
  expect(sizes).toEqual([]);
  queue.leave("c");
  expect((await Promise.all(answers)).flat()).toEqual([null, { kind: "rejected", reason: "it fails" }]);
  queue.leave("b");
  expect(await queue.submit([proof("a")])).toEqual([null]);
  expect(sizes).toEqual([2, 1]);
});

test("a finding is judged while its neighbour is still being searched", async () => {
  expect(await queueOf(copyOf, ["easy", "hard"]).queue.submit([proof("easy")])).toEqual([null]);
});

test("a judge that throws or does not finish neither proves nor rejects", async () => {
  const { queue, failures } = queueOf(() => {
    throw new Error("called off");
  });
  expect(await queue.submit([proof("a")])).toMatchObject([{ kind: "no-verdict" }]);
  expect(failures).toHaveLength(1);
  const killed = queueOf(() => ({ ...copyOf([]), faults: ["killed"], unjudged: true }));
  expect(await killed.queue.submit([proof("a")])).toEqual([{ kind: "no-verdict", reason: "killed" }]);
});
