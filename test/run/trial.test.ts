import { expect, test } from "vitest";
import type { Checker, Judge } from "../../src/lean/checker.ts";
import type { Finding } from "../../src/lean/protocol.ts";
import { admit, type Trial } from "../../src/run/admit.ts";
import { tryOut, untried } from "../../src/run/trial.ts";
import { ask, sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();
const text = `abbrev pick_solution : Nat := sorry
theorem small : pick_solution < 5 := sorry
theorem large : 2 < pick_solution := sorry
theorem base (n : Nat) : n ≤ n * n := sorry
theorem built : 3 ≤ 3 * 3 := sorry
`;
const input = { bytes: Buffer.from(text), source: source(text) };
const bench = { lean, allowNative: false, signal: new AbortController().signal };

function proof(target: string, term: string, answers = {}): Finding {
  const header = text.split("\n").find((line) => line.startsWith(`theorem ${target} `));
  return { target, kind: "proof", text: header!.replace("sorry", term), answers, assumed: [] };
}

const statuses = ({ verdicts }: Trial) => Object.fromEntries([...verdicts].map(([name, { status }]) => [name, status]));

test("a conditional proof is upgraded by a later sitting, and a shared slot takes one value", async () => {
  const { targets } = await ask(lean, "load", { source: input.source });
  const slot = targets.find(({ name }) => name === "small")!.slots[0]!.id;
  const reasons: string[] = [];
  const court = {
    tryOut: (findings: Finding[]) => tryOut(input, findings, bench),
    reject: (_: Finding, reason: string) => reasons.push(reason),
  };

  const first = await admit(
    untried(input),
    [proof("built", "base 3"), proof("small", "by decide", { [slot]: "1" })],
    court,
  );
  expect(statuses(first)).toMatchObject({ pick_solution: "proved", small: "proved", built: "conditional" });

  const later = [proof("large", "by decide", { [slot]: "7" }), proof("base", "Nat.le_mul_self n")];
  const second = await admit(first, later, court);
  expect(statuses(second)).toMatchObject({ small: "proved", large: "open", base: "proved", built: "proved" });
  expect(reasons).toEqual(["it needs the answer 7, where small has 1"]);
});

test("a judge that dies is run again, one that always dies proves nothing, and a full disk stops the run", async () => {
  const dying = (deaths: number, error = new Error("killed")): Checker & Judge => ({
    environment: (file) => lean.environment(file),
    request: (...request) => lean.request(...request),
    close: () => lean.close(),
    judge: (...job) => (deaths-- > 0 ? Promise.reject(error) : lean.judge(...job)),
  });
  const heard = (judge: Checker & Judge) => tryOut(input, [proof("built", "by decide")], { ...bench, lean: judge });
  expect(statuses(await heard(dying(1)))).toMatchObject({ built: "proved" });
  expect(await heard(dying(Infinity))).toMatchObject({ faults: ["killed"], verdicts: new Map(), findings: [] });
  await expect(heard(dying(1, Object.assign(new Error("no space"), { code: "ENOSPC" })))).rejects.toThrow("no space");
});
