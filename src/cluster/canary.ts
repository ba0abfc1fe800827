import type { Checker, Outcome } from "../lean/checker.ts";
import { headerText, readHeader } from "../lean/project/header.ts";
import type { Source } from "../lean/protocol.ts";
import { type LeanRequest, URGENT } from "./dispatcher.ts";

const TARGET = "canary_for_a_new_worker";
export const RIGHT = "True.intro";
const WRONG = "Nat.zero";

/** The test of a new worker: a right and a wrong proof, with the coordinator's own verdicts. */
export type Canary = { request: LeanRequest; expected: Outcome<unknown> }[];

/** It has the imports of `file`, so that nobody has to load others. Null if it cannot be checked under those. */
export async function makeCanary(local: Checker, file: Source): Promise<Canary | null> {
  const text = `${headerText(readHeader(file.text))}\ntheorem ${TARGET} : True := sorry\n`;
  const place = { source: { path: file.path, text }, target: TARGET };
  const options = { priority: URGENT };
  const opened = await local.request("open", place, options);
  if (!opened.ok) return null;
  const canary: Canary = [];
  for (const [code, verdict] of Object.entries({ [RIGHT]: "proof", [WRONG]: "rejected" })) {
    const params = { ...place, goal: opened.result.goal, code };
    const expected = await local.request("check", params, options);
    if (!expected.ok || expected.result.verdict !== verdict) return null;
    canary.push({ request: { method: "check", params, options }, expected });
  }
  return canary;
}
