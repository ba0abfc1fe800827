import type { Checker, Outcome } from "../lean/checker.ts";
import { headerText, readHeader } from "../lean/project/header.ts";
import type { Source } from "../lean/protocol.ts";
import { type Question, URGENT } from "./dispatcher.ts";

const TARGET = "exam_for_a_new_worker";
export const RIGHT = "True.intro";
const WRONG = "Nat.zero";

/** A right and a wrong proof, with the coordinator's own verdicts. */
export type Exam = { question: Question; truth: Outcome<unknown> }[];

/** It has the imports of `file`, so that nobody has to load others. Null if it cannot be set under those. */
export async function setExam(local: Checker, file: Source): Promise<Exam | null> {
  const text = `${headerText(readHeader(file.text))}\ntheorem ${TARGET} : True := sorry\n`;
  const place = { source: { path: file.path, text }, target: TARGET };
  const options = { priority: URGENT };
  const opened = await local.request("open", place, options);
  if (!opened.ok) return null;
  const exam: Exam = [];
  for (const [code, verdict] of Object.entries({ [RIGHT]: "proof", [WRONG]: "rejected" })) {
    const params = { ...place, goal: opened.result.goal, code };
    const truth = await local.request("check", params, options);
    if (!truth.ok || truth.result.verdict !== verdict) return null;
    exam.push({ question: { method: "check", params, options }, truth });
  }
  return exam;
}
