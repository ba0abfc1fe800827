import { expect, test } from "vitest";
import type { Checker, Judge } from "../../src/lean/checker.ts";
import type { Finding } from "../../src/lean/protocol.ts";
import { admit, type Copy, type Refusal } from "../../src/verify/admit.ts";
import { judgeCopy, unsolved } from "../../src/verify/copy.ts";
import { ask, sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();
const text = `abbrev pick_solution : Nat := sorry
theorem small : pick_solution < 5 := sorry
theorem large : 2 < pick_solution := sorry
theorem base (n : Nat) : n ≤ n * n := sorry
theorem built : 3 ≤ 3 * 3 := sorry
`;
const input = { bytes: Buffer.from(text), source: source(text) };
const options = { allowNative: false, signal: new AbortController().signal };

function proof(target: string, term: string, answers = {}): Finding {
  const header = text.split("\n").find((line) => line.startsWith(`theorem ${target} `));
  return { target, kind: "proof", text: header!.replace("sorry", term), answers, assumed: [] };
}

const statuses = ({ verdicts }: Copy) => Object.fromEntries([...verdicts].map(([name, { status }]) => [name, status]));

test("a conditional proof is upgraded by a later judgement, and a shared slot takes one value", async () => {
  const { targets } = await ask(lean, "load", { source: input.source });
  const slot = targets.find(({ name }) => name === "small")!.slots[0]!.id;
  const refusals = new Map<Finding, Refusal>();
  const judge = (findings: Finding[]) => judgeCopy(lean, input, findings, options);

  const first = await admit(
    unsolved(input),
    [proof("built", "base 3"), proof("small", "by decide", { [slot]: "1" })],
    judge,
    refusals,
  );
  expect(statuses(first)).toMatchObject({ pick_solution: "proved", small: "proved", built: "conditional" });

  const later = [proof("large", "by decide", { [slot]: "7" }), proof("base", "Nat.le_mul_self n")];
  const second = await admit(first, later, judge, refusals);
  expect(statuses(second)).toMatchObject({ small: "proved", large: "open", base: "proved", built: "proved" });
  expect([...refusals.values()].map(({ reason }) => reason)).toEqual(["it needs the answer 7, where small has 1"]);
});

test("a judge that dies is run again, one that always dies proves nothing, and a full disk stops the run", async () => {
  const dying = (deaths: number, error = new Error("killed")): Checker & Pick<Judge, "judge"> => ({
    environment: (file) => lean.environment(file),
    request: (...request) => lean.request(...request),
    close: () => lean.close(),
    judge: (...job) => (deaths-- > 0 ? Promise.reject(error) : lean.judge(...job)),
  });
  const heard = (judge: Checker & Pick<Judge, "judge">) =>
    judgeCopy(judge, input, [proof("built", "by decide")], options);
  expect(statuses(await heard(dying(1)))).toMatchObject({ built: "proved" });
  expect(await heard(dying(Infinity))).toMatchObject({
    faults: ["killed"],
    verdicts: new Map(),
    findings: [],
    unjudged: true,
  });
  await expect(heard(dying(1, Object.assign(new Error("no space"), { code: "ENOSPC" })))).rejects.toThrow("no space");
});
